"""`hinge_weights` and `fold`: right answers in any style pass, and each mistake is detected."""

import numpy as np
import pytest

from actlab.activations import relu
from autograder import examine


def compute_slopes(t, v):
    return (v[1:] - v[:-1]) / (t[1:] - t[:-1])


def compute_weights_with_loop(t, v):
    weights = []
    for slope in compute_slopes(t, v):
        weights.append(slope - sum(weights))
    return np.array(weights)


def subtract_last_weight(t, v):
    weights = [0]
    for slope in compute_slopes(t, v):
        weights.append(slope - weights[-1])
    return np.array(weights[1:])


def subtract_with_negative_index(t, v):
    slopes = compute_slopes(t, v)
    return np.array([slopes[index] - slopes[index - 1] for index in range(len(slopes))])


def store_weights_like_knots(t, v):
    weights = np.zeros_like(t[1:])
    weights[:] = compute_weights_with_loop(t, v)
    return weights


def fold_with_if(x):
    return 0 if x < 0 else 2 * x if x < 0.5 else 2 - 2 * x


RIGHT = [
    ("hinge_weights", compute_weights_with_loop),
    ("hinge_weights", lambda t, v: np.linalg.solve(np.maximum(t[1:, None] - t[:-1], 0), v[1:] - v[0])),
    ("fold", lambda x: relu(2 * x) - relu(4 * x - 2)),
    ("fold", lambda x: np.where(x < 0, 0, 1 - abs(2 * x - 1))),
]
WRONG = [
    ("hinge_weights", "slopes_not_changes", compute_slopes),
    ("hinge_weights", "first_hinge_missing", lambda t, v: np.diff(compute_slopes(t, v))),
    ("hinge_weights", "hinge_at_last_knot", lambda t, v: np.diff([0, *compute_slopes(t, v), 0])),
    ("hinge_weights", "spacing_ignored", lambda t, v: np.diff([0, *np.diff(v)])),
    ("hinge_weights", "slope_inverted", lambda t, v: np.diff([0, *compute_slopes(v, t)])),
    ("hinge_weights", "previous_weight_subtracted", subtract_last_weight),
    ("hinge_weights", "first_slope_wraps_around", subtract_with_negative_index),
    ("hinge_weights", "integer_truncation", store_weights_like_knots),
    ("hinge_weights", "sign", lambda t, v: -compute_weights_with_loop(t, v)),
    ("fold", "second_hinge_only_cancels", lambda x: np.clip(2 * x, 0, 1)),
    ("fold", "knot_sign", lambda x: relu(2 * x) - relu(4 * x + 2)),
    ("fold", "second_hinge_added", lambda x: relu(2 * x) + relu(4 * x - 2)),
    ("fold", "weight_inside_relu", lambda x: relu(2 * x) + relu(2 - 4 * x)),
    ("fold", "not_flat_on_left", lambda x: np.minimum(2 * x, 2 - 2 * x)),
    ("fold", "flat_on_right", lambda x: np.interp(x, [0, 0.5, 1], [0, 1, 0])),
    ("fold", "constant_factor", lambda x: relu(x) - 2 * relu(x - 0.5)),
    ("fold", "scalar_only", fold_with_if),
]


@pytest.mark.parametrize("seed", [None, 1, 2])
@pytest.mark.parametrize(("name", "answer"), RIGHT)
def test_examine_accepts_right_answer(name, answer, seed):
    assert examine(name, answer, seed).verdict == "right"


@pytest.mark.parametrize(("name", "mistake", "answer"), WRONG)
def test_examine_detects_listed_mistake(name, mistake, answer):
    for seed in (None, 1):
        result = examine(name, answer, seed)
        assert (result.verdict, result.mistake) == ("wrong", mistake)
