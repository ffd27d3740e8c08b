"""The exercises `sigmoid` and `sigmoid_derivative`."""

import numpy as np

from actlab.activations import SIGMOID, sigmoid
from actlab.language import Text
from autograder.exercise import Mistake
from autograder.exercises.elementwise import derivative_exercise, function_exercise
from autograder.exercises.shared_mistakes.activations import FUNCTION_FOR_DERIVATIVE_MESSAGE
from autograder.exercises.shared_mistakes.formulas import (
    BRACKETS_MESSAGE,
    FRACTION_INVERTED_MESSAGE,
    PLUS_FOR_MINUS_MESSAGE,
    SQUARE_MISSING_MESSAGE,
    TAKES_OUTPUT_MESSAGE,
    join_messages,
)

SIGMOID_MISTAKES = [
    Mistake(
        "sign",
        Text(
            "Your curve falls where the sigmoid rises: the sign of z is flipped. "
            "For a large z the result should be near 1, so what must the exponential be near?",
            "Twoja krzywa maleje tam, gdzie sigmoida rośnie: z ma odwrócony znak. "
            "Dla dużego z wynik powinien być bliski 1. Do czego musi wtedy dążyć funkcja wykładnicza?",
        ),
        [lambda z: sigmoid(-z)],
    ),
    Mistake(
        "plus_for_minus",
        PLUS_FOR_MINUS_MESSAGE,
        [lambda z: 1 / (1 - np.exp(-z)), lambda z: 1 / (1 - np.exp(z)), lambda z: 1 / (np.exp(-z) - 1)],
    ),
    Mistake(
        "brackets",
        BRACKETS_MESSAGE,
        [lambda z: 1 + np.exp(-z), lambda z: 1 / np.exp(1 - z), lambda z: 2 * np.exp(z)],
    ),
    Mistake(
        "term_missing",
        Text(
            "Your result is a bare exponential, which grows without limit. What keeps the sigmoid below 1?",
            "Twój wynik to sama funkcja wykładnicza, która rośnie bez ograniczeń. Co trzyma sigmoidę "
            "poniżej 1?",
        ),
        [np.exp, lambda z: np.exp(-z)],
    ),
    Mistake(
        "no_exponential",
        Text(
            "The exponential is missing: z, or e times z, stands where e to a power should.",
            "Brakuje funkcji wykładniczej: w miejscu potęgi liczby e stoi samo z albo iloczyn e i z.",
        ),
        [lambda z: 1 / (1 - z), lambda z: 1 / (1 + z), lambda z: 1 / (1 - np.e * z)],
    ),
    Mistake(
        "one_branch_only",
        Text(
            "Your curve is symmetric: you work with |z| and never tell the two signs apart. σ(−z) is 1 − "
            "σ(z).",
            "Twoja krzywa jest symetryczna: liczysz na |z| i nie rozróżniasz znaków. Tymczasem σ(−z) = 1 − "
            "σ(z).",
        ),
        [lambda z: sigmoid(np.abs(z)), lambda z: sigmoid(-np.abs(z))],
    ),
]


