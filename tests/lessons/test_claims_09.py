"""Chapter 9: the experiments give the results that the lesson states."""

from collections import deque
from dataclasses import replace
from itertools import count, product

import numpy as np
import pytest

from actlab import datasets, explore
from actlab.activations import ACTIVATIONS, LEAKY_RELU, RELU, SIGMOID, TANH, leaky_relu, relu, tanh
from actlab.experiments.digit_runs import EPOCH_COUNT, AccuracyTracker, load_tuning_digits, select_best_rate
from actlab.experiments.propagation import propagate_signal
from actlab.explorers.deep_training import create_tracker
from actlab.explorers.signal_flow import WEIGHT_STDS, compute_dead_and_saturated_percentages
from actlab.explorers.silence import simulate_zero_output_fractions
from actlab.initialisation import (
    gain,
    he_std,
    initialize_he,
    initialize_xavier,
    normal_sample,
    silence_probability,
    xavier_std,
)
from actlab.network import Network
from actlab.training import Training

SEEDS = range(4)
NORMAL = normal_sample()


def compute_final_rms(activation, std, seed):
    result = propagate_signal(activation, std, seed)
    return np.array([result.signal[-1], result.gradient[0]])


def is_same_magnitude(sizes, expected):
    """Allow a factor of 5, by which one random sample of twenty narrow layers can deviate."""
    return np.all(np.abs(np.log10(sizes / expected)) < 0.7)


def compute_mean_accuracy(activation, rule, depth, rate):
    return np.mean(
        [create_tracker(activation, rule, depth, rate, seed).train_to_epoch(EPOCH_COUNT) for seed in range(3)]
    )


def test_worked_examples_match_lesson():
    assert (xavier_std(8, 24), he_std(8, 24)) == (0.25, 0.5)
    assert (round(xavier_std(50, 50), 2), he_std(50, 50), he_std(200, 200)) == (0.14, 0.2, 0.1)
    assert gain(relu, np.array([-2.0, -1, 1, 2])) == pytest.approx(1.41, abs=0.005)
    assert NORMAL.std() / relu(NORMAL).std() == pytest.approx(1.71, abs=0.005)
    assert (silence_probability(2, 1), silence_probability(2, 2)) == (1 / 4, 7 / 16)
    assert (round(he_std(100, 100) / 0.01), round(he_std(100, 100), 2)) == (14, 0.14)


def test_two_random_signs_have_mean_square_two():
    assert np.mean([sum(signs) ** 2 for signs in product((1, -1), repeat=2)]) == 2


def initialize_like_pytorch(n_in, n_out, rng):
    return rng.uniform(-1, 1, (n_in, n_out)) / np.sqrt(n_in)


def tune_relu_network(start, rates):
    """Return the result of tuning twelve ReLU layers, trained in whole batches of 32."""
    data = load_tuning_digits()
    data = replace(data, x=data.x[:1024], y=data.y[:1024])

    def create_validation_tracker(rate, seed):
        network = Network.for_data(data, [32] * 12, RELU, start=start, seed=seed)
        return AccuracyTracker(Training(network, data, rate=rate, seed=seed, record=False))

    tracker_groups = ([create_validation_tracker(rate, seed) for seed in range(3)] for rate in rates)
    return select_best_rate(tracker_groups, EPOCH_COUNT)


@pytest.mark.slow
@pytest.mark.integration
def test_he_initialisation_leads_after_tuning():
    xavier, he = (
        tune_relu_network(start, (0.01, 0.03, 0.1, 0.3)) for start in (initialize_xavier, initialize_he)
    )
    assert he.test_accuracy == pytest.approx(0.9, abs=0.05) and he.test_accuracy > xavier.test_accuracy


@pytest.mark.slow
@pytest.mark.integration
def test_pytorch_default_weights_leave_twelve_relu_layers_at_chance():
    weights = initialize_like_pytorch(300, 500, np.random.default_rng(0))
    assert weights.var() == pytest.approx(he_std(300, 500) ** 2 / 6, rel=0.02)
    assert tune_relu_network(initialize_like_pytorch, (0.003, 0.03, 0.3, 1)).test_accuracy < 0.12


@pytest.mark.slow
@pytest.mark.integration
def test_larger_learning_rate_only_partly_helps_four_sigmoid_layers():
    assert 0.2 < compute_mean_accuracy(SIGMOID, he_std, 4, 1) < 0.85


def test_initializers_have_published_variances():
    rng = np.random.default_rng(0)
    assert initialize_xavier(300, 500, rng).var() == pytest.approx(2 / 800, rel=0.02)
    w = initialize_he(300, 500, rng)
    assert w.var() == pytest.approx(2 / 300, rel=0.02)
    x, grad_z = rng.uniform(0, 1, (200, 300)), rng.normal(0, 3, (200, 500))
    assert np.mean((x @ w) ** 2) == pytest.approx(300 * w.var() * np.mean(x**2), rel=0.15)
    assert np.mean((grad_z @ w.T) ** 2) == pytest.approx(500 * w.var() * np.mean(grad_z**2), rel=0.03)


@pytest.mark.parametrize("size", [0.01, 1, 100])
def test_rectifier_gains_match_pytorch_at_every_scale(size):
    assert gain(relu, size * NORMAL) == pytest.approx(2**0.5)
    for alpha in (0.01, 0.2, 1):
        leaky = gain(lambda z, alpha=alpha: leaky_relu(z, alpha), size * NORMAL)
        assert leaky == pytest.approx((2 / (1 + alpha**2)) ** 0.5)


