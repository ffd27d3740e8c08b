"""Stray operations, recognised by their effect on the results and by their names in the executed code."""

import numpy as np

from autograder.checking.diagnosis.failure_patterns import detect_cross_element_dependence
from autograder.checking.diagnosis.finding import Finding, create_finding
from autograder.checking.diagnosis.listed_mistakes import matches_implementation
from autograder.checking.evidence import CaseResult, Evidence, get_shape
from autograder.exercise import AnyFunction


def _extends_other_branch(result: CaseResult) -> bool:
    """Whether each wrong value continues the linear branch from the other side of zero."""
    z, *parameters = result.case.arguments
    mirrored = np.ravel(result.exercise.reference(-z, *parameters))[result.mismatch_mask]
    sign = 1 if result.exercise.is_derivative else -1
    return np.allclose(result.actual_values[result.mismatch_mask], sign * mirrored)


def _differs_for_single_elements(evidence: Evidence, result: CaseResult) -> bool:
    """Whether one of the first wrong elements of `result` gets another value in an array of its own."""
    indices = np.flatnonzero(result.mismatch_mask)[:4]
    singles = evidence.run_cases(result.case.replace_first_argument(result.z[[index]]) for index in indices)
    return any(
        single.is_comparable
        and not np.allclose(single.actual_values, result.actual_values[index], equal_nan=True)
        for index, single in zip(indices, singles, strict=True)
    )


def detect_whole_array_condition(evidence: Evidence) -> Finding | None:
    if not evidence.exercise.elementwise or evidence.is_fragile:
        return None
    value_failures = [result for result in evidence.comparable_results if result.failure_kind == "value"]
    takes_one_branch = (
        any(get_shape(result.call_result.value) == () for result in evidence.failures)
        or detect_cross_element_dependence(evidence)
        or any(
            _differs_for_single_elements(evidence, result)
            for result in value_failures[:1]
            if not result.has_integer_input
        )
        or (
            len(value_failures) > len(evidence.comparable_results) / 2
            and all(map(_extends_other_branch, value_failures))
        )
    )
    if not takes_one_branch or not (names := evidence.find_used_names("any", "all")):
        return None
    return create_finding(
        "whole_array_condition",
        evidence.primary_failure,
        "`{name}` gives one yes or no for the whole array, so every element takes the same branch. Each "
        "element needs its own decision: `np.where` makes one for each.",
        "`{name}` daje jedno „tak” lub „nie” dla całej tablicy, więc wszystkie elementy trafiają do tej "
        "samej gałęzi. Każdy element wymaga osobnej decyzji: podejmuje ją `np.where`.",
        name=min(names),
    )


def detect_stray_transpose(evidence: Evidence) -> Finding | None:
    """Detect a transpose in an elementwise answer that is right on vectors, which it leaves unchanged."""
    if (
        not evidence.exercise.elementwise
        or evidence.is_fragile
        or any(result.case.arguments[0].ndim < 2 for result in evidence.diagnostic_failures)
        or not evidence.find_used_names("T", "mT", "transpose", "swapaxes")
    ):
        return None
    return create_finding(
        "transposed",
        evidence.diagnostic_failures[0],
        "Your code transposes an array. That changes nothing in a vector, but in a matrix it moves the "
        "elements. A function that works element by element needs no transpose.",
        "Twój kod transponuje tablicę. W wektorze nic to nie zmienia, ale w macierzy przestawia elementy. "
        "Funkcja działająca element po elemencie nie potrzebuje transpozycji.",
    )


def _transform_arrays(evidence: Evidence, transform: AnyFunction) -> AnyFunction:
    """Return the reference with `transform` applied to each array argument."""
    return lambda *arguments: evidence.exercise.reference(
        *(transform(item) if isinstance(item, np.ndarray) else item for item in arguments)
    )


def detect_rounded_input(evidence: Evidence) -> Finding | None:
    if not evidence.find_used_names("round", "around", "rint") or not any(
        matches_implementation(
            evidence, _transform_arrays(evidence, lambda array, count=count: array.round(count))
        )
        for count in range(10)
    ):
        return None
    return create_finding(
        "rounded",
        evidence.primary_failure,
        "Your code rounds its input before using it. Calculate with the numbers as they come.",
        "Twój kod zaokrągla dane przed użyciem. Licz na liczbach w takiej postaci, w jakiej je dostajesz.",
    )


def _measure_input(result: CaseResult) -> float:
    arrays = (item for item in result.case.arguments if isinstance(item, np.ndarray))
    return max((np.abs(array).max(initial=0) for array in arrays), default=0)


def detect_clipped_input(evidence: Evidence) -> Finding | None:
    """Detect a clipped intermediate value: the answer is exact for small inputs and finite for the others."""
    if any(result.failure_kind != "value" for result in evidence.failures):
        return None
    if not np.isfinite(evidence.actual_values).all():
        return None
    errors = np.abs(evidence.actual_values - evidence.expected_values)
    if evidence.exercise.elementwise:
        sizes = np.abs(evidence.z)
    else:
        sizes = np.concatenate(
            [
                np.full(result.actual_values.size, _measure_input(result))
                for result in evidence.comparable_results
            ]
        )
    threshold = sizes[evidence.mismatch_mask].min()
    small_errors = errors[(sizes <= 0.6 * threshold) & ~evidence.kink_mask]
    if threshold <= 2 or not small_errors.size or small_errors.max() > 1e-12:
        return None
    names = evidence.find_used_names("clip", "minimum", "maximum", "min", "max")
    if "clip" not in names and not ({"minimum", "maximum"} <= names or {"min", "max"} <= names):
        return None
    return create_finding(
        "clipped",
        evidence.primary_failure,
        "Your function is exact for small inputs, and departs from the right one by a size of {size:.3g}: "
        "your code clips a value on the way. Clipping changes the function; rearrange the formula instead.",
        "Twoja funkcja jest dokładna dla małych danych, a odbiega od poprawnej najpóźniej przy module "
        "{size:.3g}: kod przycina po drodze jakąś wartość. To zmienia funkcję; lepiej przekształć wzór.",
        size=threshold,
    )
