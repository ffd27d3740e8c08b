"""The exercises `silu` and `silu_derivative`."""

from functools import partial
from itertools import product

import numpy as np

from actlab.activations import (
    SILU,
    Array,
    Function,
    linear,
    sigmoid,
    sigmoid_derivative,
    silu,
)
from actlab.language import Text
from autograder.exercise import AnyFunction, Mistake
from autograder.exercises.elementwise import derivative_exercise, function_exercise
from autograder.exercises.shared_mistakes.gated_units import (
    GATE_ONLY_MESSAGE,
    create_product_rule_mistakes,
)


def _create_substitution_variants() -> list[Function]:
    """Return both usual forms of the derivative, with one of z, σ(z) and SiLU in place of another."""
    forms: list[tuple[AnyFunction, tuple[Function, ...]]] = [
        (lambda a, b, c, d: a + b * c * (1 - d), (sigmoid, linear, sigmoid, sigmoid)),
        (lambda a, b, c: a + b * (1 - c), (silu, sigmoid, silu)),
    ]
    return [
        partial(_evaluate_form, form, (*terms[:index], substitute, *terms[index + 1 :]))
        for form, terms in forms
        for index, substitute in product(range(len(terms)), (linear, sigmoid, silu))
        if substitute is not terms[index]
    ]


def _evaluate_form(form: AnyFunction, terms: tuple[Function, ...], z: Array) -> Array:
    return form(*(term(z) for term in terms))


SILU_MISTAKES = [
    Mistake("gate_only", GATE_ONLY_MESSAGE, [sigmoid]),
    Mistake(
        "exponent_sign",
        Text(
            "Your gate is σ(−z), which opens for negative z. The sigmoid has exp(−z) in its denominator.",
            "Twoja bramka to σ(−z), która otwiera się dla ujemnych z. Sigmoida ma w mianowniku exp(−z).",
        ),
        [lambda z: z * sigmoid(-z)],
    ),
    Mistake(
        "denominator_not_bracketed",
        Text(
            "You divide by 1 alone. Put brackets around 1 + exp(−z).",
            "Dzielisz tylko przez 1. Weź 1 + exp(−z) w nawias.",
        ),
        [lambda z: z + np.exp(-z), lambda z: z * (1 + np.exp(-z))],
    ),
    Mistake(
        "infinity_over_infinity",
        Text(
            "For a large z your gate becomes ∞/∞. Write the sigmoid with 1 in its numerator.",
            "Dla dużych z twoja bramka staje się ∞/∞. Zapisz sigmoidę z jedynką w liczniku.",
        ),
        [lambda z: z * np.exp(z) / (1 + np.exp(z)), lambda z: z * (np.exp(z) / (1 + np.exp(z)))],
    ),
]


SILU_DERIVATIVE_MISTAKES = [
    *create_product_rule_mistakes(sigmoid, sigmoid_derivative),
    Mistake(
        "sigmoid_rule_on_output",
        Text(
            "The rule a(1 − a) holds for the sigmoid's output only. Apply it to the gate, "
            "not to z or to SiLU.",
            "Wzór a(1 − a) dotyczy tylko wyjścia sigmoidy. Zastosuj go do bramki, a nie do z ani do SiLU.",
        ),
        [
            lambda z: silu(z) * (1 - silu(z)),
            lambda z: sigmoid(z) + z * silu(z) * (1 - silu(z)),
            lambda z: sigmoid(z) + z * z * (1 - z),
        ],
    ),
    Mistake(
        "half_substituted",
        Text(
            "In one place your formula has the wrong one of z, σ(z) and z·σ(z). Compare it with your "
            "derivation, factor by factor.",
            "W jednym miejscu wzoru stoi niewłaściwa z wielkości z, σ(z) i z·σ(z). Porównaj kod ze swoim "
            "wyprowadzeniem czynnik po czynniku.",
        ),
        _create_substitution_variants(),
    ),
    Mistake(
        "infinity_over_infinity",
        Text(
            "For a very negative z your fraction becomes ∞/∞. Write σ′ as σ(1 − σ), which cannot overflow.",
            "Dla silnie ujemnych z twój ułamek staje się ∞/∞. Zapisz σ′ jako σ(1 − σ): "
            "wtedy przepełnienie nie grozi.",
        ),
        [
            lambda z: (1 + np.exp(-z) + z * np.exp(-z)) / (1 + np.exp(-z)) ** 2,
            lambda z: sigmoid(z) + z * np.exp(-z) / (1 + np.exp(-z)) ** 2,
            lambda z: sigmoid(z) + z * (np.exp(-z) / (1 + np.exp(-z)) ** 2),
        ],
    ),
]

EXERCISES = [
    function_exercise(SILU, SILU_MISTAKES, builds_on=["softplus_derivative"]),
    derivative_exercise(SILU, SILU_DERIVATIVE_MISTAKES, builds_on=["softplus_derivative"]),
]
