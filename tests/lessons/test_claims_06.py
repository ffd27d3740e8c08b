"""Chapter 6: the experiments give the results that the lesson states."""

import numpy as np
import pytest

from actlab import datasets, explore
from actlab.activations import LINEAR, RELU, SIGMOID, TANH
from actlab.affine import collapse_layers
from actlab.explorers.hinge_error import GRID, HINGE_COUNTS, approximate_sine
from actlab.explorers.regression_output import RegressionModel, compute_target
from actlab.explorers.stacked_layers import (
    STEP_COUNT,
    compute_collapse_error,
    create_run,
    create_square_grid,
    project_last_hidden_layer,
)
from actlab.hinges import compute_hinge_outputs, fold, hinge_weights
from actlab.initialisation import initialize_he
from actlab.network import Network

parametrize_seeds = pytest.mark.parametrize("seed", range(4))
OUT_OF_RANGE_X = np.array([4.0])


def train_network(data, activation, depth, width, seed):
    run = create_run(data, activation, depth, width, seed)
    assert list(run.run_steps(STEP_COUNT))[-1] == STEP_COUNT
    return run


def project_grid(run):
    grid = create_square_grid()
    return project_last_hidden_layer(run.network, grid.reshape(-1, 2)).reshape(grid.shape)


def compute_max_curvature(run):
    return np.abs(np.diff(project_grid(run), 2, axis=1)).max()


def test_worked_examples_match_lesson():
    w, b = collapse_layers(np.array([[2]]), np.array([1]), np.array([[3]]), np.array([-4]))
    assert (w.item(), b.item()) == (6, -1)
    assert hinge_weights(np.array([0, 1, 3, 4]), np.array([1, 3, 2, 5])).tolist() == [2, -2.5, 3.5]
    assert fold(np.array([-1, 0, 0.25, 0.5, 0.75, 1, 2])).tolist() == [0, 0, 0.5, 1, 0.5, 0, -2]


@parametrize_seeds
@pytest.mark.parametrize("rescaled", [False, True])
@pytest.mark.integration
def test_linear_output_fits_unbounded_target(rescaled, seed):
    model = RegressionModel(LINEAR, rescaled, seed).train_steps()
    assert (model.y.min(), model.y.max()) == pytest.approx((-3, 5), abs=0.6)
    assert model.r_squared > 0.95
    assert model(OUT_OF_RANGE_X) == pytest.approx(compute_target(OUT_OF_RANGE_X), abs=1)


@parametrize_seeds
@pytest.mark.integration
def test_sigmoid_output_stays_within_range(seed):
    raw, rescaled = (RegressionModel(SIGMOID, rescale, seed).train_steps() for rescale in (False, True))
    assert raw.r_squared < 0.4 and raw(np.array([2.0])) == pytest.approx(1, abs=0.01)
    assert rescaled.r_squared > 0.95 and rescaled(OUT_OF_RANGE_X) <= rescaled.y.max() < 0.6 * compute_target(
        OUT_OF_RANGE_X
    )


@parametrize_seeds
@pytest.mark.parametrize(("depth", "width"), [(1, 4), (2, 4), (4, 6)])
@pytest.mark.integration
def test_linear_layers_collapse_into_one(depth, width, seed):
    run = train_network(datasets.xor(), LINEAR, depth, width, seed)
    assert round(run.compute_metrics().cost, 3) == 0.693
    assert np.abs(run.network.predict(run.data.x) - 0.5).max() < 0.05
    assert compute_collapse_error(run.network, run.data.x) < 1e-12 and compute_max_curvature(run) < 1e-9


def test_linear_boundary_on_xor_costs_more_than_constant_output():
    data = datasets.xor()
    z = data.x @ [1, -1] - 1.5
    assert np.mean((z > 0) == data.y) > 0.65
    margins = np.where(data.y == 1, z, -z)
    for steepness in (0.1, 1, 10):
        assert np.logaddexp(0, -steepness * margins).mean() > np.log(2)


@parametrize_seeds
@pytest.mark.parametrize("data", [datasets.xor, datasets.rings])
@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.integration
def test_tanh_layers_curve_grid_and_classify_correctly(data, depth, seed):
    run = train_network(data(), TANH, depth, 4, seed)
    assert run.test_score > 0.95
    assert compute_collapse_error(run.network, run.data.x) > 1 and compute_max_curvature(run) > 0.01


