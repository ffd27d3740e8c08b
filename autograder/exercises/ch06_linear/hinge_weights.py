"""The exercise `hinge_weights`."""

import numpy as np

from actlab.activations import Array
from actlab.hinges import hinge_weights
from actlab.language import Text
from autograder.exercise import Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    for knots, values in (
        ([0.0, 1.0, 3.0, 4.0], [1.0, 3.0, 2.0, 5.0]),
        ([1.0, 3.0], [2.0, -1.0]),
        ([-2, 0, 3, 7], [1, 2, -2, 3]),
        ([0.0, 0.5, 2.0, 3.0], [1.0, 1.0, 4.0, 6.0]),
    ):
        yield Case((np.array(knots), np.array(values)))
    for knot_count in (3, 5, 12):
        random_knots = rng.uniform(0.2, 2, knot_count).cumsum() - 3
        yield Case((random_knots.round(2), rng.normal(0, 2, knot_count).round(2)))
    yield Case((rng.uniform(0.01, 1, 7).cumsum(), rng.normal(0, 2, 7)), strided=True)


def _compute_slopes(knots: Array, values: Array) -> Array:
    return np.diff(values) / np.diff(knots)


def _compute_changes(slopes: Array) -> Array:
    return np.diff(slopes, prepend=0)


def _subtract_previous_weight(knots: Array, values: Array) -> Array:
    weights = _compute_slopes(knots, values)
    for index in range(1, len(weights)):
        weights[index] -= weights[index - 1]
    return weights


MISTAKES = [
    Mistake(
        "slopes_not_changes",
        Text(
            "You return the slopes of the pieces. But a hinge stays on to the right of its knot, so the "
            "earlier hinges already supply the previous slope. A new one adds only what is missing.",
            "Zwracasz nachylenia odcinków. Tymczasem zawias działa wszędzie na prawo od swojego węzła, więc "
            "wcześniejsze zawiasy dają już poprzednie nachylenie. Nowy dodaje tylko to, czego brakuje.",
        ),
        [_compute_slopes],
    ),
    Mistake(
        "first_hinge_missing",
        Text(
            "The first weight is missing or 0. Left of the first knot the sum is flat, so the first hinge "
            "must change the slope from 0 to that of the first piece.",
            "Pierwszej wagi brakuje albo wynosi ona 0. Na lewo od pierwszego węzła suma jest stała, więc "
            "pierwszy zawias musi zmienić nachylenie z 0 na nachylenie pierwszego odcinka.",
        ),
        [
            lambda knots, values: hinge_weights(knots, values)[1:],
            lambda knots, values: np.append(0, hinge_weights(knots, values)[1:]),
        ],
    ),
    Mistake(
        "hinge_at_last_knot",
        Text(
            "You return one weight too many. The last knot only ends the last piece, and has no hinge.",
            "Zwracasz o jedną wagę za dużo. Ostatni węzeł tylko kończy ostatni odcinek i nie ma zawiasu.",
        ),
        [
            lambda knots, values: np.append(hinge_weights(knots, values), 0),
            lambda knots, values: np.diff(_compute_slopes(knots, values), prepend=0, append=0),
        ],
    ),
    Mistake(
        "spacing_ignored",
        Text(
            "The knots need not be evenly spaced, nor 1 apart. Divide each piece's rise by its own width, "
            "and only then compare neighbouring pieces.",
            "Odstępy między węzłami nie muszą być równe ani wynosić 1. Podziel przyrost wartości na każdym "
            "odcinku przez jego własną szerokość i dopiero potem porównuj sąsiednie odcinki.",
        ),
        [
            lambda knots, values: _compute_changes(np.diff(values)),
            lambda knots, values: _compute_changes(np.diff(values)) / (knots[1] - knots[0]),
            lambda knots, values: _compute_changes(np.diff(values)) / np.diff(knots),
        ],
    ),
    Mistake(
        "slope_inverted",
        Text(
            "Your slopes are upside down. A slope is the change of `values` divided by that of `knots`.",
            "Twoje nachylenia są odwrócone. Podziel przyrost `values` przez przyrost `knots`.",
        ),
        [lambda knots, values: hinge_weights(values, knots)],
    ),
    Mistake(
        "previous_weight_subtracted",
        Text(
            "You subtract the previous weight, where you need the previous slope. That slope is the sum of "
            "all the earlier weights. Keep the slopes and the weights in separate arrays.",
            "Odejmujesz poprzednią wagę zamiast poprzedniego nachylenia, które jest sumą wszystkich "
            "wcześniejszych wag. Trzymaj nachylenia i wagi w osobnych tablicach.",
        ),
        [_subtract_previous_weight],
    ),
    Mistake(
        "first_slope_wraps_around",
        Text(
            "Your first weight subtracts the last slope: the index −1 means the last element. "
            "The slope before the first piece is 0.",
            "W pierwszej wadze odejmujesz ostatnie nachylenie: indeks −1 oznacza ostatni element. "
            "Nachylenie przed pierwszym odcinkiem wynosi 0.",
        ),
        [lambda *points: _compute_slopes(*points) - np.roll(_compute_slopes(*points), 1)],
    ),
]


EXERCISES = [Exercise("hinge_weights", hinge_weights, generate_cases, MISTAKES)]
