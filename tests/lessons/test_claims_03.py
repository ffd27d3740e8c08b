"""Chapter 3: the experiments give the results that the lesson states."""

from functools import cache

import numpy as np
import pytest

from actlab import datasets, explore
from actlab.activations import RELU, SIGMOID, TANH, Activation, tanh
from actlab.basics import numerical_derivative
from actlab.experiments.digit_runs import (
    EPOCH_COUNT,
    LEARNING_RATES,
    SEEDS,
    AccuracyTracker,
    create_digits_network,
    load_tuning_digits,
    select_best_rate,
)
from actlab.experiments.digit_runs import create_tracker_groups
from actlab.explorers import ingredient_tuning, zigzag
from actlab.explorers.ingredients import create_compared_activations
from actlab.explorers.layer_outputs import compute_output_statistics

PLAIN, CENTRED, STEEP, SHIFTED, BOTH = create_compared_activations()


@cache
def compute_accuracies(activation, depth, rate=0.1, scale=1, epoch=EPOCH_COUNT):
    (trackers,) = create_tracker_groups([activation], depth, rate, scale, validation=False)
    return np.array([tracker.train_to_epoch(epoch) for tracker in trackers])


@cache
def get_validation_trackers(activation, depth, rate, scale):
    return create_tracker_groups([activation], depth, rate, scale)[0]


def compute_validation_accuracies(activation, rate, depth=4, scale=1, epoch=EPOCH_COUNT):
    trackers = get_validation_trackers(activation, depth, rate, scale)
    return np.array([tracker.train_to_epoch(epoch) for tracker in trackers])


def tune_rate(activation, depth=4, scale=1):
    groups = [get_validation_trackers(activation, depth, rate, scale) for rate in LEARNING_RATES]
    return select_best_rate(groups, EPOCH_COUNT)


def test_worked_examples_match_lesson():
    assert tanh(np.array([1.0, 3.0])).round(3).tolist() == [0.762, 0.995]
    assert TANH.derivative(np.arange(4.0)).round(2).tolist() == [1, 0.42, 0.07, 0.01]
    assert SIGMOID.derivative(3.0).round(3) == 0.045
    assert TANH.derivative(np.arctanh(-0.8)) == pytest.approx(0.36)
    assert (len(datasets.digits().x), len(datasets.digits().x_test)) == (1347, 450)
    assert (len(load_tuning_digits().x), len(load_tuning_digits().x_test)) == (1047, 300)


@pytest.mark.parametrize(
    ("dtype", "finite_z", "overflowing_z"),
    [(np.float64, 709, 710), (np.float32, 88.7, 88.8), (np.float16, 11.08, 11.1)],
)
def test_naive_tanh_overflows(dtype, finite_z, overflowing_z):
    z = np.array([finite_z, overflowing_z, -overflowing_z], dtype=dtype)
    with np.errstate(all="ignore"):
        naive = (np.exp(z) - np.exp(-z)) / (np.exp(z) + np.exp(-z))
    assert naive[0] == 1 and np.isnan(naive[1:]).all()


@pytest.mark.integration
def test_morph_turns_sigmoid_into_tanh():
    view = explore.morph()
    assert "slope is 0.5." in view.set_controls(s=2, c=-1).caption and "coincide" not in view.caption
    assert "coincide" in view.set_controls(k=2).caption


def test_sigmoid_network_reproduces_tanh_network():
    original, copy = create_digits_network(TANH, 4), create_digits_network(SIGMOID, 4)
    for layer, following in zip(copy.layers, copy.layers[1:], strict=False):
        layer.w, layer.b = 2 * layer.w, 2 * layer.b
        following.w, following.b = 2 * following.w, following.b - following.w.sum(axis=0)
    x = datasets.digits().x_test
    assert np.allclose(copy.predict(x), original.predict(x))


@pytest.mark.slow
@pytest.mark.integration
def test_tanh_outperforms_sigmoid_at_every_depth():
    for depth in range(1, 7):
        assert compute_accuracies(TANH, depth).min() > compute_accuracies(SIGMOID, depth).max()
    for depth, expected in ((1, [0.92, 0.96]), (4, [0.10, 0.97])):
        means = [compute_accuracies(activation, depth).mean() for activation in (SIGMOID, TANH)]
        assert means == pytest.approx(expected, abs=0.01)


@pytest.mark.slow
@pytest.mark.integration
def test_rate_tuning_equalises_single_layer_accuracy():
    sigmoid, tanh = tune_rate(SIGMOID, depth=1), tune_rate(TANH, depth=1)
    assert [sigmoid.test_accuracy, tanh.test_accuracy] == pytest.approx([0.965, 0.965], abs=0.01)
    assert abs(sigmoid.test_accuracy - tanh.test_accuracy) < 0.01 and sigmoid.rate > tanh.rate
    assert compute_validation_accuracies(TANH, sigmoid.rate, depth=1).mean() < 0.5


@pytest.mark.slow
@pytest.mark.integration
def test_deep_sigmoid_network_needs_scaled_weights():
    assert min(compute_validation_accuracies(TANH, rate).min() for rate in LEARNING_RATES[:4]) > 0.85
    assert tune_rate(SIGMOID).validation_accuracy < 0.5 and tune_rate(SIGMOID).test_accuracy < 0.5
    assert tune_rate(SIGMOID, scale=4).test_accuracy == pytest.approx(0.95, abs=0.015)


