"""Chapter 12: the experiments give the results that the lesson states. See also test_real_pytorch.py."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.experiments import sweep_rates
from actlab import datasets, explore, samples
from actlab.activations import gelu, gelu_derivative, softmax
from actlab.experiments.setups import select_best_run
from actlab.explorers import default_start, double_softmax
from actlab.gradient_check import numerical_gradient
from actlab.initialisation import he_std, normal_sample
from actlab.layer_statistics import negative_slope_share
from actlab.number_formats import BFLOAT16, FLOAT16, FLOAT32
from actlab.pytorch import (
    DOUBLE_SOFTMAX_CROSS_ENTROPY,
    double_softmax_floor,
    from_torch,
    sample_default_parameters,
)

SEEDS = range(3)


def test_worked_examples_match_lesson():
    logits = from_torch([np.array([[1.0, 2], [0, -1]])], [np.array([0.5, 0])], np.array([[1.0, 3]]))
    assert logits.tolist() == [[7.5, -3]]
    assert softmax(np.array([1.0, 0, 0])).round(3).tolist() == [0.576, 0.212, 0.212]
    assert [round(double_softmax_floor(m), 3) for m in (3, 10)] == [0.551, 1.461]
    z = np.array([-2, -1, -0.5, 1])
    assert gelu_derivative(z).round(2).tolist() == [-0.09, -0.08, 0.13, 1.08]
    assert negative_slope_share(z, gelu_derivative) == 0.5
    assert gelu(np.array(-0.75)).round(2) == -0.17 and abs(gelu_derivative(np.array(-0.75))) < 0.001
    assert negative_slope_share(normal_sample(), gelu_derivative) == pytest.approx(0.25, abs=0.03)


def test_from_torch_reproduces_stored_logits_unless_transposed():
    data, (weights, biases, torch_logits) = datasets.digits(), samples.load_digits_model()
    assert from_torch(weights, biases, data.x_test) == pytest.approx(torch_logits, abs=1e-4)
    wrong_logits = from_torch([weights[0], weights[1].T, weights[2]], biases, data.x_test)
    assert np.mean(torch_logits.argmax(axis=1) == data.y_test) > 0.95
    assert np.mean(wrong_logits.argmax(axis=1) == data.y_test) < 0.25


def test_double_softmax_cost_has_floor_and_right_gradient():
    cost, y = DOUBLE_SOFTMAX_CROSS_ENTROPY, np.eye(10)[[3, 7]]
    assert cost.function(1000 * y, y) == pytest.approx(double_softmax_floor(10))
    z = np.random.default_rng(0).normal(size=y.shape)
    expected = numerical_gradient(lambda logits: cost.function(logits, y), z, 1e-6)
    assert cost.gradient(z, y) == pytest.approx(expected, abs=1e-8)


@pytest.mark.integration
@pytest.mark.parametrize("seed", SEEDS)
def test_double_softmax_learns_with_high_cost(seed):
    once, twice = (list(sweep_rates(replace(setup, seed=seed))) for setup in double_softmax.SETUPS)
    assert once[2].setup.rate == 0.1 and once[2].validation_accuracy > twice[2].validation_accuracy + 0.2
    best_once, best_twice = select_best_run(once), select_best_run(twice)
    assert best_twice.compute_test_accuracy() > 0.8 and best_twice.setup.rate > best_once.setup.rate
    assert best_once.costs[-1] < 0.2 and double_softmax_floor(10) < best_twice.costs[-1] < 1.7


@pytest.mark.parametrize("seed", SEEDS)
def test_default_variance_is_sixth_of_he(seed):
    w, _ = sample_default_parameters(200, 300, np.random.default_rng(seed))
    assert he_std(200, 300) ** 2 / w.var() == pytest.approx(6, rel=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_default_start_fails_only_at_depth(seed):
    def compute_tuned_accuracies(depth, uses_adam):
        return [
            select_best_run(sweep_rates(replace(setup, seed=seed))).compute_test_accuracy()
            for setup in default_start.list_setups(depth, uses_adam)
        ]

    he_accuracy, default_accuracy = compute_tuned_accuracies(10, False)
    assert he_accuracy > 0.65 and default_accuracy < 0.2
    he_accuracy, default_accuracy = compute_tuned_accuracies(10, True)
    assert he_accuracy > default_accuracy > 0.4
    assert min(compute_tuned_accuracies(2, False)) > 0.9


@pytest.mark.parametrize(("number_format", "dtype"), [(FLOAT16, np.float16), (FLOAT32, np.float32)])
def test_round_values_matches_numpy(number_format, dtype):
    rng = np.random.default_rng(0)
    values = np.append(
        rng.normal(size=5000) * 10 ** rng.uniform(-50, 42, 5000), [0, 65519, 65520, 2049, 2051]
    )
    with np.errstate(over="ignore"):
        assert np.array_equal(number_format.round_values(values), values.astype(dtype))


def test_format_table_matches_lesson():
    formats = FLOAT32, FLOAT16, BFLOAT16
    assert [f"{item.max_value:.2g}" for item in formats] == ["3.4e+38", "6.6e+04", "3.4e+38"]
    assert FLOAT16.max_value == 65504
    steps = [2.0 ** (1 - item.significant_bits) for item in formats]
    assert [f"{step:.0e}" for step in steps] == ["1e-07", "1e-03", "8e-03"]


@pytest.mark.integration
def test_short_floats_reports_limits():
    view = explore.short_floats()
    assert "11.1" in view.caption and "8.3" in view.caption
    caption = view.set_controls(number_format=BFLOAT16).caption
    assert "88.7" in caption and "6.2" in caption


def test_language_model_sample_lies_mostly_in_dip():
    z, perplexities = samples.load_distilgpt2()
    assert z.shape == (6, 8192) and np.mean(z < 0) == pytest.approx(0.8, abs=0.05)
    assert all(negative_slope_share(block, gelu_derivative) > 0.5 for block in z)
    assert perplexities["gelu"] == pytest.approx(perplexities["original"], rel=0.01)
    assert min(perplexities["relu"], perplexities["silu"]) > 10 * perplexities["original"]
