"""The exercise `negative_slope_share`."""

import numpy as np

from actlab.activations import gelu_derivative, relu_derivative, silu_derivative
from actlab.language import Text
from actlab.layer_statistics import negative_slope_share
from autograder.exercise import Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    for derivative in (gelu_derivative, relu_derivative, silu_derivative):
        yield Case((np.array([-2.0, -1.0, -0.5, 1.0]), derivative))
        yield Case((np.array([[-3.0, -0.9, 0.5], [-0.1, -1.5, 2.0]]), derivative))
        yield Case((rng.normal(-1, 1, (rng.integers(5, 12), 7)), derivative))


MISTAKES = [
    Mistake(
        "negative_z_counted",
        Text(
            "You count where z is negative. Count where the slope at z is negative.",
            "Zliczasz miejsca, w których ujemne jest z. Zlicz te, w których ujemna jest pochodna.",
        ),
        [lambda z, derivative: np.mean(z < 0)],
    ),
    Mistake(
        "zero_slope_counted",
        Text(
            "A slope of 0 is counted as negative. For ReLU the answer must be 0.",
            "Pochodna równa 0 jest liczona jako ujemna. Dla ReLU wynik musi wynosić 0.",
        ),
        [lambda z, derivative: np.mean(derivative(z) <= 0)],
    ),
    Mistake(
        "count_for_share",
        Text(
            "A share is a number from 0 to 1: divide the count by z.size, the number of all entries.",
            "Udział to liczba od 0 do 1: podziel wynik zliczania przez z.size, liczbę wszystkich elementów.",
        ),
        [
            lambda z, derivative: np.sum(derivative(z) < 0),
            lambda z, derivative: np.sum(derivative(z) < 0) / len(z),
            lambda z, derivative: 100 * np.mean(derivative(z) < 0),
        ],
    ),
    Mistake(
        "fixed_activation",
        Text(
            "This is right for GELU alone. Call the phi_derivative that you are given.",
            "Ten wynik pasuje tylko do GELU. Wywołaj otrzymaną funkcję phi_derivative.",
        ),
        [lambda z, derivative: negative_slope_share(z, gelu_derivative)],
    ),
]

EXERCISES = [Exercise("negative_slope_share", negative_slope_share, generate_cases, MISTAKES)]
