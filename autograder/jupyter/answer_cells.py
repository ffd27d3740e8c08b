"""Tracking which cells a kernel ran, so that a check never evaluates a stale definition of an answer.

An answer cell's id is its function's name. Front ends that send no ids, such as a grader, are unaffected.
"""

from symtable import symtable
from typing import Any

from actlab.files.notebook import compute_source_digest
from actlab.language import localize_text
from actlab.live.notebook_state import NotebookState
from autograder.checking.rendering import render_html, render_text
from autograder.checking.result import CheckResult


def _create_undefined_result(name: str) -> CheckResult:
    message = localize_text(
        "Run the answer cell first. It must define a function named exactly `{name}`, and run without "
        "an error. After the kernel restarts, every cell has to be run again.",
        "Najpierw uruchom komórkę odpowiedzi. Musi ona definiować funkcję o nazwie `{name}` i wykonać się "
        "bez błędu. Po restarcie jądra wszystkie komórki trzeba uruchomić od nowa.",
        name=name,
    )
    return CheckResult(name, "missing", "not_defined", message)


class AnswerCellTracker:
    def __init__(self) -> None:
        # The object that each answer cell last defined, by name.
        self._definitions: dict[str, Any] = {}
        # Has a key for each answer cell that has since run without defining its name.
        self._has_syntax_error: dict[str, bool] = {}
        # The digest of each cell's source as it last ran, by cell id.
        self.source_digests: dict[str, str] = {}

    def track_cells(self, state: NotebookState) -> None:
        self._state, self._shell = state, state.shell
        state.cell_hooks.append(self._handle_cell_run)

    def is_stale_definition(self, name: str, function: Any) -> bool:
        return name in self._has_syntax_error and function is self._definitions[name]

    def detect_stale_definition(self, name: str, function: Any) -> CheckResult | None:
        """Return the result to show if `function` remains from an earlier run of cell `name`, else None."""
        if not self.is_stale_definition(name, function):
            return None
        if not self._has_syntax_error[name]:
            message = localize_text(
                "The answer cell no longer defines `{name}`. Put that name back after `def`, run the cell, "
                "and then run this one again.",
                "W komórce odpowiedzi nie ma już funkcji `{name}`. Przywróć tę nazwę po `def`, uruchom tamtą "
                "komórkę, a potem ponownie tę.",
                name=name,
            )
            return CheckResult(name, "missing", "not_defined", message)
        from autograder.checking.diagnosis.errors import SYNTAX_ERROR

        return CheckResult(name, "wrong", "syntax_error", SYNTAX_ERROR())

    def _handle_cell_run(self, execution: Any) -> None:
        stale_names = set(self._has_syntax_error)
        self._record_cell_run(execution)
        self._state.has_changes |= stale_names != self._has_syntax_error.keys()

    def _record_cell_run(self, execution: Any) -> None:
        if not (cell_id := execution.info.cell_id):
            return
        error = execution.error_in_exec
        # After an exception above the `def`, the function is still that of the previous source.
        if not error or self._shell.user_ns.get(cell_id) is not self._definitions.get(cell_id):
            self.source_digests[cell_id] = compute_source_digest(execution.info.raw_cell)
        if isinstance(error, NameError) and cell_id == f"{error.name}_check":
            # The NameError was raised before `check` was called, so the explanation is shown here.
            check_result = _create_undefined_result(str(error.name))
            self._shell.display_pub.publish(
                {"text/plain": render_text(check_result), "text/html": render_html(check_result)}
            )
        elif cell_id in self._shell.user_ns:
            self._record_answer_cell_run(cell_id, execution)

    def _record_answer_cell_run(self, name: str, execution: Any) -> None:
        try:
            symbols = symtable(
                self._shell.transform_cell(execution.info.raw_cell), name, "exec"
            ).get_symbols()
        except SyntaxError:
            symbols = []
        if any(symbol.get_name() == name and symbol.is_local() for symbol in symbols):
            self._definitions[name] = self._shell.user_ns[name]
            self._has_syntax_error.pop(name, None)
        elif name in self._definitions:
            self._has_syntax_error[name] = isinstance(execution.error_before_exec, SyntaxError)
