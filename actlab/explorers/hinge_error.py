"""The error of a sum of evenly spaced ReLU hinges on a sine wave, by the number of hinges."""

from collections.abc import Callable

import numpy as np

from actlab.activations import Array
from actlab.hinges import compute_hinge_outputs, hinge_weights
from actlab.language import localize_text
from actlab.live.controls import create_discrete_slider
from actlab.live.style import CLASS_COLORS, FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import View, explorer

HINGE_COUNTS = (4, 8, 16, 32, 64)
GRID = np.linspace(0, 2 * np.pi, 1025)

type WeightFunction = Callable[[Array, Array], Array]


def approximate_sine(hinge_count: int, compute_weights: WeightFunction = hinge_weights) -> Array:
    """Return, on `GRID`, the sum of `hinge_count` hinges that equals the sine at evenly spaced knots."""
    knots = np.linspace(0, 2 * np.pi, hinge_count + 1)
    return compute_hinge_outputs(GRID, knots, compute_weights(knots, np.sin(knots))).sum(axis=1)


@explorer
def hinge_error(compute_weights: WeightFunction = hinge_weights) -> View:
    view = View(
        localize_text("More hinges, smaller error", "Więcej zawiasów, mniejszy błąd"),
        column_count=2,
        width_ratios=[3, 2],
    )
    curve_axes, error_axes = view.axes
    curves = {count: approximate_sine(count, compute_weights) for count in HINGE_COUNTS}
    errors = {count: np.abs(curve - np.sin(GRID)).max() for count, curve in curves.items()}
    hinges_label = localize_text("hinges", "liczba zawiasów")
    curve_axes.plot(GRID, np.sin(GRID), "--", color=MUTED_COLOR, label="sin x")
    curve_axes.set(xlabel="x", ylabel="y", ylim=(-1.2, 1.2), yticks=[-1, 0, 1])
    curve_line = view.add_line(
        curve_axes, color=CLASS_COLORS[0], label=localize_text("sum of hinges", "suma zawiasów")
    )
    error_axes.loglog(HINGE_COUNTS, list(errors.values()), "o-", color=CLASS_COLORS[0], markersize=4)
    error_axes.set(
        xticks=HINGE_COUNTS, xlabel=hinges_label, ylabel=localize_text("largest error", "największy błąd")
    )
    error_axes.minorticks_off()
    marker = view.add_line(error_axes, "o", color=FOREGROUND_COLOR, markersize=8)
    view.add_legend()

    def update_frame(hinge_count: int) -> str:
        curve_line.set_data(GRID, curves[hinge_count])
        marker.set_data([hinge_count], [errors[hinge_count]])
        caption = localize_text(
            "With {count} hinges the largest error is {error:.2g}.",
            "Liczba zawiasów: {count}. Największy błąd wynosi {error:.2g}.",
            count=hinge_count,
            error=errors[hinge_count],
        )
        if hinge_count == HINGE_COUNTS[0]:
            return caption
        return caption + localize_text(
            " With half as many it is {ratio:.1f} times as large.",
            " Przy dwukrotnie mniejszej liczbie jest {ratio:.1f} raza większy.",
            ratio=errors[hinge_count // 2] / errors[hinge_count],
        )

    return view.bind_controls(update_frame, hinge_count=create_discrete_slider(hinges_label, HINGE_COUNTS, 8))