SIGMOID_DERIVATIVE_MISTAKES = [
    Mistake("takes_output", TAKES_OUTPUT_MESSAGE, [lambda s: s * (1 - s)]),
    Mistake(
        "half_substituted",
        Text(
            "One factor uses σ(z), and the other has z itself in its place. Both are built from the "
            "sigmoid's value.",
            "W jednym czynniku jest σ(z), a w drugim zamiast niej samo z. Oba buduje się z wartości "
            "sigmoidy.",
        ),
        [lambda z: sigmoid(z) * (1 - z), lambda z: z * (1 - sigmoid(z))],
    ),
    Mistake(
        "factor_missing",
        Text(
            "Your result is 1 − σ(z), only one of the two factors. In the form with exponentials, "
            "that happens when the denominator loses its square.",
            "Twój wynik to 1 − σ(z), czyli tylko jeden z dwóch czynników. W postaci z funkcjami "
            "wykładniczymi dzieje się tak, gdy mianownik traci kwadrat.",
        ),
        [lambda z: 1 - sigmoid(z)],
    ),
    Mistake(
        "plus_for_minus",
        PLUS_FOR_MINUS_MESSAGE,
        [
            lambda z: sigmoid(z) * (1 + sigmoid(z)),
            lambda z: np.exp(-z) / (1 - np.exp(-z)) ** 2,
        ],
    ),
    Mistake(
        "brackets",
        BRACKETS_MESSAGE,
        [
            np.zeros_like,
            lambda z: np.exp(-z) / (1 + np.exp(-2 * z)),
        ],
    ),
    Mistake(
        "brackets",
        join_messages(BRACKETS_MESSAGE, FUNCTION_FOR_DERIVATIVE_MESSAGE),
        [lambda z: 1 + np.exp(-z)],
    ),
    Mistake(
        "complement_inside",
        Text(
            "Your second factor is σ(1 − z). Subtract from 1 the sigmoid's value, not its argument.",
            "Twój drugi czynnik to σ(1 − z). Od jedynki odejmuje się wartość sigmoidy, a nie jej argument.",
        ),
        [lambda z: sigmoid(z) * sigmoid(1 - z)],
    ),
    Mistake(
        "factor_twice",
        Text(
            "Both of your factors are 1 − σ(z). If you keep σ(z) in a variable, is it overwritten, perhaps "
            "through a second name for the same array, before you multiply?",
            "Oba twoje czynniki to 1 − σ(z). Jeśli trzymasz σ(z) w zmiennej, to czy przed mnożeniem nie "
            "zostaje nadpisana, choćby przez drugą nazwę tej samej tablicy?",
        ),
        [lambda z: (1 - sigmoid(z)) ** 2],
    ),
    Mistake("square_missing", SQUARE_MISSING_MESSAGE, [lambda z: (1 - sigmoid(z)) / 2]),
    Mistake("fraction_inverted", FRACTION_INVERTED_MESSAGE, [lambda z: 2 + 2 * np.cosh(z)]),
    Mistake(
        "rule_of_another",
        Text(
            "One minus the square is another activation's rule. The sigmoid has a rule of its own.",
            "Jeden minus kwadrat to wzór dla innej funkcji aktywacji. Sigmoida ma własny wzór.",
        ),
        [lambda z: 1 - sigmoid(z) ** 2],
    ),
    Mistake(
        "inner_derivative_missing",
        Text(
            "Your result is ±σ(z)²: the chain rule also needs the derivative of the denominator, "
            "or the second factor is the sigmoid again instead of its complement.",
            "Twój wynik to ±σ(z)²: reguła łańcuchowa wymaga jeszcze pochodnej mianownika "
            "albo drugim czynnikiem jest znowu sigmoida zamiast jej dopełnienia do jedynki.",
        ),
        [lambda z: sigmoid(z) ** 2, lambda z: -(sigmoid(z) ** 2)],
    ),
    Mistake(
        "exponent_sign",
        Text(
            "The exponents in your numerator and denominator have opposite signs. They should agree.",
            "Wykładniki w liczniku i w mianowniku mają u ciebie przeciwne znaki, a powinny mieć ten sam.",
        ),
        [lambda z: np.exp(z) * sigmoid(z) ** 2, lambda z: np.exp(-z) * sigmoid(-z) ** 2],
    ),
    Mistake(
        "wrong_operation",
        Text(
            "The two factors are right, but you divide or subtract them. They are multiplied.",
            "Oba czynniki są dobre, ale dzielisz je lub odejmujesz. Należy je pomnożyć.",
        ),
        [lambda z: sigmoid(z) / (1 - sigmoid(z)), np.exp, lambda z: 2 * sigmoid(z) - 1],
    ),
]


EXERCISES = [
    function_exercise(
        SIGMOID,
        SIGMOID_MISTAKES,
        ready_made=["scipy.special.expit", "scipy.stats._continuous_distns.logistic_gen._cdf"],
    ),
    derivative_exercise(SIGMOID, SIGMOID_DERIVATIVE_MISTAKES),
]
