"""`dead_neurons` and `collapse_layers`: right answers in any style pass, and each mistake is detected."""

import numpy as np
import pytest

from autograder import examine


def find_dead_neurons_with_loops(z):
    return np.array([not any(value > 0 for value in column) for column in z.T])


def collapse_by_probing(w1, b1, w2, b2):
    def apply_both_layers(x):
        return (x @ w1 + b1) @ w2 + b2

    b = apply_both_layers(np.zeros(len(w1)))
    return apply_both_layers(np.eye(len(w1))) - b, b


def collapse_in_place(w1, b1, w2, b2):
    b2 += b1 @ w2
    return w1 @ w2, b2


RIGHT = [
    ("dead_neurons", lambda z: (z <= 0).all(axis=0)),
    ("dead_neurons", lambda z: (z < 0).all(0)),
    ("dead_neurons", lambda z: z.max(axis=0) <= 0),
    ("dead_neurons", lambda z: np.maximum(z, 0).sum(axis=0) == 0),
    ("dead_neurons", lambda z: 1 - np.any(z > 0, axis=0)),
    ("dead_neurons", find_dead_neurons_with_loops),
    ("collapse_layers", lambda w1, b1, w2, b2: (w1.dot(w2), np.dot(b1, w2) + b2)),
    ("collapse_layers", lambda w1, b1, w2, b2: [w1 @ w2, w2.T @ b1 + b2]),
    ("collapse_layers", collapse_by_probing),
]

WRONG_DEAD_NEURONS = [
    ("any_example", lambda z: z.min(axis=0) < 0),
    ("mostly_negative", lambda z: z.sum(axis=0) < 0),
    ("mostly_negative", lambda z: np.mean(z > 0, axis=0) < 0.05),
    ("per_example", lambda z: z.max(axis=1) <= 0),
    ("per_example", lambda z: z.min(axis=1) < 0),
    ("looks_for_zeros", lambda z: np.max(z, 0) == 0),
    ("compared_too_late", lambda z: np.all(z, axis=0) <= 0),
    ("not_compared", lambda z: np.max(z, axis=0)),
    ("not_compared", lambda z: np.count_nonzero(z > 0, axis=0)),
    ("whole_layer", lambda z: np.all(z <= 0)),
    ("not_reduced", lambda z: ~(z > 0)),
    ("marks_the_living", lambda z: z.max(axis=0) > 0),
    ("looks_for_zeros", lambda z: np.all(z == 0, axis=0)),
    ("not_a_mask", lambda z: int(np.sum(z.max(axis=0) <= 0))),
    ("not_a_mask", lambda z: np.where(z.max(axis=0) < 0)[0]),
]

WRONG_COLLAPSE_LAYERS = [
    ("bias_skips_second_layer", lambda w1, b1, w2, b2: (w1.dot(w2), b2 + b1)),
    ("bias_dropped", lambda w1, b1, w2, b2: (w1.dot(w2), b1.dot(w2))),
    ("second_bias_multiplied", lambda w1, b1, w2, b2: (w1.dot(w2), b1 @ w2 + b2 @ w2)),
    ("second_bias_multiplied", lambda w1, b1, w2, b2: (w1.dot(w2), b2.dot(w2) + b1)),
    ("bias_through_first_layer", lambda w1, b1, w2, b2: (w1.dot(w2), b1.dot(w1) + b2)),
    ("reversed_product", lambda w1, b1, w2, b2: (w2.dot(w1), w2.dot(b1) + b2)),
    ("elementwise_product", lambda w1, b1, w2, b2: (w2 * w1, w2 * b1 + b2)),
    ("weights_added", lambda w1, b1, w2, b2: (w2 + w1, b2 + b1)),
    ("not_the_pair", lambda w1, b1, w2, b2: (b1 @ w2 + b2, w1 @ w2)),
    ("not_the_pair", lambda w1, b1, w2, b2: w1 @ w2),
]

WRONG = [
    *(("dead_neurons", *row) for row in WRONG_DEAD_NEURONS),
    *(("collapse_layers", *row) for row in WRONG_COLLAPSE_LAYERS),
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


def test_examine_rejects_mutated_argument():
    assert examine("collapse_layers", collapse_in_place).verdict == "wrong"
