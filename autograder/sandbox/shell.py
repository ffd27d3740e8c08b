"""IPython's shell as the worker uses it: outputs are recorded, not displayed, and no command is started."""

import ast
import io
import re
import sys
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import LSString, SList
from traitlets.config import Config

from autograder.execution.calls import MAX_TEXT_LENGTH, ExceptionInfo
from autograder.sandbox.incidents import record_incident

# Skipping these is no incident: a library that is then missing causes its own.
_PACKAGE_COMMAND = re.compile(r"(\S*python\S* -m |uv )?(pip3?|conda|mamba) [^;&|\n]*")


class OutputStream(io.TextIOBase):
    """Discards text, and counts its length."""

    encoding = "utf-8"
    length = 0

    def write(self, text: str) -> int:
        self.length += len(text)
        return len(text)


class _ResultRecorder(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        assert isinstance(self.shell, WorkerShell)
        self.shell.result_text = str(format_dict.get("text/plain", ""))[:MAX_TEXT_LENGTH]


class WorkerShell(InteractiveShell):
    """After `execute_cell`, `error`, `result_text` and `statement_count` describe that cell."""

    error: ExceptionInfo | None = None
    result_text: str | None = None
    statement_count = 0
    _statement_slice: slice | None = None

    def execute_cell(self, source: str, statement_index: int | None) -> None:
        """Run `source` as Jupyter does, or only its top-level statement at `statement_index`."""
        self.error, self.result_text, self.statement_count = None, None, 0
        self._statement_slice = (
            slice(None) if statement_index is None else slice(statement_index, statement_index + 1)
        )
        result = self.run_cell(source, store_history=True)
        if self.error is None and (error := result.error_before_exec or result.error_in_exec):
            self.error = _describe_exception(error)

    def transform_ast(self, node: ast.Module) -> ast.Module:
        # Magics such as %%time call this again for their own code, which stays whole.
        if self._statement_slice is not None:
            self.statement_count = len(node.body)
            node.body, self._statement_slice = node.body[self._statement_slice], None
        return super().transform_ast(node)

    def _showtraceback(self, etype: Any, evalue: BaseException, stb: Any) -> None:
        self.error = _describe_exception(evalue)

    def system(self, cmd: str) -> None:
        self.user_ns["_exit_code"] = 0
        if not _PACKAGE_COMMAND.fullmatch(cmd.strip()):
            record_incident(f"!{cmd}")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList | LSString:
        record_incident(f"!{cmd}")
        return SList() if split else LSString()

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no event loop to integrate with."""

    def ask_exit(self) -> None:
        sys.exit()


def create_shell() -> WorkerShell:
    config = Config()
    config.HistoryManager.enabled = False
    # No traceback or figure is displayed, so none is formatted in full.
    shell = WorkerShell.instance(
        config=config, displayhook_class=_ResultRecorder, xmode="Minimal", colors="nocolor"
    )
    assert shell.display_formatter
    shell.display_formatter.active_types = ["text/plain"]
    return shell


def _describe_exception(error: BaseException) -> ExceptionInfo:
    if isinstance(error, SyntaxError):
        line = (error.text or "").strip()[:MAX_TEXT_LENGTH]
        return ExceptionInfo("SyntaxError", str(error.msg), line, error.lineno or 0)
    return ExceptionInfo(type(error).__name__, str(error)[:MAX_TEXT_LENGTH])
