"""Chapter 8's checks accept every right style, and name each known mistake."""

from dataclasses import replace
from textwrap import indent

import numpy as np
import pytest
from scipy import special

from actlab.activations import sigmoid, softmax
from autograder import examine, exercises
from autograder.checking.evaluation import evaluate_answer
from autograder.execution.calls import LocalExecutor

PARAMETERS = {
    "layer_forward": "x, w, b, phi",
    "layer_backward": "x, w, z, g, slope",
    "binary_cross_entropy": "z, y",
    "softmax_cross_entropy": "z, y",
    "cross_entropy_gradient": "z, y, phi",
    "numerical_gradient": "f, w, h",
}
LOOP_TEMPLATE = "out, v = np.zeros_like(w), w.copy()\nfor i in np.ndindex(w.shape):\n    {}\nreturn out"
RIGHT = [
    ("layer_forward", "z = np.dot(x, w); z += b; return [z, phi(z)]"),
    ("layer_forward", "z = np.array([w.T @ row + b for row in x]); return z, phi(z)"),
    (
        "layer_backward",
        "d = slope(z) * g; return (w @ d.T).T, np.einsum('ni,no->io', x, d), np.ones(len(d)) @ d",
    ),
    ("layer_backward", "d = g * slope(z); return d.dot(w.T), sum(map(np.outer, x, d)), sum(d)"),
    ("binary_cross_entropy", "return float(np.mean(np.logaddexp(0, z) - y * z))"),
    ("binary_cross_entropy", "return np.logaddexp(0, np.where(y == 1, -z, z)).mean()"),
    (
        "binary_cross_entropy",
        "return np.sum(np.maximum(z, 0) + np.log(1 + np.exp(-abs(z))) - y * z) / len(z)",
    ),
    ("softmax_cross_entropy", "return np.mean(np.logaddexp.reduce(z, axis=1) - z[y == 1])"),
    ("softmax_cross_entropy", "return np.mean(special.logsumexp(z, axis=1) - (y * z).sum(axis=1))"),
    ("cross_entropy_gradient", "return 1 / z.shape[0] * (phi(z) - y)"),
    (
        "numerical_gradient",
        LOOP_TEMPLATE.format("v[i] += h; a = f(v); v[i] -= 2 * h; out[i] = (a - f(v)) / 2 / h; v[i] += h"),
    ),
    (
        "numerical_gradient",
        "d = h * np.eye(w.size).reshape(-1, *w.shape)\n"
        "return np.reshape([f(w + e) - f(w - e) for e in d], w.shape) / (2 * h)",
    ),
]
FRAGILE = [
    (
        "binary_cross_entropy",
        "log_of_rounded_probability",
        "a = sigmoid(z); return -np.mean(y * np.log(a) + (1 - y) * np.log(1 - a))",
    ),
    (
        "binary_cross_entropy",
        "epsilon",
        "a = sigmoid(z).clip(1e-12, 1 - 1e-12)\nreturn -np.mean(y * np.log(a) + (1 - y) * np.log(1 - a))",
    ),
    ("binary_cross_entropy", "exp_overflow", "return np.mean(np.log(1 + np.exp(z)) - y * z)"),
    ("softmax_cross_entropy", "epsilon", "return -np.sum(y * np.log(softmax(z) + 1e-7)) / len(z)"),
    ("softmax_cross_entropy", "log_of_rounded_probability", "return -np.log(softmax(z)[y == 1]).mean()"),
    ("softmax_cross_entropy", "exp_overflow", "return np.mean(np.log(np.exp(z).sum(1)) - z[y == 1])"),
    (
        "softmax_cross_entropy",
        "exp_overflow",
        "return -np.mean(np.log(np.exp(z[y == 1]) / np.exp(z).sum(1)))",
    ),
    (
        "softmax_cross_entropy",
        "one_maximum",
        "s = z - z.max(); return np.mean(np.log(np.exp(s).sum(1)) - s[y == 1])",
    ),
]
WRONG = [
    ("layer_forward", "product_order", "z = np.dot(w, x) + b; return z, phi(z)"),
    ("layer_forward", "needless_transpose", "z = x.dot(w.T) + b; return z, phi(z)"),
    ("layer_forward", "one_result", "return phi(x @ w + b)"),
    ("layer_backward", "averaged_twice", "d = g * slope(z); return d @ w.T, x.T @ d / len(x), d.mean(0)"),
    ("layer_backward", "input_gradient_product", "d = g * slope(z); return d @ w, x.T @ d, d.sum(0)"),
    ("layer_backward", "results_swapped", "d = g * slope(z); return x.T @ d, d.sum(0), d @ w.T"),
    ("binary_cross_entropy", "one_element_array", "return sum(np.logaddexp(0, z) - y * z) / len(z)"),
    ("binary_cross_entropy", "summed", "return np.sum(np.logaddexp(0, z) - y * z)"),
    (
        "binary_cross_entropy",
        "epsilon",
        "a = sigmoid(z); return -np.mean(y * np.log(a + 1e-4) + (1 - y) * np.log(1 - a + 1e-4))",
    ),
    ("softmax_cross_entropy", "averaged_over_classes", "return -np.mean(y * np.log(softmax(z)))"),
    ("cross_entropy_gradient", "wrong_count", "return (phi(z) - y) / y.size"),
    (
        "numerical_gradient",
        "same_array",
        LOOP_TEMPLATE.format("a = b = v; a[i] += h; b[i] -= h; out[i] = (f(a) - f(b)) / (2 * h)"),
    ),
    (
        "numerical_gradient",
        "second_step_returns",
        LOOP_TEMPLATE.format("v[i] += h; a = f(v); v[i] -= h; out[i] = (a - f(v)) / (2 * h)"),
    ),
]


def compile_answer(name, body):
    namespace = {"np": np, "special": special, "sigmoid": sigmoid, "softmax": softmax}
    exec(f"def {name}({PARAMETERS[name]}):\n{indent(body, '    ')}", namespace)
    return namespace[name]


@pytest.mark.parametrize(("name", "body"), RIGHT)
@pytest.mark.integration
def test_examine_accepts_right_answer(name, body):
    assert {examine(name, compile_answer(name, body), seed).verdict for seed in range(8)} == {"right"}


@pytest.mark.parametrize(
    ("verdict", "name", "mistake", "body"),
    [*(("fragile", *row) for row in FRAGILE), *(("wrong", *row) for row in WRONG)],
)
@pytest.mark.integration
def test_examine_detects_listed_mistake(verdict, name, mistake, body):
    for seed in (None, 1, 2):
        result = examine(name, compile_answer(name, body), seed)
        assert (result.verdict, result.mistake) == (verdict, mistake)


@pytest.mark.parametrize(
    "exercise", exercises.list_chapter_exercises("08_network"), ids=lambda exercise: exercise.name
)
@pytest.mark.integration
def test_evaluate_answer_distinguishes_listed_mistakes(exercise):
    # Some of the wrong functions are built on the reference, which a student may not call.
    unrestricted = replace(exercise, reference=lambda *arguments: exercise.reference(*arguments))
    detections = [
        (mistake.id, index, evaluate_answer(unrestricted, LocalExecutor(implementation)).mistake)
        for mistake in exercise.mistakes
        for index, implementation in enumerate(mistake.like[:6])
    ]
    assert [row for row in detections if row[0] != row[2]] == []
