"""The exercise `layer_report`."""

from itertools import permutations

import numpy as np

from actlab.activations import Array
from actlab.language import Text
from actlab.layer_statistics import FLAT_SLOPE_THRESHOLD, layer_report
from autograder.exercise import AnyFunction, Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    a = np.array([[0.0, 2.0], [0.0, 0.0]])
    yield Case((a, a / 2, np.array([[3.0, -3.0]])))
    slopes = np.array([[0.05, 0.0499999, -0.1], [-0.01, 0.0, 1.0]])
    yield Case((np.array([[1.0, -2.0, 0.5], [0.0, 3.0, -1.0]]), slopes, np.array([[1.0, -2.0, 4.0]])))
    for shape in ((1, 4), (5, 1), (9, 6)):
        yield Case(
            (rng.normal(0.5, 1, shape), rng.normal(0, 0.1, shape), rng.normal(0.1, 0.3, (3, shape[1])))
        )


def _compute_rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def create_report(
    size: AnyFunction = _compute_rms,
    flat: AnyFunction = lambda slopes: np.mean(np.abs(slopes) < FLAT_SLOPE_THRESHOLD),
) -> AnyFunction:
    return lambda a, slopes, grad_w: (size(a), flat(slopes), size(grad_w))


MISTAKES = [
    Mistake(
        "root_missing",
        Text(
            "These are mean squares. A size is the square root of that.",
            "To są średnie kwadraty. Wielkość jest ich pierwiastkiem.",
        ),
        [create_report(lambda values: np.mean(values**2))],
    ),
    Mistake(
        "std_for_size",
        Text(
            "The standard deviation subtracts the mean first. A layer stuck at 0.5 has size 0.5, not 0.",
            "Odchylenie standardowe najpierw odejmuje średnią. "
            "Warstwa stale równa 0,5 ma wielkość 0,5, nie 0.",
        ),
        [create_report(np.std), create_report(np.var)],
    ),
    Mistake(
        "mean_for_size",
        Text(
            "A size is not a mean of the values or of their moduli. Square, average, then take the root.",
            "Wielkość nie jest średnią wartości ani ich modułów. "
            "Podnieś do kwadratu, uśrednij, spierwiastkuj.",
        ),
        [
            create_report(np.mean),
            create_report(lambda values: np.mean(np.abs(values))),
            create_report(lambda values: np.abs(np.mean(values))),
        ],
    ),
    Mistake(
        "sum_for_mean",
        Text(
            "Your sizes grow with the number of entries. Average the squares instead of adding them.",
            "Twoje wielkości rosną z liczbą elementów. Uśrednij kwadraty, zamiast je sumować.",
        ),
        [create_report(np.linalg.norm)],
    ),
    Mistake(
        "negative_slope_flat",
        Text(
            "A steep negative slope is counted as flat. Compare the slope's absolute value.",
            "Strome ujemne nachylenie jest liczone jako płaskie. Porównuj moduł pochodnej.",
        ),
        [create_report(flat=lambda slopes: np.mean(slopes < FLAT_SLOPE_THRESHOLD))],
    ),
    Mistake(
        "flat_threshold",
        Text(
            "Flat means that the slope's absolute value is strictly below 0.05. Check your comparison.",
            "„Płaskie” oznacza, że moduł pochodnej jest ostro mniejszy od 0,05. Sprawdź swoje porównanie.",
        ),
        [
            create_report(flat=lambda slopes: np.mean(slopes == 0)),
            create_report(flat=lambda slopes: np.mean(np.abs(slopes) <= FLAT_SLOPE_THRESHOLD)),
            create_report(flat=lambda slopes: np.mean(np.abs(slopes) > FLAT_SLOPE_THRESHOLD)),
            create_report(flat=lambda slopes: np.mean(np.abs(slopes) >= FLAT_SLOPE_THRESHOLD)),
        ],
    ),
    Mistake(
        "count_for_share",
        Text(
            "The flat share is a number from 0 to 1: the flat entries divided by all the entries.",
            "Udział płaskich to liczba od 0 do 1: liczba płaskich elementów przez liczbę wszystkich.",
        ),
        [
            create_report(flat=lambda slopes: np.sum(np.abs(slopes) < FLAT_SLOPE_THRESHOLD)),
            create_report(flat=lambda slopes: np.sum(np.abs(slopes) < FLAT_SLOPE_THRESHOLD) / len(slopes)),
            create_report(flat=lambda slopes: 100 * np.mean(np.abs(slopes) < FLAT_SLOPE_THRESHOLD)),
        ],
    ),
    Mistake(
        "results_reordered",
        Text(
            "The numbers are right, but out of order: the size of a, the flat share, the size of grad_w.",
            "Liczby są dobre, ale kolejność ma być taka: wielkość a, udział płaskich, wielkość grad_w.",
        ),
        [
            lambda *arguments, order=order: tuple(layer_report(*arguments)[index] for index in order)
            for order in list(permutations(range(3)))[1:]
        ],
    ),
]

EXERCISES = [Exercise("layer_report", layer_report, generate_cases, MISTAKES)]
