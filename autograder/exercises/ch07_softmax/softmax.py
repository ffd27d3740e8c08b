"""The exercise `softmax`."""

from collections.abc import Iterable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from actlab.activations import sigmoid, softmax
from actlab.language import Text
from autograder.checking.evidence import Evidence
from autograder.exercise import AnyFunction, Case, Cases, Convention, Exercise, Mistake
from autograder.exercises.elementwise import MAX_EXTREME_INPUT, MAX_ORDINARY_INPUT
from autograder.exercises.shared_mistakes.softmax import (
    BY_ROW,
    NOT_SHIFTED_MESSAGE,
    Reduction,
    create_clipped_logits_mistake,
    normalise_rows,
)

BY_ROW_NO_KEEPDIMS: Reduction = {"axis": -1}

BY_COLUMN: Reduction = {"axis": 0}

ALL_AXES: Reduction = {}

AXIS_ONE: Reduction = {"axis": 1, "keepdims": True}


def generate_vector_cases(rng: np.random.Generator) -> Cases:
    for logits in (
        [1.0, 2.0, 4.0],
        [0.5, -1.5],
        [2.0, 2.0, -1.0],
        [0.0, 0.0],
        [-3.0, -1.0, -2.5],
        [-1.0, 0.0, 1.0],
        [2.5],
        [1, 2, 4],
        [-2, 0, -2, 3],
        [-30.0, -29.0, -30.0],
        [30.0, 28.5, 29.0],
        [30.0, -30.0, 0.0],
        [0.0, -5.0, -10.0, -15.0, -18.0, -21.0],
        [1e-7, 0.0, -1e-7],
        rng.normal(0, 2, 3).round(3),
        rng.normal(0, 3, rng.integers(5, 12)),
        rng.uniform(-MAX_ORDINARY_INPUT, MAX_ORDINARY_INPUT, 20),
        rng.integers(-5, 6, 5),
    ):
        yield Case((np.array(logits),))
    yield Case((np.array([0.5, -1.0, 2.0]),), strided=True)
    for logits in (
        [1000.0, 1001.0],
        [-1000.0, -1001.0],
        [-1000.0, 0.0, 1000.0],
        [-1000.0, 1.0, 2.0],
        [40.0, 41.0],
        [-40.0, -41.0],
        [709.0, 709.0, 709.0],
        [-735.0, -736.0],
        [MAX_EXTREME_INPUT, MAX_EXTREME_INPUT - 0.5, -MAX_EXTREME_INPUT],
        [-MAX_EXTREME_INPUT, 0.5 - MAX_EXTREME_INPUT, -MAX_EXTREME_INPUT],
        [MAX_EXTREME_INPUT, MAX_EXTREME_INPUT - 2, 0],
        rng.normal(0, 2, 6).clip(-9, 9) + rng.uniform(1000, 9000),
        rng.uniform(-MAX_EXTREME_INPUT, MAX_EXTREME_INPUT, 6),
    ):
        yield Case((np.array(logits),), extreme=True)


def generate_vector_and_batch_cases(rng: np.random.Generator) -> Cases:
    yield from generate_vector_cases(rng)
    logits: Any
    batch = [[1.0, 2.0, 4.0], [0.5, -1.0, 0.0]]
    for logits in (
        [[1.0, 2.0], [0.0, 3.0]],
        batch,
        batch[:1],
        [[1.0], [-2.0]],
        [[1, 2], [0, 3], [-1, -1]],
        [[30.0, 29.0, 28.0], [-30.0, -29.0, -27.5]],
        rng.normal(0, 3, (4, 4)),
        rng.normal(0, 3, (rng.integers(6, 10), 5)),
    ):
        yield Case((np.array(logits),))
    yield Case((np.array(batch),), strided=True)
    for logits in (
        [[1000.0, 1001.0], [0.0, 1.0]],
        [[0.0, 1.0, 2.0], [-MAX_EXTREME_INPUT, 0, MAX_EXTREME_INPUT]],
        [[MAX_EXTREME_INPUT, MAX_EXTREME_INPUT - 1], [-MAX_EXTREME_INPUT, 2 - MAX_EXTREME_INPUT]],
        rng.normal(0, 2, (3, 4)) + rng.uniform(-9000, 9000, (3, 1)),
    ):
        yield Case((np.array(logits),), extreme=True)


def _compute_softmax(max_reduction: Reduction | None, sum_reduction: Reduction, z: Any) -> Any:
    """Compute softmax with the given axes for its maximum (None: no shift) and its sum."""
    weights = np.exp(z if max_reduction is None else z - z.max(**max_reduction))
    return weights / weights.sum(**sum_reduction)