@parametrize_seeds
@pytest.mark.integration
def test_layer_width_limits_rank(seed):
    ranks = [
        np.linalg.matrix_rank(
            project_grid(train_network(datasets.xor(), LINEAR, 2, width, seed)).reshape(-1, 2)
        )
        for width in (1, 2)
    ]
    assert ranks == [1, 2]


@pytest.mark.integration
def test_stacked_layers_uses_given_function():
    linear_caption, tanh_caption = explore.stacked_layers().caption.splitlines()
    assert "the same z" in linear_caption and "differs" in tanh_caption
    assert (
        "the same z" not in explore.stacked_layers(collapse=lambda w1, b1, w2, b2: (w1 @ w2, b2 + 1)).caption
    )


@pytest.mark.parametrize("rate", [0.03, 0.1, 1])
@pytest.mark.integration
def test_no_learning_rate_overcomes_linear_layers_or_bounded_output(rate):
    for seed in range(2):
        run = create_run(datasets.xor(), LINEAR, 2, 4, seed)
        model = RegressionModel(SIGMOID, rescaled=False, seed=seed)
        run.rate = model.run.rate = rate
        list(run.run_steps(STEP_COUNT))
        assert run.compute_metrics().cost > 0.692 and model.train_steps().r_squared < 0.4


@parametrize_seeds
def test_hinge_sum_passes_through_given_points(seed):
    rng = np.random.default_rng(seed)
    knots, values = rng.uniform(0.1, 2, 9).cumsum(), rng.normal(size=9)
    x = np.linspace(knots[0], knots[-1], 200)
    y = values[0] + compute_hinge_outputs(x, knots, hinge_weights(knots, values)).sum(axis=1)
    assert y == pytest.approx(np.interp(x, knots, values))


@pytest.mark.integration
def test_hinges_goal_is_reachable_only_with_relu():
    view = explore.hinges()
    assert "Goal reached" not in view.caption
    # The goal tolerates imprecise dragging.
    for seed in range(5):
        points = np.array([[0, 0], [1.05, 0.93], [2.1, 0.93], [4.2, -0.93], [5.25, -0.93], [2 * np.pi, 0]])
        points[1:-1] += np.random.default_rng(seed).uniform(-0.04, 0.04, (4, 2))
        assert "Goal reached" in view.set_controls(points=points.tolist()).caption
    assert "one straight line" in view.set_controls(linear=True).caption
    (sum_line,) = (line for line in view.axes[0].lines if line.get_label() == "sum of the five")
    x, y = sum_line.get_data()
    assert y == pytest.approx(np.polyval(np.polyfit(x, y, 1), x))


def test_doubling_hinges_quarters_error():
    errors = [np.abs(approximate_sine(count) - np.sin(GRID)).max() for count in HINGE_COUNTS]
    assert [f"{error:.2g}" for error in errors] == ["0.21", "0.07", "0.019", "0.0048", "0.0012"]


@pytest.mark.integration
def test_folds_double_pieces_with_each_layer():
    view = explore.folds()
    assert "pieces: 16. The same neurons in one layer give at most 9." in view.caption
    assert "neurons: 20, straight pieces: 1024." in view.set_controls(depth=10).caption
    assert "at most 21." in view.caption


@pytest.mark.integration
def test_random_deep_networks_have_few_pieces():
    piece_counts = []
    for seed in range(30):
        network = Network([1, *[4] * 5, 1], [*[RELU] * 5, LINEAR], start=initialize_he, seed=seed)
        rng = np.random.default_rng([seed, 1])
        for layer in network.layers:
            layer.b[:] = rng.normal(0, 0.5, len(layer.b))
        # Each change of the set of active neurons can end a piece, so this count is an upper bound.
        hidden_signals = network.forward(np.linspace(-10, 10, 20_001)[:, None])[:-1]
        active_mask = np.hstack([signals.z > 0 for signals in hidden_signals])
        piece_counts.append(1 + np.diff(active_mask, axis=0).any(axis=1).sum())
    assert 5 < np.median(piece_counts) < 20 and max(piece_counts) < 40
