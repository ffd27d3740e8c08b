"""Chapter 5: the experiments give the results that the lesson states."""

from itertools import islice

import numpy as np
import pytest

from actlab import explore
from actlab.activations import LEAKY_RELU, RELU, leaky_relu, leaky_relu_derivative
from actlab.explorers.rescue import (
    HIGH_RATE,
    LOW_BIAS,
    TrainingScenario,
    bind_alpha,
    find_target_epoch,
    generate_recovery_metrics,
)

parametrize_seeds = pytest.mark.parametrize("seed", range(3))


def train_leaky_relu(alpha, scenario, seed, point_count=None):
    return list(islice(generate_recovery_metrics(bind_alpha(LEAKY_RELU, alpha), scenario, seed), point_count))


def test_worked_examples_match_lesson():
    assert leaky_relu(np.array([3, -3])).tolist() == [3, -0.03]
    assert leaky_relu_derivative(np.array([-3, -300])).tolist() == [0.01, 0.01]
    assert "is −1.5 and the slope there is 0.5" in explore.leak().set_controls(alpha=0.5).caption


@parametrize_seeds
@pytest.mark.integration
def test_leaky_relu_recovers_layer_that_is_dead_under_relu(seed):
    baseline = list(generate_recovery_metrics(RELU, LOW_BIAS, seed))
    assert all(point.active_count == 0 for point in baseline)
    assert baseline[-1].accuracy == pytest.approx(0.1, abs=0.01)
    history = train_leaky_relu(0.01, LOW_BIAS, seed)
    assert history[-1].accuracy > 0.9 and 3 <= history[-1].active_count <= 8
    assert next(point.epoch for point in history if point.active_count) == pytest.approx(35, abs=7)
    assert 46 <= find_target_epoch(history) <= 80
    assert max(point.accuracy for point in history if point.epoch <= 10) < 0.25
    assert max(point.accuracy for point in history if not point.active_count) > 0.35


@parametrize_seeds
@pytest.mark.integration
def test_recovery_is_slower_with_smaller_alpha(seed):
    assert (
        find_target_epoch(train_leaky_relu(0.01, TrainingScenario(0, LOW_BIAS.rate), seed, point_count=4))
        <= 4
    )
    assert find_target_epoch(train_leaky_relu(0.1, LOW_BIAS, seed, point_count=10)) == pytest.approx(
        10, abs=4
    )
    slowest = train_leaky_relu(0.001, LOW_BIAS, seed)
    assert slowest[-1].epoch == 100 and not any(point.active_count for point in slowest)
    assert find_target_epoch(slowest) is None


@parametrize_seeds
@pytest.mark.integration
def test_leaky_relu_diverges_at_high_rate(seed):
    *_, baseline = islice(generate_recovery_metrics(RELU, HIGH_RATE, seed), 6)
    assert baseline.active_count <= 1
    history = train_leaky_relu(0.01, HIGH_RATE, seed)
    assert history[0].active_count > 28 and history[1].active_count < 16 and find_target_epoch(history)
    for alpha in (0.1, 0.3):
        assert train_leaky_relu(alpha, HIGH_RATE, seed)[-1].epoch < 100


@pytest.mark.integration
def test_rescue_reports_divergence():
    view = explore.rescue().set_controls(alpha=0.3, scenario=HIGH_RATE)
    assert "diverged" in view.caption and not view.error_message


@parametrize_seeds
@pytest.mark.integration
def test_higher_rate_shortens_recovery_but_does_not_remove_it(seed):
    epochs = [
        find_target_epoch(train_leaky_relu(0.01, LOW_BIAS._replace(rate=rate), seed, point_count))
        for rate, point_count in ((1, 26), (3, 16))
    ]
    assert 28 <= epochs[0] <= 46 and epochs[1] == pytest.approx(20, abs=6)
