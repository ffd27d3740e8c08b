"""Incidents: events in the worker that may not have happened on the student's own computer.

They are recorded when they occur, so an exception that the student catches is recorded too.
"""

import builtins
import errno
import sys
from types import CodeType, FrameType
from typing import Any, NoReturn

from autograder.execution.calls import MAX_TEXT_LENGTH

_MONITORING_TOOL_ID = 4
_MAX_INCIDENT_COUNT = 3
_ENVIRONMENT_ERRORS = (ImportError, OSError, MemoryError)
# Their functions report a missing file or library by their result, as os.path.exists does.
_PROBING_MODULES = ("genericpath", "pathlib", "glob", "importlib", "_frozen_importlib")
# seccomp denies these too. Denying them here gives an unconfined worker the same grades.
_DENIED_AUDIT_EVENTS = frozenset(
    {
        *("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn"),
        *("socket.bind", "socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"),
        *("_thread.start_new_thread", "_thread.start_joinable_thread"),
    }
)
_incidents: list[str] = []


def record_incident(description: str) -> None:
    if len(_incidents) < _MAX_INCIDENT_COUNT:
        _incidents.append(description[:MAX_TEXT_LENGTH])


def pop_incidents() -> list[str]:
    incidents, _incidents[:] = _incidents[:], []
    return incidents


def deny_operation(name: str) -> NoReturn:
    error = PermissionError(errno.EPERM, f"{name} is not available in grading")
    record_incident(f"PermissionError: {error.strerror}")
    raise error


class IncidentMonitor:
    """Student code is code whose globals are `namespace`, or whose file is in `scratch_directory`."""

    def __init__(self, namespace: dict[str, Any], scratch_directory: str) -> None:
        self._namespace, self._scratch_directory = namespace, scratch_directory

    def install(self) -> None:
        monitoring = sys.monitoring
        monitoring.use_tool_id(_MONITORING_TOOL_ID, "actlab incidents")
        monitoring.register_callback(_MONITORING_TOOL_ID, monitoring.events.RAISE, self._handle_raise)
        monitoring.set_events(_MONITORING_TOOL_ID, monitoring.events.RAISE)
        sys.meta_path.append(self)
        sys.addaudithook(lambda event, _: deny_operation(event) if event in _DENIED_AUDIT_EVENTS else None)
        builtins.input = lambda prompt="": deny_operation("input()")

    def find_spec(self, name: str, *_: Any) -> None:
        """As the last finder of `sys.meta_path`, this is asked only for modules that are missing."""
        if self._is_called_by_student(sys._getframe(1)):
            record_incident(f"ModuleNotFoundError: No module named {name!r}")

    def _handle_raise(self, code: CodeType, offset: int, error: BaseException) -> None:
        # Magics such as %run wrap the original error.
        cause = error if isinstance(error, _ENVIRONMENT_ERRORS) else error.__cause__
        if isinstance(cause, _ENVIRONMENT_ERRORS):
            frame = sys._getframe(1)
            # A successful import probes paths too.
            if "importlib" not in code.co_filename and self._is_called_by_student(frame):
                record_incident(f"{type(cause).__name__}: {cause}")

    def _is_called_by_student(self, frame: FrameType | None) -> bool:
        while frame and str(frame.f_globals.get("__name__")).startswith(_PROBING_MODULES):
            frame = frame.f_back
        return frame is not None and (
            frame.f_globals is self._namespace or frame.f_code.co_filename.startswith(self._scratch_directory)
        )
