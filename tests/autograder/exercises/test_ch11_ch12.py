"""Chapters 11 and 12: right answers in other styles pass, and wrong ones have their mistake named."""

import pytest

from actlab.activations import gelu_derivative, softmax
from actlab.descent import train_step
from actlab.layers import layer_backward
from autograder import examine
from autograder.exercises import list_chapter_exercises
from tests.support.answers import run_cell

TRAIN_STEP = """
def train_step(x, y, parameters, rate):
    w1, b1, w2, b2 = parameters
    z1 = x.dot(w1) + b1
    a1 = np.where(z1 >= 0, z1, 0)
    error = (softmax(a1 @ w2 + b2) - y) / x.shape[0]
    grad_w2 = a1.T @ error
    _, grad_w1, grad_b1 = layer_backward(x, w1, z1, error @ w2.T, lambda z: z >= 0)
    gradients = [grad_w1, grad_b1, grad_w2, error.sum(0)]
    return [value - rate * gradient for value, gradient in zip(parameters, gradients)]
"""
TRAIN_EPOCH = """
def train_epoch(x, y, parameters, rate, size):
    for i in range(0, len(x), size):
        parameters = step(x[i : i + size], y[i : i + size], parameters, rate)
    return parameters
"""
LAYER_REPORT = """
def layer_report(a, slopes, grad_w):
    size = lambda v: np.linalg.norm(v) / v.size**0.5
    return size(a), np.count_nonzero(abs(slopes) < 0.05) / slopes.size, size(grad_w)
"""
FROM_TORCH = """
def from_torch(weights, biases, x):
    for i in range(len(weights)):
        if i > 0:
            x = x.clip(0)
        x = x.dot(weights[i].T) + biases[i]
    return x
"""
# Each exercise's right answer, and for each mistake id the replacement that introduces it.
ANSWERS = {
    "train_step": (
        TRAIN_STEP,
        {
            "ascent": ("value - rate", "value + rate"),
            "wrong_batch_factor": (" / x.shape[0]", ""),
            "bias_averaged": ("grad_b1, grad_w2, error.sum(0)", "grad_b1 / len(x), grad_w2, error.mean(0)"),
            "bias_wrong_axis": ("grad_b1, grad_w2, error.sum(0)", "grad_b1.sum(), grad_w2, error.sum()"),
            "biases_unchanged": ("grad_b1, grad_w2, error.sum(0)", "0, grad_w2, 0"),
            "no_slope": ("lambda z: z >= 0", "np.ones_like"),
            "value_for_slope": ("lambda z: z >= 0", "lambda z: a1"),
            "no_hidden_activation": ("a1.T @", "z1.T @"),
            "no_softmax": ("softmax(", "("),
            "updated_too_early": ("error @ w2.T", "error @ (w2 - rate * grad_w2).T"),
            "rate_ignored": ("rate * gradient", "gradient"),
            "gradients_returned": ("value - rate * gradient", "gradient"),
            "results_reordered": ("gradients)]", "gradients)][::-1]"),
            "changed_input": ("value - rate * gradient", "np.subtract(value, rate * gradient, out=value)"),
        },
    ),
    "train_epoch": (
        TRAIN_EPOCH,
        {
            "last_batch_dropped": ("len(x), size", "len(x) // size * size, size"),
            "first_batch_only": ("    return", "        return"),
            "steps_not_chained": ("parameters = step", "step"),
            "whole_set_as_batch": ("[i : i + size]", ""),
            "overlapping_batches": ("0, len(x), size", "len(x)"),
        },
    ),
    "layer_report": (
        LAYER_REPORT,
        {
            "root_missing": ("np.linalg.norm(v) / v.size**0.5", "(v * v).mean()"),
            "std_for_size": ("np.linalg.norm(v) / v.size**0.5", "v.std()"),
            "mean_for_size": ("np.linalg.norm(v) / v.size**0.5", "abs(v).mean()"),
            "sum_for_mean": (" / v.size**0.5", ""),
            "negative_slope_flat": ("abs(slopes)", "slopes"),
            "flat_threshold": ("< 0.05", "<= 0.05"),
            "count_for_share": ("slopes.size", "len(slopes)"),
            "results_reordered": ("size = lambda", "a, grad_w = grad_w, a; size = lambda"),
        },
    ),
    "rms_norm": (
        "def rms_norm(z): return z * ((z * z).mean(-1)[:, None] + 1e-8) ** -0.5",
        {
            "wrong_axis": ("mean(-1)[:, None]", "mean()"),
            "no_keepdims": ("[:, None]", ""),
            "root_missing": ("-0.5", "-1"),
            "sum_for_mean": ("mean", "sum"),
            "mean_subtracted": ("(z * z).mean", "z.var"),
            "epsilon_misplaced": (" + 1e-8", ""),
        },
    ),
    "from_torch": (
        FROM_TORCH,
        {
            "weights_not_transposed": (".T", ""),
            "reshape_for_transpose": (".T", ".reshape(x.shape[1], -1)"),
            "output_activated": ("return x", "return x.clip(0)"),
            "no_hidden_activation": (".clip(0)", ""),
            "input_activated": ("i > 0", "i >= 0"),
            "no_bias": (" + biases[i]", ""),
            "first_layer_only": ("    return", "        return"),
        },
    ),
    "double_softmax_floor": (
        "def double_softmax_floor(m): return np.log(np.exp(1) + m - 1) - 1",
        {
            "probability_for_cost": ("np.log(np.exp(1) + m - 1) - 1", "1 / (1 + (m - 1) / np.e)"),
            "wrong_class_count": ("m - 1", "m"),
            "no_exponential": ("np.log(np.exp(1) + m - 1) - 1", "-np.log(1 / m)"),
            "logarithm_base": ("np.log(np.exp(1) + m - 1) - 1", "-np.log2(np.e / (np.e + m - 1))"),
        },
    ),
    "negative_slope_share": (
        "def negative_slope_share(z, slope): return z[slope(z) < 0].size / z.size",
        {
            "negative_z_counted": ("slope(z)", "z"),
            "zero_slope_counted": ("< 0", "<= 0"),
            "count_for_share": ("/ z.size", "/ len(z)"),
            "fixed_activation": ("slope(z)", "gelu_derivative(z)"),
        },
    ),
}


