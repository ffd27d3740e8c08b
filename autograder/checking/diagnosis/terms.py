"""Mistakes recognised by fitting the answer's values: a stray term, or a changed branch of a curve."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from autograder.checking.diagnosis.finding import Finding, create_finding
from autograder.checking.evidence import CaseResult, Evidence, FloatArray

# A fit has at most two coefficients, so this many distinct values rule out a coincidence.
MIN_DISTINCT_VALUE_COUNT = 6


def fit_coefficients(values: FloatArray, *columns: FloatArray) -> FloatArray | None:
    """Return the coefficients with which `columns` add up to `values`, or None if there are none."""
    matrix = np.column_stack(columns)
    if not (values.size and np.isfinite(values).all() and np.isfinite(matrix).all()):
        return None
    coefficients = np.linalg.lstsq(matrix, values)[0]
    return coefficients if np.allclose(matrix @ coefficients, values, 1e-8, 1e-10) else None


def describe_relation(
    z: FloatArray, expected_values: FloatArray, actual_values: FloatArray
) -> Finding | None:
    """Describe `actual_values` on one branch of a curve, as a clause without a case result."""
    if np.unique(z).size < MIN_DISTINCT_VALUE_COUNT:
        return None
    if np.ptp(actual_values) == 0 < np.ptp(expected_values):
        return create_finding(
            "branch_constant",
            None,
            "your function always gives {value}, which is not this branch's formula",
            "twoja funkcja zawsze daje {value}, a nie to, co wynika ze wzoru dla tej gałęzi",
            value=actual_values[0],
        )
    if np.allclose(actual_values, z, 1e-10, 0):
        return create_finding(
            "branch_missing",
            None,
            "your function returns z unchanged: this branch's formula is never applied",
            "twoja funkcja zwraca niezmienione z: wzór dla tej gałęzi nie jest stosowany",
        )
    if np.allclose(actual_values, -expected_values, 1e-9, 1e-12):
        return create_finding(
            "sign",
            None,
            "your values have the right size and the opposite sign",
            "twoje wartości mają dobry moduł, ale przeciwny znak",
        )
    if np.allclose(actual_values * expected_values, 1, 1e-7):
        return create_finding(
            "fraction_inverted",
            None,
            "your values are the reciprocals of the right ones: a fraction is upside down",
            "twoje wartości to odwrotności poprawnych: ułamek jest odwrócony",
        )
    if (factor := fit_coefficients(actual_values, expected_values)) is not None:
        return create_finding(
            "constant_factor",
            None,
            "your values are {factor} times the right ones: a constant factor is missing or extra",
            "twoje wartości to poprawne razy {factor}: stałego czynnika brakuje albo jest zbędny",
            factor=factor[0],
        )
    if (offset := fit_coefficients(actual_values - expected_values, np.ones(z.size))) is not None:
        return create_finding(
            "constant_offset",
            None,
            "your values differ from the right ones by {offset}: a constant term is missing or extra",
            "twoje wartości różnią się od poprawnych o {offset}: stałego składnika brakuje albo jest zbędny",
            offset=offset[0],
        )
    if fit_coefficients(actual_values, z * expected_values) is not None:
        return create_finding(
            "extra_factor",
            None,
            "your values have an extra factor of z",
            "twoje wartości mają zbędny czynnik z",
        )
    return None


def _list_terms(result: CaseResult) -> dict[str, Any]:
    """Return each array argument of the result's size, alone and times each number argument."""
    names = result.exercise.get_parameter_names(len(result.case.arguments))
    arguments = dict(zip(names, result.case.arguments, strict=True))
    arrays = {
        name: value.ravel()
        for name, value in arguments.items()
        if isinstance(value, np.ndarray) and value.size == result.expected_values.size
    }
    numbers = {name: value for name, value in arguments.items() if isinstance(value, float)}
    return arrays | {
        f"{number} * {array}": numbers[number] * arrays[array] for number, array in product(numbers, arrays)
    }


def _generate_terms(results: list[CaseResult]) -> Iterator[tuple[str, FloatArray]]:
    terms = list(map(_list_terms, results))
    for name in terms[0]:
        if all(name in case_terms for case_terms in terms):
            yield name, np.concatenate([case_terms[name] for case_terms in terms])


def detect_stray_term(evidence: Evidence) -> Finding | None:
    """Detect an added multiple of an argument, and a result that is both scaled and shifted."""
    actual_values, expected_values = (
        values[~evidence.kink_mask] for values in (evidence.actual_values, evidence.expected_values)
    )
    if evidence.primary_failure.failure_kind != "value" or (
        np.unique(actual_values).size < MIN_DISTINCT_VALUE_COUNT
    ):
        return None
    for name, values in _generate_terms(evidence.comparable_results):
        factor = fit_coefficients(actual_values - expected_values, values[~evidence.kink_mask])
        if factor is not None and abs(factor[0]) > 1e-6:
            return create_finding(
                "stray_term",
                evidence.primary_failure,
                "Your result is the right one plus {factor} times `{name}`: a term in `{name}` is extra or "
                "missing, or has the wrong coefficient.",
                "Twój wynik to poprawna wartość plus {factor} razy `{name}`: składnik z `{name}` jest "
                "zbędny, brakuje go albo ma zły współczynnik.",
                factor=factor[0],
                name=name,
            )
    coefficients = fit_coefficients(actual_values, expected_values, np.ones(actual_values.size))
    if coefficients is None or min(abs(coefficients - (1, 0))) < 1e-3:
        return None
    return create_finding(
        "constant_factor",
        evidence.primary_failure,
        "Your result is the right one times {factor}, plus {offset}: it is rescaled to another range.",
        "Twój wynik to poprawna wartość razy {factor} plus {offset}: jest przeskalowany do innego zakresu.",
        factor=coefficients[0],
        offset=coefficients[1],
    )
