"""The exercise `train_epoch`."""

from collections.abc import Callable, Iterable

import numpy as np

from actlab.activations import Array
from actlab.descent import Parameters, train_epoch, train_step
from actlab.language import Text
from autograder.exercise import AnyFunction, Case, Cases, Exercise, Mistake
from autograder.exercises.ch11_diagnosis.train_step import sample_problem


def generate_cases(rng: np.random.Generator) -> Cases:
    for example_count, batch_size, rate in ((2, 1, 0.5), (4, 2, 0.1), (5, 2, 0.3), (3, 8, 0.1), (11, 3, 0.2)):
        yield Case((*sample_problem(rng, example_count, 2, 3, 2), rate, batch_size))


def create_epoch(list_batches: Callable[[int, int], Iterable[slice]]) -> AnyFunction:
    """Create a `train_epoch` that steps on the slices from `list_batches(example_count, batch_size)`."""

    def run_epoch(x: Array, y: Array, parameters: Parameters, rate: float, batch_size: int) -> Parameters:
        for rows in list_batches(len(x), batch_size):
            parameters = train_step(x[rows], y[rows], parameters, rate)
        return parameters

    return run_epoch


MISTAKES = [
    Mistake(
        "last_batch_dropped",
        Text(
            "The last rows are never used. A shorter last batch gets its step too.",
            "Ostatnie wiersze nie są używane. Krótsza ostatnia paczka też dostaje swój krok.",
        ),
        [
            create_epoch(lambda n, size: [slice(i, i + size) for i in range(0, n - size + 1, size)]),
            create_epoch(lambda n, size: [slice(i, i + size) for i in range(0, n - size, size)]),
        ],
    ),
    Mistake(
        "first_batch_only",
        Text(
            "Only the first batch is used. Is return inside the loop?",
            "Używana jest tylko pierwsza paczka. Czy return nie stoi wewnątrz pętli?",
        ),
        [create_epoch(lambda n, size: [slice(size)])],
    ),
    Mistake(
        "steps_not_chained",
        Text(
            "Each step must start from the previous step's result. Assign it back to parameters.",
            "Każdy krok musi zaczynać od wyniku poprzedniego. Przypisz go z powrotem do parameters.",
        ),
        [
            create_epoch(lambda n, size: []),
            create_epoch(lambda n, size: [slice((n - 1) // size * size, n)]),
        ],
    ),
    Mistake(
        "whole_set_as_batch",
        Text(
            "train_step gets all the rows. Give it one slice of x, and the same slice of y.",
            "train_step dostaje wszystkie wiersze. Przekaż mu jeden wycinek x i ten sam wycinek y.",
        ),
        [
            create_epoch(lambda n, size: [slice(n)]),
            create_epoch(lambda n, size: [slice(n) for _ in range(0, n, size)]),
        ],
    ),
    Mistake(
        "overlapping_batches",
        Text(
            "The batches overlap. Each starts batch_size rows after the previous one.",
            "Paczki na siebie zachodzą. Każda zaczyna się batch_size wierszy za poprzednią.",
        ),
        [
            create_epoch(lambda n, size: [slice(i, i + size) for i in range(n)]),
            create_epoch(lambda n, size: [slice(i, i + size) for i in range(n // size)]),
            create_epoch(lambda n, size: [slice(i, i + size + 1) for i in range(0, n, size)]),
        ],
    ),
]

EXERCISES = [Exercise("train_epoch", train_epoch, generate_cases, MISTAKES, builds_on=["train_step"])]
