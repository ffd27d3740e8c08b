"""The exercise `rms_norm`."""

import numpy as np

from actlab.activations import Array
from actlab.language import Text
from actlab.normalisation import EPSILON, rms_norm
from autograder.exercise import Case, Cases, Exercise, Mistake

OTHER_EPSILONS = (0, 1e-5, 1e-6, 1e-7)


def generate_cases(rng: np.random.Generator) -> Cases:
    yield Case((np.array([[1.0, -7.0], [10.0, -70.0]]),))
    yield Case((np.array([[1.0, 2.0, 2.0], [-3.0, 0.0, 4.0]]),))
    yield Case((np.array([[0.0, 0.0, 0.0], [1e-4, 0.0, -2e-4]]),))
    for shape in ((1, 5), (4, 1), (6, 9)):
        yield Case((rng.normal(0.5, 1, shape) * 10 ** rng.uniform(-2, 3, (shape[0], 1)),))


def _compute_mean_square(z: Array) -> Array:
    return np.mean(z**2, axis=1, keepdims=True)


MISTAKES = [
    Mistake(
        "wrong_axis",
        Text(
            "The examples are mixed together. Each row is divided by its own size, so average along axis 1.",
            "Przykłady się mieszają. Każdy wiersz dzieli się przez jego własną wielkość, więc uśredniaj "
            "wzdłuż osi 1.",
        ),
        [
            lambda z, axis=axis, epsilon=epsilon: z / np.sqrt(np.mean(z**2, axis=axis) + epsilon)
            for axis in (0, None)
            for epsilon in (EPSILON, *OTHER_EPSILONS)
        ],
    ),
    Mistake(
        "no_keepdims",
        Text(
            "The rows' sizes form a flat vector, which NumPy lines up with the columns. Add keepdims=True.",
            "Wielkości wierszy tworzą płaski wektor, który NumPy dopasowuje do kolumn. Dodaj keepdims=True.",
        ),
        [lambda z: z / np.sqrt(np.mean(z**2, axis=1) + EPSILON)],
    ),
    Mistake(
        "root_missing",
        Text(
            "You divide by the mean square. Divide by its square root.",
            "Dzielisz przez średni kwadrat. Podziel przez jego pierwiastek.",
        ),
        [lambda z: z / (_compute_mean_square(z) + EPSILON)],
    ),
    Mistake(
        "sum_for_mean",
        Text(
            "Your rows have length 1, so their entries shrink as the layer widens. Average the squares.",
            "Twoje wiersze mają długość 1, więc ich elementy maleją w szerszej warstwie. Uśrednij kwadraty.",
        ),
        [lambda z: z / np.sqrt(np.sum(z**2, axis=1, keepdims=True) + EPSILON)],
    ),
    Mistake(
        "mean_subtracted",
        Text(
            "The variance subtracts the row's mean, as LayerNorm does. RMSNorm uses the plain mean square.",
            "Wariancja odejmuje średnią wiersza, jak w LayerNorm. RMSNorm używa zwykłego średniego kwadratu.",
        ),
        [
            lambda z: z / np.sqrt(z.var(axis=1, keepdims=True) + EPSILON),
            lambda z: (z - z.mean(axis=1, keepdims=True)) / np.sqrt(z.var(axis=1, keepdims=True) + EPSILON),
        ],
    ),
    Mistake(
        "epsilon_misplaced",
        Text(
            "Nearly right. Add ε = 1e-8 to the mean square, under the root, "
            "so that a row of zeros stays zero.",
            "Prawie dobrze. Dodaj ε = 1e-8 do średniego kwadratu, pod pierwiastkiem, aby wiersz zer "
            "pozostał zerowy.",
        ),
        [
            lambda z: z / (np.sqrt(_compute_mean_square(z)) + EPSILON),
            *(
                lambda z, epsilon=epsilon: z / np.sqrt(_compute_mean_square(z) + epsilon)
                for epsilon in OTHER_EPSILONS
            ),
        ],
    ),
]

EXERCISES = [Exercise("rms_norm", rms_norm, generate_cases, MISTAKES)]
