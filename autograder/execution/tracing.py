"""Tracing a call: which forbidden functions it calls, and how many of the student's lines it executes."""

import operator
import os
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import starmap
from pathlib import PurePath
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

import actlab
from autograder.execution.isolation import unwrap_function

# A line count, not a timeout, so that a slow machine gives the same verdict. Correct loops need under 1%.
MAX_EXECUTED_LINES = 2_000_000
# Finalizers and garbage collector callbacks run on top of the answer's stack, and need frames of their own.
_RESERVED_FRAME_COUNT = 100
# Ids 0, 1, 2 and 5 are reserved by Python, and the sandbox uses 4.
_MONITORING_TOOL_ID = 3
# These call their first argument from C, which emits no CALL event.
_NATIVE_CALLER_IDS = frozenset(map(id, (map, starmap, operator.call, *vars(np.ufunc).values())))
_INSTALLATION_DIRECTORY_NAMES = frozenset({"site-packages", "dist-packages"})
# The standard library, and the two packages that an editable installation keeps outside site-packages.
_LIBRARY_DIRECTORIES = (
    PurePath(os.__file__).parent,
    PurePath(actlab.__file__).parent,
    PurePath(__file__).parents[1],
)


class LineLimitExceeded(BaseException):
    """Not an `Exception`, so that the student's `except Exception` does not catch it."""


def is_student_frame(frame: FrameType) -> bool:
    """Whether the code of `frame` comes from outside the standard library and the installed packages."""
    return not _is_library_code(frame.f_code.co_filename, str(frame.f_globals.get("__file__")))


@lru_cache(maxsize=4096)
def _is_library_code(code_filename: str, module_filename: str) -> bool:
    # Generated and Cython code has no absolute filename, so the file of its module decides.
    path = PurePath(code_filename if os.path.isabs(code_filename) else module_filename)
    return (
        code_filename.startswith("<frozen ")
        or not _INSTALLATION_DIRECTORY_NAMES.isdisjoint(path.parts)
        or any(map(path.is_relative_to, _LIBRARY_DIRECTORIES))
    )


def _is_stack_deeper(frame_count: int) -> bool:
    try:
        sys._getframe(frame_count)
    except ValueError:
        return False
    return True


def find_imported_object(path: str) -> Any:
    """Return the object at the dotted `path`, or None if its module is not imported."""
    module_name, _, attribute_path = path.rpartition(".")
    while module_name and module_name not in sys.modules:
        module_name, _, parent_name = module_name.rpartition(".")
        attribute_path = f"{parent_name}.{attribute_path}"
    value: Any = sys.modules.get(module_name)
    for name in attribute_path.split("."):
        # getattr() would make SciPy import a subpackage.
        value = getattr(value, "__dict__", {}).get(name)
    return value


@dataclass
class CallTrace:
    """What one call executed."""

    # Keyed by id, because a student's retyped copy of a reference has an equal code object.
    called_objects: dict[int, object] = field(default_factory=dict)
    # The identifiers in the student's code that ran.
    student_code_names: set[str] = field(default_factory=set)


class CallTracer:
    """Traces calls of `function`. A Python callee is seen by its frame, a ufunc by its CALL event."""

    def __init__(self, function: Any, forbidden_paths: tuple[str, ...]) -> None:
        self._function = function
        self._forbidden_paths = forbidden_paths
        # None between calls.
        self._trace: CallTrace | None = None
        self._remaining_line_count = MAX_EXECUTED_LINES
        # A figure may be rendering in one of these, with the library's functions.
        self._unrelated_thread_ids = sys._current_frames().keys() - {threading.get_ident()}
        # CALL events are slow, so they are monitored only while a forbidden ufunc exists.
        self._monitors_calls = self._is_native_target_imported()

    @property
    def may_have_missed_calls(self) -> bool:
        """Whether the answer itself has imported the first forbidden ufunc. A new tracer will see it."""
        return not self._monitors_calls and self._is_native_target_imported()

    def _is_native_target_imported(self) -> bool:
        return not all(
            isinstance(find_imported_object(path), FunctionType | None) for path in self._forbidden_paths
        )

    @contextmanager
    def enable_tracing(self) -> Generator[None]:
        """Enter it once for many calls: each change of events makes Python instrument its code again."""
        previous_trace_function = sys.gettrace()
        with self._monitor_ufunc_calls():
            try:
                yield
            finally:
                sys.settrace(previous_trace_function)

    @contextmanager
    def _monitor_ufunc_calls(self) -> Generator[None]:
        monitoring = sys.monitoring
        # An answer that itself runs a check nests two tracers; the outer one keeps the tool id.
        if not self._monitors_calls or monitoring.get_tool(_MONITORING_TOOL_ID) == __name__:
            yield
            return
        monitoring.use_tool_id(_MONITORING_TOOL_ID, __name__)
        try:
            monitoring.register_callback(_MONITORING_TOOL_ID, monitoring.events.CALL, self._record_callee)
            monitoring.set_events(_MONITORING_TOOL_ID, monitoring.events.CALL)
            yield
        finally:
            monitoring.free_tool_id(_MONITORING_TOOL_ID)

    def call_function(self, arguments: tuple[Any, ...], trace: CallTrace) -> Any:
        self._remaining_line_count = MAX_EXECUTED_LINES
        # Python removes a trace function that raises, and an answer may remove it too.
        if sys.gettrace() != self._trace_call:
            sys.settrace(self._trace_call)
        try:
            self._trace = trace
            return self._function(*arguments)
        finally:
            self._trace = None

    def resolve_forbidden_ids(self) -> dict[str, int]:
        """Return each forbidden path's key in `called_objects`. Call it last: an answer may import a path."""
        targets = {path: unwrap_function(find_imported_object(path)) for path in self._forbidden_paths}
        return {path: id(getattr(target, "__code__", target)) for path, target in targets.items()}

    def _record_callee(self, code: CodeType, offset: int, callee: Any, first_argument: Any) -> None:
        if (trace := self._trace) is None:
            return
        if type(callee) is partial:
            callee, first_argument = callee.func, (*callee.args, first_argument)[0]
        if id(callee) in _NATIVE_CALLER_IDS:
            callee = first_argument
        # A Python function emits events for its own calls.
        if type(callee) is not FunctionType and threading.get_ident() not in self._unrelated_thread_ids:
            callee = unwrap_function(callee)
            # A bound method is created anew for each call, and would keep its object alive.
            if isinstance(getattr(callee, "__self__", None), ModuleType | None):
                trace.called_objects[id(callee)] = callee

    def _trace_call(self, frame: FrameType, event: str, argument: Any) -> Callable[..., Any] | None:
        if (trace := self._trace) is None:
            return None
        trace.called_objects[id(frame.f_code)] = frame.f_code
        if not is_student_frame(frame):
            return None
        if _is_stack_deeper(sys.getrecursionlimit() - _RESERVED_FRAME_COUNT):
            raise RecursionError("maximum recursion depth exceeded")
        trace.student_code_names.update(frame.f_code.co_names)
        return self._trace_line

    def _trace_line(self, frame: FrameType, event: str, argument: Any) -> Callable[..., Any]:
        if event == "line":
            self._remaining_line_count -= 1
            if self._remaining_line_count < 0:
                raise LineLimitExceeded
        return self._trace_line
