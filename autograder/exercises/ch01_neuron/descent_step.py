"""The exercise `descent_step`."""

import numpy as np

from actlab.basics import descent_step
from actlab.language import Text
from autograder.exercise import Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    yield Case((np.array([1.0]), np.array([4.0]), 0.1))
    yield Case((np.array([1.0, -2.0, 0.5]), np.array([4.0, -0.5, 0.0]), 0.25))
    yield Case((np.array([0.0, 3.0]), np.array([-200.0, 0.001]), 2.0))
    yield Case((np.array([1, -2], dtype=np.int64), np.array([3, 1], dtype=np.int64), 0.25))
    for shape in ((5,), (2, 3), (3, 3)):
        yield Case((rng.normal(0, 2, shape), rng.normal(0, 2, shape), float(rng.uniform(0.01, 0.9))))


MISTAKES = (
    Mistake(
        "step_uphill",
        Text(
            "This step goes uphill. The gradient points to where the cost grows, so move against it.",
            "Ten krok prowadzi pod górę. Gradient wskazuje, gdzie koszt rośnie, więc idź w przeciwną stronę.",
        ),
        [lambda w, gradient, rate: w + rate * gradient],
    ),
    Mistake(
        "rate_unused",
        Text(
            "The step ignores `rate`. Multiply the gradient by the learning rate that you are given.",
            "Krok nie zależy od `rate`. Pomnóż gradient przez podany współczynnik uczenia.",
        ),
        [
            lambda w, gradient, rate, fixed_rate=fixed_rate: w - fixed_rate * gradient
            for fixed_rate in (1, 0.5, 0.1, 0.01)
        ],
    ),
    Mistake(
        "only_the_change",
        Text(
            "This is only the size of the step. Return the new weights, after the step.",
            "To tylko wielkość kroku. Zwróć nowe wagi, już po jego wykonaniu.",
        ),
        [lambda w, gradient, rate: -rate * gradient, lambda w, gradient, rate: rate * gradient],
    ),
    Mistake(
        "rate_misplaced",
        Text(
            "The learning rate is in the wrong place. It multiplies the gradient, and nothing else.",
            "Współczynnik uczenia stoi w złym miejscu. Ma mnożyć gradient i nic poza nim.",
        ),
        [
            lambda w, gradient, rate: (w - gradient) * rate,
            lambda w, gradient, rate: (w - rate) * gradient,
            lambda w, gradient, rate: w - gradient / rate,
            lambda w, gradient, rate: w * rate - gradient,
            lambda w, gradient, rate: w - rate * gradient * w,
        ],
    ),
    Mistake(
        "step_subtraction_reversed",
        Text(
            "The subtraction is the wrong way round. Take the step away from the weights.",
            "Odejmowanie ma odwrotną kolejność. To krok odejmuje się od wag.",
        ),
        [lambda w, gradient, rate: rate * gradient - w],
    ),
    Mistake(
        "gradient_size_ignored",
        Text(
            "Every step has the same length. It should be proportional to the gradient.",
            "Każdy krok ma tę samą długość, a powinien być proporcjonalny do gradientu.",
        ),
        [lambda w, gradient, rate: w - rate * np.sign(gradient), lambda w, gradient, rate: w - rate],
    ),
)

EXERCISES = [Exercise("descent_step", descent_step, generate_cases, MISTAKES)]
