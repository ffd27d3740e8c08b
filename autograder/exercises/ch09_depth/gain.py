"""The exercise `gain`."""

from collections.abc import Callable
from math import sqrt
from typing import Any

import numpy as np

from actlab.activations import leaky_relu, linear, relu, sigmoid, tanh
from actlab.initialisation import gain
from actlab.language import Text
from autograder.exercise import AnyFunction, Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    asymmetric = np.array([-3.0, 1.0, 2.0])
    for phi in (relu, tanh, sigmoid, leaky_relu, linear):
        yield Case((phi, asymmetric))
        yield Case((phi, np.array([-2.0, -1.0, 1.0, 2.0])))
        yield Case((phi, np.array([[0.5, -1.0, 4.0], [2.0, -3.0, 1.5]])))
        yield Case((phi, rng.normal(0.5, 2, rng.integers(40, 80))))


def _create_ratio_function(measure: Callable[[Any], Any]) -> AnyFunction:
    return lambda phi, z: measure(z) / measure(phi(z))


GAIN_MISTAKES = [
    Mistake(
        "root_missing",
        Text(
            "This is g², the ratio of the mean squares. The gain is its square root.",
            "To jest g², czyli iloraz średnich kwadratów. Wzmocnienie jest jego pierwiastkiem.",
        ),
        [lambda phi, z: gain(phi, z) ** 2],
    ),
    Mistake(
        "fraction_inverted",
        Text(
            "The fraction is upside down. An activation that shrinks the signal needs a gain above 1.",
            "Ułamek jest odwrócony. Funkcja, która osłabia sygnał, wymaga wzmocnienia większego od 1.",
        ),
        [lambda phi, z: 1 / gain(phi, z), lambda phi, z: gain(phi, z) ** -2],
    ),
    Mistake(
        "variance_for_mean_square",
        Text(
            "You use the variance or the standard deviation, which subtract the mean first. The next layer "
            "receives that mean too, so use the mean square.",
            "Używasz wariancji albo odchylenia standardowego, a one najpierw odejmują średnią. Następna "
            "warstwa dostaje sygnał razem z tą średnią, więc potrzebny jest średni kwadrat.",
        ),
        [
            _create_ratio_function(np.std),
            _create_ratio_function(np.var),
            lambda phi, z: 1 / np.std(phi(z)),
            lambda phi, z: np.sqrt(np.var(z) / np.mean(phi(z) ** 2)),
            lambda phi, z: np.sqrt(np.mean(z**2) / np.var(phi(z))),
        ],
    ),
    Mistake(
        "unit_input_assumed",
        Text(
            "You assume that z has a mean square of 1. Compute it from the sample that you are given.",
            "Zakładasz, że średni kwadrat z wynosi 1. Oblicz go z otrzymanej próbki.",
        ),
        [lambda phi, z: np.mean(phi(z) ** 2) ** -0.5],
    ),
    Mistake(
        "mean_before_square",
        Text(
            "You take the mean first and square it afterwards, so opposite signs cancel. Square first.",
            "Najpierw uśredniasz, a potem podnosisz do kwadratu, więc przeciwne znaki się znoszą. "
            "Zacznij od kwadratów.",
        ),
        [_create_ratio_function(lambda values: np.abs(np.mean(values)))],
    ),
    Mistake(
        "square_inside_phi",
        Text(
            "You compute φ(z²). Apply φ first, then square what it returns.",
            "Obliczasz φ(z²). Najpierw zastosuj φ, a potem podnieś wynik do kwadratu.",
        ),
        [lambda phi, z: np.sqrt(np.mean(z**2) / np.mean(phi(z**2)))],
    ),
    Mistake(
        "absolute_for_square",
        Text(
            "You compare mean absolute values. It is the mean squares that add up from layer to layer.",
            "Porównujesz średnie modułów. Z warstwy na warstwę przenoszą się średnie kwadraty.",
        ),
        [_create_ratio_function(lambda values: np.mean(np.abs(values)))],
    ),
    Mistake(
        "phi_ignored",
        Text(
            "This is right for ReLU alone. Call the function phi that you are given.",
            "Ten wynik pasuje tylko do ReLU. Wywołaj otrzymaną funkcję phi.",
        ),
        [lambda phi, z: gain(relu, z), lambda phi, z: sqrt(2)],
    ),
]

EXERCISES = [Exercise("gain", gain, generate_cases, GAIN_MISTAKES)]
