"""The grader's handle on one worker process. Nothing that a worker sends after its pid is trusted."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import IO, Any

import msgspec
import psutil

from actlab.files.notebook import replace_surrogates
from autograder.execution.calls import MAX_TEXT_LENGTH, CallRequest, CallResult, ExceptionInfo
from autograder.sandbox import limits
from autograder.sandbox.protocol import decode_message, encode_message
from autograder.sandbox.watchdog import TerminationCause, Watchdog

_EXCEPTION_FIELDS = tuple[str, str, str, int, str]
_CELL_RESULT_FIELDS = tuple[_EXCEPTION_FIELDS | None, str | None, int, int, int, list[str]]


class SandboxError(Exception):
    """A worker could not be started. This is a fault of the machine, and must never become a grade."""


class WorkerTerminatedError(Exception):
    def __init__(self, cause: TerminationCause) -> None:
        self.cause = cause


@dataclass(frozen=True)
class CellResult:
    error: ExceptionInfo | None
    # The plain text of the last expression's value.
    result_text: str | None
    stdout_length: int
    stderr_length: int
    # Of the whole cell, after IPython's transformations; 0 if it has a syntax error.
    statement_count: int
    # The watched names that now refer to another object.
    rebound_names: list[str]


class Worker:
    """Created by `Launcher.start_worker`. `close` kills the process and runs `cleanup`."""

    def __init__(
        self, requests: IO[bytes], replies: IO[bytes], scratch_directory: Path, cleanup: ExitStack
    ) -> None:
        self._requests, self._replies, self._cleanup = requests, replies, cleanup
        self.scratch_directory = scratch_directory
        # Called with the kind of a query from the notebook ("check" or "your") and an exercise name.
        self.handle_query: Callable[[str, str], Any] = lambda kind, name: None
        # Descriptions of incidents, appended as they are reported.
        self.incidents: list[str] = []
        try:
            self.pid = decode_message(replies.readline())
            self._watchdog = Watchdog(self.pid, scratch_directory)
        except (OSError, ValueError, psutil.Error) as error:
            raise SandboxError("the worker process did not start") from error

    @property
    def cpu_seconds(self) -> float:
        return self._watchdog.cpu_seconds

    def change_directory(self, path: Path) -> None:
        self._send_request(["chdir", str(path)])

    def run_cell(
        self, source: str, statement_index: int | None = None, watched_names: Sequence[str] = ()
    ) -> CellResult:
        reply = self._send_request(["run", source, statement_index, list(watched_names)])
        error, *fields = _convert_reply(reply, _CELL_RESULT_FIELDS)
        return CellResult(error and _sanitize_exception(error), *fields)

    def call_function(self, name: str, request: CallRequest) -> list[CallResult]:
        results = self._send_request(["call", name, request])
        if not isinstance(results, list) or not all(
            type(result) is CallResult and isinstance(result.raised, ExceptionInfo | None)
            for result in results
        ):
            raise WorkerTerminatedError("crash")
        return [
            replace(result, raised=_sanitize_exception(astuple(result.raised))) if result.raised else result
            for result in results
        ]

    def close(self) -> None:
        self._watchdog.kill_process()
        with suppress(OSError):
            self._requests.close()
        self._cleanup.close()

    def _send_request(self, message: list[Any]) -> Any:
        """Return the worker's reply to `message`, and respond to its queries meanwhile."""
        deadline = self.cpu_seconds + limits.STEP_CPU_SECONDS
        while True:
            match self._exchange_messages(message, deadline):
                case ["query", str(kind), str(name)]:
                    message = ["response", self.handle_query(kind, name)]
                case ["reply", reply, incidents]:
                    self.incidents += map(_sanitize_text, _convert_reply(incidents, list[str])[:3])
                    return reply
                case _:
                    raise WorkerTerminatedError("crash")

    def _exchange_messages(self, message: list[Any], cpu_deadline: float) -> Any:
        line = encode_message(message)
        self._watchdog.cpu_deadline = cpu_deadline
        try:
            self._requests.write(line)
            self._requests.flush()
            return decode_message(self._replies.readline(limits.MAX_REPLY_BYTES + 4 * len(line)))
        except OSError, ValueError:
            raise WorkerTerminatedError(self._watchdog.termination_cause) from None
        finally:
            self._watchdog.cpu_deadline = None


def _convert_reply(value: Any, expected_type: Any) -> Any:
    try:
        return msgspec.convert(value, expected_type)
    except msgspec.ValidationError:
        raise WorkerTerminatedError("crash") from None


def _sanitize_text(text: str) -> str:
    return replace_surrogates(text[:MAX_TEXT_LENGTH])


def _sanitize_exception(fields: Any) -> ExceptionInfo:
    type_name, message, line, line_number, function_name = _convert_reply(fields, _EXCEPTION_FIELDS)
    type_name, message, line, function_name = map(_sanitize_text, (type_name, message, line, function_name))
    return ExceptionInfo(type_name, message, line, line_number % 10**6, function_name)