def test_tanh_and_sigmoid_gains_differ_from_pytorch():
    measured = [round(gain(ACTIVATIONS[name].function, NORMAL), 2) for name in ("linear", "tanh", "sigmoid")]
    assert measured == [1, 1.59, 1.85]
    assert gain(tanh, 0.01 * NORMAL) == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize("seed", SEEDS)
def test_relu_signal_vanishes_or_explodes_with_std(seed):
    for std, size in ((0.1, 1e-6), (xavier_std(50, 50), 1e-3), (0.2, 1), (0.4, 1e6)):
        assert is_same_magnitude(compute_final_rms(RELU, std, seed), size)
    assert min(WEIGHT_STDS, key=lambda std: abs(np.log(compute_final_rms(RELU, std, seed)[0]))) == 0.2


@pytest.mark.parametrize("seed", SEEDS)
def test_untrained_layers_have_quoted_dead_and_saturated_percentages(seed):
    small, large = (
        compute_dead_and_saturated_percentages(RELU, propagate_signal(RELU, std, seed))[0]
        for std in (0.1, 0.4)
    )
    assert np.array_equal(small, large) and small[0] == 0 and 25 < small[-5:].mean() < 45
    saturating = propagate_signal(TANH, 4, seed)
    assert compute_dead_and_saturated_percentages(TANH, saturating)[1].mean() > 70
    assert saturating.signal.max() < 1 + 1e-12 and saturating.gradient[0] > 1e6
    signal, gradient = compute_final_rms(SIGMOID, 0.2, seed)
    assert signal == pytest.approx(0.5, abs=0.08) and gradient < 1e-9


@pytest.mark.parametrize("seed", SEEDS)
def test_gain_preserves_signal_but_not_always_gradient(seed):
    assert np.all(abs(compute_final_rms(TANH, xavier_std(50, 50), seed) - 0.2) < 0.12)
    by_tanh, by_sigmoid = (
        propagate_signal(activation, gain(activation.function, NORMAL) / 50**0.5, seed)
        for activation in (TANH, SIGMOID)
    )
    assert np.ptp(by_tanh.signal[1:]) < 0.15 and 2 < by_tanh.gradient[0] < 10
    assert np.ptp(by_sigmoid.signal[1:]) < 0.2 and by_sigmoid.gradient[0] < 1e-7


@pytest.mark.parametrize("rule", [xavier_std, he_std])
@pytest.mark.integration
def test_digits_accuracies_match_lesson(rule):
    for activation in (TANH, RELU, LEAKY_RELU):
        assert compute_mean_accuracy(activation, rule, 4, 0.1) == pytest.approx(0.96, abs=0.015)
    assert compute_mean_accuracy(SIGMOID, rule, 4, 0.1) == pytest.approx(0.10, abs=0.01)
    assert compute_mean_accuracy(SIGMOID, rule, 1, 0.1) == pytest.approx(0.92, abs=0.015)


@pytest.mark.integration
def test_twelve_relu_layers_need_he_initialisation():
    networks = (create_tracker(RELU, rule, 12, 0.01, 0).training.network for rule in (xavier_std, he_std))
    xavier_output_std, he_output_std = (
        network.forward(datasets.digits().x)[-2].a.std() for network in networks
    )
    assert 50 < he_output_std / xavier_output_std < 60
    baseline_accuracy = compute_mean_accuracy(RELU, xavier_std, 12, 0.01)
    assert baseline_accuracy == pytest.approx(0.2, abs=0.05)
    assert compute_mean_accuracy(RELU, he_std, 12, 0.01) == pytest.approx(0.85, abs=0.05)
    # These runs are chaotic, and move by tens of points from one BLAS to another.
    assert (
        max(compute_mean_accuracy(RELU, xavier_std, 12, rate) for rate in (0.03, 0.1))
        > baseline_accuracy + 0.1
    )
    assert max(compute_mean_accuracy(RELU, rule, 12, 1) for rule in (xavier_std, he_std)) < 0.2


@pytest.mark.parametrize(("width", "seed"), [(1, 0), (3, 0), (3, 1), (3, 2), (6, 0)])
def test_zero_output_simulation_matches_formula(width, seed):
    (fractions,) = deque(simulate_zero_output_fractions(relu, width, seed), maxlen=1)
    assert fractions == pytest.approx([silence_probability(width, k) for k in range(1, 21)], abs=0.015)


def test_silence_probabilities_match_lesson():
    assert round(silence_probability(3, 9), 3) == 0.699
    assert (round(silence_probability(3, 6), 2), round(silence_probability(6, 9), 2)) == (0.55, 0.13)
    assert next(width for width in count(1) if silence_probability(width, 20) < 1 / 20) == 9


@pytest.mark.integration
def test_explorers_use_given_functions():
    def get_constant_std(n_in, n_out):
        return 0.1

    caption = explore.start_rules([RELU], get_constant_std, he_std, lambda phi, z: 8**0.5).caption
    assert "Xavier (s = 0.10): activations 8.2·10⁻⁷" in caption and "Gain (s = 0.40)" in caption
    training_caption = explore.deep_training(
        [TANH], lambda n_in, n_out: 0.0, lambda n_in, n_out: 1e20
    ).caption
    assert "Xavier 10%, He 10% (3 of 3 runs diverged" in training_caption
    silence_caption = explore.silence(lambda width, depth: 0.25, lambda z: z).caption
    assert "formula gives 0.250" in silence_caption and "share is 0.000" in silence_caption
