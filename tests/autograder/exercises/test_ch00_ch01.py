"""The exercises of chapters 0 and 1: right styles pass, and each kind of mistake is named."""

import numpy as np
import pytest

from autograder import examine
from autograder.exercises import list_chapter_exercises

EXERCISES = list_chapter_exercises("00_start") + list_chapter_exercises("01_neuron")


def clip_with_masks(z):
    z = z.copy()
    z[z > 1] = 1
    z[z < -1] = -1
    return z


def clip_in_place(z):
    z[z > 1] = 1
    z[z < -1] = -1
    return z


def step_in_place(w, gradient, rate):
    w -= rate * gradient
    return w


RIGHT = [
    ("clip", lambda z: np.clip(z, -1, 1)),
    ("clip", lambda z: np.where(np.abs(z) > 1, np.sign(z), z)),
    ("clip", lambda z: (np.abs(z + 1) - np.abs(z - 1)) / 2),
    ("clip", clip_with_masks),
    ("pre_activation", lambda x, w, b: np.dot(x, w) + b),
    ("pre_activation", lambda x, w, b: b + (w * x).sum(axis=-1)),
    ("pre_activation", lambda x, w, b: np.array([sum(row * w) + b for row in x])),
    ("numerical_derivative", lambda f, z, h: (f(z + h) - f(z - h)) / 2 / h),
    ("numerical_derivative", lambda f, z, h: f(z + h) / (2 * h) - f(z - h) / (2 * h)),
    ("numerical_derivative", lambda f, z, h: ((f(z + h) - f(z)) / h + (f(z) - f(z - h)) / h) / 2),
    ("descent_step", lambda w, g, eta: -g * eta + w),
    ("descent_step", lambda w, g, eta: np.subtract(w, np.multiply(eta, g))),
]
WRONG = [
    ("clip", lambda z: z + 0, "clip_does_nothing"),
    ("clip", lambda z: np.minimum(z, 1), "clip_only_top"),
    ("clip", lambda z: np.where(z < -1, -1, z), "clip_only_bottom"),
    ("clip", lambda z: np.clip(z, 1, -1), "clip_limits_swapped"),
    ("clip", lambda z: np.maximum(0, np.minimum(1, z)), "clip_at_zero"),
    ("clip", lambda z: np.where((z > 1) | (z < -1), 1, z), "clip_loses_sign"),
    ("clip", lambda z: np.where(abs(z) > 1, 0, z), "clip_erases"),
    ("clip", lambda z: np.where(z > 1, 1, np.where(z < -1, -1, 0)), "clip_changes_middle"),
    ("clip", lambda z: np.where(z > 1, 1, np.where(z < 1, -1, z)), "clip_changes_middle"),
    ("clip", lambda z: np.max(np.min(z, 1), -1), "clip_reduces"),
    ("clip", lambda z: np.minimum(1, np.max(z, -1)), "clip_reduces"),
    ("pre_activation", lambda x, w, b: b + w[0] * x[0] + w[1] * x[1], "rows_taken_for_inputs"),
    ("pre_activation", lambda x, w, b: b + w[0] * x[:, 0] + w[1] * x[:, 1], "two_inputs_only"),
    ("pre_activation", lambda x, w, b: np.dot(x, w), "bias_missing"),
    ("pre_activation", lambda x, w, b: np.dot(x, w) - b, "bias_subtracted"),
    ("pre_activation", lambda x, w, b: np.sum(w * x + b, axis=1), "bias_inside_sum"),
    ("pre_activation", lambda x, w, b: w * x + b, "products_not_summed"),
    ("pre_activation", lambda x, w, b: np.sum(w * x) + b, "examples_summed_together"),
    ("pre_activation", lambda x, w, b: sum(w * x) + b, "summed_down_columns"),
    ("pre_activation", lambda x, w, b: np.dot(w, x) + b, "summed_down_columns"),
    ("pre_activation", lambda x, w, b: x @ w / len(w) + b, "inputs_averaged"),
    ("pre_activation", lambda x, w, b: np.tanh(x @ w + b), "activation_applied"),
    ("numerical_derivative", lambda f, z, h: (f(h + z) - f(z)) / h, "one_sided_quotient"),
    ("numerical_derivative", lambda f, z, h: f(z + h) / h - f(z - h) / h, "divided_by_h"),
    ("numerical_derivative", lambda f, z, h: (f(z + h) - f(z - h)) / 2 * h, "denominator_unbracketed"),
    ("numerical_derivative", lambda f, z, h: f(z + h) - f(z - h) / (h * 2), "numerator_unbracketed"),
    ("numerical_derivative", lambda f, z, h: (f(z - h) - f(z + h)) / 2 / h, "difference_reversed"),
    ("numerical_derivative", lambda f, z, h: (f(z - h) + f(z + h)) / 2 / h, "values_added"),
    ("numerical_derivative", lambda f, z, h: f(z + h) - f(z - h), "rise_without_run"),
    ("numerical_derivative", lambda f, z, h: (f(z + 1e-5) - f(z - 1e-5)) / 2e-5, "other_step"),
    ("numerical_derivative", lambda f, z, h: (f(z + h / 2) - f(z - h / 2)) / h, "other_step"),
    ("numerical_derivative", lambda f, z, h: (f(z) + h - (f(z) - h)) / (2 * h), "step_outside_call"),
    ("numerical_derivative", lambda f, z, h: ((z + h) ** 3 - (z - h) ** 3) / (2 * h), "function_fixed"),
    ("numerical_derivative", lambda f, z, h: (np.tanh(z + h) - np.tanh(z - h)) / 2 / h, "function_fixed"),
    ("descent_step", lambda w, g, eta: g * eta + w, "step_uphill"),
    ("descent_step", lambda w, g, eta: w - g / 10, "rate_unused"),
    ("descent_step", lambda w, g, eta: -g * eta, "only_the_change"),
    ("descent_step", lambda w, g, eta: eta * (w - g), "rate_misplaced"),
    ("descent_step", lambda w, g, eta: g * eta - w, "step_subtraction_reversed"),
    ("descent_step", lambda w, g, eta: w - np.sign(g) * eta, "gradient_size_ignored"),
]
# The general detectors identify these in any exercise.
GENERAL = [
    ("clip", clip_in_place),
    ("clip", lambda z: max(-1, min(z, 1))),
    ("pre_activation", lambda x, w, b: (x @ w + b)[:, None]),
    ("descent_step", step_in_place),
]


@pytest.mark.parametrize(("name", "answer"), RIGHT)
def test_examine_accepts_right_answer(name, answer):
    assert {examine(name, answer, seed).verdict for seed in (None, 1, 2)} == {"right"}


@pytest.mark.parametrize(("name", "answer", "mistake"), WRONG)
def test_examine_detects_listed_mistake(name, answer, mistake):
    for seed in (None, 1):
        result = examine(name, answer, seed)
        assert (result.verdict, result.mistake) == ("wrong", mistake)


@pytest.mark.parametrize(("name", "answer"), GENERAL)
def test_examine_detects_general_mistake(name, answer):
    result = examine(name, answer)
    assert result.verdict == "wrong" and result.mistake


def test_wrong_answers_cover_every_listed_mistake():
    assert {mistake.id for exercise in EXERCISES for mistake in exercise.mistakes} == {
        row[2] for row in WRONG
    }
