"""The exercise `clip`."""

import numpy as np

from actlab.basics import clip
from actlab.language import Text
from autograder.exercise import Exercise, Mistake
from autograder.exercises.elementwise import generate_elementwise_cases

MISTAKES = (
    Mistake(
        "clip_does_nothing",
        Text(
            "The values come back as they went in. `np.maximum`, `np.minimum` and `np.where` make a new "
            "array: return that one, not `z`.",
            "Wartości wracają bez zmian. `np.maximum`, `np.minimum` i `np.where` tworzą nową tablicę: "
            "zwróć właśnie ją, a nie `z`.",
        ),
        [lambda z: z],
    ),
    Mistake(
        "clip_only_top",
        Text(
            "The upper limit works, but values below −1 get through. If you use two steps, the second must "
            "work on the result of the first.",
            "Górna granica działa, ale wartości mniejsze od −1 przechodzą bez zmian. Jeśli liczysz w dwóch "
            "krokach, drugi musi działać na wyniku pierwszego.",
        ),
        [lambda z: np.minimum(z, 1)],
    ),
    Mistake(
        "clip_only_bottom",
        Text(
            "The lower limit works, but values above 1 get through. If you use two steps, the second must "
            "work on the result of the first.",
            "Dolna granica działa, ale wartości większe od 1 przechodzą bez zmian. Jeśli liczysz w dwóch "
            "krokach, drugi musi działać na wyniku pierwszego.",
        ),
        [lambda z: np.maximum(z, -1)],
    ),
    Mistake(
        "clip_limits_swapped",
        Text(
            "The limits have changed places. `np.maximum` picks the larger value, so it sets the lower "
            "limit; `np.minimum` sets the upper one.",
            "Granice zamieniły się miejscami. `np.maximum` wybiera większą wartość, więc wyznacza dolną "
            "granicę, a `np.minimum` górną.",
        ),
        [
            lambda z: np.minimum(np.maximum(z, 1), -1),
            lambda z: np.maximum(np.minimum(z, -1), 1),
            lambda z: np.maximum(z, 1),
            lambda z: np.minimum(z, -1),
        ],
    ),
    Mistake(
        "clip_at_zero",
        Text(
            "Every negative value becomes 0. The lower limit should be −1.",
            "Każda wartość ujemna zmienia się w 0. Dolną granicą powinno być −1.",
        ),
        [lambda z: np.clip(z, 0, 1)],
    ),
    Mistake(
        "clip_loses_sign",
        Text(
            "Values below −1 become +1. They should stop at the nearer limit, −1.",
            "Wartości mniejsze od −1 zmieniają się w +1, a powinny zatrzymać się na −1.",
        ),
        [lambda z: np.where(np.abs(z) > 1, 1, z), lambda z: np.minimum(np.abs(z), 1)],
    ),
    Mistake(
        "clip_erases",
        Text(
            "Values outside the limits become 0. They should become the nearer limit.",
            "Wartości spoza przedziału zmieniają się w 0, a powinny zmienić się w bliższą granicę.",
        ),
        [lambda z: z * (np.abs(z) <= 1), lambda z: z * (np.abs(z) < 1)],
    ),
    Mistake(
        "clip_changes_middle",
        Text(
            "The limits work, but the values between −1 and 1 change too. They should stay as they are.",
            "Granice działają, ale zmieniają się też wartości między −1 a 1. Te powinny pozostać bez zmian.",
        ),
        [
            np.sign,
            lambda z: np.sign(z) * (np.abs(z) > 1),
            lambda z: np.trunc(clip(z)),
            lambda z: np.where(z > 1, 1, -1),
            lambda z: np.where(z < 1, -1, 1),
            lambda z: np.where(z < -1, -1, 1),
        ],
    ),
    Mistake(
        "clip_reduces",
        Text(
            "`np.min` and `np.max` pick one element out of an array, and read their second argument as an "
            "axis. To compare each element with a limit, use the functions with the longer names.",
            "`np.min` i `np.max` wybierają z tablicy jeden element, a drugi argument traktują jako numer "
            "osi. Aby porównać z granicą każdy element, użyj funkcji o dłuższych nazwach.",
        ),
        [
            lambda z: np.min(z, 1),
            lambda z: np.max(z, -1),
            lambda z: np.max(np.min(z, 1), -1),
            lambda z: np.min(np.max(z, -1), 1),
            lambda z: np.max(np.minimum(z, 1), -1),
            lambda z: np.min(np.maximum(z, -1), 1),
            lambda z: np.maximum(np.min(z, 1), -1),
            lambda z: np.minimum(np.max(z, -1), 1),
        ],
    ),
)


EXERCISES = [Exercise("clip", clip, generate_elementwise_cases, MISTAKES, elementwise=True)]
