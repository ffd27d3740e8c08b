"""The exercise `softmax_jacobian`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from actlab.activations import softmax, softmax_jacobian
from actlab.language import Text
from autograder.checking.evidence import Evidence, get_shape
from autograder.exercise import AnyFunction, Convention, Exercise, Mistake
from autograder.exercises.ch07_softmax.softmax import generate_vector_cases
from autograder.exercises.shared_mistakes.formulas import (
    PLUS_FOR_MINUS_MESSAGE,
    TAKES_OUTPUT_MESSAGE,
)
from autograder.exercises.shared_mistakes.softmax import (
    NOT_SHIFTED_MESSAGE,
    create_clipped_logits_mistake,
    normalise_rows,
)


def _detect_unwritten_elements(evidence: Evidence) -> bool:
    return (
        evidence.decisive_results[0].failure_kind == "value"
        and bool(evidence.actual_values.any())
        and not evidence.actual_values[evidence.mismatch_mask].any()
    )


def _detect_fixed_size(evidence: Evidence) -> bool:
    passing_sizes = {result.z.size for result in evidence.diagnostic_results if not result.failure_kind} - {1}
    return len(passing_sizes) == 1 and not any(
        result.z.size in passing_sizes for result in evidence.diagnostic_failures
    )


def _detect_vector_result(evidence: Evidence) -> bool:
    return all(get_shape(result.call_result.value) == result.z.shape for result in evidence.decisive_results)


def _compute_jacobian(p: Any) -> Any:
    return np.diag(p) - np.outer(p, p)


def _compose_with_softmax(*formulas: Callable[[Any], Any]) -> list[AnyFunction]:
    return [lambda z, formula=formula: formula(softmax(z)) for formula in formulas]


MISTAKES = [
    Mistake("overflow", NOT_SHIFTED_MESSAGE, [lambda z: _compute_jacobian(normalise_rows(np.exp(z)))]),
    Mistake("takes_output", TAKES_OUTPUT_MESSAGE, [_compute_jacobian]),
    Mistake(
        "function_for_derivative",
        Text(
            "This is softmax itself. The Jacobian is an M × M table: how each output changes with each "
            "logit.",
            "To sam softmax. Macierz Jacobiego ma wymiar M × M i mówi, jak każde wyjście zależy od każdego "
            "logitu.",
        ),
        [softmax],
    ),
    Mistake(
        "diagonal_only",
        Text(
            "You have only the diagonal, as for a sigmoid. In softmax, raising one logit also lowers every "
            "other output, so the result is a full M × M matrix.",
            "Masz tylko przekątną, jak dla sigmoidy. W funkcji softmax wzrost jednego logitu obniża też "
            "wszystkie pozostałe wyjścia, więc wynik to pełna macierz M × M.",
        ),
        _compose_with_softmax(lambda p: p * (1 - p), lambda p: np.diag(p * (1 - p)), lambda p: p @ (1 - p)),
    ),
    Mistake(
        "input_returned",
        Text(
            "Your function returns z unchanged. Return the M × M matrix of derivatives.",
            "Twoja funkcja zwraca niezmienione z. Zwróć macierz pochodnych o wymiarze M × M.",
        ),
        [lambda z: z],
    ),
    Mistake(
        "rows_summed",
        Text(
            "You return a vector of zeros, which is what the Jacobian's rows add up to. Keep every entry "
            "(i, j) apart, in an M × M matrix.",
            "Zwracasz wektor zer, a tyle wynoszą sumy wierszy macierzy Jacobiego. Zachowaj każdy element "
            "(i, j) osobno, w macierzy M × M.",
        ),
        [lambda z: np.zeros(len(z))],
    ),
    Mistake(
        "term_missing",
        Text(
            "Your matrix has only one of the formula's two terms. One lives on the diagonal, the other "
            "everywhere.",
            "Twoja macierz zawiera tylko jeden z dwóch składników wzoru. Jeden leży na przekątnej, drugi "
            "wszędzie.",
        ),
        _compose_with_softmax(np.diag, lambda p: -np.outer(p, p), lambda p: np.outer(p, p)),
    ),
    Mistake(
        "not_outer_product",
        Text(
            "You need a table of every product pᵢpⱼ. For a vector, `*` multiplies matching elements, `@` "
            "gives one number, and `.T` changes nothing.",
            "Potrzebujesz tabeli wszystkich iloczynów pᵢpⱼ. Dla wektora `*` mnoży odpowiadające sobie "
            "elementy, `@` daje jedną liczbę, a `.T` niczego nie zmienia.",
        ),
        _compose_with_softmax(
            lambda p: np.diag(p) - p * p,
            lambda p: np.diag(p) - p @ p,
            lambda p: np.diag(p) - (p * p)[:, None],
        ),
    ),
    Mistake(
        "diagonal_not_built",
        Text(
            "The first term is spread over the whole matrix instead of its diagonal. `np.diag` builds a "
            "diagonal matrix only from a one-dimensional vector; from a column it extracts one element.",
            "Pierwszy składnik trafia do całej macierzy zamiast na przekątną. `np.diag` buduje macierz "
            "diagonalną tylko z wektora jednowymiarowego; z kolumny wyjmuje jeden element.",
        ),
        _compose_with_softmax(
            lambda p: p[0] - np.outer(p, p),
            lambda p: p - np.outer(p, p),
            lambda p: p[:, None] - np.outer(p, p),
        ),
    ),
    Mistake(
        "factor_missing",
        Text(
            "The factor pᵢ multiplies the whole bracket (δᵢⱼ − pⱼ), but in your matrix it misses a term, "
            "or has the other index.",
            "Czynnik pᵢ mnoży cały nawias (δᵢⱼ − pⱼ), a w twojej macierzy omija któryś składnik "
            "albo ma niewłaściwy indeks.",
        ),
        _compose_with_softmax(
            lambda p: np.eye(len(p)) - np.outer(p, p),
            lambda p: np.eye(len(p)) - p,
            lambda p: np.eye(len(p)) - p[:, None],
            lambda p: np.diag(p) - p,
            lambda p: np.diag(p) - p[:, None],
        ),
    ),
    Mistake(
        "plus_for_minus",
        PLUS_FOR_MINUS_MESSAGE,
        _compose_with_softmax(
            lambda p: np.diag(p) + np.outer(p, p),
            lambda p: np.diag(p - 2 * p * p) + np.outer(p, p),
        ),
    ),
    Mistake(
        "wrong_diagonal",
        Text(
            "Only the diagonal is wrong. It holds both terms of the formula, each exactly once, so that "
            "every row sums to zero.",
            "Błędna jest tylko przekątna. Zawiera oba składniki wzoru, każdy dokładnie raz, dzięki czemu "
            "każdy wiersz sumuje się do zera.",
        ),
        _compose_with_softmax(
            lambda p: np.diag(p + p * p) - np.outer(p, p),
            lambda p: np.diag(p - p * p) - np.outer(p, p),
            lambda p: np.diag(p * p) - np.outer(p, p),
        ),
    ),
    Mistake(
        "values_for_indices",
        Text(
            "You recognise the diagonal by equal values, so two equal logits fool it. δᵢⱼ compares "
            "positions.",
            "Rozpoznajesz przekątną po równych wartościach, więc mylą cię dwa równe logity. δᵢⱼ porównuje "
            "pozycje.",
        ),
        _compose_with_softmax(lambda p: p[:, None] * ((p[:, None] == p) - p)),
    ),
    Mistake(
        "rows_shared",
        Text(
            "Every row equals the last one. A list repeated with `*` holds the same row many times, so "
            "each write changes them all.",
            "Każdy wiersz jest równy ostatniemu. Lista powielona przez `*` zawiera wiele razy ten sam "
            "wiersz, więc każdy zapis zmienia wszystkie.",
        ),
        [lambda z: np.tile(softmax_jacobian(z)[-1], (len(z), 1))],
    ),
    Mistake(
        "half_substituted",
        Text(
            "One term uses the probabilities, and the other the logits z. Both are built from softmax's "
            "output.",
            "W jednym składniku są prawdopodobieństwa, a w drugim logity z. Oba buduje się z wyjścia "
            "funkcji softmax.",
        ),
        [
            lambda z: np.diag(z) - np.outer(softmax(z), softmax(z)),
            lambda z: np.diag(softmax(z)) - np.outer(z, z),
        ],
    ),
    Mistake(
        "not_normalised",
        Text(
            "Your matrix is built from exponentials that were never divided by their sum.",
            "Twoja macierz powstaje z wartości exp, których nie podzielono przez ich sumę.",
        ),
        [lambda z: _compute_jacobian(np.exp(z)), lambda z: _compute_jacobian(np.exp(z - z.max()))],
    ),
    Mistake(
        "applied_twice",
        Text("You apply softmax twice to the logits.", "Stosujesz softmax do logitów dwukrotnie."),
        [lambda z: softmax_jacobian(softmax(z))],
    ),
    create_clipped_logits_mistake(softmax_jacobian),
    Mistake(
        "loop_bounds",
        Text(
            "Some entries are still 0, as if never filled in. Do your loops reach every pair (i, j), and "
            "does `return` come after them, not inside?",
            "Część elementów to nadal zera, jakby nigdy ich nie wypełniono. Czy pętle obejmują każdą parę "
            "(i, j) i czy `return` stoi po nich, a nie w środku?",
        ),
        when=_detect_unwritten_elements,
    ),
    Mistake(
        "fixed_size",
        Text(
            "Your function works for one number of classes only. Take M from the length of z.",
            "Twoja funkcja działa tylko dla jednej liczby klas. Odczytaj M z długości z.",
        ),
        when=_detect_fixed_size,
    ),
    Mistake(
        "vector_for_matrix",
        Text(
            "You work element by element, and return one number for each logit. Every output depends on "
            "every logit, so the Jacobian is an M × M matrix, with an entry for each pair (i, j).",
            "Liczysz element po elemencie i zwracasz po jednej liczbie na logit. Każde wyjście zależy od "
            "każdego logitu, więc macierz Jacobiego ma wymiar M × M i element dla każdej pary (i, j).",
        ),
        when=_detect_vector_result,
    ),
]

EXERCISES = [
    Exercise(
        "softmax_jacobian",
        softmax_jacobian,
        generate_vector_cases,
        MISTAKES,
        builds_on=["softmax"],
        conventions=[Convention("takes_output", TAKES_OUTPUT_MESSAGE, lambda z: (softmax(z),))],
    )
]
