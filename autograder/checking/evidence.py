"""Running an answer on cases, and comparing each call result with the reference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from autograder.execution.calls import (
    MAX_TEXT_LENGTH,
    Call,
    CallRequest,
    CallResult,
    ExceptionInfo,
    Executor,
    FunctionReference,
    UnsupportedValue,
    are_identical,
    copy_argument,
    sanitize_value,
)
from autograder.execution.tracing import find_imported_object
from autograder.exercise import Case, Exercise

type FailureKind = Literal["raised", "type", "shape", "value", "changed", "overwritten"]
type FloatArray = NDArray[np.float64]
UNREADABLE_RESULT = CallResult(raised=ExceptionInfo("UnreadableResult"))


def get_import_path(function: Any) -> str | None:
    """Return the dotted name by which another process can import `function`, or None."""
    path = f"{getattr(function, '__module__', '')}.{getattr(function, '__name__', '')}"
    return path if find_imported_object(path) is function and not path.startswith("__main__.") else None


def _encode_argument(argument: Any) -> Any:
    """Replace each function in `argument` with a `FunctionReference`."""
    if isinstance(argument, tuple | list):
        return type(argument)(map(_encode_argument, argument))
    if not callable(argument):
        return argument
    if path := get_import_path(argument):
        return FunctionReference(path)
    raise ValueError(f"Case argument {argument!r} is not an importable module-level function.")


def _sanitize_call_result(call_result: Any) -> CallResult:
    """Copy and bound each field of `call_result`, which may come from an untrusted process."""
    try:
        raised = call_result.raised
        if raised is not None:
            texts = (str(text)[:MAX_TEXT_LENGTH] for text in (raised.type, raised.message, raised.line))
            type_name, message, line = texts
            raised = ExceptionInfo(
                type_name, message, line, int(raised.line_number) % 10**6, str(raised.function)[:99]
            )
        return CallResult(
            sanitize_value(call_result.value),
            sanitize_value(tuple(call_result.arguments)),
            raised,
            bool(call_result.printed),
            str(call_result.borrowed or "")[:MAX_TEXT_LENGTH],
            bool(call_result.overwritten),
            tuple(name for name in call_result.used_names if isinstance(name, str)),
        )
    except Exception:
        return UNREADABLE_RESULT


def get_shape(value: Any) -> Any:
    """Return an array's shape, a list of shapes for a tuple, and None for any other `value`."""
    if isinstance(value, np.ndarray):
        return value.shape
    if isinstance(value, tuple):
        return [get_shape(item) for item in value]
    return None if isinstance(value, UnsupportedValue | None) else np.shape(value)


def _has_same_structure(value: Any, expected: Any) -> bool:
    if isinstance(expected, tuple):
        return (
            isinstance(value, tuple)
            and len(value) == len(expected)
            and all(map(_has_same_structure, value, expected, strict=True))
        )
    return not isinstance(value, tuple | UnsupportedValue | None)


def flatten_value(value: Any) -> FloatArray:
    """Concatenate the numbers of an array, a number or a tuple of them into one vector."""
    if isinstance(value, tuple):
        return np.concatenate([np.empty(0), *map(flatten_value, value)])
    return np.asarray(value, dtype=float).ravel()


@lru_cache(maxsize=4096)
def _compute_expected(exercise: Exercise, case: Case) -> Any:
    """A class is graded on the same cases, so the result is shared and must not be mutated."""
    return sanitize_value(exercise.reference(*copy_argument(case.arguments)))


