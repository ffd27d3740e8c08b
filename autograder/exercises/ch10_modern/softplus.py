"""The exercises `softplus` and `softplus_derivative`."""

import numpy as np

from actlab.activations import (
    SOFTPLUS,
    sigmoid,
    sigmoid_derivative,
    softplus,
)
from actlab.language import Text
from autograder.exercise import Mistake
from autograder.exercises.elementwise import derivative_exercise, function_exercise

SOFTPLUS_MISTAKES = [
    Mistake(
        "logarithm_of_infinity",
        Text(
            "From z ≈ 710, exp(z) overflows before the logarithm can bring it back. "
            "Rewrite the formula so that the exponent is never positive.",
            "Od z ≈ 710 w exp(z) następuje przepełnienie, zanim logarytm zdąży zmniejszyć wynik. "
            "Przekształć wzór tak, by wykładnik nigdy nie był dodatni.",
        ),
        [lambda z: np.log1p(np.exp(z))],
    ),
    Mistake(
        "overflow_moved",
        Text(
            "You have moved the overflow to very negative z. "
            "The exponent must not be positive on either side.",
            "Przepełnienie przeniosło się na silnie ujemne z. "
            "Wykładnik nie może być dodatni po żadnej stronie.",
        ),
        [lambda z: z + np.log1p(np.exp(-z))],
    ),
    Mistake(
        "logarithm_base",
        Text(
            "The logarithm has the wrong base. The natural one is `np.log`.",
            "Logarytm ma złą podstawę. Logarytm naturalny to `np.log`.",
        ),
        [lambda z: softplus(z) / np.log(10), lambda z: softplus(z) / np.log(2)],
    ),
    Mistake(
        "exponent_sign",
        Text(
            "This is softplus(−z), the mirror image. Unlike the sigmoid, softplus has exp(z).",
            "To softplus(−z), czyli odbicie lustrzane. Inaczej niż w sigmoidzie, występuje tu exp(z).",
        ),
        [lambda z: softplus(-z)],
    ),
    Mistake(
        "one_added_twice",
        Text(
            "`np.log1p(x)` is already ln(1 + x), so you add the 1 twice.",
            "`np.log1p(x)` to już ln(1 + x), więc dodajesz jedynkę dwa razy.",
        ),
        [lambda z: np.log(2 + np.exp(z)), lambda z: np.maximum(z, 0) + np.log(2 + np.exp(-np.abs(z)))],
    ),
    Mistake(
        "logaddexp_of_one",
        Text(
            "`np.logaddexp` takes the exponents of both terms, and 1 is exp(0).",
            "`np.logaddexp` przyjmuje wykładniki obu składników, a 1 to exp(0).",
        ),
        [lambda z: np.logaddexp(1, z)],
    ),
    Mistake(
        "linear_part_lost",
        Text(
            "This is only the gap between softplus and ReLU. Add back what you took out of the logarithm.",
            "To tylko różnica między softplus a ReLU. Dodaj to, co zostało wyłączone przed logarytm.",
        ),
        [lambda z: softplus(-np.abs(z))],
    ),
    Mistake(
        "cut_off_early",
        Text(
            "You switch to plain z too early, where the two still differ. From z = 20 it is safe.",
            "Za wcześnie przechodzisz na samo z: tam obie wartości jeszcze się różnią. Od z = 20 już wolno.",
        ),
        [
            lambda z, cutoff=threshold - margin: np.where(z > cutoff, z, softplus(z))
            for threshold in (0, 5, 10, 15)
            for margin in (0, 1e-200 + threshold * 1e-12)
        ],
    ),
]


SOFTPLUS_DERIVATIVE_MISTAKES = [
    Mistake(
        "inner_derivative_missing",
        Text(
            "This is 1/(1 + exp(z)). Either the chain rule's second factor, the derivative of 1 + exp(z), "
            "is missing, or a minus was lost in the exponent.",
            "To jest 1/(1 + exp(z)). Albo brakuje drugiego czynnika z reguły łańcuchowej, czyli pochodnej "
            "1 + exp(z), albo w wykładniku zginął minus.",
        ),
        [lambda z: sigmoid(-z)],
    ),
    Mistake(
        "infinity_over_infinity",
        Text(
            "For a large z your fraction becomes ∞/∞. Divide its top and bottom by exp(z).",
            "Dla dużych z twój ułamek staje się ∞/∞. Podziel licznik i mianownik przez exp(z).",
        ),
        [lambda z: np.exp(z) / (1 + np.exp(z))],
    ),
    Mistake(
        "differentiated_twice",
        Text(
            "This is the sigmoid's derivative, one step too far. "
            "The slope of softplus is the sigmoid itself.",
            "To pochodna sigmoidy, czyli o krok za daleko. Nachyleniem softplus jest sama sigmoida.",
        ),
        [sigmoid_derivative],
    ),
]

EXERCISES = [
    # Returning z itself from z = 20 is common and valid, and its error just exceeds the default tolerance.
    function_exercise(SOFTPLUS, SOFTPLUS_MISTAKES, ready_made=["scipy.special.softplus"], tolerance=1e-9),
    derivative_exercise(SOFTPLUS, SOFTPLUS_DERIVATIVE_MISTAKES),
]
