"""The cases that the three cross-entropy exercises share."""

from typing import Any

import numpy as np

from autograder.exercise import Case, Cases
from autograder.exercises.elementwise import MAX_EXTREME_INPUT

# With these two, a right formula with an ε of at most 1e-7 is fragile, not wrong, on every seed.
MAX_ORDINARY_INPUT = 3.0

TOLERANCE = 1e-6


def generate_binary_cases(rng: np.random.Generator) -> Cases:
    def create_case(z: Any, y: Any, extreme: bool = False) -> Case:
        return Case((np.array(z, float)[:, None], np.array(y, float)[:, None]), extreme)

    yield create_case([2], [1])
    yield create_case([2], [0])
    yield create_case([2, -1], [1, 1])
    yield create_case([0, -1.5, 0.5], [0, 0, 1])
    yield create_case([MAX_ORDINARY_INPUT, -MAX_ORDINARY_INPUT], [0, 1])
    for example_count in (5, rng.integers(10, 30)):
        yield create_case(
            rng.uniform(-MAX_ORDINARY_INPUT, MAX_ORDINARY_INPUT, example_count).round(2),
            rng.integers(0, 2, example_count),
        )
    yield create_case([8, -12], [0, 1], extreme=True)
    for z, y in ([40], [0]), ([40], [1]), ([1000], [0]), ([-1000], [1]), ([1000, -1000, 1], [1, 0, 0]):
        yield create_case(z, y, extreme=True)
    yield create_case(
        rng.uniform(-MAX_EXTREME_INPUT, MAX_EXTREME_INPUT, 8), rng.integers(0, 2, 8), extreme=True
    )


def generate_softmax_cases(rng: np.random.Generator) -> Cases:
    def create_case(z: Any, labels: Any, extreme: bool = False) -> Case:
        return Case((np.array(z, float), np.eye(len(z[0]))[labels]), extreme)

    yield create_case([[0, 1, 3]], [1])
    yield create_case([[1, 2], [0, 3]], [0, 1])
    yield create_case([[0, 1, 3], [0.5, -1, 0]], [2, 0])
    yield create_case([[0, 0, 0], [-3, -1, -2]], [1, 1])
    yield create_case([[0, MAX_ORDINARY_INPUT]], [0])
    for example_count, class_count in ((4, 4), (rng.integers(6, 12), 5)):
        yield create_case(
            rng.uniform(-1, 1, (example_count, class_count)).round(2),
            rng.integers(0, class_count, example_count),
        )
    yield create_case([[8, -12]], [1], extreme=True)
    yield create_case([[1000, 1001]], [0], extreme=True)
    yield create_case([[-1000, -1001]], [0], extreme=True)
    yield create_case([[0, 1000]], [0], extreme=True)
    yield create_case([[0, 1000]], [1], extreme=True)
    yield create_case([[1000, 1001], [0, 1]], [0, 1], extreme=True)
    yield create_case(
        rng.uniform(-MAX_EXTREME_INPUT, MAX_EXTREME_INPUT, (4, 5)), rng.integers(0, 5, 4), extreme=True
    )
