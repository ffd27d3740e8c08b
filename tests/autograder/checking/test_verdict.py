"""The rules for a faulty earlier answer, a nearly right answer and the seed."""

from dataclasses import replace

import numpy as np
import pytest

import autograder
from autograder.checking.evaluation import compute_verdict, evaluate_answer
from autograder.execution.calls import LocalExecutor
from autograder.exercise import Case, Exercise
from autograder.exercises import find_exercise, list_chapter_exercises, list_chapters
from tests.support.answers import UnrestrictedExecutor, examine_source, run_cell

WRONG_SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(z)) ** 2\n"
DERIVATIVE = "def sigmoid_derivative(z):\n    return sigmoid(z) * (1 - sigmoid(z))\n"
EXERCISES = [exercise for chapter in list_chapters() for exercise in list_chapter_exercises(chapter)]


@pytest.mark.parametrize(
    "earlier_source",
    [
        WRONG_SIGMOID,
        "def sigmoid(z):\n    return np.exp(z) / (1 + np.exp(z))\n",
        "def sigmoid(z):\n    raise NotImplementedError()\n",
        "",
    ],
    ids=["wrong", "fragile", "unfinished", "undefined"],
)
def test_examine_gives_full_points_despite_faulty_earlier_answer(earlier_source):
    result = examine_source("sigmoid_derivative", earlier_source + DERIVATIVE, seed=3)
    assert (result.verdict, result.mistake, result.share) == ("right", "inherited", 1)
    assert "Correct `sigmoid`" in result.message


def test_examine_names_only_root_of_inherited_fault():
    source = WRONG_SIGMOID + (
        "def tanh(z):\n    return 2 * sigmoid(2 * z) - 1\n"
        "def tanh_derivative(z):\n    return 1 - tanh(z) ** 2"
    )
    message = examine_source("tanh_derivative", source).message
    assert "`sigmoid`" in message and "`tanh`" not in message


def test_examine_keeps_own_fragility_beside_inherited_fault():
    source = WRONG_SIGMOID + "def sigmoid_derivative(z):\n    return np.exp(-z) * sigmoid(z) ** 2"
    result = examine_source("sigmoid_derivative", source)
    assert (result.verdict, result.mistake) == ("fragile", "overflow")
    assert "Correct `sigmoid`" in result.message


def test_examine_replaces_any_earlier_answer_of_chapter():
    source = "def silu(z):\n    return z\ndef mish(z):\n    return silu(z) + "
    source += "z * (np.tanh(np.logaddexp(0, z)) - (1 + np.tanh(z / 2)) / 2)"
    assert examine_source("mish", source).mistake == "inherited"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("sigmoid_derivative", WRONG_SIGMOID + "def sigmoid_derivative(z):\n    return sigmoid(z) * (1 - z)"),
        ("tanh", "def tanh(z):\n    return 2 * sigmoid(2 * z) - 1"),
        ("mish", "from math import tanh\ndef mish(z):\n    return z * tanh(np.logaddexp(0, z))"),
        (
            "sigmoid_derivative",
            "def sigmoid(x):\n    return 1 / (1 + np.exp(-x))\n"
            "def sigmoid_derivative(z):\n    return sigmoid(z=z) * sigmoid(z=-z)",
        ),
        (
            "sigmoid_derivative",
            WRONG_SIGMOID + "def sigmoid_derivative(z, calls=[]):\n    calls.append(z)\n"
            "    return (len(calls) > 1) * (1 - np.tanh(z / 2) ** 2) / 4",
        ),
        (
            "sigmoid_derivative",
            WRONG_SIGMOID + "from actlab import activations\ndef sigmoid_derivative(z):\n"
            "    return activations.sigmoid_derivative(z) if sigmoid(np.zeros(1)) == 0.5 else z",
        ),
    ],
    ids=["own-fault", "other-chapter", "own-import", "right-earlier-answer", "second-try", "borrowed"],
)
def test_examine_gives_no_points_for_own_fault(name, source):
    assert examine_source(name, source).share == 0


def test_evaluate_answer_never_supplies_own_reference():
    exercise = replace(find_exercise("relu"), builds_on=["relu"], preceding_names=["relu"])
    function = run_cell("relu = abs\nanswer = lambda z: relu(z)")["answer"]
    result = evaluate_answer(exercise, LocalExecutor(function), find_exercise=lambda name: exercise)
    assert (result.verdict, result.mistake) == ("wrong", "absolute_value")


def test_your_does_not_run_function_that_inherits_fault():
    namespace = run_cell(
        WRONG_SIGMOID + DERIVATIVE + "resolved = your('sigmoid_derivative')", your=autograder.your
    )
    assert namespace["resolved"].origin != "student"


@pytest.mark.parametrize(
    ("name", "source", "verdict"),
    [
        ("sigmoid", "1 / (1 + np.exp(-np.clip(z, -20, 20)))", "fragile"),
        ("sigmoid", "1 / (1 + np.exp(-np.clip(z, -13, 13)))", "wrong"),
        ("he_std", "np.sqrt(2 / (n_in + 1e-8))", "fragile"),
        ("relu", "def relu(z):\n    z[z < 0] = 0\n    return z + 1e-8", "wrong"),
        ("tanh_derivative", "(np.tanh(z + 1e-6) - np.tanh(z)) / 1e-6", "wrong"),
        ("tanh_derivative", "(np.tanh(z + 1e-3) - np.tanh(z - 1e-3)) / 2e-3", "wrong"),
        ("cross_entropy_gradient", "(phi(z) - y) / len(z) + 1e-8", "wrong"),
    ],
)
def test_examine_applies_fragile_tolerance_except_to_derivatives(name, source, verdict):
    assert examine_source(name, source).verdict == verdict


@pytest.mark.parametrize(("name", "verdict"), [("cube", "fragile"), ("cube_derivative", "wrong")])
def test_custom_exercise_is_derivative_by_name(name, verdict):
    exercise = Exercise(name, lambda z: z**3, lambda rng: [Case((np.arange(3.0),))])
    assert compute_verdict(exercise, LocalExecutor(lambda z: z**3 + 1e-8)) == verdict


def collect_verdicts(exercise, function, seed_count):
    return {compute_verdict(exercise, UnrestrictedExecutor(function), seed) for seed in range(seed_count)}


@pytest.mark.integration
@pytest.mark.parametrize("condition", ["x > 25", "x > 500", "x < -25", "x < -500"])
def test_verdict_of_vectorized_answer_is_independent_of_seed(condition):
    function = run_cell(f"f = np.vectorize(lambda x: int(np.sign(x)) if {condition} else np.tanh(x))")["f"]
    expected = "fragile" if "500" in condition else "wrong"
    assert collect_verdicts(find_exercise("tanh"), function, 20) == {expected}


@pytest.mark.slow
@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_verdict_is_independent_of_seed(exercise):
    def create_perturbed_answer(size):
        def perturb(value):
            if isinstance(value, tuple):
                return tuple(map(perturb, value))
            return value + size * np.sin(1 + np.asarray(value, float))

        return lambda *arguments: perturb(exercise.reference(*arguments))

    # The first answers have errors close to each tolerance, where a new input would otherwise decide.
    functions = [create_perturbed_answer(1.05 * size) for size in (exercise.tolerance, 1e-6)]
    functions += [function for mistake in exercise.mistakes for function in mistake.like[:1]]
    unstable = [
        index for index, function in enumerate(functions) if len(collect_verdicts(exercise, function, 12)) > 1
    ]
    assert unstable == []