@dataclass(frozen=True, eq=False)
class CaseResult:
    """One case and its call result. The values and `mismatch_mask` are flat, in the same order."""

    exercise: Exercise
    case: Case
    call_result: CallResult

    @cached_property
    def expected(self) -> Any:
        return _compute_expected(self.exercise, self.case)

    @cached_property
    def z(self) -> FloatArray:
        return flatten_value(self.case.arguments[0])

    @cached_property
    def expected_values(self) -> FloatArray:
        return flatten_value(self.expected)

    @cached_property
    def actual_values(self) -> FloatArray:
        return flatten_value(self.call_result.value)

    @cached_property
    def bounds(self) -> tuple[FloatArray, FloatArray]:
        if self.exercise.bounds is None:
            return self.expected_values, self.expected_values
        low, high = self.exercise.bounds(*copy_argument(self.case.arguments))
        return flatten_value(low), flatten_value(high)

    @cached_property
    def mismatch_mask(self) -> NDArray[np.bool_]:
        return self._compute_mismatch_mask(self.exercise.tolerance)

    def _compute_mismatch_mask(self, relative_tolerance: float) -> NDArray[np.bool_]:
        low, high = self.bounds
        tolerance = relative_tolerance * np.maximum(1, np.abs(self.expected_values))
        return ~(
            (self.actual_values >= low - tolerance) & (self.actual_values <= high + tolerance)
            | (self.actual_values == self.expected_values)
        )

    @cached_property
    def is_comparable(self) -> bool:
        """Whether the call returned numbers of the expected shape."""
        return self.call_result.raised is None and get_shape(self.call_result.value) == get_shape(
            self.expected
        )

    @cached_property
    def has_mutated_arguments(self) -> bool:
        arguments = self.call_result.arguments
        return (
            self.call_result.raised is None
            and bool(arguments)
            and not are_identical(arguments, sanitize_value(self.case.arguments))
        )

    @cached_property
    def has_integer_input(self) -> bool:
        return any(isinstance(item, np.ndarray) and item.dtype.kind == "i" for item in self.case.arguments)

    @cached_property
    def failure_kind(self) -> FailureKind | None:
        if self.call_result.raised:
            return "raised"
        if not self.is_comparable:
            return "shape" if _has_same_structure(self.call_result.value, self.expected) else "type"
        if not self._is_close_to_expected() and self.mismatch_mask.any():
            return "value"
        if self.has_mutated_arguments:
            return "changed"
        return "overwritten" if self.call_result.overwritten else None

    def _is_close_to_expected(self) -> bool:
        """A sufficient condition for right values that takes fewer operations, and needs no `bounds`."""
        errors = np.abs(self.actual_values - self.expected_values)
        return bool(errors.max(initial=0) <= self.exercise.tolerance)

    def passes_within(self, tolerance: float) -> bool:
        """Whether the call would pass if the exercise had this `tolerance`."""
        return self.is_comparable and not (
            self._compute_mismatch_mask(tolerance).any()
            or self.has_mutated_arguments
            or self.call_result.overwritten
        )


