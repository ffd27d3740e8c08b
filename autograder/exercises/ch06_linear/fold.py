"""The exercise `fold`."""

import numpy as np

from actlab.activations import relu
from actlab.hinges import fold
from actlab.language import Text
from autograder.exercise import Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    yield Case((np.array([0.0, 0.25, 0.5, 0.75, 1.0]),))
    yield Case((np.array([-1.0, -0.25, 1.25, 2.0]),))
    yield Case((np.array([-2, 0, 1, 3]),))
    yield Case((np.linspace(-0.5, 1.5, 201),))
    yield Case((rng.uniform(0, 1, 20),))
    yield Case((rng.uniform(-3, 3, (3, 4)),), strided=True)


MISTAKES = [
    Mistake(
        "second_hinge_only_cancels",
        Text(
            "Your function stays at 1 after x = 0.5. The first hinge is still rising there, so the second "
            "must cancel that slope and then add the falling one.",
            "Za x = 0,5 twoja funkcja pozostaje równa 1. Pierwszy zawias nadal tam rośnie, więc drugi musi "
            "znieść to nachylenie i jeszcze dodać ujemne.",
        ),
        [lambda x: 2 * relu(x) - 2 * relu(x - 0.5)],
    ),
    Mistake(
        "knot_sign",
        Text(
            "Your second hinge bends at −0.5. A hinge with its knot at t is ReLU(x − t).",
            "Twój drugi zawias zgina się w punkcie −0,5. Zawias z węzłem w punkcie t to ReLU(x − t).",
        ),
        [lambda x: 2 * relu(x) - 4 * relu(x + 0.5)],
    ),
    Mistake(
        "second_hinge_added",
        Text(
            "Your function gets steeper at x = 0.5. For it to fall, the second weight must be negative.",
            "Od x = 0,5 twoja funkcja rośnie szybciej. Aby zaczęła maleć, druga waga musi być ujemna.",
        ),
        [lambda x: 2 * relu(x) + 4 * relu(x - 0.5), lambda x: 2 * relu(x) + 2 * relu(x - 0.5)],
    ),
    Mistake(
        "weight_inside_relu",
        Text(
            "A negative weight stands inside ReLU, which switches that hinge on to the left of its knot. "
            "Apply ReLU first, and multiply afterwards.",
            "Ujemna waga stoi wewnątrz ReLU, więc zawias działa na lewo od swojego węzła. "
            "Najpierw zastosuj ReLU, a dopiero potem mnóż.",
        ),
        [lambda x: relu(2 * x) + relu(-4 * (x - 0.5))],
    ),
    Mistake(
        "not_flat_on_left",
        Text(
            "Your function is right from 0 to 1, but negative for x < 0. Both hinges are off there, "
            "so the result is 0: the first term needs its ReLU too.",
            "Od 0 do 1 twoja funkcja jest poprawna, ale dla x < 0 jest ujemna. Oba zawiasy są tam "
            "nieaktywne, więc wynik to 0: pierwszy składnik też wymaga ReLU.",
        ),
        [lambda x: 1 - np.abs(2 * x - 1)],
    ),
    Mistake(
        "flat_on_right",
        Text(
            "Your function is right up to x = 1, and then stays at 0. That would take a third hinge: "
            "with two, the line goes on falling.",
            "Do x = 1 twoja funkcja jest poprawna, a dalej pozostaje równa 0. To wymagałoby trzeciego "
            "zawiasu: przy dwóch funkcja nadal maleje.",
        ),
        [lambda x: relu(fold(x))],
    ),
]


EXERCISES = [Exercise("fold", fold, generate_cases, MISTAKES, elementwise=True)]
