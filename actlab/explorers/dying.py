"""ReLU neurons that die from a low bias or a high learning rate, after which their weights are constant."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, to_rgba

from actlab.activations import RELU, Activation, Array
from actlab.experiments.single_layer import NEURON_COUNT, compute_hidden_z, create_single_layer_run
from actlab.language import localize_text
from actlab.live.controls import create_discrete_slider, create_range_slider
from actlab.live.style import MUTED_COLOR
from actlab.live.view import View, explorer
from actlab.neurons import dead_neurons

EPOCH_COUNT = 10
MIN_WEIGHT_CHANGE, MAX_WEIGHT_CHANGE = 1e-5, 100
DEAD_COLOR = to_rgba(MUTED_COLOR, 0.5)


class NeuronStatistics(NamedTuple):
    """Per neuron: the fraction of examples with z > 0, whether it is dead, and its last weight change."""

    active_fraction: Array
    dead: np.ndarray
    weight_change: Array
    accuracy: float


def generate_neuron_statistics(
    activation: Activation, bias: float, rate: float, find_dead: Any = dead_neurons, seed: int = 0
) -> Iterator[NeuronStatistics]:
    """Train, yielding statistics before the first epoch and after each epoch."""
    run = create_single_layer_run(activation, bias, rate, seed)
    layer = run.network.layers[0]

    def compute_statistics(previous_weights: Array) -> NeuronStatistics:
        z = compute_hidden_z(run)
        weight_change = np.linalg.norm(layer.w - previous_weights, axis=0)
        return NeuronStatistics(
            (z > 0).mean(axis=0), np.asarray(find_dead(z), dtype=bool), weight_change, run.test_score
        )

    previous_weights = layer.w.copy()
    yield compute_statistics(previous_weights)
    for _ in run.run_epochs(EPOCH_COUNT):
        yield compute_statistics(previous_weights)
        previous_weights = layer.w.copy()


@explorer
def dying(
    activation: Activation = RELU, find_dead: Any = dead_neurons, bias: float = -1, rate: float = 0.1
) -> View:
    """`bias` and `rate` initialise the sliders."""
    view = View(
        localize_text("Dead neurons stop learning", "Martwe neurony przestają się uczyć"),
        column_count=2,
        height=4.3,
        sharey=True,
        width_ratios=[3, 2],
    )
    left_axes, right_axes = view.axes
    row_numbers = np.arange(1, NEURON_COUNT + 1)
    extent = (-0.5, EPOCH_COUNT + 0.5, 0.5, NEURON_COUNT + 0.5)
    # The minimum opacity distinguishes a rarely active neuron from an empty cell.
    colormap = LinearSegmentedColormap.from_list(
        "activity", [to_rgba(activation.colour, 0.3), to_rgba(activation.colour, 1)]
    )
    activity_image, dead_image = (
        view.add_image(left_axes, smooth=False, extent=extent, cmap=cmap, vmin=0, vmax=1)
        for cmap in (colormap, ListedColormap([DEAD_COLOR]))
    )
    colorbar_label = localize_text("share of examples with z > 0", "udział przykładów, gdzie z > 0")
    view.figure.colorbar(
        activity_image, ax=left_axes, label=colorbar_label, location="bottom", aspect=30, ticks=[0, 0.5, 1]
    )
    for color, label in (
        (activation.colour, localize_text("alive", "żywy")),
        (DEAD_COLOR, localize_text("dead", "martwy")),
    ):
        left_axes.plot([], [], "s", color=color, markersize=9, markeredgewidth=0, label=label)
    left_axes.set(
        xlabel=localize_text("epoch", "epoka"),
        ylabel=localize_text("hidden neurons, sorted", "neurony ukryte, posortowane"),
        xlim=extent[:2],
        ylim=extent[2:],
        yticks=[1, *range(8, NEURON_COUNT + 1, 8)],
    )
    left_axes.grid(False)
    change_bars = view.add_line(right_axes, color=activation.colour, linewidth=4, solid_capstyle="butt")
    zero_label = localize_text("no change at all", "brak jakiejkolwiek zmiany")
    zero_markers = view.add_line(
        right_axes, "o", color=MUTED_COLOR, markersize=4, clip_on=False, label=zero_label
    )
    right_axes.set(
        xscale="log",
        xlim=(MIN_WEIGHT_CHANGE, MAX_WEIGHT_CHANGE),
        xticks=[1e-4, 0.01, 1, 100],
        xlabel=localize_text("weight change in the last epoch", "zmiana wag w ostatniej epoce"),
    )
    right_axes.minorticks_off()
    view.add_legend()

    def update_frame(bias: float, rate: float) -> Iterator[str]:
        active = np.full((EPOCH_COUNT + 1, NEURON_COUNT), np.nan)
        dead = np.zeros(active.shape, dtype=bool)
        for epoch, statistics in enumerate(generate_neuron_statistics(activation, bias, rate, find_dead)):
            active[epoch], dead[epoch] = statistics.active_fraction, statistics.dead
            order = np.lexsort([statistics.active_fraction, -dead.sum(axis=0)])
            activity_image.set_data(np.where(dead, np.nan, active).T[order])
            dead_image.set_data(np.where(dead, 1, np.nan).T[order])
            changes = statistics.weight_change[order]
            bar_ends = np.where(changes > 0, changes.clip(2 * MIN_WEIGHT_CHANGE), np.nan)
            bars = np.broadcast_arrays(MIN_WEIGHT_CHANGE, bar_ends, np.nan)
            change_bars.set_data(np.ravel(bars, order="F"), row_numbers.repeat(3))
            zero_markers.set_data(np.where(changes == 0, MIN_WEIGHT_CHANGE, np.nan), row_numbers)
            yield localize_text(
                "Dead neurons: {first} of {neurons} at the start, {last} after epoch {epoch}. "
                "Neurons whose weights did not change at all in that epoch: {still}. "
                "Test accuracy {accuracy:.0%}.",
                "Martwe neurony: {first} z {neurons} na starcie, {last} po epoce {epoch}. "
                "Neurony, których wagi w tej epoce wcale się nie zmieniły: {still}. "
                "Dokładność na zbiorze testowym {accuracy:.0%}.",
                first=dead[0].sum(),
                neurons=NEURON_COUNT,
                last=statistics.dead.sum(),
                epoch=epoch,
                still=np.sum(statistics.weight_change == 0),
                accuracy=statistics.accuracy,
            )

    return view.bind_controls(
        update_frame,
        bias=create_range_slider(localize_text("bias b", "wyraz wolny b"), -3, 0.5, 0.25, bias),
        rate=create_discrete_slider(
            localize_text("learning rate η", "współczynnik uczenia η"), [0.1, 0.3, 0.5, 1, 1.5, 2], rate
        ),
    )
