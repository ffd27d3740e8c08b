"""The exercises `elu` and `elu_derivative`."""

from collections.abc import Callable
from functools import partial

import numpy as np

from actlab.activations import (
    ELU,
    Array,
    Function,
    elu,
    elu_derivative,
)
from actlab.language import Text
from autograder.exercise import Mistake
from autograder.exercises.elementwise import derivative_exercise, function_exercise

ALPHAS = (0.5, 2.0, 0.1, 1.7)


def _create_piecewise_variants(
    left: Callable[[Array, float], Array], right: Callable[[Array, float], Array | float]
) -> list[Function]:
    """Join the branches `left` and `right` in two ways: with z = 0 in the one, and in the other."""

    def evaluate_branches(z: Array, alpha: float = 1.0, *, is_right: np.ufunc) -> Array:
        return np.where(is_right(z, 0), right(z, alpha), left(z, alpha))

    return [partial(evaluate_branches, is_right=comparison) for comparison in (np.greater, np.greater_equal)]


def _create_elu_variants(left: Callable[[Array, float], Array]) -> list[Function]:
    return _create_piecewise_variants(left, lambda z, alpha: z)


def _create_derivative_variants(left: Callable[[Array, float], Array]) -> list[Function]:
    return _create_piecewise_variants(left, lambda z, alpha: 1.0)


def _create_alpha_mistakes(reference: Function) -> list[Mistake]:
    return [
        Mistake(
            "alpha_ignored",
            Text(
                "Your function is right only for alpha = 1. The branch for z < 0 is multiplied by alpha.",
                "Twoja funkcja jest poprawna tylko dla alpha = 1. "
                "Gałąź dla z < 0 trzeba pomnożyć przez alpha.",
            ),
            [lambda z, alpha=1.0: reference(z)],
        ),
        Mistake(
            "leaky_default",
            Text(
                "The default alpha is Leaky ReLU's 0.01. For ELU it is 1.0.",
                "Domyślne alpha to u ciebie 0.01, jak w Leaky ReLU. Dla ELU wynosi ono 1.0.",
            ),
            [lambda z, alpha=0.01: reference(z, alpha)],
        ),
        Mistake(
            "alpha_on_both_sides",
            Text(
                "You multiply both branches by alpha. The one for z > 0 does not depend on it.",
                "Mnożysz przez alpha obie gałęzie. Ta dla z > 0 od niego nie zależy.",
            ),
            [lambda z, alpha=1.0: alpha * reference(z)],
        ),
    ]


MASKED_INFINITY_MESSAGE = Text(
    "For a large z, exp(z) overflows, and multiplying infinity by a mask's 0 gives NaN. "
    "Choose between the branches with `np.where` instead.",
    "Dla dużych z w exp(z) następuje przepełnienie, a nieskończoność pomnożona przez 0 z maski daje NaN. "
    "Wybierz gałąź za pomocą `np.where`.",
)


ELU_MISTAKES = [
    *_create_alpha_mistakes(elu),
    Mistake(
        "minus_one_missing",
        Text(
            "The −1 is missing, so the curve jumps at z = 0. The left branch must end at 0.",
            "Brakuje −1, więc wykres ma skok w z = 0. Lewa gałąź musi dochodzić do 0.",
        ),
        _create_elu_variants(lambda z, alpha: alpha * np.exp(z)),
    ),
    Mistake(
        "minus_one_misplaced",
        Text(
            "The −1 is in the wrong place. Take exp(z), subtract 1, and multiply all of that by alpha.",
            "Składnik −1 stoi w złym miejscu. Oblicz exp(z), odejmij 1 i dopiero całość pomnóż przez alpha.",
        ),
        _create_elu_variants(lambda z, alpha: alpha * np.exp(z) - 1)
        + _create_elu_variants(lambda z, alpha: alpha * np.exp(z - 1)),
    ),
    Mistake(
        "exponent_sign",
        Text(
            "The exponent has the wrong sign. For z < 0 it is exp(z) that falls towards 0.",
            "Wykładnik ma zły znak. Dla z < 0 to exp(z) maleje do zera.",
        ),
        _create_elu_variants(lambda z, alpha: alpha * np.expm1(-z)),
    ),
    Mistake(
        "maximum_of_branches",
        Text(
            "Taking the maximum works for Leaky ReLU but not here: exp(z) − 1 lies above z on both sides. "
            "Choose the branch by the sign of z.",
            "Maksimum sprawdza się w Leaky ReLU, ale nie tutaj: exp(z) − 1 leży nad z po obu stronach zera. "
            "Wybierz gałąź według znaku z.",
        ),
        [lambda z, alpha=1.0: np.maximum(z, alpha * np.expm1(z))],
    ),
    Mistake(
        "branches_swapped",
        Text(
            "The branches have changed places. The exponential one is for z < 0.",
            "Gałęzie zamieniły się miejscami. Wykładnicza obowiązuje dla z < 0.",
        ),
        _create_piecewise_variants(lambda z, alpha: z, lambda z, alpha: alpha * np.expm1(z)),
    ),
    Mistake(
        "masked_infinity",
        MASKED_INFINITY_MESSAGE,
        [lambda z, alpha=1.0: (z > 0) * z + (z <= 0) * alpha * np.expm1(z)],
    ),
]


ELU_DERIVATIVE_MISTAKES = [
    *_create_alpha_mistakes(elu_derivative),
    Mistake(
        "constant_kept",
        Text(
            "The −1 is still there. A constant has derivative 0.",
            "We wzorze zostało −1, a pochodna stałej wynosi 0.",
        ),
        _create_derivative_variants(lambda z, alpha: alpha * np.expm1(z)),
    ),
    Mistake(
        "output_for_z",
        Text(
            "For z < 0 the slope is the output plus alpha, but your argument is z, not the output.",
            "Dla z < 0 nachylenie to wyjście plus alpha, ale argumentem jest z, a nie wyjście.",
        ),
        _create_derivative_variants(lambda z, alpha: z + alpha),
    ),
    Mistake(
        "leaky_slope",
        Text(
            "For z < 0 your slope is constant, as in Leaky ReLU. ELU flattens out there.",
            "Dla z < 0 twoje nachylenie jest stałe, jak w Leaky ReLU. ELU się tam wypłaszcza.",
        ),
        _create_derivative_variants(lambda z, alpha: alpha + 0 * z),
    ),
    Mistake(
        "right_branch_not_differentiated",
        Text(
            "For z > 0 you return z itself. Its derivative is 1.",
            "Dla z > 0 zwracasz samo z, a jego pochodna wynosi 1.",
        ),
        _create_elu_variants(lambda z, alpha: alpha * np.exp(z)),
    ),
    Mistake(
        "branches_swapped",
        Text(
            "The branches have changed places. The slope is 1 for z > 0.",
            "Gałęzie zamieniły się miejscami. Nachylenie wynosi 1 dla z > 0.",
        ),
        _create_piecewise_variants(lambda z, alpha: 1 + 0 * z, lambda z, alpha: alpha * np.exp(z)),
    ),
    Mistake(
        "masked_infinity",
        MASKED_INFINITY_MESSAGE,
        [lambda z, alpha=1.0: (z > 0) + (z <= 0) * alpha * np.exp(z)],
    ),
]

EXERCISES = [
    function_exercise(ELU, ELU_MISTAKES, alphas=ALPHAS),
    derivative_exercise(ELU, ELU_DERIVATIVE_MISTAKES, alphas=ALPHAS),
]
