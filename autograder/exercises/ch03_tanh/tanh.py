"""The exercises `tanh` and `tanh_derivative`."""

import numpy as np

from actlab.activations import TANH, sigmoid
from actlab.language import Text
from autograder.exercise import Mistake
from autograder.exercises.elementwise import derivative_exercise, function_exercise
from autograder.exercises.shared_mistakes.formulas import (
    BRACKETS_MESSAGE,
    FRACTION_INVERTED_MESSAGE,
    PLUS_FOR_MINUS_MESSAGE,
    SQUARE_MISSING_MESSAGE,
    TAKES_OUTPUT_MESSAGE,
)

SIMILAR_NAME_MESSAGE = Text(
    "You use a function with a similar name, such as tan, arctan, sinh or cos, in place of the hyperbolic "
    "one in the formula. Read the name letter by letter: the final h matters.",
    "Używasz funkcji o podobnej nazwie, np. tan, arctan, sinh lub cos, zamiast funkcji hiperbolicznej ze "
    "wzoru. Przeczytaj nazwę litera po literze: końcowe h ma znaczenie.",
)


TANH_MISTAKES = [
    Mistake(
        "similar_name", SIMILAR_NAME_MESSAGE, [np.tan, np.arctan, np.sinh, np.cosh, np.arctanh, np.arcsinh]
    ),
    Mistake(
        "sign",
        Text(
            "Your curve falls where tanh rises: the sign is flipped. Which exponential wins for a large z?",
            "Twoja krzywa maleje tam, gdzie tanh rośnie: znak jest odwrócony. Który składnik przeważa dla "
            "dużego z?",
        ),
        [lambda z: -np.tanh(z)],
    ),
    Mistake(
        "input_scaled",
        Text(
            "Your curve is tanh(z/2), half as steep as it should be: a factor of 2 beside z is missing.",
            "Twoja krzywa to tanh(z/2), dwa razy mniej stroma, niż trzeba: brakuje czynnika 2 przy z.",
        ),
        [lambda z: np.tanh(z / 2)],
    ),
    Mistake(
        "not_rescaled",
        Text(
            "Your curve has a sigmoid's shape but does not run from −1 to 1. Stretch and shift its values.",
            "Twoja krzywa ma kształt sigmoidy, ale nie biegnie od −1 do 1. Rozciągnij i przesuń jej "
            "wartości.",
        ),
        [lambda z: sigmoid(2 * z), lambda z: sigmoid(2 * z) - 1],
    ),
    Mistake("fraction_inverted", FRACTION_INVERTED_MESSAGE, [lambda z: 1 / np.tanh(z)]),
    Mistake("plus_for_minus", PLUS_FOR_MINUS_MESSAGE, [np.ones_like]),
    Mistake(
        "brackets",
        BRACKETS_MESSAGE,
        [
            lambda z: np.exp(z) - np.exp(-2 * z) + np.exp(-z),
            lambda z: np.exp(z) - sigmoid(-2 * z),
            lambda z: 1 - np.exp(-2 * z) + np.exp(-z),
            lambda z: np.exp(2 * z) - sigmoid(-2 * z),
        ],
    ),
    Mistake(
        "one_branch_only",
        Text(
            "Your result is |tanh z|: for negative z the sign is lost, or applied twice. "
            "tanh is odd: tanh(−z) = −tanh(z).",
            "Twój wynik to |tanh z|: dla ujemnych z znak ginie albo jest uwzględniany dwa razy. "
            "Tanh jest funkcją nieparzystą: tanh(−z) = −tanh(z).",
        ),
        [lambda z: np.tanh(np.abs(z))],
    ),
]


TANH_DERIVATIVE_MISTAKES = [
    Mistake("takes_output", TAKES_OUTPUT_MESSAGE, [lambda a: 1 - a**2]),
    Mistake(
        "square_missing",
        SQUARE_MISSING_MESSAGE,
        [
            lambda z: 1 - np.tanh(z),
            lambda z: 1 - 2 * np.tanh(z),
            lambda z: 1 / np.cosh(z),
            lambda z: 2 / np.cosh(z),
        ],
    ),
    Mistake("plus_for_minus", PLUS_FOR_MINUS_MESSAGE, [lambda z: 1 + np.tanh(z) ** 2]),
    Mistake(
        "square_misplaced",
        Text(
            "You square the wrong thing. tanh²(z) means: take the tanh of z, and square just that.",
            "Podnosisz do kwadratu nie to, co trzeba. Zapis tanh²(z) znaczy: policz tanh z i tylko to "
            "podnieś do kwadratu.",
        ),
        [
            lambda z: 1 - np.tanh(z**2),
            lambda z: (1 - np.tanh(z)) ** 2,
            lambda z: 1 - np.tanh(np.tanh(z)),
            lambda z: 1 / np.cosh(z**2),
        ],
    ),
    Mistake(
        "rule_of_another",
        Text(
            "The value times one minus the value is the sigmoid's rule. Tanh has a rule of its own.",
            "Wartość razy jeden minus wartość to wzór dla sigmoidy. Tanh ma własny wzór.",
        ),
        [lambda z: np.tanh(z) * (1 - np.tanh(z))],
    ),
    Mistake(
        "term_missing",
        Text(
            "Your result is the square of tanh alone. It is 0 at z = 0, just where the curve is steepest.",
            "Twój wynik to sam kwadrat tanh. Wynosi 0 dla z = 0, a właśnie tam krzywa jest najbardziej "
            "stroma.",
        ),
        [lambda z: np.tanh(z) ** 2, lambda z: -(np.tanh(z) ** 2)],
    ),
    Mistake(
        "similar_name",
        SIMILAR_NAME_MESSAGE,
        [
            lambda z: 1 - np.tan(z) ** 2,
            lambda z: 1 / np.cos(z) ** 2,
            lambda z: 1 / (1 + z**2),
            lambda z: 1 - np.arctan(z) ** 2,
            lambda z: 1 / np.sinh(z) ** 2,
        ],
    ),
    Mistake("fraction_inverted", FRACTION_INVERTED_MESSAGE, [lambda z: np.cosh(z) ** 2]),
]


EXERCISES = [
    function_exercise(TANH, TANH_MISTAKES, builds_on=["sigmoid"]),
    derivative_exercise(TANH, TANH_DERIVATIVE_MISTAKES, builds_on=["sigmoid_derivative"]),
]
