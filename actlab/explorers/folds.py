"""A two-neuron fold composed with itself, and its number of linear pieces by depth."""

import numpy as np

from actlab import hinges
from actlab.activations import Array, Function
from actlab.language import localize_text
from actlab.live.controls import create_range_slider
from actlab.live.style import CLASS_COLORS, FOREGROUND_COLOR
from actlab.live.view import View, explorer

MAX_DEPTH = 10
# Contains every corner of `MAX_DEPTH` folds.
GRID = np.linspace(0, 1, 2 ** (MAX_DEPTH + 1) + 1)
ROUNDING_TOLERANCE = 1e-6


def count_linear_pieces(values: Array) -> int:
    """Return the number of linear pieces of `values` on `GRID`, whose corners must lie on grid points."""
    return 1 + int(np.count_nonzero(np.abs(np.diff(values, 2)) > ROUNDING_TOLERANCE))


@explorer
def folds(fold: Function = hinges.fold) -> View:
    view = View(
        localize_text("Each layer doubles the pieces", "Każda warstwa podwaja liczbę odcinków"),
        column_count=2,
        width_ratios=[3, 2],
    )
    curve_axes, count_axes = view.axes
    outputs: list[Array] = [GRID]
    for _ in range(MAX_DEPTH):
        outputs.append(np.broadcast_to(fold(outputs[-1]), GRID.shape))
    piece_counts = [count_linear_pieces(output) for output in outputs]
    neuron_counts = 2 * np.arange(MAX_DEPTH + 1)
    curve_axes.set(xlim=(0, 1), ylim=(-0.05, 1.05), xlabel="x", ylabel=localize_text("output", "wyjście"))
    curve_line = view.add_line(curve_axes, color=CLASS_COLORS[0], linewidth=1.5)
    count_axes.semilogy(
        neuron_counts,
        piece_counts,
        color=CLASS_COLORS[0],
        label=localize_text("layers of two neurons", "warstwy po dwa neurony"),
    )
    count_axes.semilogy(
        neuron_counts,
        neuron_counts + 1,
        "--",
        color=CLASS_COLORS[1],
        label=localize_text("one layer, at most", "jedna warstwa, co najwyżej"),
    )
    count_axes.set(
        xticks=neuron_counts[::2],
        xlabel=localize_text("neurons", "liczba neuronów"),
        ylabel=localize_text("straight pieces", "liczba odcinków"),
    )
    markers = view.add_line(count_axes, "o", color=FOREGROUND_COLOR)
    view.add_legend()

    def update_frame(depth: int) -> str:
        curve_line.set_data(GRID, outputs[depth])
        markers.set_data([2 * depth] * 2, [piece_counts[depth], 2 * depth + 1])
        return localize_text(
            "Layers: {depth}, neurons: {neurons}, straight pieces: {pieces}. "
            "The same neurons in one layer give at most {limit}.",
            "Warstwy: {depth}, neurony: {neurons}, odcinki: {pieces}. "
            "Te same neurony w jednej warstwie dają najwyżej {limit}.",
            depth=depth,
            neurons=2 * depth,
            pieces=piece_counts[depth],
            limit=2 * depth + 1,
        )

    return view.bind_controls(
        update_frame, depth=create_range_slider(localize_text("layers", "warstwy"), 1, MAX_DEPTH, 1, 4)
    )
