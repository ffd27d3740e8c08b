"""The transformation of the plane by a stack of layers, with and without a nonlinear activation."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from actlab import datasets
from actlab.activations import LINEAR, TANH, Activation, Array
from actlab.affine import collapse_layers
from actlab.datasets import EXTENT, Dataset
from actlab.language import localize_text
from actlab.live.controls import create_dropdown, create_range_slider
from actlab.live.style import CLASS_COLORS, CLASS_MARKERS, DIVERGING_COLORMAP, FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import View, explorer
from actlab.network import Network
from actlab.training import Training

STEP_COUNT = 600
STEPS_PER_FRAME = 30
LEARNING_RATE = 0.3
PLOTTED_POINT_COUNT = 120
IMAGE_SIZE = 40
GRID_LINE_COUNT, POINTS_PER_LINE = 9, 33
ROUNDING_TOLERANCE = 1e-9
AXIS_LIMIT = 1.1 * EXTENT

type CollapseFunction = Callable[..., Any]


def create_run(data: Dataset, activation: Activation, depth: int, width: int, seed: int = 0) -> Training:
    network = Network.for_data(data, [width] * depth, activation, seed=seed)
    return Training(network, data, rate=LEARNING_RATE, batch_size=None, record=False)


def compute_collapse_error(network: Network, x: Array, collapse: CollapseFunction = collapse_layers) -> float:
    """Return the maximum difference between the logits of `network` and of its collapsed layers."""
    pairs = [(layer.w, layer.b) for layer in network.layers]
    w, b = reduce(lambda first, second: collapse(*first, *second), pairs)
    return float(np.abs(x @ w + b - network.forward(x)[-1].z).max())


def create_square_grid() -> Array:
    """Return grid lines as an array of shape (lines, points, 2)."""
    point_coordinates, line_coordinates = np.meshgrid(
        *(np.linspace(-EXTENT, EXTENT, n) for n in (POINTS_PER_LINE, GRID_LINE_COUNT))
    )
    return np.concatenate(
        [np.dstack([point_coordinates, line_coordinates]), np.dstack([line_coordinates, point_coordinates])]
    )


def project_last_hidden_layer(network: Network, x: Array) -> Array:
    """Project the last hidden layer's outputs to 2D with an affine map, which preserves straight lines.

    The coordinates are the output neuron's z and the residuals' first principal component, each scaled to ±1.
    """
    hidden, z, _ = network.forward(x)[-1]
    regressors = np.column_stack([z, np.ones(len(z))])
    residuals = hidden - regressors @ np.linalg.lstsq(regressors, hidden, rcond=None)[0]
    direction = np.linalg.eigh(residuals.T @ residuals)[1][:, -1]
    # An eigenvector's sign is arbitrary; normalise it so that the plot does not flip between frames.
    second_coordinate = residuals @ direction * np.copysign(1, direction.sum())
    projection = np.column_stack([z, second_coordinate])
    scale = np.abs(projection).max(axis=0)
    return projection / np.where(scale > ROUNDING_TOLERANCE, scale, np.inf)


def _format_caption(run: Training, collapse: CollapseFunction) -> str:
    collapse_error = compute_collapse_error(run.network, run.data.x, collapse)
    progress = localize_text(
        "{name}, step {step}: cost {now.cost:.3f}, test accuracy {now.test_score:.0%}. ",
        "{name}, krok {step}: koszt {now.cost:.3f}, dokładność testowa {now.test_score:.0%}. ",
        name=run.network.layers[0].activation.label,
        step=run.step_count,
        now=run.compute_metrics(),
    )
    if collapse_error < ROUNDING_TOLERANCE:
        return progress + localize_text(
            "Merged into one layer, it gives the same z.", "Po scaleniu warstw pobudzenie się nie zmienia."
        )
    return progress + localize_text(
        "Merged into one layer, its z differs by up to {gap:.1f}.",
        "Po scaleniu warstw pobudzenie zmienia się nawet o {gap:.1f}.",
        gap=collapse_error,
    )


def _join_grid_lines(points: Array) -> Array:
    lines = points.reshape(-1, POINTS_PER_LINE, 2)
    return np.insert(lines, POINTS_PER_LINE, np.nan, axis=1).reshape(-1, 2).T


def _add_network_plots(
    view: View, input_axes: Axes, hidden_axes: Axes, activation: Activation
) -> Callable[[Training], None]:
    """Configure the axes of one network, and return the function that updates them from a run."""
    input_axes.set(
        title=localize_text("{name}: input and answer", "{name}: wejście i odpowiedź", name=activation.label),
        xlabel="x₁",
        ylabel="x₂",
        xlim=(-AXIS_LIMIT, AXIS_LIMIT),
        ylim=(-AXIS_LIMIT, AXIS_LIMIT),
        xticks=range(-2, 3),
        yticks=range(-2, 3),
    )
    hidden_axes.set(
        title=localize_text("after the last hidden layer", "za ostatnią warstwą ukrytą"),
        xlim=(-1.1, 1.1),
        ylim=(-1.1, 1.1),
        xticks=[-1, 0, 1],
        yticks=[-1, 0, 1],
        xlabel=localize_text("z of the output neuron (scaled)", "pobudzenie wyjścia z (przeskalowane)"),
        ylabel=localize_text("a second direction", "drugi kierunek"),
    )
    hidden_axes.axvline(
        0,
        color=FOREGROUND_COLOR,
        linestyle="--",
        linewidth=1,
        label=localize_text("boundary z = 0", "granica z = 0"),
    )
    grid = create_square_grid().reshape(-1, 2)
    input_axes.plot(*_join_grid_lines(grid), color=MUTED_COLOR, linewidth=0.7)
    output_image = view.add_image(
        input_axes, extent=(-AXIS_LIMIT, AXIS_LIMIT) * 2, cmap=DIVERGING_COLORMAP, vmin=-0.5, vmax=1.5
    )
    projected_grid = view.add_line(hidden_axes, color=MUTED_COLOR, linewidth=0.7)
    input_markers, projected_markers = (
        [
            view.add_line(axes, CLASS_MARKERS[y], color=CLASS_COLORS[y], markersize=3.5, label=f"y = {y}")
            for y in (0, 1)
        ]
        for axes in (input_axes, hidden_axes)
    )
    pixels = np.dstack(np.meshgrid(*[np.linspace(-AXIS_LIMIT, AXIS_LIMIT, IMAGE_SIZE)] * 2)).reshape(-1, 2)

    def update_plots(run: Training) -> None:
        x, labels = run.data.x[:PLOTTED_POINT_COUNT], run.data.y[:PLOTTED_POINT_COUNT]
        output_image.set_data(run.network.predict(pixels).reshape(IMAGE_SIZE, IMAGE_SIZE))
        projection = project_last_hidden_layer(run.network, np.concatenate([x, grid]))
        projected_grid.set_data(_join_grid_lines(projection[len(x) :]))
        for y in (0, 1):
            input_markers[y].set_data(x[labels == y].T)
            projected_markers[y].set_data(projection[: len(x)][labels == y].T)

    return update_plots


@explorer
def stacked_layers(
    linear: Activation = LINEAR, nonlinear: Activation = TANH, collapse: CollapseFunction = collapse_layers
) -> View:
    view = View(
        localize_text("Linear layers cannot bend the plane", "Warstwy liniowe nie wyginają płaszczyzny"),
        column_count=2,
        row_count=2,
        height=5.6,
    )
    activations = linear, nonlinear
    plot_updaters = [
        _add_network_plots(view, input_axes, hidden_axes, activation)
        for input_axes, hidden_axes, activation in zip(
            view.axes[::2], view.axes[1::2], activations, strict=True
        )
    ]
    for axes in view.axes:
        axes.grid(False)
    view.add_legend()

    def update_frame(data: Dataset, depth: int, width: int) -> Iterator[str]:
        runs = [create_run(data, activation, depth, width) for activation in activations]
        for _ in range(STEP_COUNT // STEPS_PER_FRAME):
            for run, update_plots in zip(runs, plot_updaters, strict=True):
                list(run.run_steps(STEPS_PER_FRAME))
                update_plots(run)
            yield "\n".join(_format_caption(run, collapse) for run in runs)

    return view.bind_controls(
        update_frame,
        data=create_dropdown(
            localize_text("data", "dane"),
            {str(data.title): data for data in (datasets.xor(), datasets.rings())},
        ),
        depth=create_range_slider(localize_text("hidden layers", "warstwy ukryte"), 1, 4, 1, 2),
        width=create_range_slider(localize_text("neurons in each", "neurony w warstwie"), 1, 6, 1, 4),
    )
