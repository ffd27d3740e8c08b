"""The exercises `linear` and `linear_derivative`."""

import numpy as np

from actlab.activations import LINEAR
from actlab.language import Text
from autograder.exercise import Mistake
from autograder.exercises.elementwise import derivative_exercise, function_exercise

LINEAR_MISTAKES = [
    Mistake(
        "matrix_not_elementwise",
        Text(
            "You return the identity matrix. The identity function is simpler: it hands back what it was "
            "given.",
            "Zwracasz macierz jednostkową. Funkcja tożsamościowa jest prostsza: oddaje to, co dostała.",
        ),
        [lambda z: np.eye(len(z)), lambda z: np.eye(z.size)],
    ),
]


LINEAR_DERIVATIVE_MISTAKES = [
    Mistake(
        "constant_result",
        Text(
            "Zero is the slope of a constant function. The line a = z is not flat: "
            "by how much does a grow when z grows by 1?",
            "Zero to pochodna funkcji stałej. Prosta a = z nie jest pozioma: "
            "o ile rośnie a, gdy z rośnie o 1?",
        ),
        [np.zeros_like],
    ),
    Mistake(
        "matrix_not_elementwise",
        Text(
            "You return the identity matrix, which is the Jacobian. Here each element of z gets one slope, "
            "so the result has the shape of z.",
            "Zwracasz macierz jednostkową, czyli macierz Jacobiego. Tutaj każdemu elementowi z odpowiada "
            "jedna pochodna, więc wynik ma taki kształt jak z.",
        ),
        [lambda z: np.eye(len(z)), lambda z: np.eye(z.size), lambda z: np.eye(z.shape[-1])],
    ),
    Mistake(
        "shape_from_length",
        Text(
            "You build the result from the length of z, which counts only its first axis. "
            "The result needs the whole shape of z.",
            "Tworzysz wynik na podstawie długości z, a ta dotyczy tylko pierwszej osi. "
            "Wynik musi mieć cały kształt z.",
        ),
        [lambda z: np.ones((len(z), 1)), lambda z: np.ones((1, len(z)))],
    ),
    Mistake(
        "sign_not_step",
        Text(
            "You give −1 for negative inputs, but the line a = z rises there just as it does elsewhere.",
            "Dla ujemnych z zwracasz −1, a prosta a = z rośnie tam tak samo jak wszędzie.",
        ),
        [np.sign],
    ),
]


EXERCISES = [
    function_exercise(LINEAR, LINEAR_MISTAKES),
    derivative_exercise(LINEAR, LINEAR_DERIVATIVE_MISTAKES),
]
