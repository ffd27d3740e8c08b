"""The exercises `leaky_relu` and `leaky_relu_derivative`."""

import numpy as np

from actlab.activations import LEAKY_RELU, elu, elu_derivative, leaky_relu, relu, relu_derivative
from actlab.language import Text
from autograder.exercise import Mistake
from autograder.exercises.elementwise import derivative_exercise, function_exercise
from autograder.exercises.shared_mistakes.formulas import MAX_FOR_MAXIMUM_MESSAGE

BRANCHES_SWAPPED_MESSAGE = Text(
    "The two sides are swapped: the small slope α belongs to the negative inputs. Check which way your "
    "comparison points, or whether you take the smaller of two numbers.",
    "Obie strony są zamienione: małe nachylenie α dotyczy ujemnych z. Sprawdź zwrot nierówności i to, "
    "czy nie wybierasz mniejszej z dwóch liczb.",
)

NO_LEAK_MESSAGE = Text(
    "For negative inputs you give 0, as plain ReLU does. The leak, set by `alpha`, never reaches your "
    "result.",
    "Dla ujemnych z zwracasz 0, jak w zwykłej ReLU. Małe nachylenie zadane przez `alpha` nie trafia do "
    "wyniku.",
)

OTHER_ACTIVATION_MESSAGE = Text(
    "For negative inputs you use an exponential. Leaky ReLU is a straight line there too.",
    "Dla ujemnych z używasz funkcji wykładniczej. Leaky ReLU także tam jest linią prostą.",
)

ALPHA_ON_BOTH_SIDES_MESSAGE = Text(
    "`alpha` affects the positive inputs too. There Leaky ReLU is just ReLU.",
    "`alpha` wpływa u ciebie także na dodatnie z. Tam Leaky ReLU niczym nie różni się od ReLU.",
)


LEAKY_RELU_MISTAKES = [
    Mistake("branches_swapped", BRANCHES_SWAPPED_MESSAGE, [lambda z, alpha=0.01: np.minimum(z, alpha * z)]),
    Mistake("no_leak", NO_LEAK_MESSAGE, [lambda z, alpha=0.01: relu(z)]),
    Mistake("other_activation", OTHER_ACTIVATION_MESSAGE, [lambda z, alpha=0.01: elu(z, alpha)]),
    Mistake(
        "alpha_on_both_sides",
        ALPHA_ON_BOTH_SIDES_MESSAGE,
        [
            lambda z, alpha=0.01: alpha * z,
            lambda z, alpha=0.01: relu(z) + alpha * z,
            lambda z, alpha=0.01: alpha * relu(z),
        ],
    ),
    Mistake(
        "alpha_as_value",
        Text(
            "You use `alpha` as a value, but it is a slope: for negative inputs the result is proportional "
            "to z.",
            "Traktujesz `alpha` jak wartość, a to nachylenie: dla ujemnych z wynik jest proporcjonalny do z.",
        ),
        [
            lambda z, alpha=0.01: np.maximum(z, alpha),
            lambda z, alpha=0.01: np.maximum(z, -alpha),
            lambda z, alpha=0.01: np.where(z > 0, z, alpha),
            lambda z, alpha=0.01: np.where(z > 0, z, -alpha),
            lambda z, alpha=0.01: np.where(z > 0, z, z + alpha),
        ],
    ),
    Mistake(
        "wrong_operation",
        Text(
            "You divide by `alpha`, which makes the negative side steeper. It should be gentler.",
            "Dzielisz przez `alpha`, przez co ujemna strona robi się bardziej stroma, a ma być łagodniejsza.",
        ),
        [lambda z, alpha=0.01: np.where(z > 0, z, z / alpha)],
    ),
    Mistake(
        "max_for_maximum",
        MAX_FOR_MAXIMUM_MESSAGE,
        [
            lambda z, alpha=0.01: np.max(alpha * z, z),
            lambda z, alpha=0.01: np.max([alpha * z, z]),
        ],
    ),
]


LEAKY_RELU_DERIVATIVE_MISTAKES = [
    Mistake("branches_swapped", BRANCHES_SWAPPED_MESSAGE, [lambda z, alpha=0.01: np.where(z > 0, alpha, 1)]),
    Mistake("no_leak", NO_LEAK_MESSAGE, [lambda z, alpha=0.01: relu_derivative(z)]),
    Mistake("other_activation", OTHER_ACTIVATION_MESSAGE, [lambda z, alpha=0.01: elu_derivative(z, alpha)]),
    Mistake(
        "alpha_on_both_sides",
        ALPHA_ON_BOTH_SIDES_MESSAGE,
        [
            lambda z, alpha=0.01: (z > 0) + alpha,
            lambda z, alpha=0.01: np.full(z.shape, alpha),
            lambda z, alpha=0.01: (z > 0) * alpha,
        ],
    ),
    Mistake(
        "branch_missing",
        Text(
            "On one side of zero your result still depends on z. Each side is a straight line, "
            "so its slope is a constant.",
            "Po jednej stronie zera twój wynik nadal zależy od z. Każda strona to prosta, "
            "więc jej nachylenie jest stałe.",
        ),
        [
            lambda z, alpha=0.01: np.where(z > 0, 1, leaky_relu(z, alpha)),
            lambda z, alpha=0.01: np.where(z > 0, z, alpha),
            lambda z, alpha=0.01: np.where(z > 0, 1, z),
            lambda z, alpha=0.01: np.maximum(z, alpha),
            lambda z, alpha=0.01: np.clip(z, alpha, 1),
        ],
    ),
    Mistake(
        "constant_result",
        Text(
            "You give 1 for negative inputs too. If you fill the array in two steps, does the second mask "
            "see the α that the first step wrote? An array of True and False also turns α into 1.",
            "Zwracasz 1 także dla ujemnych z. Jeśli wypełniasz tablicę w dwóch krokach, to czy druga maska "
            "nie widzi już α wpisanego w pierwszym? Także tablica wartości True i False zamienia α na 1.",
        ),
        [lambda z, alpha=0.01: np.ones_like(z)],
    ),
]


EXERCISES = [
    function_exercise(LEAKY_RELU, LEAKY_RELU_MISTAKES, builds_on=["relu"]),
    derivative_exercise(LEAKY_RELU, LEAKY_RELU_DERIVATIVE_MISTAKES, builds_on=["relu_derivative"]),
]
