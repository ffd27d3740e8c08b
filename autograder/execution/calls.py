"""Call requests and call results as plain data, and their execution in this process."""

import linecache
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Number
from pkgutil import resolve_name
from typing import Any, Protocol

import numpy as np

from autograder.execution.isolation import OutputSink, isolate_student_code, unwrap_function
from autograder.execution.tracing import (
    CallTrace,
    CallTracer,
    LineLimitExceeded,
    find_imported_object,
    is_student_frame,
)

MAX_ARRAY_SIZE = 100_000
MAX_TUPLE_LENGTH = 5_000
MAX_TUPLE_DEPTH = 4
MAX_TEXT_LENGTH = 300
_PLAIN_DTYPES = (np.dtype(np.float64), np.dtype(np.int64))


@dataclass(frozen=True)
class FunctionReference:
    """A function passed as an argument, by its dotted name."""

    path: str


@dataclass(frozen=True)
class Call:
    # Arrays, numbers, strings, None, `FunctionReference`, and tuples or lists of these.
    arguments: tuple[Any, ...]
    # Pass each array as a non-contiguous, Fortran-ordered view.
    strided: bool = False


@dataclass(frozen=True)
class CallRequest:
    calls: tuple[Call, ...]
    # Dotted names of the implementations that the answer must not call.
    forbidden: tuple[str, ...] = ()
    # (name in the student's namespace, dotted name or `def` statement of its replacement during these calls)
    swaps: tuple[tuple[str, str], ...] = ()
    # The names in `swaps` that are bound even if the student's namespace lacks them.
    supplied_names: tuple[str, ...] = ()
    # Call this function of the student's namespace instead of the answer.
    function_name: str = ""
    # Identifiers to look for in the student's code that each call executes.
    watched_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class UnsupportedValue:
    """A value that is not an array of real numbers, a number, a tuple or None."""

    type: str


@dataclass(frozen=True)
class ExceptionInfo:
    type: str
    message: str = ""
    # The innermost line of the student's own code: its text (if known), number and function.
    line: str = ""
    line_number: int = 0
    function: str = ""


@dataclass(frozen=True)
class CallResult:
    """The outcome of one call. `value` and `arguments` are `sanitize_value` copies."""

    value: Any = None
    # After the call. Unchanged arguments may be omitted.
    arguments: tuple[Any, ...] = ()
    raised: ExceptionInfo | None = None
    printed: bool = False
    # The entry of `CallRequest.forbidden` that was called, if any.
    borrowed: str = ""
    # A later call of the same request mutated the array that this call returned.
    overwritten: bool = False
    # The entries of `CallRequest.watched_names` that the executed code refers to.
    used_names: tuple[str, ...] = ()


NOT_DEFINED = ExceptionInfo("NotImplementedError", "no function of this name")


class Executor(Protocol):
    def run(self, request: CallRequest) -> Sequence[CallResult]:
        """Return one result per call, in order. A call that does not terminate reports `TimeoutError`."""


def sanitize_value(value: Any, depth: int = 0) -> Any:
    """Copy `value` into real arrays, Python numbers, tuples (also for lists), None and `UnsupportedValue`."""
    # The usual case, which needs none of the conversions below.
    if (
        type(value) is np.ndarray
        and value.dtype in _PLAIN_DTYPES
        and value.ndim
        and value.size <= MAX_ARRAY_SIZE
    ):
        return value.copy()
    if value is None or type(value) in (bool, float):
        return value
    if isinstance(value, UnsupportedValue):
        return UnsupportedValue(str(value.type)[:MAX_TEXT_LENGTH])
    if isinstance(value, tuple | list) and depth < MAX_TUPLE_DEPTH and len(value) <= MAX_TUPLE_LENGTH:
        return tuple(sanitize_value(item, depth + 1) for item in value)
    if isinstance(value, np.ndarray | np.generic | Number):
        return _sanitize_array(value)
    return UnsupportedValue(type(value).__name__)


def _sanitize_array(value: Any) -> Any:
    if np.size(value) > MAX_ARRAY_SIZE:
        return UnsupportedValue("huge array")
    if hasattr(value, "mask") and np.any(value.mask):
        return UnsupportedValue("masked array")
    array = np.array(value, order="C")
    if array.dtype.kind == "O" and all(isinstance(item, Number | np.bool_) for item in array.flat):
        try:
            array = array.astype(complex)
        except ArithmeticError, TypeError, ValueError:
            return UnsupportedValue(type(value).__name__)
    if array.dtype.kind == "c" and not array.imag.any():
        array = array.real.copy()
    if array.dtype.kind not in "biuf":
        return UnsupportedValue(f"{array.dtype.name} array")
    if array.dtype.itemsize > 8:
        array = array.astype(float)
    return array if array.ndim else array.item()


def _are_same_bytes(first: Any, second: Any) -> bool:
    """The usual case of `are_identical`. It is several times faster, and needs no sanitized copy."""
    if type(first) is type(second) is np.ndarray:
        return (
            first.dtype == second.dtype
            and first.shape == second.shape
            and first.tobytes() == second.tobytes()
        )
    return first is second and type(first) is float


