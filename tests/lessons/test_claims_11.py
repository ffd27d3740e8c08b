"""Chapter 11: the experiments give the results that the lesson states."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.experiments import sweep_rates
from actlab import datasets, explore
from actlab.activations import RELU, SIGMOID, TANH
from actlab.adam import AdamTraining
from actlab.costs import SOFTMAX_CROSS_ENTROPY
from actlab.descent import train_step
from actlab.experiments.faults import (
    FAULTS,
    FIXES,
    HEALTHY_SETUP,
    measure_layers,
    run_cached_setup,
)
from actlab.experiments.setups import (
    Setup,
    create_network,
    load_validation_split,
    select_best_run,
)
from actlab.explorers import normalisation
from actlab.explorers.clinic import compute_histogram_bars, sample_case
from actlab.gradient_check import numerical_gradient
from actlab.layer_statistics import layer_report
from actlab.network import Network
from actlab.normalisation import create_normalised_passes, rms_norm
from autograder import your
from coursebuild.source import read_lesson_cells

SEEDS = range(3)


def measure_start(setup):
    """Return the activation sizes, the flat shares and the gradient sizes before training."""
    return measure_layers(create_network(setup), setup)[1].T


def test_worked_examples_match_lesson():
    parameters = np.array([[1.0, -1]]), np.zeros(2), np.array([[1.0, 1], [0, 2]]), np.zeros(2)
    updated = train_step(np.array([[2.0]]), np.array([[1.0, 0]]), parameters, 0.1)
    assert np.concatenate(updated, None) == pytest.approx([1, -1, 0, 0, 1.1, 0.9, 0, 2, 0.05, -0.05])
    a = np.array([[0.0, 2], [0, 0]])
    assert layer_report(a, a / 2, np.array([[3.0, -3]])) == (1, 0.75, 3)
    assert rms_norm(np.array([[1.0, -7], [10, -70]])).ravel() == pytest.approx([0.2, -1.4] * 2)


@pytest.mark.integration
@pytest.mark.parametrize("seed", SEEDS)
def test_lesson_loop_learns_only_at_moderate_rate(seed):
    namespace = {"np": np, "your": your}
    for cell in read_lesson_cells("11_diagnosis"):
        if cell.cell_type == "code" and "def " in cell.source and "exercise" not in cell.metadata:
            exec(cell.source, namespace)
    data = datasets.digits()
    slow, good, too_fast = (
        namespace["record_costs"](data.x, data.targets, rate, np.random.default_rng(seed))
        for rate in (0.003, 0.3, 10)
    )
    assert good[-1] < 0.2 < 1 < slow[-1] < slow[0] and min(too_fast) > 2.25
    parameters = [10 * value for value in namespace["create_parameters"](np.random.default_rng(seed))]
    assert namespace["measure_cost"](data.x, data.targets, parameters) > 10 * np.log(10)


@pytest.mark.parametrize("seed", SEEDS)
def test_healthy_start_has_level_sizes(seed):
    for activation, flat_range in ((RELU, (0.25, 0.75)), (TANH, (0, 0.01))):
        sizes, flat_shares, gradients = measure_start(
            replace(HEALTHY_SETUP, activation=activation, seed=seed)
        )
        assert sizes.min() > 0.1 and sizes.max() < 2 and gradients.max() < 5 * gradients.min()
        assert flat_range[0] <= flat_shares.min() and flat_shares.max() <= flat_range[1]


@pytest.mark.parametrize("seed", SEEDS)
def test_tenfold_smaller_weights_shrink_last_layer_and_gradients_millionfold(seed):
    healthy, small = (
        measure_start(replace(HEALTHY_SETUP, weight_scale=scale, seed=seed)) for scale in (1, 0.1)
    )
    assert small[0][-1] / healthy[0][-1] == pytest.approx(1e-6)
    assert np.log10(small[2] / healthy[2]) == pytest.approx([-6] * 6, abs=0.7)


@pytest.mark.parametrize("seed", SEEDS)
def test_eight_sigmoid_layers_match_written_question(seed):
    sizes, flat_shares, gradients = measure_start(Setup(SIGMOID, 8, seed=seed))
    assert sizes == pytest.approx([0.5] * 8, abs=0.07) and flat_shares.max() < 0.001
    assert np.log10(gradients[[0, -1]]) == pytest.approx([-7, -2], abs=0.7)


def list_visible_faults(setup):
    """Apply the table in the chapter's summary, without reading `setup`'s fields."""
    result = run_cached_setup(setup)
    sizes, flat_shares, gradients = measure_start(setup)
    symptoms = {
        "small_weights": 0 < sizes[-1] < 1e-3 * sizes[0] and 0 < gradients.max() < 1e-5,
        "large_weights": result.costs[0] > 10 and sizes.min() > 0.9 and gradients[0] > 5 * gradients[-1],
        "small_slopes": np.allclose(sizes, 0.5, atol=0.1) and gradients[0] < 0.01 * gradients[-1],
        "dead_neurons": flat_shares[-1] == 1 and not gradients.any(),
    }
    if not any(symptoms.values()):
        trained_sizes, trained_flat_shares, _ = measure_layers(result.network, setup)[1].T
        symptoms["large_rate"] = trained_flat_shares.max() > 0.9 or trained_sizes.max() > 100
    return [FAULTS[name] for name, is_visible in symptoms.items() if is_visible]


@pytest.mark.integration
@pytest.mark.parametrize("block", [0, *(pytest.param(block, marks=pytest.mark.slow) for block in (1, 2, 3))])
def test_clinic_cases_show_each_fault_by_its_symptoms(block):
    seen_faults = set()
    for number in range(5 * block, 5 * block + 5):
        fault, setup = sample_case(number)
        seen_faults.add(fault)
        assert list_visible_faults(setup) == [fault]
        if fault is FAULTS["small_weights"]:
            assert run_cached_setup(FIXES["larger_rate"].apply(setup)).validation_accuracy < 0.2
    assert seen_faults == set(FAULTS.values())


@pytest.mark.slow
def test_tanh_often_revives_dead_network():
    setups = [setup for fault, setup in map(sample_case, range(20)) if fault is FAULTS["dead_neurons"]]
    accuracies = [run_cached_setup(FIXES["tanh"].apply(setup)).validation_accuracy for setup in setups]
    assert np.median(accuracies) > 0.5


@pytest.mark.integration
def test_clinic_evaluates_diagnosis_and_fix(language):
    view = explore.clinic(seed=0)
    assert "✓" not in view.caption and run_cached_setup(HEALTHY_SETUP).validation_accuracy > 0.85
    view.set_controls(case=1)
    accepted = [fault for fault in FAULTS.values() if "✓" in view.set_controls(diagnosis=fault).caption]
    assert len(accepted) == 1
    view.set_controls(diagnosis=None)
    assert "✓" in view.set_controls(fix=FIXES[accepted[0].fix_name], is_trained=True).caption
    assert "✗" in view.set_controls(fix=FIXES["larger_rate"]).caption
    view.create_children()[0].children[0].click()
    view.frame_scheduler.wait()
    assert [control.value for control in view.controls.values()] == [2, False, None, None]
    assert not view.error_message and "✓" not in view.caption


def test_compute_histogram_bars_keeps_values_outside_range():
    _, heights = compute_histogram_bars([np.array([-1e30, 0.0, 1e30])] * 6)
    assert set(heights[np.isfinite(heights)].round(6)) == {-1.5, 0, 2}


def test_normalised_backward_pass_matches_numerical_gradient():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(5, 3)), np.eye(3)[[0, 1, 2, 0, 1]]
    network = Network([3, 4, 4, 3], ["tanh", "tanh", "softmax"], **create_normalised_passes())
    expected = network.backward(x, y, SOFTMAX_CROSS_ENTROPY)[0].grad_w

    def compute_cost(w):
        network.layers[0].w = w
        return network.compute_cost(x, y, SOFTMAX_CROSS_ENTROPY)

    assert numerical_gradient(compute_cost, network.layers[0].w, 1e-6) == pytest.approx(expected, abs=1e-7)


def test_adam_first_step_is_rate_in_every_layer():
    network = create_network(normalisation.SIGMOID_SETUP)
    original = network.copy()
    next(AdamTraining(network, load_validation_split(), rate=0.01, record=False).run_steps())
    for layer, original_layer in zip(network.layers, original.layers, strict=True):
        assert np.median(np.abs(layer.w - original_layer.w)) == pytest.approx(0.01, rel=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("setup", "expected_ranges"),
    [
        (normalisation.SATURATED_SETUP, [(0, 0.6), (0.9, 1), (0, 0.6), (0.89, 1)]),
        (normalisation.SIGMOID_SETUP, [(0, 0.12), (0, 1), (0.8, 1), (0.89, 1)]),
        (normalisation.SMALL_WEIGHTS_SETUP, [(0, 0.12), (0.9, 1), (0, 0.8), (0.89, 1)]),
        (normalisation.HEALTHY_SETUP, [(0.9, 1)] * 4),
    ],
    ids=["saturated", "sigmoid", "small_weights", "healthy"],
)
def test_tuned_accuracies_match_lesson(setup, expected_ranges, seed):
    variants = normalisation.list_variants(replace(setup, seed=seed))
    for variant, (low, high) in zip(variants, expected_ranges, strict=True):
        results = list(sweep_rates(variant))
        assert low < select_best_run(results).compute_test_accuracy() <= high
    assert np.ptp([result.validation_accuracy for result in results]) > 0.1
