"""Mistakes recognised by how the numbers differ, in an exercise of any signature."""

from typing import Any

import numpy as np

from autograder.checking.diagnosis.finding import Finding, create_finding
from autograder.checking.evidence import CaseResult, Evidence

# Errors below this come from a constant or an approximation, not from another formula.
MAX_SMALL_ERROR = 1.1e-3


def _matches_values(evidence: Evidence, predicted_values: Any) -> bool:
    """Whether `predicted_values` reproduces the answer's wrong elements and its right ones."""
    actual_values, expected_values, mismatch_mask = (
        evidence.actual_values,
        evidence.expected_values,
        evidence.mismatch_mask,
    )
    tolerance = 1e-12 * np.maximum(1, np.abs(expected_values)) + 1e-4 * np.abs(
        actual_values - expected_values
    )
    match_mask = np.where(
        mismatch_mask,
        np.abs(actual_values - predicted_values) <= tolerance,
        np.abs(predicted_values - expected_values) <= 1e-9 * (1 + np.abs(expected_values)),
    )
    return bool(
        mismatch_mask.any() and np.isfinite(actual_values).all() and (match_mask | evidence.kink_mask).all()
    )


def _is_truncated(result: CaseResult) -> bool:
    # A value within rounding of a whole number may fall on either side of it.
    return bool(
        np.any(
            [result.actual_values == np.trunc(result.expected_values + offset) for offset in (-1e-9, 1e-9)],
            axis=0,
        ).all()
    )


def detect_integer_truncation(evidence: Evidence) -> Finding | None:
    value_failures = evidence.filter_failures("value")
    if evidence.is_fragile or not value_failures or not all(map(_is_truncated, value_failures)):
        return None
    if all(result.has_integer_input for result in value_failures):
        return create_finding(
            "integer_truncation",
            value_failures[0],
            "With an integer input your result loses its fractions. An array made by `copy`, `zeros_like`, "
            "`ones_like` or `np.piecewise` keeps the input's type, and an integer array cuts off whatever is "
            "stored in it. Make it an array of floats.",
            "Dla danych całkowitych twój wynik traci część ułamkową. Tablica utworzona przez `copy`, "
            "`zeros_like`, `ones_like` lub `np.piecewise` zachowuje typ wejścia, a tablica całkowita obcina "
            "wszystko, co się do niej wpisze. Utwórz ją jako zmiennoprzecinkową.",
        )
    values = [result.call_result.value for result in value_failures]
    if all(isinstance(value, np.ndarray) and value.dtype.kind == "i" for value in values):
        return create_finding(
            "integer_truncation",
            value_failures[0],
            "Your result is an array of integers, so its fractions are cut off. Check which type you ask "
            "for; `np.vectorize` takes the type from the first result, and `0` is an integer where `0.0` "
            "is not.",
            "Twój wynik jest tablicą liczb całkowitych, więc ułamki zostają obcięte. Sprawdź, jakiego typu "
            "żądasz; `np.vectorize` bierze typ z pierwszego wyniku, a `0`, inaczej niż `0.0`, jest "
            "całkowite.",
        )
    return None


def detect_rounding(evidence: Evidence) -> Finding | None:
    if np.unique(evidence.actual_values).size < 2 or not any(
        _matches_values(evidence, np.round(evidence.expected_values, decimal_count))
        for decimal_count in range(11)
    ):
        return None
    return create_finding(
        "rounded",
        evidence.primary_failure,
        "Your result is rounded. Round only what you print: a small gradient rounded to zero stops learning.",
        "Twój wynik jest zaokrąglony. Zaokrąglaj tylko to, co wypisujesz: mały gradient zaokrąglony do zera "
        "zatrzymuje uczenie.",
    )


