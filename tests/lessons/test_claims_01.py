"""Chapter 1: the experiments give the results that the lesson states."""

from itertools import product

import numpy as np
import pytest

from actlab import explore
from actlab.activations import ACTIVATIONS, LEAKY_RELU, RELU, SIGMOID, TANH, Activation
from actlab.basics import STEP, descent_step, numerical_derivative, pre_activation
from actlab.explorers import chain, descent, secant, staircase
from actlab.explorers.neuron import compute_contours, compute_zero_line

SEEDS = range(5)
CLASSIC_ACTIVATIONS = (SIGMOID, TANH, RELU, LEAKY_RELU)


@pytest.mark.integration
def test_worked_examples_match_lesson():
    x, w = np.array([[2.0, -1.0]]), np.array([0.5, 1.5])
    z = pre_activation(x, w, 1)
    assert z == 0.5 and np.tanh(z).round(3) == 0.462 and TANH.derivative(z).round(3) == 0.786
    assert "z = 0.50 and output (tanh) a = 0.46" in explore.neuron().caption
    assert numerical_derivative(lambda z: z**3, 1, 0.1) == pytest.approx(3.01)
    assert [numerical_derivative(lambda z: z**3, z, 0.05) for z in (1.05, 0.95)] == pytest.approx(
        [3.31, 2.71]
    )
    assert descent_step(1, 4, 0.1) == pytest.approx(0.6)
    slope = numerical_derivative(
        lambda w1: (np.tanh(pre_activation(x, [w1, 1.5], 1)) - 1) ** 2 / 2, 0.5, 1e-5
    )
    assert slope.round(2) == -0.85


@pytest.mark.parametrize("seed", SEEDS)
def test_zero_line_shifts_with_bias_without_rotating(seed):
    w = np.random.default_rng(seed).normal(size=2)
    first, second = compute_zero_line(w, -1), compute_zero_line(w, 2)
    assert pre_activation(second, w, 2) == pytest.approx([0, 0], abs=1e-12)
    assert np.diff(first, axis=0) == pytest.approx(np.diff(second, axis=0))


@pytest.mark.integration
def test_comparison_shows_quoted_values():
    view = explore.comparison([activation.name for activation in CLASSIC_ACTIVATIONS])
    assert (
        "sigmoid: 0.982 (slope 0.018)" in view.set_controls(z=4).caption
        and "ReLU: 4 (slope 1)" in view.caption
    )
    assert view.set_controls(z=-4).caption.count("(slope 0)") == 1
    assert (
        max(activation.derivative(np.linspace(-50, 50, 10_001)).max() for activation in CLASSIC_ACTIVATIONS)
        == 1
    )


@pytest.mark.integration
def test_comparison_includes_registered_and_custom_activations(monkeypatch):
    custom_activation = Activation("wave", np.sin, np.cos)
    monkeypatch.setitem(ACTIVATIONS, "wave", custom_activation)
    caption = explore.comparison().caption
    assert all((activation.label in caption) == activation.elementwise for activation in ACTIVATIONS.values())
    assert explore.comparison(custom_activation).caption == "At z = 1, wave: 0.841 (slope 0.54)."
    assert explore.comparison(["relu"], start=0).caption == "At z = 0, ReLU: 0 (a kink)."


@pytest.mark.parametrize(("name", "reason"), [("softmax", "whole vector"), ("tahn", "is no activation")])
def test_comparison_rejects_unsupported_activation(name, reason):
    with pytest.raises(ValueError, match=reason):
        explore.comparison([name])


@pytest.mark.parametrize("z", [-1.2, -0.3, 0.5, 1.0, 1.5])
def test_numerical_derivative_is_most_accurate_at_intermediate_h(z):
    measured = dict(zip(secant.STEP_SIZES, secant.estimate_slopes(numerical_derivative, z), strict=True))
    errors = {h: abs(slope - TANH.derivative(z)) for h, slope in measured.items()}
    assert max(errors[1e-5], errors[1e-6]) < 1e-9 and 1e-4 < errors[0.1] < 1e-2
    # Rounding can be lucky at any one h, but not at three in a row.
    assert max(errors[1e-8], errors[1e-9], errors[1e-10]) > 1e-9
    assert max(errors[1e-12], errors[1e-13], errors[1e-14]) > 1e-5
    assert measured[1e-17] == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_descent_convergence_depends_on_rate_times_steepness(seed):
    start = np.random.default_rng(seed).normal()

    def classify_descent(steepness, rate):
        return descent.classify_convergence(descent.run_descent(descent_step, steepness, rate, start))

    assert [classify_descent(k, 0.5) for k in (0.03, 1, 3.5, 5)] == [
        "slow",
        "converges",
        "oscillates",
        "diverges",
    ]
    assert classify_descent(0.03, max(descent.LEARNING_RATES)) == classify_descent(5, 0.1) == "converges"
    for k, rate in product(descent.STEEPNESSES, descent.LEARNING_RATES):
        rate_times_steepness = round(k * rate, 9)
        expected = {0: "slow converges", 1: "oscillates", 2: "cycles", 3: "diverges"}
        assert (
            classify_descent(k, rate)
            in expected[(rate_times_steepness > 1) + (rate_times_steepness >= 2) + (rate_times_steepness > 2)]
        )
    assert descent.run_descent(descent_step, 5, 0.5)[1] == -1.5


