"""Chapter 10: the experiments give the results that the lesson states."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.experiments import tune_learning_rate
from actlab import datasets, explore
from actlab.activations import (
    ACTIVATIONS,
    ELU,
    GELU,
    RELU,
    SILU,
    SOFTPLUS,
    TANH,
    Activation,
    mish,
    mish_derivative,
    normal_cdf,
)
from actlab.costs import SOFTMAX_CROSS_ENTROPY
from actlab.experiments.digit_runs import SEEDS, AccuracyTracker, create_tracker_groups
from actlab.explorers.gating import compute_neuron_outputs
from actlab.explorers.race import LABEL_SPACING, compute_label_heights
from actlab.network import Network

CUSTOM_ACTIVATION = Activation("mine", np.arcsinh, lambda z: 1 / np.sqrt(1 + z**2))
COMPARED_ACTIVATIONS = (CUSTOM_ACTIVATION, TANH, RELU, ELU, SOFTPLUS, GELU, SILU)
GRID = np.linspace(-8, 8, 16001)


def evaluate_rounded(function, *points):
    return function(np.array(points, dtype=float)).round(3).tolist()


def compute_accuracies(activation, depth=4, scale=1):
    return [tracker.train_to_epoch(10) for tracker in create_tracker_groups([activation], depth, 0.1, scale)[0]]


@pytest.mark.integration
def test_worked_examples_match_lesson():
    assert evaluate_rounded(ELU.function, -1) + evaluate_rounded(ELU.derivative, -1) == [-0.632, 0.368]
    assert evaluate_rounded(SOFTPLUS.function, 0, 3) + evaluate_rounded(SOFTPLUS.derivative, 2) == [
        0.693,
        3.049,
        0.881,
    ]
    assert evaluate_rounded(normal_cdf, 1, -1, -2) + evaluate_rounded(GELU.function, 1, -1) == [
        0.841,
        0.159,
        0.023,
        0.841,
        -0.159,
    ]
    assert evaluate_rounded(GELU.derivative, 0, 1, -2) == [0.5, 1.083, -0.085]
    assert evaluate_rounded(SILU.function, 2, -2) + evaluate_rounded(SILU.derivative, 0, 2) == [
        1.762,
        -0.238,
        0.5,
        1.091,
    ]
    assert "the gated one −2.64" in explore.gating().caption


def test_gelu_tanh_approximation_has_quoted_error():
    approximate = GRID / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (GRID + 0.044715 * GRID**3)))
    assert 0.0004 < np.abs(approximate - GELU.function(GRID)).max() < 0.0005


def test_modern_activations_have_quoted_minima_and_slopes():
    for activation, minimum_z, depth in ((GELU, -0.75, -0.17), (SILU, -1.3, -0.28)):
        values = activation.function(GRID)
        assert (
            GRID[values.argmin()] == pytest.approx(minimum_z, abs=0.025) and round(values.min(), 2) == depth
        )
        assert activation.derivative(np.array(2.0)) > 1
    assert 1e-6 < -GELU.derivative(np.array(-5.0)) < 1e-5
    for activation in (ELU, SOFTPLUS, GELU, SILU):
        assert np.abs(np.diff(activation.derivative(GRID))).max() < 0.002
        assert evaluate_rounded(activation.derivative, -15) + evaluate_rounded(activation.function, 15) == [
            0,
            15,
        ]


def test_gated_pair_multiplies_and_ordinary_pair_adds():
    u, v = np.random.default_rng(0).uniform(-3, 3, (2, 100))
    ordinary, gated = compute_neuron_outputs(SILU.function, u, v, mirrored=True)
    assert ordinary == pytest.approx(u + v) and gated == pytest.approx(u * v)


@pytest.mark.slow
@pytest.mark.integration
def test_accuracy_ranking_depends_mostly_on_initialisation():
    runs = {activation.name: compute_accuracies(activation) for activation in COMPARED_ACTIVATIONS}
    mean_accuracies = {name: np.mean(accuracies) for name, accuracies in runs.items()}
    assert [mean_accuracies[name] for name in ("mine", "tanh", "elu")] == pytest.approx([0.96] * 3, abs=0.01)
    assert [mean_accuracies["gelu"], mean_accuracies["silu"]] == pytest.approx([0.9] * 2, abs=0.04)
    assert min(mean_accuracies.values()) == mean_accuracies["softplus"] == pytest.approx(0.65, abs=0.07)
    assert np.ptp(runs["gelu"]) > 0.03
    doubled, shallow = (
        [np.mean(compute_accuracies(activation, *setting)) for activation in COMPARED_ACTIVATIONS]
        for setting in ((4, 2), (1, 1))
    )
    assert min(doubled) > 0.9 and np.ptp(shallow) < np.ptp(doubled) < 0.06


@pytest.mark.slow
@pytest.mark.integration
def test_accuracy_ranking_survives_tuning():
    accuracies = {
        activation.name: tune_learning_rate(activation, 4, epochs=10, rates=(0.03, 0.1, 0.3, 1)).test_accuracy
        for activation in COMPARED_ACTIVATIONS
    }
    ranking = sorted(accuracies, key=accuracies.get, reverse=True)
    assert set(ranking[:3]) == {"mine", "tanh", "elu"} and ranking[-1] == "softplus"
    relu_accuracy = tune_learning_rate(RELU, 4, scale=2**0.5, epochs=10, rates=(0.03, 0.1, 0.3)).test_accuracy
    assert relu_accuracy < accuracies["tanh"] + 0.005


@pytest.mark.parametrize("accuracies", [[0.96, 0.5, 0.96, 0.95], [0.1] * 7, [0.1, 0.9]])
def test_race_labels_keep_order_and_do_not_overlap(accuracies):
    heights = compute_label_heights(np.array(accuracies))
    assert np.diff(np.sort(heights)).min() > LABEL_SPACING - 1e-9 and 0 < heights.min() < heights.max() <= 1
    assert np.all(np.diff(np.array(accuracies)[heights.argsort()]) >= 0)


@pytest.mark.integration
def test_doubled_derivative_trains_but_fails_derivative_check():
    doubled_activation = replace(CUSTOM_ACTIVATION, derivative=lambda z: 2 * CUSTOM_ACTIVATION.derivative(z))
    assert min(compute_accuracies(doubled_activation, depth=2)) > 0.9
    data = datasets.digits()
    true, doubled = (
        Network.for_data(data, [32] * 4, activation).backward(data.x, data.targets, SOFTMAX_CROSS_ENTROPY)
        for activation in (CUSTOM_ACTIVATION, doubled_activation)
    )
    for factor, right, wrong in zip((16, 8, 4, 2, 1), true, doubled, strict=True):
        assert wrong.grad_w == pytest.approx(factor * right.grad_w)
    caption = explore.derivative_check(doubled_activation).caption
    assert "does NOT match" in caption and "At z = 0 it gives 2, but the function's slope is 1." in caption


@pytest.mark.parametrize(
    "activation",
    [
        CUSTOM_ACTIVATION,
        ACTIVATIONS["leaky_relu"],
        Activation("ripple", lambda z: z + np.sin(z) ** 2, lambda z: 1 + np.sin(2 * z)),
        Activation("square", lambda z: np.maximum(z, 0) ** 2, lambda z: 2 * np.maximum(z, 0)),
        Activation("corners", lambda z: np.clip(z, -1, 1), lambda z: np.abs(z) < 1),
        Activation("steep", np.exp, np.exp),
    ],
    ids=lambda activation: activation.name,
)
@pytest.mark.integration
def test_derivative_check_accepts_kinks_and_large_values(activation):
    caption = explore.derivative_check(activation).caption
    assert caption.startswith("The derivative matches the function at all 601 points from z = −30 to 30.")


@pytest.mark.integration
def test_derivative_check_draws_tangent_from_given_derivative():
    view = explore.derivative_check(Activation("mine", np.square, lambda z: 3 * z))
    static_svg = view.static_layer.widget.value
    assert "z = −2: formula −6, measurement −4." in view.set_controls(z=-2).caption
    (tangent,) = (line for line in view.axes[0].lines if "tangent" in str(line.get_label()))
    assert tangent.get_xydata().tolist() == [[-3.5, 13], [-0.5, -5]]
    assert view.static_layer.widget.value is static_svg


@pytest.mark.parametrize(
    ("function", "derivative", "expected_text"),
    [
        (np.tanh, lambda z: 1.001 * TANH.derivative(z), "does NOT match"),
        (np.abs, np.ones_like, "does NOT match the function at 300 of 601"),
        (lambda z: np.clip(z, 0, 6), lambda z: z > 0, "At z = 6.25 it gives 1"),
        (lambda z: z > 0, np.zeros_like, "no gradient gets through"),
        (lambda z: 2 * z, lambda z: 2 + 0 * z, "collapse into one layer"),
        (lambda z: 1 / z, lambda z: -1 / z**2, "at z = 0 it, or the function, is not a finite number"),
        (np.sqrt, np.sqrt, "sqrt returned NaN"),
        (np.tanh, lambda z: 1.0, "mine_derivative returned shape ()"),
    ],
)
@pytest.mark.integration
def test_derivative_check_reports_faulty_function(function, derivative, expected_text):
    view = explore.derivative_check(Activation("mine", function, derivative))
    assert expected_text in (view.error_message or view.caption)


@pytest.mark.integration
def test_suggested_cells_run_custom_activation():
    for view in (
        explore.signal_flow([CUSTOM_ACTIVATION]),
        explore.playground(CUSTOM_ACTIVATION, activations="mine"),
    ):
        assert not view.error_message and view.origins["mine"] == "student"


def test_mish_values_match_lesson():
    z = np.linspace(-3, 3, 601)
    assert mish(np.array(2.0)) == pytest.approx(1.944, abs=5e-4)
    assert mish_derivative(np.array(0.0)) == pytest.approx(0.6)
    assert mish(z).min() == pytest.approx(-0.31, abs=5e-3)
    assert np.abs(mish(z) - z / (1 + np.exp(-z))).max() < 0.2