def detect_low_precision(evidence: Evidence) -> Finding | None:
    actual_values, expected_values, mismatch_mask = (
        evidence.actual_values,
        evidence.expected_values,
        evidence.mismatch_mask,
    )
    if not mismatch_mask.any() or evidence.is_fragile:
        return None
    for dtype, tolerance in ((np.float32, 1e-5), (np.float16, 2e-2)):
        # A mask computed in float32 treats the smallest inputs as zero.
        close_mask = (
            np.abs(actual_values - expected_values) <= tolerance * np.maximum(1, np.abs(expected_values))
        ) | evidence.near_zero_mask
        if (
            close_mask.all()
            and np.unique(actual_values[mismatch_mask]).size > 1
            and (actual_values.astype(dtype) == actual_values)[mismatch_mask].all()
        ):
            return create_finding(
                "low_precision",
                evidence.primary_failure,
                "Your result has only the digits of `{type}`. The exercise needs NumPy's default, `float64`, "
                "from start to finish.",
                "Twój wynik ma tylko tyle cyfr, ile mieści `{type}`. Ćwiczenie wymaga od początku do końca "
                "domyślnego typu NumPy, `float64`.",
                type=dtype.__name__,
            )
    return None


def detect_clipped_output(evidence: Evidence) -> Finding | None:
    actual_values, mismatch_mask = evidence.actual_values, evidence.mismatch_mask
    if np.unique(actual_values[~mismatch_mask]).size < 4 or not _matches_values(
        evidence, np.clip(evidence.expected_values, actual_values.min(), actual_values.max())
    ):
        return None
    return create_finding(
        "clipped",
        evidence.primary_failure,
        "Your result never leaves the range from {low:.10g} to {high:.10g}, though the right one does. "
        "Do not clip it.",
        "Twój wynik nigdy nie wychodzi poza zakres od {low:.10g} do {high:.10g}, a poprawny wychodzi. "
        "Nie przycinaj go.",
        low=actual_values.min(),
        high=actual_values.max(),
    )


def _fails_from_exp_overflow(evidence: Evidence) -> bool:
    """exp(z) overflows from 710, and exp(2z) from 355."""
    smallest_failing_input = min(
        np.abs(result.z[result.mismatch_mask]).min(initial=np.inf) for result in evidence.comparable_results
    )
    return 354 < float(smallest_failing_input) <= 750


def detect_overflow(evidence: Evidence) -> Finding | None:
    if not evidence.is_fragile:
        return None
    for result in evidence.failures:
        raised = result.call_result.raised
        if (raised and raised.type in ("OverflowError", "ZeroDivisionError", "FloatingPointError")) or (
            result.is_comparable and not np.isfinite(result.actual_values).all()
        ):
            return create_finding(
                "overflow",
                result,
                "The formula is right, but it overflows. In float64, exp is infinite from about 710 and "
                "exactly 0 below −745; then ∞/∞, 0/0 and 0·∞ give NaN, and `math` raises an error. One NaN "
                "spoils a whole network. Rearrange the formula so that nothing huge is divided or "
                "multiplied.",
                "Wzór jest poprawny, ale dochodzi do przepełnienia. W typie float64 exp daje "
                "nieskończoność od około 710 i dokładnie 0 poniżej −745; wtedy ∞/∞, 0/0 i 0·∞ dają NaN, a "
                "moduł `math` zgłasza błąd. Jeden NaN psuje całą sieć. Przekształć wzór tak, by nie "
                "dzielić ani nie mnożyć ogromnych liczb.",
            )
    actual_values, expected_values = (
        evidence.actual_values[evidence.mismatch_mask],
        evidence.expected_values[evidence.mismatch_mask],
    )
    # The replacement values of np.nan_to_num, where the expected value is far from them.
    replaced_mask = ((actual_values == 0) & (np.abs(expected_values) > 0.01)) | (
        np.abs(actual_values) == np.finfo(float).max
    )
    if (
        evidence.exercise.elementwise
        and actual_values.size
        and replaced_mask.all()
        and _fails_from_exp_overflow(evidence)
    ):
        return create_finding(
            "overflow",
            evidence.primary_failure,
            "Where exp overflows, your result drops to 0 or jumps to the largest float. Rearrange the "
            "formula so that the overflow never happens; replacing NaN or infinity afterwards only hides it.",
            "Tam, gdzie exp się przepełnia, twój wynik spada do 0 albo skacze do największej liczby. "
            "Przekształć wzór tak, by do przepełnienia nie doszło; zamiana NaN lub nieskończoności po fakcie "
            "tylko je ukrywa.",
        )
    return create_finding(
        None,
        evidence.primary_failure,
        "Your function is right for moderate inputs, but not for extreme ones, and this check does not know "
        "why. Follow the example below step by step: does a value overflow, vanish or get clipped?",
        "Twoja funkcja działa dla umiarkowanych danych, ale nie dla skrajnych. Nie udało się rozpoznać "
        "przyczyny. Prześledź poniższy przykład krok po kroku: czy jakaś wartość nie staje się "
        "nieskończonością lub zerem albo nie jest przycinana?",
    )


