"""The exercises `mish` and `mish_derivative`."""

import numpy as np

from actlab.activations import MISH, Array, sigmoid, softplus
from actlab.language import Text
from autograder.exercise import Mistake
from autograder.exercises.elementwise import derivative_exercise, function_exercise


def _compute_gate(z: Array) -> Array:
    return np.tanh(softplus(z))


MISH_MISTAKES = [
    Mistake(
        "gate_only",
        Text(
            "You return the gate alone. It says how much of z gets through.",
            "Zwracasz samą bramkę, a ona mówi tylko, jaka część z przechodzi dalej.",
        ),
        [_compute_gate],
    ),
    Mistake(
        "wrong_gate",
        Text(
            "The gate is tanh of softplus: apply softplus to z first, and tanh to its result.",
            "Bramka to tanh z funkcji softplus: najpierw zastosuj do z softplus, a do wyniku tanh.",
        ),
        [lambda z: z * np.tanh(z), lambda z: z * softplus(np.tanh(z)), lambda z: z * softplus(z)],
    ),
]


MISH_DERIVATIVE_MISTAKES = [
    Mistake(
        "product_rule",
        Text(
            "Mish is a product of two things that depend on z, so its derivative has two terms. "
            "You have one.",
            "Mish to iloczyn dwóch czynników zależnych od z, więc pochodna ma dwa składniki. Masz jeden.",
        ),
        [
            _compute_gate,
            lambda z: z * (1 - _compute_gate(z) ** 2) * sigmoid(z),
            lambda z: (1 - _compute_gate(z) ** 2) * sigmoid(z),
        ],
    ),
    Mistake(
        "chain_rule",
        Text(
            "The gate is one function inside another, so its slope is a product of two slopes. "
            "One of them is missing.",
            "Bramka jest złożeniem dwóch funkcji, więc jej pochodna to iloczyn dwóch pochodnych. "
            "Jednej z nich brakuje.",
        ),
        [
            lambda z: _compute_gate(z) + z * (1 - _compute_gate(z) ** 2),
            lambda z: _compute_gate(z) + z * sigmoid(z),
        ],
    ),
]


EXERCISES = [
    function_exercise(MISH, MISH_MISTAKES, builds_on=["softplus"]),
    derivative_exercise(MISH, MISH_DERIVATIVE_MISTAKES, builds_on=["softplus", "softplus_derivative"]),
]