def run_cases(
    exercise: Exercise,
    executor: Executor,
    cases: Iterable[Case],
    swaps: Sequence[Exercise] = (),
    *,
    function_name: str = "",
    watched_names: tuple[str, ...] = (),
) -> list[CaseResult]:
    """Run `cases` in one request, with the references of `swaps` replacing the student's versions."""
    cases = list(cases)
    reference_path = get_import_path(exercise.reference)
    # All of NumPy is allowed, even where it is an instructor's reference.
    forbidden = [reference_path] if reference_path and not reference_path.startswith("numpy.") else []
    request = CallRequest(
        tuple(Call(_encode_argument(case.arguments), case.strided) for case in cases),
        # Only the answer itself is restricted, not another function that it may call.
        () if function_name else (*forbidden, *exercise.ready_made),
        tuple(
            (prerequisite.name, replacement)
            for prerequisite in swaps
            if (replacement := prerequisite.reference_source or get_import_path(prerequisite.reference))
        ),
        # A syntax error leaves an earlier answer undefined. Any other undefined name is this answer's fault.
        tuple(exercise.preceding_names) if swaps else (),
        function_name,
        watched_names,
    )
    call_results = executor.run(request)
    if not isinstance(call_results, list | tuple) or len(call_results) != len(cases):
        call_results = [UNREADABLE_RESULT] * len(cases)
    return [
        CaseResult(exercise, case, _sanitize_call_result(call_result))
        for case, call_result in zip(cases, call_results, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Evidence:
    """The case results of one answer, as the detectors and `Mistake.when` receive them."""

    exercise: Exercise
    executor: Executor
    all_results: list[CaseResult]
    # The earlier exercises that the answer may call, directly or indirectly.
    prerequisites: Sequence[Exercise] = ()
    # The prerequisites whose references replace the student's faulty versions in every call.
    swaps: Sequence[Exercise] = ()

    @cached_property
    def borrowed_path(self) -> str:
        """The ready-made implementation that the answer calls, or an empty string."""
        return next(filter(None, (result.call_result.borrowed for result in self.all_results)), "")

    @cached_property
    def is_fragile(self) -> bool:
        """Whether every ordinary case passes. An answer that is only close there is not included."""
        return not any(result.failure_kind for result in self.all_results if not result.case.extreme)

    @cached_property
    def decisive_results(self) -> list[CaseResult]:
        """The results that decide the verdict: extreme cases are excluded if an ordinary case fails."""
        return [result for result in self.all_results if self.is_fragile or not result.case.extreme]

    @cached_property
    def failures(self) -> list[CaseResult]:
        return [result for result in self.decisive_results if result.failure_kind]

    def filter_failures(self, failure_kind: FailureKind) -> list[CaseResult]:
        return [result for result in self.failures if result.failure_kind == failure_kind]

    def run_cases(self, cases: Iterable[Case]) -> list[CaseResult]:
        return run_cases(self.exercise, self.executor, cases, self.swaps)

    def find_used_names(self, *names: str) -> set[str]:
        """Return those of the identifiers `names` that the student's code refers to."""
        cases = [self.all_results[0].case, self.primary_failure.case]
        results = run_cases(self.exercise, self.executor, cases, self.swaps, watched_names=names)
        return {name for name in names if any(name in result.call_result.used_names for result in results)}

    @cached_property
    def diagnostic_results(self) -> list[CaseResult]:
        """`decisive_results` without the integer cases if others fail too, to isolate one mistake."""
        float_results = [result for result in self.decisive_results if not result.has_integer_input]
        return (
            float_results if any(result.failure_kind for result in float_results) else self.decisive_results
        )

    @cached_property
    def diagnostic_failures(self) -> list[CaseResult]:
        return [result for result in self.diagnostic_results if result.failure_kind]

    @cached_property
    def comparable_results(self) -> list[CaseResult]:
        """The `diagnostic_results` of the expected shape. The arrays below concatenate theirs."""
        return [result for result in self.diagnostic_results if result.is_comparable]

    def _concatenate(self, parts: Iterable[NDArray[Any]], dtype: type = float) -> NDArray[Any]:
        return np.concatenate([np.empty(0, dtype), *parts])

    @cached_property
    def z(self) -> FloatArray:
        return self._concatenate(result.z for result in self.comparable_results)

    @cached_property
    def expected_values(self) -> FloatArray:
        return self._concatenate(result.expected_values for result in self.comparable_results)

    @cached_property
    def actual_values(self) -> FloatArray:
        return self._concatenate(result.actual_values for result in self.comparable_results)

    @cached_property
    def mismatch_mask(self) -> NDArray[np.bool_]:
        return self._concatenate((result.mismatch_mask for result in self.comparable_results), bool)

    @cached_property
    def kink_mask(self) -> NDArray[np.bool_]:
        return self._concatenate((np.not_equal(*result.bounds) for result in self.comparable_results), bool)

    @cached_property
    def near_zero_mask(self) -> NDArray[np.bool_]:
        """Where an elementwise answer's input is small, so that any absolute error is magnified."""
        if not self.exercise.elementwise:
            return np.zeros_like(self.mismatch_mask)
        return np.abs(self.z) < 0.4

    @cached_property
    def primary_failure(self) -> CaseResult:
        """The first failure that is not a difference below 1e-3, or else the first failure."""
        visible_failures = (
            result
            for result in self.diagnostic_failures
            if result.failure_kind != "value"
            or not (np.abs(result.actual_values - result.expected_values)[result.mismatch_mask] < 1e-3).all()
        )
        return next(visible_failures, self.diagnostic_failures[0])
