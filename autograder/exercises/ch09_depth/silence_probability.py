"""The exercise `silence_probability`."""

import numpy as np

from actlab.initialisation import silence_probability
from actlab.language import Text
from autograder.checking.evidence import Evidence
from autograder.exercise import Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    fixed_sizes = [(2, 3), (3, 1), (1, 4), (1, 1), (3, 9), (10, 100), (20, 2)]
    for width, depth in [*fixed_sizes, *rng.integers((2, 2), (9, 30), (6, 2)).tolist()]:
        yield Case((width, depth))


def _detect_negative_integer_power(evidence: Evidence) -> bool:
    return any(
        "negative integer powers" in error.message
        for result in evidence.failures
        if (error := result.call_result.raised)
    )


SILENCE_MISTAKES = [
    Mistake(
        "complement",
        Text(
            "This is the chance that the signal survives every layer. Silence is the opposite event.",
            "To prawdopodobieństwo, że sygnał przetrwa wszystkie warstwy. "
            "Milczenie jest zdarzeniem przeciwnym.",
        ),
        [lambda width, depth: 1 - silence_probability(width, depth)],
    ),
    Mistake(
        "every_layer_silent",
        Text(
            "You ask for every layer to fall silent by its own bad luck. One such layer is enough.",
            "Wymagasz, by każda warstwa zamilkła niezależnie od innych. Wystarczy jedna taka warstwa.",
        ),
        [lambda width, depth: 0.5 ** (width * depth), lambda width, depth: 1 - 0.5 ** (width * depth)],
    ),
    Mistake(
        "chances_added",
        Text(
            "You add the layers' chances, which can even exceed 1. "
            "Multiply the chances of surviving instead.",
            "Dodajesz prawdopodobieństwa dla warstw, a taka suma może nawet przekroczyć 1. "
            "Pomnóż raczej szanse przetrwania.",
        ),
        [lambda width, depth: depth * 0.5**width, lambda width, depth: min(1, depth * 0.5**width)],
    ),
    Mistake(
        "one_layer_only",
        Text(
            "This is the chance for one layer. Each of the layers gets its own try.",
            "To prawdopodobieństwo dla jednej warstwy. Zamilknąć może każda z nich.",
        ),
        [lambda width, depth: 0.5**width],
    ),
    Mistake(
        "width_and_depth_swapped",
        Text(
            "Width and depth have changed places. A layer is silent when all of its `width` neurons are.",
            "Szerokość i głębokość zamieniły się miejscami. Warstwa milczy, gdy milczą wszystkie jej "
            "neurony, a jest ich `width`.",
        ),
        [lambda width, depth: silence_probability(depth, width)],
    ),
    Mistake(
        "product_for_power",
        Text(
            "Each neuron is off with chance ½, independently, so these chances multiply: a power of ½, "
            "not ½ multiplied or divided by m.",
            "Każdy neuron jest nieaktywny niezależnie, z prawdopodobieństwem ½, więc te liczby się mnożą: "
            "wychodzi potęga ½, a nie ½ pomnożona czy podzielona przez m.",
        ),
        [
            lambda width, depth: 1 - (1 - 0.5 / width) ** depth,
            lambda width, depth: 1 - (1 - 0.5 * width) ** depth,
        ],
    ),
    Mistake(
        "caret_for_power",
        Text(
            "In Python `^` combines the bits of two integers. A power is written `**`.",
            "W Pythonie `^` to działanie na bitach liczb całkowitych. Potęgę zapisuje się jako `**`.",
        ),
        [lambda width, depth: 1 - (1 - 2 ^ -width) ^ depth],
    ),
    Mistake(
        "negative_integer_power",
        Text(
            "NumPy refuses to raise an integer to a negative power. Write the base as 2.0, or use 0.5.",
            "NumPy nie podnosi liczb całkowitych do ujemnych potęg. Zapisz podstawę jako 2.0 albo użyj 0.5.",
        ),
        when=_detect_negative_integer_power,
    ),
]

EXERCISES = [Exercise("silence_probability", silence_probability, generate_cases, SILENCE_MISTAKES)]
