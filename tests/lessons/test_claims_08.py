"""Chapter 8: the experiments give the results that the lesson states."""

import re
from itertools import product

import nbformat
import numpy as np
import pytest

from actlab import datasets, explore
from actlab.activations import ACTIVATIONS, relu, relu_derivative, sigmoid, softmax
from actlab.costs import binary_cross_entropy, cross_entropy_gradient, softmax_cross_entropy
from actlab.explorers.gradient_check import ERROR_TOLERANCE, STEP_SIZES, compute_layer_errors
from actlab.explorers.output_choice import EPOCH_COUNT, WIDTHS, create_run, is_outside_unit_interval
from actlab.gradient_check import numerical_gradient, sum_of_cubes
from actlab.layers import layer_backward, layer_forward
from actlab.network import Network
from actlab.paths import get_notebook_directory
from actlab.playground.experiment import Experiment, compute_diagnostics
from actlab.playground.settings import Settings
from actlab.training import predict_classes, train
from autograder.course.cells import has_tag

SEEDS = range(3)


def train_and_predict(problem, output, seed, hidden=("tanh", "relu")):
    run = create_run(problem, hidden, output, seed)
    list(run.run_epochs(EPOCH_COUNT))
    return run, run.network.predict(run.data.x_test)


def train_playground(epochs, **settings):
    experiment = Experiment(Settings(**settings), ACTIVATIONS, {})
    while experiment.epoch < epochs and not experiment.is_finished:
        experiment.train_chunk()
    return experiment.runs


def test_worked_examples_match_lesson():
    x, w = np.array([[1.0, 2]]), np.array([[1, -1], [0.5, 2]])
    z, a = layer_forward(x, w, np.array([0.5, -4]), relu)
    assert (z.tolist(), a.tolist()) == ([[2.5, -1]], [[2.5, 0]])
    gradients = layer_backward(x, w, z, np.array([[1.0, 2]]), relu_derivative)
    assert [gradient.tolist() for gradient in gradients] == [[[1, 0.5]], [[1, 0], [2, 0]], [1, 0]]
    costs = [binary_cross_entropy(np.array([[z]]), np.array([[y]])) for z, y in ((2, 1), (2, 0), (1000, 0))]
    assert np.round(costs, 3).tolist() == [0.127, 2.127, 1000]
    assert sigmoid(np.array(40.0)) == 1 and f"{sigmoid(np.array(-40.0)):.0e}" == "4e-18"
    z, y = np.array([[1.0, 2, 4]]), np.array([[0.0, 1, 0]])
    assert round(softmax_cross_entropy(z, y), 3) == 2.170
    assert cross_entropy_gradient(z, y, softmax).round(2).tolist() == [[0.04, -0.89, 0.84]]
    assert softmax(np.array([0.0, 1000]))[0] == 0
    assert numerical_gradient(sum_of_cubes, np.array([2.0]), 0.1) == pytest.approx([12.01])


def test_single_neuron_tables_match_lesson():
    x, w, grad_a = np.array([[3.0], [1], [-1]]), np.array([[2.0]]), np.array([[0.5], [-2], [4]])
    z = layer_forward(x, w, np.array([-1.0]), relu)[0]
    assert z.ravel().tolist() == [5, 1, -3]
    first_gradients = layer_backward(x[:1], w, z[:1], grad_a[:1], relu_derivative)
    assert [gradient.item() for gradient in first_gradients] == [1, 1.5, 0.5]
    _, grad_w, grad_b = layer_backward(x, w, z, grad_a, relu_derivative)
    assert (grad_w.item(), grad_b.item()) == (-0.5, -1.5)


def test_literal_cross_entropy_loses_digits_at_30():
    assert round(-np.log(1 - 1 / (1 + np.exp(-30))), 3) == 30.001


def test_zero_input_gives_zero_gradient_row():
    x, w, z, grad_a = np.random.default_rng(0).normal(size=(4, 6, 6))
    x[:, 2] = 0
    grad_w = layer_backward(x, w, z, grad_a, np.cos)[1]
    assert not grad_w[2].any() and np.delete(grad_w, 2, axis=0).all()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.integration
def test_solution_notebook_functions_classify_digits(seed, capsys):
    cells = nbformat.read(get_notebook_directory("solutions", "en") / "08_network.ipynb", 4).cells
    namespace = {}
    for cell in cells:
        is_check = cell.metadata.get("nbgrader", {}).get("grade")
        if cell.cell_type == "code" and not is_check and not has_tag(cell, "explorer"):
            exec(cell.source.replace("default_rng(0)", f"default_rng({seed})"), namespace)
    first_cost = re.search(r"^0 J = (.*)", capsys.readouterr().out, re.MULTILINE)[1]
    assert float(first_cost) == pytest.approx(2.3, abs=0.15)
    resolved_functions = [namespace[name] for name in ("forward", "backward", "cost", "gradient")]
    assert all(function.origin == "student" for function in resolved_functions)
    assert len(namespace["digits"].y_test) == 450
    assert namespace["accuracy"] > 0.95


@pytest.mark.parametrize("seed", SEEDS)
def test_gradient_bug_affects_its_layer_and_earlier_layers(seed):
    for layer in (1, 2, 3):
        assert [error > ERROR_TOLERANCE for error in compute_layer_errors(layer, 1e-5, seed=seed)] == [
            n < layer for n in range(4)
        ]


