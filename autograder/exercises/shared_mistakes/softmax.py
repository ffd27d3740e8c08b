"""Mistakes that `softmax` and `softmax_jacobian` share."""

from functools import partial
from typing import Any

import numpy as np

from actlab.language import Text
from autograder.exercise import AnyFunction, Mistake

type Reduction = dict[str, Any]

BY_ROW: Reduction = {"axis": -1, "keepdims": True}

CLIP_LEVELS = (5, 10, 15, 20, 25, 30, 35, 40, 50, 60, 80, 88, 100, 200, 250, 300, 500, 600, 700, 709)


def normalise_rows(weights: Any) -> Any:
    return weights / weights.sum(**BY_ROW)


def create_clipped_logits_mistake(function: AnyFunction) -> Mistake:
    clipped_variants: list[AnyFunction] = [
        lambda level, z: function(np.clip(z, -level, level)),
        lambda level, z: function(np.clip(z - z.max(**BY_ROW), -level, 0)),
        lambda level, z: function(np.minimum(z, level)),
    ]
    return Mistake(
        "clipped",
        Text(
            "You clip the logits. That avoids overflow, but erases the differences between large ones, and "
            "differences are all that softmax depends on. Which change to z leaves every difference alone?",
            "Przycinasz logity. To chroni przed przepełnieniem, ale zaciera różnice między dużymi "
            "wartościami, a softmax zależy wyłącznie od różnic. Jaka zmiana z nie narusza żadnej z nich?",
        ),
        [partial(variant, level) for variant in clipped_variants for level in CLIP_LEVELS],
    )


NOT_SHIFTED_MESSAGE = Text(
    "The formula is right, but it overflows: exp is infinite from about 710 and exactly 0 below −745, and "
    "∞/∞ and 0/0 are NaN. Softmax does not change when one number is subtracted from a whole row. Which "
    "number makes every exponent safe?",
    "Wzór jest poprawny, ale dochodzi do przepełnienia: exp daje nieskończoność od około 710 i dokładnie 0 "
    "poniżej −745, a ∞/∞ i 0/0 to NaN. Softmax nie zmienia się, gdy od całego wiersza odejmie się tę samą "
    "liczbę. Jaka liczba sprawi, że każdy wykładnik będzie bezpieczny?",
)