def are_identical(first: Any, second: Any) -> bool:
    """Whether two sanitized values have the same shape and numbers, with NaN equal to NaN."""
    if _are_same_bytes(first, second):
        return True
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(are_identical, first, second, strict=True))
    if isinstance(first, tuple | UnsupportedValue | None) or isinstance(
        second, tuple | UnsupportedValue | None
    ):
        return type(first) is type(second)
    return np.shape(first) == np.shape(second) and bool(
        np.all((first == second) | ((first != first) & (second != second)))
    )


def copy_argument(argument: Any, strided: bool = False) -> Any:
    """Return a copy of `argument` that the callee may mutate, non-contiguous if `strided`."""
    if type(argument) is np.ndarray and not strided:
        return argument.copy()
    if isinstance(argument, FunctionReference):
        return _resolve_path(argument.path)
    if isinstance(argument, tuple | list):
        return type(argument)(copy_argument(item, strided) for item in argument)
    if not isinstance(argument, np.ndarray):
        return argument
    if strided and argument.ndim:
        return np.asfortranarray(np.repeat(argument, 2, axis=0))[::2]
    return argument.copy()


def _resolve_path(path: str) -> Any:
    # resolve_name first tries to import the whole path as a module, which is slow.
    return find_imported_object(path) or resolve_name(path)


class LocalExecutor:
    """Calls `function` in this process. A `function` of None represents an undefined name."""

    def __init__(self, function: Any, namespace: dict[str, Any] | None = None) -> None:
        self.function = function
        self.namespace = (
            getattr(unwrap_function(function), "__globals__", {}) if namespace is None else namespace
        )

    def run(self, request: CallRequest) -> list[CallResult]:
        function = self.namespace.get(request.function_name) if request.function_name else self.function
        if function is None:
            return [CallResult(raised=NOT_DEFINED)] * len(request.calls)
        swaps = {
            name: _load_replacement(name, replacement)
            for name, replacement in request.swaps
            if name in self.namespace or name in request.supplied_names
        }
        outcomes = [_Outcome(copy_argument(call.arguments, call.strided)) for call in request.calls]
        tracer = CallTracer(function, request.forbidden)
        with isolate_student_code(self.namespace, swaps) as output:
            # Traced code is slow, so only what must follow each call at once is in this block.
            with tracer.enable_tracing():
                for index, outcome in enumerate(outcomes):
                    outcome.record_call(tracer, output)
                    if outcome.raised and outcome.raised.type == "TimeoutError":
                        del outcomes[index + 1 :]
            forbidden_ids = tracer.resolve_forbidden_ids()
            results = [
                outcome.create_result(call, forbidden_ids, request.watched_names)
                for outcome, call in zip(outcomes, request.calls, strict=False)
            ]
        if tracer.may_have_missed_calls:
            return self.run(request)
        return results + results[-1:] * (len(request.calls) - len(results))


def _load_replacement(name: str, replacement: str) -> Any:
    if not replacement.startswith("def "):
        return _resolve_path(replacement)
    # With this `__file__`, its frames do not count as the student's.
    namespace: dict[str, Any] = {"np": np, "__file__": __file__}
    exec(replacement, namespace)
    return namespace[name]


class _Outcome:
    """One call's live objects, from which its `CallResult` is created after the request's last call."""

    def __init__(self, arguments: tuple[Any, ...]) -> None:
        self._arguments, self._trace = arguments, CallTrace()
        self._return_value = self._value = None
        self._has_printed = False
        self.raised: ExceptionInfo | None = None

    def record_call(self, tracer: CallTracer, output: OutputSink) -> None:
        output.was_written = False
        try:
            self._return_value = tracer.call_function(self._arguments, self._trace)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.raised = describe_exception(error)
        self._value, self._has_printed = sanitize_value(self._return_value), output.was_written

    def create_result(
        self, call: Call, forbidden_ids: dict[str, int], watched_names: tuple[str, ...]
    ) -> CallResult:
        return CallResult(
            self._value,
            self._sanitize_changed_arguments(call.arguments),
            self.raised,
            self._has_printed,
            next((path for path, id in forbidden_ids.items() if id in self._trace.called_objects), ""),
            not (
                _are_same_bytes(self._value, self._return_value)
                or are_identical(self._value, sanitize_value(self._return_value))
            ),
            tuple(name for name in watched_names if name in self._trace.student_code_names),
        )

    def _sanitize_changed_arguments(self, original_arguments: tuple[Any, ...]) -> Any:
        if all(map(_are_same_bytes, self._arguments, original_arguments, strict=True)):
            return ()
        arguments = sanitize_value(self._arguments)
        return () if are_identical(arguments, sanitize_value(original_arguments)) else arguments


def describe_exception(error: BaseException) -> ExceptionInfo:
    type_name = "TimeoutError" if isinstance(error, LineLimitExceeded) else type(error).__name__
    try:
        message = str(error)[:MAX_TEXT_LENGTH]
    except Exception:
        message = ""
    student_frames = [
        (frame, line_number)
        for frame, line_number in traceback.walk_tb(error.__traceback__)
        if is_student_frame(frame)
    ]
    if not student_frames:
        return ExceptionInfo(type_name, message)
    code, line_number = student_frames[-1][0].f_code, student_frames[-1][1] or 0
    line = linecache.getline(code.co_filename, line_number).strip()[:MAX_TEXT_LENGTH]
    return ExceptionInfo(type_name, message, line, line_number, code.co_name)
