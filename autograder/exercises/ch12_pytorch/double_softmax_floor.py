"""The exercise `double_softmax_floor`."""

from math import e, log, log2, log10

import numpy as np

from actlab.language import Text
from actlab.pytorch import double_softmax_floor
from autograder.exercise import Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    for class_count in (2, 3, 10, *rng.integers(4, 50_000, 4)):
        yield Case((int(class_count),))


MISTAKES = [
    Mistake(
        "probability_for_cost",
        Text(
            "This is the true class's probability. The cost is minus its logarithm.",
            "To jest prawdopodobieństwo właściwej klasy. Koszt to jego logarytm ze znakiem minus.",
        ),
        [lambda m: e / (e + m - 1)],
    ),
    Mistake(
        "wrong_class_count",
        Text(
            "Count the terms in the denominator: one for the true class, and m − 1 for the others.",
            "Policz składniki mianownika: jeden dla właściwej klasy i m − 1 dla pozostałych.",
        ),
        [
            lambda m: log(1 + m / e),
            lambda m: log(m / e),
            lambda m: log((m - 1) / e),
            lambda m: log(1 + 1 / e),
        ],
    ),
    Mistake(
        "no_exponential",
        Text(
            "The second softmax exponentiates its inputs: the 1 becomes e, and each 0 becomes 1.",
            "Drugi softmax podnosi e do potęgi każdego wejścia: z jedynki powstaje e, a z każdego zera 1.",
        ),
        [log, lambda m: 0.0],
    ),
    Mistake(
        "logarithm_base",
        Text(
            "Cross-entropy uses the natural logarithm, np.log.",
            "W entropii krzyżowej występuje logarytm naturalny, np.log.",
        ),
        [lambda m: log2(1 + (m - 1) / e), lambda m: log10(1 + (m - 1) / e)],
    ),
]

EXERCISES = [Exercise("double_softmax_floor", double_softmax_floor, generate_cases, MISTAKES)]