@pytest.mark.integration
def test_gradient_check_requires_intermediate_step_size():
    assert 1e-11 < max(compute_layer_errors(0, 1e-5)) < 2e-9
    view = explore.gradient_check()
    assert "agree in every layer" in view.caption
    assert "disagree: 1, 2." in view.set_controls(buggy_layer=2).caption
    for h in (STEP_SIZES[0], STEP_SIZES[-1]):
        assert "even correct code fails" in view.set_controls(buggy_layer=0, h=h).caption


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.integration
def test_output_activation_must_match_problem(seed):
    run, outputs = train_and_predict("cancer", "linear", seed)
    assert run.test_score > 0.9 and 0.25 < is_outside_unit_interval(outputs).mean() < 0.5

    (ten_sigmoids, outputs), (softmax_run, _) = (
        train_and_predict("digits", name, seed) for name in ("sigmoid", "softmax")
    )
    assert ten_sigmoids.test_score == pytest.approx(softmax_run.test_score, abs=0.02)
    assert outputs.sum(axis=1).min() < 0.5 and outputs.sum(axis=1).max() > 1.2

    assert train_and_predict("diabetes", "linear", seed)[0].test_score == pytest.approx(0.5, abs=0.06)
    assert train_and_predict("diabetes", "sigmoid", seed)[0].test_score == pytest.approx(0.1, abs=0.05)
    assert train_and_predict("raw diabetes", "linear", seed)[0].diverged
    assert np.median(datasets.diabetes(raw_target=True).y) > 100


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.integration
def test_diabetes_results_depend_on_learning_rate_as_quoted(seed):
    def train_diabetes(data, output, rate):
        network = Network.for_data(data, WIDTHS, ["tanh", "relu"], output, seed=seed)
        return train(network, data, EPOCH_COUNT, rate=rate, seed=seed, record=False)

    data = datasets.diabetes()
    tuning_data = datasets.split_validation(data, 80)
    best_rate = max(
        (0.02, 0.1, 0.3, 1), key=lambda rate: train_diabetes(tuning_data, "sigmoid", rate).test_score
    )
    assert train_diabetes(data, "sigmoid", best_rate).test_score == pytest.approx(0.2, abs=0.05)
    raw_data = datasets.diabetes(raw_target=True)
    assert train_diabetes(raw_data, "linear", 0.005).diverged
    assert train_diabetes(raw_data, "linear", 0.001).test_score > 0.4


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
@pytest.mark.integration
def test_mixed_hidden_activations_reach_high_accuracy(seed):
    for hidden in product(["tanh", "relu", "leaky_relu"], repeat=2):
        assert train_and_predict("digits", "softmax", seed, hidden)[0].test_score > 0.94, hidden


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.integration
def test_relu_outputs_never_predict_some_digits(seed):
    run, outputs = train_and_predict("digits", "relu", seed)
    assert run.test_score == pytest.approx(0.7, abs=0.1)
    unpredicted_digits = set(range(10)) - set(predict_classes(outputs[outputs.any(axis=1)]))
    z = run.network.forward(run.data.x)[-1].z
    assert unpredicted_digits and all(
        (z[run.data.y == digit, digit] < 0).all() for digit in unpredicted_digits
    )


@pytest.mark.integration
def test_output_choice_describes_mismatch():
    view = explore.output_choice()
    assert "outside [0, 1]: 35%" in view.caption
    assert "suits the problem" in view.set_controls(output="sigmoid").caption
    assert "always 1" in view.set_controls(output="softmax").caption
    assert "diverged" in view.set_controls(problem="raw diabetes", output="linear").caption
    (legend,) = (legend for legend in view.figure.legends if legend.get_visible())
    assert [text.get_text() for text in legend.get_texts()] == ["target", "output"]
    assert view.axes[1].get_ylabel() == "R² (test)"


@pytest.mark.integration
def test_playground_tasks_give_quoted_results():
    assert train_playground(100)[0].test_score > 0.97
    assert train_playground(50, activations="linear", widths=[4] * 4)[0].history[-1].cost > 0.6
    assert train_playground(200, data="spirals", classes=3, widths=[8, 8])[0].test_score > 0.9


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.integration
def test_playground_at_rate_10_dies_saturates_or_diverges(seed):
    settings = {"widths": [8, 8], "activations": "relu", "versus": "tanh", "rate": 10, "seed": seed}
    dying, saturating = (compute_diagnostics(run) for run in train_playground(30, **settings))
    assert np.sum(dying.dead) >= 6 and np.sum(saturating.saturated) >= 6
    assert all(run.diverged for run in train_playground(5, data="hills", **settings))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.integration
def test_five_sigmoid_layers_have_vanishing_gradient(seed):
    settings = {"widths": [6] * 5, "activations": "sigmoid", "versus": "tanh", "seed": seed}
    shrinking, stable = (compute_diagnostics(run).gradients for run in train_playground(0, **settings))
    assert np.argmin(shrinking) < 2 and shrinking[-1] > 100 * min(shrinking)
    assert max(stable) < 10 * min(stable)
    stalled, solved = train_playground(50, **settings)
    assert stalled.test_score < 0.6 and solved.test_score > 0.97
    assert np.argmin(compute_diagnostics(stalled).gradients) < 2
    for rate in (0.3, 1, 3):
        (run,) = train_playground(50, **settings | {"rate": rate, "versus": None})
        assert run.test_score < 0.6
