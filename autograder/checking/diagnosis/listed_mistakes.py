"""Mistakes that the exercise lists: the answer matches one of their implementations on every case."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checking.diagnosis.finding import Finding
from autograder.checking.evidence import CaseResult, Evidence, flatten_value, get_shape
from autograder.execution.calls import CallResult, ExceptionInfo, are_identical, copy_argument, sanitize_value

# Two forms of one wrong formula may differ within this distance of zero, by rounding or at a kink.
ZERO_RADIUS = 1e-3


def detect_listed_mistake(evidence: Evidence) -> Finding | None:
    for mistake in evidence.exercise.mistakes:
        if any(matches_implementation(evidence, implementation) for implementation in mistake.like) or (
            mistake.when and mistake.when(evidence)
        ):
            return Finding(mistake.id, str(mistake.message), evidence.primary_failure)
    return None


def matches_implementation(evidence: Evidence, implementation: Callable[..., Any]) -> bool:
    """Whether the answer agrees with `implementation` on every case, including at least one failure."""
    only_errors = all(result.call_result.raised for result in evidence.diagnostic_failures)
    # If every mismatch is near zero, only zero itself is ignored.
    ignored_radius = ZERO_RADIUS if (evidence.mismatch_mask & ~evidence.near_zero_mask).any() else 0
    reproduces_failure = False
    for result in sorted(evidence.diagnostic_results, key=lambda result: not result.failure_kind):
        simulated = _simulate_case(result, implementation)
        actual_error, simulated_error = result.call_result.raised, simulated.call_result.raised
        if actual_error and simulated_error:
            # If every failure is an exception, the messages must match too.
            if actual_error.type != simulated_error.type or (
                only_errors and actual_error.message != simulated_error.message
            ):
                return False
        elif actual_error or simulated_error or not _have_same_values(result, simulated, ignored_radius):
            return False
        reproduces_failure = reproduces_failure or (
            result.failure_kind is not None
            and simulated.failure_kind == result.failure_kind
            and _share_wrong_element(result, simulated)
        )
    return reproduces_failure


def _simulate_case(result: CaseResult, implementation: Callable[..., Any]) -> CaseResult:
    arguments = copy_argument(result.case.arguments, result.case.strided)
    try:
        call_result = CallResult(sanitize_value(implementation(*arguments)), sanitize_value(arguments))
    except Exception as error:
        call_result = CallResult(raised=ExceptionInfo(type(error).__name__, str(error)))
    return CaseResult(result.exercise, result.case, call_result)


def _have_same_values(result: CaseResult, simulated: CaseResult, ignored_radius: float) -> bool:
    if get_shape(result.call_result.value) != get_shape(simulated.call_result.value):
        return False
    try:
        actual_values, simulated_values = (
            flatten_value(result.call_result.value),
            flatten_value(simulated.call_result.value),
        )
    except TypeError:
        return are_identical(result.call_result.value, simulated.call_result.value)
    tolerance: Any = result.exercise.tolerance * np.maximum(1, np.abs(simulated_values))
    if result.is_comparable:
        tolerance = tolerance + 1e-6 * np.abs(simulated_values - result.expected_values)
    tolerance = np.where(np.isfinite(tolerance), tolerance, 0)
    match_mask = (
        (np.abs(actual_values - simulated_values) <= tolerance)
        | (actual_values == simulated_values)
        | (np.isnan(actual_values) & np.isnan(simulated_values))
    )
    if result.is_comparable and result.exercise.elementwise:
        match_mask |= np.abs(result.z) <= ignored_radius
    return bool(match_mask.all())


def _share_wrong_element(result: CaseResult, simulated: CaseResult) -> bool:
    """Whether both have the same wrong value at some element; `_have_same_values` skips those near zero."""
    if result.failure_kind != "value":
        return True
    return bool(
        (
            result.mismatch_mask
            & simulated.mismatch_mask
            & np.isclose(result.actual_values, simulated.actual_values, 1e-5, 1e-9, equal_nan=True)
        ).any()
    )
