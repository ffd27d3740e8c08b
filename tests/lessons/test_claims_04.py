"""Chapter 4: the experiments give the results that the lesson states."""

from itertools import islice, pairwise, product

import numpy as np
import pytest

from tests.support.experiments import tune_learning_rate
from actlab import datasets, explore
from actlab.activations import RELU, TANH, relu
from actlab.experiments.single_layer import BATCH_SIZE, NEURON_COUNT, create_single_layer_run
from actlab.explorers.dying import generate_neuron_statistics
from actlab.explorers.kink_slope import KinkSlopeRun
from actlab.explorers.revival import STEP_COUNT, find_first_active_step, trace_neuron_b
from actlab.neurons import dead_neurons

parametrize_seeds = pytest.mark.parametrize("seed", range(4))


def collect_neuron_b_trace(bias, frozen, seed):
    return np.transpose(list(islice(trace_neuron_b(RELU, bias, frozen, seed), STEP_COUNT + 1)))


def test_worked_examples_match_lesson():
    assert relu(np.array([-2, 0.5, 3])).tolist() == [0, 0.5, 3]
    assert dead_neurons(np.array([[-1, 2, -3], [-0.5, 1, 0.5]])).tolist() == [True, False, False]
    assert RELU.derivative(np.array([6, -0.1])).tolist() == [1, 0]


def test_quiz_has_exactly_one_dead_neuron():
    corners = np.array(list(product([0, 1], repeat=2)))
    z = corners @ np.transpose([(-1, -2), (1, 2), (3, -5)]) + [0.5, -4, -2]
    assert z.max(axis=0).tolist() == [0.5, -1, 1]


@parametrize_seeds
@pytest.mark.integration
def test_kink_slope_is_unused_with_random_weights(seed):
    flat, steep = (KinkSlopeRun(RELU, slope, False, seed).train_epochs() for slope in (0, 1))
    assert steep.zero_count == 0 and steep.evaluation_count > 400_000
    assert np.array_equal(flat.run.network.layers[0].w, steep.run.network.layers[0].w)
    assert steep.accuracies[-1] > 0.9


@parametrize_seeds
@pytest.mark.integration
def test_kink_slope_determines_learning_with_zero_weights(seed):
    zero_slope_run = KinkSlopeRun(RELU, 0, True, seed).train_epochs()
    assert zero_slope_run.zero_count == zero_slope_run.evaluation_count
    assert zero_slope_run.accuracies[-1] == pytest.approx(0.1, abs=0.01)
    for slope in (0.1, 1):
        kink_run = KinkSlopeRun(RELU, slope, True, seed).train_epochs()
        assert kink_run.accuracies[-1] > 0.9
        assert kink_run.zero_count == BATCH_SIZE * NEURON_COUNT, "only the first step meets the kink"


@parametrize_seeds
@pytest.mark.parametrize(("bias", "rate"), [(-1, 0.1), (0, 1), (0, 2)])
@pytest.mark.integration
def test_dead_neurons_stay_dead_with_constant_weights(bias, rate, seed):
    history = list(generate_neuron_statistics(RELU, bias, rate, seed=seed))
    assert history[-1].dead.sum() > 3
    for before, after in pairwise(history):
        assert after.dead[before.dead].all()
        assert not after.weight_change[before.dead].any()
        assert after.weight_change[~after.dead].all()


@parametrize_seeds
@pytest.mark.integration
def test_neurons_die_from_low_bias_or_high_rate(seed):
    *_, healthy = generate_neuron_statistics(RELU, 0, 0.1, seed=seed)
    assert healthy.dead.sum() <= 4 and healthy.accuracy > 0.9
    assert next(generate_neuron_statistics(RELU, -1, 0.1, seed=seed)).dead.sum() == pytest.approx(20, abs=3)
    start, first, *_, last = generate_neuron_statistics(RELU, 0, 2, seed=seed)
    assert start.dead.sum() <= 3 and first.dead.sum() > 16 and last.dead.sum() >= 28


@parametrize_seeds
def test_second_layer_neuron_revives_only_when_input_changes(seed):
    largest_z, weights = collect_neuron_b_trace(-2.25, False, seed)
    step = find_first_active_step(largest_z)
    assert largest_z[0] == 1 - 2.25 and step > 5
    assert np.all(weights[: step + 1] == 1) and weights[-1] > 1.01
    for bias, frozen in ((-2.25, True), (-4, False)):
        largest_z, weights = collect_neuron_b_trace(bias, frozen, seed)
        assert find_first_active_step(largest_z) is None and np.all(weights == 1)


@pytest.mark.integration
def test_dying_uses_given_function():
    assert "32 of 32 at the start" in explore.dying(RELU, lambda z: np.ones(z.shape[1])).caption


@parametrize_seeds
@pytest.mark.integration
def test_exact_zeros_occur_in_float16_but_not_float64(seed):
    rng = np.random.default_rng(seed)
    x, w = datasets.digits().x, create_single_layer_run(RELU, seed=seed).network.layers[0].w
    biases = rng.normal(0, 0.1, (10, 1, NEURON_COUNT))

    def count_zeros(dtype):
        z = x.astype(dtype) @ w.astype(dtype) + biases.astype(dtype)
        assert z.size > 400_000 and z.dtype == dtype
        return np.count_nonzero(z == 0)

    assert count_zeros(np.float64) == 0 and count_zeros(np.float16) > 5


@pytest.mark.parametrize("depth", [1, 4])
@pytest.mark.slow
@pytest.mark.integration
def test_tuned_relu_does_not_outperform_tuned_tanh(depth):
    # Scaling Xavier's weights by √2 gives He's in the hidden-to-hidden layers.
    rates = (0.03, 0.1, 0.3, 1)
    relu_result = tune_learning_rate(RELU, depth, scale=np.sqrt(2), rates=rates)
    tanh_result = tune_learning_rate(TANH, depth, rates=rates)
    assert 0.93 < relu_result.test_accuracy < tanh_result.test_accuracy + 0.005


@pytest.mark.integration
def test_dying_starts_at_given_bias_and_rate():
    *_, last = generate_neuron_statistics(RELU, 0, 2)
    assert f"{last.dead.sum()} after epoch 10" in explore.dying(bias=0, rate=2).caption