@pytest.mark.parametrize("seed", SEEDS)
def test_chain_gradient_explodes_only_through_weights(seed):
    x = np.random.default_rng(seed).uniform(0.05, 0.5)
    for activation, w in product(chain.ACTIVATION_OPTIONS, (0.5, 1, 1.5, 2, 2.3)):
        slopes = chain.compute_slopes(activation, w, x)
        estimates = chain.estimate_derivatives(numerical_derivative, activation, w, x)
        assert estimates == pytest.approx(np.cumprod(w * slopes), rel=1e-3)
        assert slopes.max() <= 1 and (w > 1 or estimates[-1] < 1 + 1e-9)
        assert activation is not SIGMOID or estimates[-1] < 0.001
    assert chain.estimate_derivatives(numerical_derivative, RELU, 2, x)[-1] == pytest.approx(256)


@pytest.mark.integration
def test_bias_trainer_converges_with_sigmoid_but_not_step():
    step_trainer, sigmoid_trainer = staircase.BiasTrainer(STEP), staircase.BiasTrainer(SIGMOID)
    assert (step_trainer.count_misclassified(0), step_trainer.count_misclassified(4)) == (0, 3)
    for _, start in explore.staircase().controls["start"].options:
        assert np.all(step_trainer.run_descent(start) == start)
        assert sigmoid_trainer.count_misclassified(sigmoid_trainer.run_descent(start)[-1]) == 0


@pytest.mark.parametrize(
    ("name", "parameter_name"),
    [("neuron", "pre_activation"), ("secant", "numerical_derivative"), ("chain", "numerical_derivative")]
    + [("descent", "descent_step")]
    + [
        ("staircase", parameter_name)
        for parameter_name in ("pre_activation", "numerical_derivative", "descent_step")
    ],
)
@pytest.mark.integration
def test_explorers_use_given_functions(name, parameter_name):
    def compute_perturbed_result(*arguments):
        return globals()[parameter_name](*arguments) / 2 + 0.3

    perturbed_view = getattr(explore, name)(**{parameter_name: compute_perturbed_result})
    assert not perturbed_view.error_message and perturbed_view.caption != getattr(explore, name)().caption


@pytest.mark.integration
def test_network_diagram_counts_parameters():
    view = explore.network_diagram()
    assert "Weights: 28. Biases: 9." in view.caption
    assert "Weights: 9. Biases: 4." in view.set_controls(depth=1, width=3).caption


@pytest.mark.parametrize("seed", SEEDS)
def test_neuron_contours_lie_on_output_levels(seed):
    w = np.random.default_rng(seed).normal(size=2)
    outputs = np.tanh(pre_activation(compute_contours(TANH, w, 0.5), w, 0.5)).reshape(-1, 3)[:, :2]
    assert outputs == pytest.approx(np.arange(-0.75, 1, 0.25).repeat(2).reshape(-1, 2), abs=1e-4)


@pytest.mark.integration
def test_comparison_gives_classic_activations_own_scales_and_magnifies_leak():
    sigmoid_axes, _, relu_axes, leaky_axes = explore.comparison(CLASSIC_ACTIVATIONS).axes[:4]
    assert sigmoid_axes.get_ylim()[1] < 1.2 and relu_axes.get_ylim()[1] > 4
    assert not relu_axes.child_axes and leaky_axes.child_axes[0].get_ylim()[0] == pytest.approx(-0.048)


@pytest.mark.integration
def test_comparison_overlays_and_magnifies_dips():
    *_, zoom_axes = explore.comparison(["silu", "mish"], start=-1.2).axes
    assert zoom_axes.get_legend_handles_labels()[1] == ["SiLU", "Mish"]
    assert zoom_axes.get_xlim() == (-4, 1) and -0.5 < zoom_axes.get_ylim()[0] < -0.31