@pytest.mark.slow
@pytest.mark.integration
def test_only_steeper_slope_enables_learning_at_default_rate():
    assert max(compute_validation_accuracies(variant, 0.1).max() for variant in (PLAIN, CENTRED)) < 0.15
    assert min(compute_validation_accuracies(variant, 0.1).min() for variant in (STEEP, SHIFTED, BOTH)) > 0.9
    assert compute_validation_accuracies(BOTH, 0.1, epoch=2).min() > 0.8
    assert compute_validation_accuracies(SHIFTED, 0.1, epoch=2).max() < 0.5


@pytest.mark.integration
def test_centring_accelerates_learning_at_every_stable_rate():
    for rate in LEARNING_RATES[:4]:
        centred, shifted = (
            compute_validation_accuracies(variant, rate, epoch=2) for variant in (BOTH, SHIFTED)
        )
        assert centred.mean() > shifted.mean() + 0.1


@pytest.mark.slow
@pytest.mark.integration
def test_centring_alone_enables_learning_at_tuned_rate():
    centred = tune_rate(CENTRED)
    assert centred.rate == 3 and centred.test_accuracy == pytest.approx(0.92, abs=0.015)
    assert compute_validation_accuracies(CENTRED, 3).min() > 0.9
    assert max(compute_validation_accuracies(CENTRED, rate).mean() for rate in (0.3, 10)) < 0.2


@pytest.mark.slow
@pytest.mark.integration
def test_ingredient_tuning_reports_best_of_all_rates():
    caption = explore.ingredient_tuning().caption
    for variant in (PLAIN, CENTRED, STEEP, SHIFTED, BOTH):
        best = tune_rate(variant)
        assert best.rate in ingredient_tuning.RATES
        assert (best.test_accuracy > 0.9) == (variant is not PLAIN)
        assert f"{variant.label}: η = {best.rate}, validation {best.validation_accuracy:.1%}" in caption


def test_variants_have_stated_derivatives():
    z = np.linspace(-3, 3, 13)
    for activation, steepest in zip(create_compared_activations(), (0.25, 0.25, 1, 1, 1), strict=True):
        assert activation.derivative(z) == pytest.approx(
            numerical_derivative(activation.function, z, 1e-5), abs=1e-8
        )
        assert activation.derivative(z).max() == steepest


@pytest.mark.parametrize("seed", range(5))
def test_zigzag_gradients_share_sign_only_for_single_examples(seed):
    positive, centred, batched = (
        zigzag.run_descent(tanh, *setting, seed) for setting in ((1, 1), (0, 1), (1, 32))
    )
    assert zigzag.count_same_sign_steps(positive) == zigzag.STEP_COUNT
    assert zigzag.count_same_sign_steps(centred) < 0.75 * zigzag.STEP_COUNT
    assert zigzag.count_same_sign_steps(batched) < 0.5 * zigzag.STEP_COUNT
    # The prose quotes a factor of two for seed 0, which the explorer shows.
    assert zigzag.compute_path_length(positive) > (1.7 if seed else 2) * max(
        zigzag.compute_path_length(centred), zigzag.compute_path_length(batched)
    )
    assert np.linalg.norm(positive[-1] - zigzag.TARGET_WEIGHTS) < 0.2


@pytest.mark.parametrize("seed", range(5))
def test_input_offset_increases_curvature_along_diagonal(seed):
    x = tanh(np.random.default_rng(seed).normal(size=(500, 2)))
    centred, shifted = (np.linalg.eigh(inputs.T @ inputs) for inputs in (x, x + 1))
    assert centred.eigenvalues[1] < 1.5 * centred.eigenvalues[0]
    assert shifted.eigenvalues[1] > 5 * shifted.eigenvalues[0]
    assert abs(shifted.eigenvectors[:, 1].sum()) == pytest.approx(np.sqrt(2), abs=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_tanh_outputs_are_centred_but_saturate(seed):
    sigmoid, default, large = (
        compute_output_statistics(SIGMOID, 1, seed),
        compute_output_statistics(TANH, 1, seed),
        compute_output_statistics(TANH, 8, seed),
    )
    assert np.abs(sigmoid.mean - 0.5).max() < 0.1 and np.abs(default.mean).max() < 0.15
    assert max(sigmoid.saturated.max(), default.saturated.max()) < 0.01
    assert large.saturated.mean() == pytest.approx(0.75, abs=0.05) and abs(large.mean.mean()) < 0.1
    np.testing.assert_allclose(large.histogram.sum(axis=1), 1)
    assert large.histogram[:, [0, -1]].sum(axis=1).min() > 0.5


@pytest.mark.slow
@pytest.mark.integration
def test_sigmoid_outperforms_tanh_with_large_weights():
    # Saturated tanh trains chaotically: a change in a weight's last digit moves its mean by ten points.
    assert tune_rate(TANH, scale=8).validation_accuracy < 0.8
    assert tune_rate(SIGMOID, scale=8).test_accuracy > 0.9


@pytest.mark.integration
def test_race_reports_accuracy_of_custom_activations():
    custom_activation = Activation("wave", np.sin, np.cos)
    view = explore.race([custom_activation, "tanh"], depth=1, epochs=2)
    for activation in (custom_activation, TANH):
        assert f"{activation.label}: {compute_accuracies(activation, 1, epoch=2).mean():.0%}" in view.caption
    first = view.caption
    assert view.set_controls(depth=2).caption != first == view.set_controls(depth=1).caption


@pytest.mark.integration
def test_race_reports_divergence():
    assert "diverged in 3 of 3 runs" in explore.race([RELU], rate=10, scale=8, epochs=2).caption


@pytest.mark.integration
def test_tuning_reports_best_rate():
    best = tune_rate(SIGMOID, depth=1)
    expected = f"η = {best.rate}, validation {best.validation_accuracy:.1%}, test {best.test_accuracy:.1%}"
    assert expected in explore.tuning([SIGMOID]).caption