def _create_variants(
    max_reductions: Iterable[Reduction | None], sum_reductions: Iterable[Reduction]
) -> list[AnyFunction]:
    return [
        partial(_compute_softmax, max_reduction, sum_reduction)
        for max_reduction, sum_reduction in product(max_reductions, sum_reductions)
    ]


def _detect_epsilon_in_denominator(evidence: Evidence) -> bool:
    """Whether each row is the expected one times a factor below 1, as an ε in the denominator gives."""
    results = evidence.comparable_results
    if (
        evidence.is_fragile
        or evidence.primary_failure.has_integer_input
        or len(results) < len(evidence.diagnostic_results)
    ):
        return False
    row_sums = [result.call_result.value.sum(**BY_ROW) for result in results]
    if (
        evidence.primary_failure.case.arguments[0].ndim > 1
        or not evidence.mismatch_mask.any()
        or abs(row_sums[0] - 1).max() > 1e-3
    ):
        return False
    return all(
        (row_sum < 1 + 1e-12).all()
        and np.allclose(result.call_result.value, row_sum * result.expected, 1e-9, 1e-13)
        for result, row_sum in zip(results, row_sums, strict=True)
    )


def _detect_batch_only_failure(evidence: Evidence) -> bool:
    return (
        not evidence.is_fragile
        and all(
            result.case.arguments[0].ndim == 2 and result.failure_kind in ("raised", "shape")
            for result in evidence.failures
        )
        and not any(
            "broadcast" in result.call_result.raised.message
            for result in evidence.failures
            if result.call_result.raised
        )
    )


def _detect_vector_only_failure(evidence: Evidence) -> bool:
    return not evidence.is_fragile and all(
        result.failure_kind == ("raised" if result.case.arguments[0].ndim == 1 else None)
        for result in evidence.diagnostic_results
    )


def _detect_mixed_rows(evidence: Evidence) -> bool:
    """Whether only inputs with several rows fail, and only by their values."""
    failures = evidence.diagnostic_failures
    if evidence.is_fragile or failures[0].has_integer_input or failures[0].case.strided:
        return False
    return all(
        result.failure_kind == "value" and len(np.atleast_2d(result.expected)) > 1 for result in failures
    )


SIGN_MESSAGE = Text(
    "The smallest logit gets the largest probability: the sign in the exponent is flipped.",
    "Największe prawdopodobieństwo dostaje najmniejszy logit: znak w wykładniku jest odwrócony.",
)