def detect_non_finite_values(evidence: Evidence) -> Finding | None:
    if not evidence.mismatch_mask.any() or np.isfinite(evidence.actual_values[evidence.mismatch_mask]).any():
        return None
    return create_finding(
        "not_finite",
        evidence.primary_failure,
        "Your result holds NaN or infinity. Those come from dividing by zero, from an overflow, or from "
        "the logarithm or root of a negative number; multiplying by zero does not remove them.",
        "Twój wynik zawiera NaN lub nieskończoność. Biorą się one z dzielenia przez zero, z przepełnienia "
        "albo z logarytmu lub pierwiastka liczby ujemnej; mnożenie przez zero ich nie usuwa.",
    )


def detect_affine_error(evidence: Evidence) -> Finding | None:
    """Detect an opposite sign, a constant result, a constant factor or a constant offset."""
    actual_values, expected_values, mismatch_mask, result = (
        evidence.actual_values,
        evidence.expected_values,
        evidence.mismatch_mask,
        evidence.primary_failure,
    )
    if not mismatch_mask.any():
        return None
    if _matches_values(evidence, -expected_values):
        return create_finding(
            "sign",
            result,
            "Every value has the right size and the opposite sign. Look for a stray minus, or a subtraction "
            "the wrong way round.",
            "Każda wartość ma dobry moduł, ale przeciwny znak. Poszukaj zbędnego minusa albo odejmowania "
            "w odwrotnej kolejności.",
        )
    if (actual_values == actual_values[0]).all():
        return create_finding(
            "constant_result",
            result,
            "Your function gives {value} for every input. Does the line with `return` use what you "
            "calculated?",
            "Twoja funkcja daje {value} dla każdych danych. Czy wiersz z `return` korzysta z twoich "
            "obliczeń?",
            value=actual_values[0],
        )
    largest_index = np.argmax(np.abs(expected_values) * mismatch_mask)
    factor, offset = (
        actual_values[largest_index] / expected_values[largest_index],
        np.median((actual_values - expected_values)[mismatch_mask]),
    )
    if factor and abs(factor - 1) > MAX_SMALL_ERROR and _matches_values(evidence, factor * expected_values):
        return create_finding(
            "constant_factor",
            result,
            "Every value is {factor} times the right one. Look for a missing or extra constant factor.",
            "Każda wartość to poprawny wynik pomnożony przez {factor}. Poszukaj brakującego lub zbędnego "
            "czynnika.",
            factor=factor,
        )
    if abs(offset) > MAX_SMALL_ERROR and _matches_values(evidence, expected_values + offset):
        return create_finding(
            "constant_offset",
            result,
            "Every value differs from the right one by {offset}. Look for a missing or extra constant term.",
            "Każda wartość różni się od poprawnej o {offset}. Poszukaj brakującego lub zbędnego składnika.",
            offset=offset,
        )
    return None


def detect_small_error(evidence: Evidence) -> Finding | None:
    errors = (
        np.abs(evidence.actual_values - evidence.expected_values)
        / np.maximum(1, np.abs(evidence.expected_values))
    )[~evidence.near_zero_mask]
    if not evidence.mismatch_mask.any() or not (errors <= MAX_SMALL_ERROR).all():
        return None
    return create_finding(
        "epsilon",
        evidence.primary_failure,
        'Your values are close, but not exact. That usually comes from a tiny constant added "for safety", '
        "or from an approximation in place of the formula. Neither is needed here.",
        "Twoje wartości są bliskie poprawnych, ale niedokładne. Zwykle winna jest maleńka stała dodana "
        "„dla bezpieczeństwa” albo przybliżenie zamiast wzoru. Tutaj nie trzeba ani jednego, ani drugiego.",
    )
