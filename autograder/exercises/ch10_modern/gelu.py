"""The exercises `gelu` and `gelu_derivative`."""

from functools import partial
from math import pi, sqrt

import numpy as np

from actlab.activations import (
    GELU,
    Array,
    normal_cdf,
    sigmoid,
    silu,
    silu_derivative,
)
from actlab.language import Text
from autograder.checking.evidence import Evidence
from autograder.exercise import Mistake
from autograder.exercises.elementwise import derivative_exercise, function_exercise
from autograder.exercises.shared_mistakes.gated_units import (
    GATE_ONLY_MESSAGE,
    create_product_rule_mistakes,
)

DENSITY_AT_ZERO = 1 / sqrt(2 * pi)

CUBIC_COEFFICIENT = 0.044715

# √(2/π) in full, and as code often rounds it.
TANH_SCALES = (sqrt(2 / pi), 0.7978845608, 0.79788456, 0.797885, 0.7979)


def _compute_density(z: Array, height: float = DENSITY_AT_ZERO, rate: float = 0.5) -> Array:
    return height * np.exp(-rate * z * z)


def _compute_tanh_gate(z: Array, scale: float) -> Array:
    return (1 + np.tanh(scale * (z + CUBIC_COEFFICIENT * z**3))) / 2


def _compute_tanh_gelu_derivative(z: Array, scale: float) -> Array:
    gate = _compute_tanh_gate(z, scale)
    return gate + 2 * z * gate * (1 - gate) * scale * (1 + 3 * CUBIC_COEFFICIENT * z**2)


def _detect_wrong_erf(evidence: Evidence) -> bool:
    return any(
        "'numpy' has no attribute 'erf'" in error.message
        or ("math.erf(" in error.line and "scalar" in error.message)
        for result in evidence.failures
        if (error := result.call_result.raised)
    )


def _detect_tanh_in_place_of_erf(evidence: Evidence) -> bool:
    if evidence.is_fragile or evidence.primary_failure.failure_kind != "value":
        return False
    return evidence.find_used_names("tanh", "cosh", "erf", "erfc", "ndtr", "cdf") in (
        {"tanh"},
        {"tanh", "cosh"},
    )


INEXACT_APPROXIMATION_MISTAKE = Mistake(
    "tanh_approximation",
    Text(
        "Your code is built on tanh, like GELU's approximation, and differs from that approximation too. "
        "The exercise asks for the exact function, with erf.",
        "Twój kod opiera się na tanh, jak przybliżenie GELU, a do tego różni się od tego przybliżenia. "
        "W ćwiczeniu chodzi o wersję dokładną, z erf.",
    ),
    when=_detect_tanh_in_place_of_erf,
)

WRONG_ERF_MISTAKE = Mistake(
    "wrong_erf",
    Text(
        "NumPy has no `erf`, and `math.erf` takes only one number. Use the one that the cell imports: "
        "`from scipy.special import erf`.",
        "NumPy nie ma funkcji `erf`, a `math.erf` przyjmuje tylko jedną liczbę. Użyj tej, "
        "którą importuje komórka: `from scipy.special import erf`.",
    ),
    when=_detect_wrong_erf,
)

TANH_APPROXIMATION_MESSAGE = Text(
    "This comes from the tanh approximation of GELU. It is close, but it is a different function. "
    "The exercise asks for the exact one, with erf.",
    "Ten wynik pochodzi z przybliżenia GELU za pomocą tanh. Jest ono bliskie, ale to inna funkcja. "
    "W ćwiczeniu chodzi o wersję dokładną, z erf.",
)

SIGMOID_APPROXIMATION_MESSAGE = Text(
    "This comes from z·σ(1.702z), which only approximates GELU. The exercise asks for the exact one, "
    "with erf.",
    "Ten wynik pochodzi z funkcji z·σ(1,702z), która tylko przybliża GELU. "
    "W ćwiczeniu chodzi o wersję dokładną, z erf.",
)

ERF_ARGUMENT_MESSAGE = Text(
    "The argument of erf is off: Φ(z) needs erf(z/√2).",
    "Argument funkcji erf się nie zgadza: w Φ(z) występuje erf(z/√2).",
)


