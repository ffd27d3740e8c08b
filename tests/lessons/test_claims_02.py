"""Chapter 2: the experiments give the results that the lesson states."""

from itertools import islice

import numpy as np
import pytest

from actlab import explore
from actlab.activations import SIGMOID, sigmoid, sigmoid_derivative
from actlab.basics import numerical_derivative
from actlab.explorers.probability import (
    compute_classification_metrics,
    compute_cross_entropy,
    compute_positive_fractions,
    load_tumour_radii,
)
from actlab.explorers.saturation import STEP_COUNT, count_steps_to_target, generate_descent_costs

SEEDS = range(5)


def resample_tumour_radii(seed):
    x, y = load_tumour_radii()
    indices = np.random.default_rng(seed).integers(len(x), size=len(x))
    return x[indices], y[indices]


def count_descent_steps(x, y, w, cost, rate=1):
    return count_steps_to_target(
        list(islice(generate_descent_costs(SIGMOID, x, y, w, cost, rate), round(STEP_COUNT / rate) + 1)), cost
    )


@pytest.mark.integration
def test_worked_examples_match_lesson():
    assert sigmoid(np.array([2.0, -2.0])).round(3).tolist() == [0.881, 0.119]
    assert sigmoid_derivative(np.array([2.0, 6.0])) == pytest.approx([0.105, 0.0025], rel=0.02)
    assert sigmoid(np.array(6.0)) == pytest.approx(0.9975, abs=5e-5)
    assert sigmoid(np.array(36.6)) < 1 == sigmoid(np.array(36.8))
    assert compute_cross_entropy(np.array([0.9]), np.array([1])) == pytest.approx(0.105, abs=5e-4)
    assert compute_cross_entropy(np.array([0.99]), np.array([0])) == pytest.approx(4.6, abs=0.01)
    assert "0.00247" in explore.tangent(SIGMOID, reach=8).set_controls(z=6).caption


@pytest.mark.integration
def test_quoted_fit_minimises_cross_entropy():
    x, y = load_tumour_radii()
    grid = [(w, b) for w in np.arange(2, 6, 0.1) for b in np.arange(-2, 1, 0.1)]
    assert len(x) == 426
    assert min(grid, key=lambda p: compute_cross_entropy(sigmoid(p[0] * x + p[1]), y)) == pytest.approx(
        (3.6, -0.6)
    )
    best, steep = (
        compute_classification_metrics(sigmoid(3.6 * x - 0.6), y, 0.5),
        compute_classification_metrics(sigmoid(8 * x - 1.3), y, 0.5),
    )
    assert best.cost < 0.31 < steep.cost
    assert round(best.accuracy, 2) == round(steep.accuracy, 2) == 0.87
    low = compute_classification_metrics(sigmoid(3.6 * x - 0.6), y, 0.2)
    assert (best.false_negatives, low.false_negatives, low.false_positives) == (
        35,
        13,
        3 * best.false_positives,
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_sigmoid_output_matches_observed_fractions(seed):
    x, y = resample_tumour_radii(seed)
    centres, fractions = compute_positive_fractions(x, y)
    assert np.abs(sigmoid(3.6 * np.array(centres) - 0.6) - fractions).mean() < 0.06
    default, low = (
        compute_classification_metrics(sigmoid(3.6 * x - 0.6), y, threshold) for threshold in (0.5, 0.2)
    )
    assert (
        low.false_negatives < default.false_negatives
        and low.false_positives > default.false_positives
        and low.cost == default.cost
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.integration
def test_saturation_slows_squared_error_more_than_cross_entropy(seed):
    x, y = resample_tumour_radii(seed)
    assert count_descent_steps(x, y, -5, "squared") > 8 * count_descent_steps(x, y, 0, "squared")
    assert count_descent_steps(x, y, -5, "entropy") < count_descent_steps(x, y, 0, "entropy") + 12


@pytest.mark.integration
def test_descent_step_counts_match_lesson():
    assert count_descent_steps(*load_tumour_radii(), 0, "squared") == 30
    assert count_descent_steps(*load_tumour_radii(), -5, "squared") == pytest.approx(400, abs=10)
    assert count_descent_steps(*load_tumour_radii(), -7, "squared") is None
    assert (
        count_descent_steps(*load_tumour_radii(), -7, "entropy")
        <= count_descent_steps(*load_tumour_radii(), -5, "entropy") + 5
    )


@pytest.mark.parametrize("rate", [0.1, 0.3, 1, 3, 10])
@pytest.mark.integration
def test_saturation_slows_squared_error_at_every_rate(rate):
    x, y = load_tumour_radii()
    saturated = count_descent_steps(x, y, -5, "squared", rate)
    assert saturated > 10 * count_descent_steps(x, y, 0, "squared", rate)
    assert saturated > 10 * count_descent_steps(x, y, -5, "entropy", rate)


@pytest.mark.parametrize("y", [0, 1])
def test_cross_entropy_derivative_matches_formula(y):
    a = np.linspace(0.1, 0.9, 9)
    slopes = numerical_derivative(lambda a: -y * np.log(a) - (1 - y) * np.log(1 - a), a, 1e-6)
    assert slopes == pytest.approx((a - y) / (a * (1 - a)))