MISTAKES = [
    Mistake("overflow", NOT_SHIFTED_MESSAGE, _create_variants([None], [BY_ROW])),
    Mistake(
        "one_maximum",
        Text(
            "You subtract one maximum from the whole batch. A row far below it underflows to zeros, and "
            "0/0 is NaN. Each row needs a shift of its own.",
            "Odejmujesz jedno maksimum od całej paczki. Wiersz leżący dużo niżej zamienia się w same zera, "
            "a 0/0 to NaN. Każdy wiersz potrzebuje własnego przesunięcia.",
        ),
        _create_variants([ALL_AXES], [BY_ROW]),
    ),
    Mistake(
        "wrong_shift",
        Text(
            "Shifting the logits is the right idea, but your shift can leave a huge exponent, which "
            "overflows. Which shift leaves none above zero, and one at exactly zero?",
            "Przesunięcie logitów to dobry pomysł, ale po twoim może zostać ogromny wykładnik i dojdzie do "
            "przepełnienia. Po jakim przesunięciu żaden nie będzie dodatni, a jeden będzie równy zeru?",
        ),
        [
            lambda z, centre=centre, reduction=reduction: normalise_rows(np.exp(z - centre(z, **reduction)))
            for centre in (np.min, np.mean, np.median, np.sum, lambda z, **axes: -z.max(**axes))
            for reduction in (BY_ROW, ALL_AXES)
        ],
    ),
    Mistake(
        "no_axis",
        Text(
            "You add up the whole batch, so all rows together sum to 1. Each row is one example, and must "
            "sum to 1 by itself: say along which axis to add.",
            "Sumujesz całą paczkę, więc do 1 sumują się wszystkie wiersze razem. Każdy wiersz to osobny "
            "przykład i sam musi dawać 1: wskaż oś sumowania.",
        ),
        _create_variants([None, ALL_AXES, BY_ROW], [ALL_AXES]),
    ),
    Mistake(
        "wrong_axis",
        Text(
            "Your sum or your maximum runs down the columns, mixing different examples; Python's own `sum` "
            "does that too. The classes of one example lie along the last axis.",
            "Twoja suma lub maksimum biegnie wzdłuż kolumn i miesza różne przykłady; tak działa też "
            "wbudowane `sum`. Klasy jednego przykładu leżą wzdłuż ostatniej osi.",
        ),
        _create_variants([None, ALL_AXES, BY_ROW, BY_COLUMN], [BY_COLUMN])
        + _create_variants([BY_COLUMN], [BY_ROW]),
    ),
    Mistake(
        "no_keepdims",
        Text(
            "Your sum or your maximum drops its axis, so NumPy lines the rows' results up with the columns. "
            "A square batch hides that without an error. Read about `keepdims`.",
            "Twoja suma lub maksimum usuwa oś, więc NumPy dopasowuje wyniki wierszy do kolumn. "
            "Dla kwadratowej paczki nie ma nawet błędu. Poczytaj o `keepdims`.",
        ),
        _create_variants([None, ALL_AXES, BY_ROW, BY_ROW_NO_KEEPDIMS], [BY_ROW_NO_KEEPDIMS])
        + _create_variants([BY_ROW_NO_KEEPDIMS], [BY_ROW]),
    ),
    Mistake(
        "wrong_axis",
        Text(
            "Axis 1 exists in a batch, but not in a single vector. How do you name the last axis of either?",
            "Oś 1 istnieje w paczce, ale nie w pojedynczym wektorze. Jak wskazać ostatnią oś w obu "
            "przypadkach?",
        ),
        _create_variants([AXIS_ONE], [AXIS_ONE]),
    ),
    Mistake(
        "fixed_dimensions",
        Text(
            "Your function works on one vector, but not on a batch. There each row is a vector of logits "
            "of its own, and a loop or Python's `max` sees rows, not numbers.",
            "Twoja funkcja działa dla jednego wektora, ale nie dla paczki. Każdy jej wiersz to osobny wektor "
            "logitów, a pętla lub wbudowane `max` widzi wiersze, a nie liczby.",
        ),
        when=_detect_batch_only_failure,
    ),
    Mistake(
        "fixed_dimensions",
        Text(
            "Your function works on a batch, but for a single vector it gives all ones: a loop over a vector "
            "yields numbers, not rows, and each is normalised alone.",
            "Twoja funkcja działa dla paczki, ale dla pojedynczego wektora daje same jedynki: pętla po "
            "wektorze daje liczby, a nie wiersze, i każda jest normowana osobno.",
        ),
        [lambda z: softmax(z) if z.ndim == 2 else np.ones(z.shape)],
    ),
    Mistake(
        "fixed_dimensions",
        Text(
            "Your function works on a batch, but demands two axes. It must also accept a single vector: "
            "work along the last axis, whatever their number.",
            "Twoja funkcja działa dla paczki, ale wymaga dwóch osi. Ma przyjmować także pojedynczy wektor: "
            "licz wzdłuż ostatniej osi, niezależnie od ich liczby.",
        ),
        when=_detect_vector_only_failure,
    ),
    Mistake(
        "sign",
        SIGN_MESSAGE,
        [lambda z: softmax(-z)],
    ),
    Mistake(
        "no_exponential",
        Text(
            "You normalise the logits themselves. They may be negative, or sum to zero: what makes them "
            "positive first?",
            "Normujesz same logity. Mogą być ujemne albo sumować się do zera: co najpierw czyni je "
            "dodatnimi?",
        ),
        [
            normalise_rows,
            lambda z: z / z.sum(),
            lambda z: normalise_rows(z - z.max(**BY_ROW)),
            lambda z: normalise_rows(abs(z)),
        ],
    ),
    Mistake(
        "not_normalised",
        Text(
            "Your rows do not sum to 1. Each exponential is divided by the sum of those very same "
            "exponentials, with the same shift above and below the line.",
            "Twoje wiersze nie sumują się do 1. Każdą wartość exp dzieli się przez sumę dokładnie tych "
            "samych wartości, z tym samym przesunięciem w liczniku i w mianowniku.",
        ),
        [
            np.exp,
            lambda z: np.exp(z - z.max()),
            lambda z: np.exp(z - z.max(**BY_ROW)),
            lambda z: np.exp(z) / z.sum(**BY_ROW),
            lambda z: np.exp(z - z.sum(**BY_ROW)),
            lambda z: np.exp(z - z.max(**BY_ROW)) / z.sum(**BY_ROW),
            lambda z: np.exp(z - z.max(**BY_ROW)) / (z - z.max(**BY_ROW)).sum(**BY_ROW),
            lambda z: softmax(z) * np.exp(-z.max(**BY_ROW)),
            lambda z: softmax(z) * np.exp(-z.max()),
            lambda z: softmax(z) * np.exp(z.max(**BY_ROW)),
            lambda z: softmax(z) * z.shape[-1],
            *(
                lambda z, top=top, bottom=bottom, reduction=reduction: (
                    np.exp(z - top * z.max()) / np.exp(z - bottom * z.max()).sum(**reduction)
                )
                for top, bottom in ((1, 0), (0, 1))
                for reduction in (ALL_AXES, BY_COLUMN)
            ),
        ],
    ),
    Mistake(
        "divided_by_maximum",
        Text(
            "You divide the logits by their maximum, which changes their differences, and so the result. "
            "Only a shift leaves softmax as it is.",
            "Dzielisz logity przez ich maksimum, co zmienia różnice między nimi, a więc i wynik. "
            "Tylko przesunięcie nie zmienia funkcji softmax.",
        ),
        [
            lambda z: softmax(z / z.max(**BY_ROW)),
            lambda z: softmax(z / z.max()),
            lambda z: softmax(z / abs(z).max(**BY_ROW)),
        ],
    ),
    Mistake(
        "brackets",
        Text(
            "You subtract the maximum after taking the exponential. The shift belongs inside the exponent.",
            "Odejmujesz maksimum dopiero po policzeniu exp. Przesunięcie powinno być w wykładniku.",
        ),
        [
            lambda z: normalise_rows(np.exp(z) - z.max(**BY_ROW)),
            lambda z: normalise_rows(np.exp(z) - z.max()),
        ],
    ),
    Mistake(
        "sums_to_zero",
        Text(
            "Your rows sum to zero. The textbook says so, but that is its slip: probabilities sum to one.",
            "Twoje wiersze sumują się do zera. Tak podaje podręcznik, ale to pomyłka: prawdopodobieństwa "
            "sumują się do jedności.",
        ),
        [lambda z: softmax(z) - 1 / z.shape[-1]],
    ),
    Mistake(
        "other_activation",
        Text(
            "You apply the sigmoid to each logit. In softmax the classes compete through plain exponentials.",
            "Stosujesz sigmoidę do każdego logitu. W funkcji softmax klasy konkurują ze sobą przez same "
            "wartości exp.",
        ),
        [sigmoid, lambda z: normalise_rows(sigmoid(z))],
    ),
    Mistake(
        "logarithm_returned",
        Text(
            "These are the logarithms of the probabilities. One step is left.",
            "To logarytmy prawdopodobieństw. Został jeszcze jeden krok.",
        ),
        [lambda z: np.log(softmax(z))],
    ),
    Mistake(
        "hard_maximum",
        Text(
            "You pick the winner. Softmax is the soft version: every class gets some probability.",
            "Wskazujesz zwycięzcę. Softmax to wersja łagodna: każda klasa dostaje jakieś prawdopodobieństwo.",
        ),
        [lambda z: z == z.max(**BY_ROW), lambda z: z.argmax(-1), lambda z: np.eye(z.shape[-1])[z.argmax(-1)]],
    ),
    Mistake(
        "input_scaled",
        Text(
            "Your result is the softmax of rescaled logits: another temperature, or a base other than e.",
            "Twój wynik to softmax przeskalowanych logitów: inna temperatura albo podstawa różna od e.",
        ),
        [
            lambda z, k=k: softmax(k * z)
            for k in (0.1, 0.5, 2, *np.log([2, 10, 2.7, 2.71, 2.72, 2.718, 2.71828]))
        ],
    ),
    Mistake(
        "epsilon",
        Text(
            "Your rows sum to less than 1, as they do with a tiny constant added to the denominator. Once "
            "the maximum is subtracted, the denominator is at least 1, and needs no protection.",
            "Twoje wiersze sumują się do mniej niż 1, jak po dodaniu maleńkiej stałej do mianownika. Po "
            "odjęciu maksimum mianownik wynosi co najmniej 1 i nie potrzebuje zabezpieczenia.",
        ),
        when=_detect_epsilon_in_denominator,
    ),
    create_clipped_logits_mistake(softmax),
    Mistake(
        "rows_mixed",
        Text(
            "A single row comes out right, but in a batch the rows affect one another. Each needs a "
            "maximum and a sum of its own: check your axes, and that a running total starts afresh for "
            "each row.",
            "Pojedynczy wiersz wychodzi dobrze, ale w paczce wiersze wpływają na siebie. Każdy potrzebuje "
            "własnego maksimum i własnej sumy: sprawdź osie i to, czy sumowanie zaczyna się od nowa w "
            "każdym wierszu.",
        ),
        when=_detect_mixed_rows,
    ),
]

EXERCISES = [
    Exercise(
        "softmax",
        softmax,
        generate_vector_and_batch_cases,
        MISTAKES,
        ready_made=["scipy.special.softmax"],
        conventions=[Convention("sign", SIGN_MESSAGE, lambda z: (-z,))],
    )
]