GELU_MISTAKES = [
    WRONG_ERF_MISTAKE,
    Mistake(
        "tanh_approximation",
        TANH_APPROXIMATION_MESSAGE,
        [lambda z, k=k: z * _compute_tanh_gate(z, k) for k in TANH_SCALES],
    ),
    Mistake("sigmoid_approximation", SIGMOID_APPROXIMATION_MESSAGE, [lambda z: z * sigmoid(1.702 * z)]),
    Mistake("gate_only", GATE_ONLY_MESSAGE, [normal_cdf]),
    Mistake(
        "erf_argument",
        ERF_ARGUMENT_MESSAGE,
        [
            *(lambda z, k=k: z * normal_cdf(k * z) for k in (sqrt(2), 2, 1 / sqrt(2), -1)),
            lambda z: z * (1 + (2 * normal_cdf(sqrt(2) * z) - 1) / sqrt(2)) / 2,
        ],
    ),
    Mistake(
        "erf_not_rescaled",
        Text(
            "erf runs from −1 to 1, and the gate must run from 0 to 1. Add 1, then halve the whole sum.",
            "Funkcja erf przyjmuje wartości od −1 do 1, a bramka ma je mieć od 0 do 1. "
            "Dodaj 1 i podziel całą sumę przez 2.",
        ),
        [
            lambda z, factor=factor, offset=offset: z * (factor * normal_cdf(z) + offset)
            for factor, offset in ((2, -1), (2, 0), (1, -0.5), (1, 0.5), (2, -0.5))
        ],
    ),
    Mistake(
        "density_for_cdf",
        Text(
            "Your gate is the bell curve, the normal density. Φ is the area under it to the left of z.",
            "Twoją bramką jest krzywa dzwonowa, czyli gęstość rozkładu normalnego. "
            "Φ to dystrybuanta: pole pod tą krzywą na lewo od z.",
        ),
        [lambda z: z * _compute_density(z)],
    ),
    Mistake(
        "silu_for_gelu",
        Text(
            "This is SiLU, whose gate is the sigmoid. GELU's is Φ.",
            "To SiLU, z bramką σ. W GELU bramką jest Φ.",
        ),
        [silu],
    ),
    INEXACT_APPROXIMATION_MISTAKE,
]


GELU_DERIVATIVE_MISTAKES = [
    WRONG_ERF_MISTAKE,
    Mistake(
        "tanh_approximation",
        TANH_APPROXIMATION_MESSAGE,
        [
            *(partial(_compute_tanh_gelu_derivative, scale=k) for k in TANH_SCALES),
            lambda z: _compute_tanh_gate(z, TANH_SCALES[0]) + z * _compute_density(z),
        ],
    ),
    Mistake("sigmoid_approximation", SIGMOID_APPROXIMATION_MESSAGE, [lambda z: silu_derivative(1.702 * z)]),
    *create_product_rule_mistakes(normal_cdf, _compute_density),
    Mistake(
        "erf_argument", ERF_ARGUMENT_MESSAGE, [lambda z: normal_cdf(sqrt(2) * z) + z * _compute_density(z)]
    ),
    Mistake(
        "density_constant",
        Text(
            "The constant in Φ′ is off. Divide by √(2π), with both 2 and π under the root.",
            "Stała w Φ′ się nie zgadza. Dziel przez √(2π); pod pierwiastkiem jest i 2, i π.",
        ),
        [
            lambda z, height=height: normal_cdf(z) + z * _compute_density(z, height=height)
            for height in (
                1,
                0.5 / pi,
                pi / sqrt(2),
                pi**-0.5,
                sqrt(2 * pi),
                sqrt(2 / pi),
                0.5 / sqrt(2 * pi),
            )
        ],
    ),
    Mistake(
        "density_exponent",
        Text(
            "The exponent in Φ′ is off. It is −z²/2: square z, halve it, and only then change the sign.",
            "Wykładnik w Φ′ się nie zgadza. Ma być −z²/2: podnieś z do kwadratu, podziel przez 2 "
            "i dopiero wtedy zmień znak.",
        ),
        [lambda z, rate=rate: normal_cdf(z) + z * _compute_density(z, rate=rate) for rate in (1, -0.5, 0.25)],
    ),
    INEXACT_APPROXIMATION_MISTAKE,
]

EXERCISES = [function_exercise(GELU, GELU_MISTAKES), derivative_exercise(GELU, GELU_DERIVATIVE_MISTAKES)]
