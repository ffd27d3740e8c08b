"""The exercises `relu` and `relu_derivative`."""

import numpy as np

from actlab.activations import RELU
from actlab.language import Text
from autograder.exercise import Mistake
from autograder.exercises.elementwise import derivative_exercise, function_exercise
from autograder.exercises.shared_mistakes.formulas import MAX_FOR_MAXIMUM_MESSAGE

RELU_MISTAKES = [
    Mistake(
        "branches_swapped",
        Text(
            "You keep the negative inputs and zero the positive ones. ReLU does the opposite: "
            "check which way your comparison points, or whether you take the smaller of two numbers.",
            "Zostawiasz wartości ujemne, a zerujesz dodatnie. ReLU robi odwrotnie: sprawdź zwrot "
            "nierówności i to, czy nie wybierasz mniejszej z dwóch liczb.",
        ),
        [lambda z: np.minimum(z, 0)],
    ),
    Mistake(
        "absolute_value",
        Text(
            "This is the absolute value: it reflects negative inputs. What should become of them?",
            "To wartość bezwzględna: odbija liczby ujemne. Co powinno się z nimi stać?",
        ),
        [np.abs],
    ),
    Mistake(
        "threshold",
        Text(
            "Your function compares z with another number than 0, and returns that number below it. ReLU's "
            "threshold and its floor are both 0.",
            "Twoja funkcja porównuje z z liczbą inną niż 0 i poniżej niej zwraca tę liczbę. W ReLU zarówno "
            "próg, jak i najmniejsza wartość to 0.",
        ),
        [lambda z, floor=floor: np.maximum(z, floor) for floor in (1, 0.5, 0.1, 0.01, 0.001, -1)],
    ),
    Mistake(
        "max_for_maximum",
        MAX_FOR_MAXIMUM_MESSAGE,
        [
            lambda z: np.max(z, 0),
            lambda z: np.max(0, z),
            lambda z: np.max([0, z]),
            lambda z: np.max([z, 0]),
            lambda z: np.max(z, initial=0),
        ],
    ),
    Mistake(
        "elements_dropped",
        Text(
            "Indexing with a mask throws the other elements away. ReLU keeps every position, and puts a "
            "zero there.",
            "Indeksowanie maską wyrzuca pozostałe elementy. ReLU zachowuje każdą pozycję i wpisuje tam zero.",
        ),
        [lambda z: z[z > 0], lambda z: z[z >= 0]],
    ),
]


RELU_DERIVATIVE_MISTAKES = [
    Mistake(
        "branches_swapped",
        Text(
            "The two sides are swapped. On which side of zero is ReLU flat, and on which does it rise?",
            "Obie strony są zamienione. Po której stronie zera ReLU jest stała, a po której rośnie?",
        ),
        [lambda z: z < 0],
    ),
    Mistake(
        "sign_not_step",
        Text(
            "You give −1 for negative inputs, which is the slope of |z|. ReLU does not fall there: it is "
            "flat.",
            "Dla ujemnych z zwracasz −1, czyli pochodną |z|. ReLU tam nie maleje, tylko jest stała.",
        ),
        [np.sign],
    ),
    Mistake(
        "ramp_not_step",
        Text(
            "Between 0 and 1 your result equals z, as if z were clipped. "
            "ReLU's slope does not grow gradually: it jumps at zero.",
            "Między 0 a 1 twój wynik jest równy z, jak po przycięciu wartości. "
            "Pochodna ReLU nie rośnie stopniowo, tylko skacze w zerze.",
        ),
        [lambda z: np.clip(z, 0, 1)],
    ),
    Mistake(
        "branch_missing",
        Text(
            "On one side of zero your result is still z itself. The slope is a constant on both sides.",
            "Po jednej stronie zera twój wynik to nadal samo z. Pochodna jest stała po obu stronach.",
        ),
        [lambda z: np.where(z > 0, 1, z), lambda z: np.minimum(z, 0)],
    ),
    Mistake(
        "constant_result",
        Text(
            "You give 1 for negative inputs too, where ReLU is flat. Does your comparison see z itself? "
            "Once the negative values have become zeros, they all pass a test with `>=`.",
            "Zwracasz 1 także dla ujemnych z, gdzie ReLU jest stała. Czy porównujesz samo z? Wartości "
            "ujemne zamienione już na zera spełniają każdy warunek `>= 0`.",
        ),
        [np.ones_like],
    ),
]


EXERCISES = [
    function_exercise(RELU, RELU_MISTAKES),
    derivative_exercise(RELU, RELU_DERIVATIVE_MISTAKES),
]