def examine_answer(name, source, seed=None):
    variables = {"softmax": softmax, "layer_backward": layer_backward, "gelu_derivative": gelu_derivative}
    return examine(name, run_cell(source, step=train_step, **variables)[name], seed)


@pytest.mark.parametrize("name", ANSWERS)
def test_examine_accepts_answer_in_other_style(name):
    assert {examine_answer(name, ANSWERS[name][0], seed).verdict for seed in (None, 1, 2)} == {"right"}


@pytest.mark.parametrize(
    ("name", "mistake_id"), [(name, mistake_id) for name in ANSWERS for mistake_id in ANSWERS[name][1]]
)
def test_examine_names_mistake(name, mistake_id):
    source, replacements = ANSWERS[name]
    result = examine_answer(name, source.replace(*replacements[mistake_id]))
    assert (result.verdict, result.mistake) == ("wrong", mistake_id)


def test_answers_cover_every_listed_mistake():
    for exercise in [*list_chapter_exercises("11_diagnosis"), *list_chapter_exercises("12_pytorch")]:
        assert {mistake.id for mistake in exercise.mistakes} <= set(ANSWERS[exercise.name][1])


def test_train_epoch_inherits_mistake_from_train_step():
    source = TRAIN_STEP.replace("value - rate", "value + rate") + TRAIN_EPOCH.replace("step(", "train_step(")
    assert examine_answer("train_epoch", source).mistake == "inherited"
