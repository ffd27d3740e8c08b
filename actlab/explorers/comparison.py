"""Activations and their derivatives: side by side, or overlaid with a magnified negative part."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes

from actlab.activations import ACTIVATIONS, Activation, Array
from actlab.explorers._activation_list import resolve_activations
from actlab.language import format_number, localize_text
from actlab.live.controls import create_range_slider
from actlab.live.style import (
    DISCONTINUITY_THRESHOLD,
    FOREGROUND_COLOR,
    compute_slopes_around,
    get_line_style,
    mask_discontinuities,
)
from actlab.live.view import View, explorer

MAX_COLUMN_COUNT = 5
# A negative part shallower than this fraction of the function's maximum is magnified in an inset.
INSET_THRESHOLD = 0.02
CURVE_NAMES = ("φ(z)", "φ′(z)")


def _add_negative_inset(axes: Axes, grid: Array, values: Array, colour: str) -> None:
    minimum = values.min()
    inset = axes.inset_axes((0.08, 0.52, 0.48, 0.44), xlim=(grid[0], 1), ylim=(1.2 * minimum, -minimum))
    inset.plot(grid, values, color=colour, linewidth=1.5)
    inset.axhline(0, color=FOREGROUND_COLOR, linewidth=0.5)
    inset.set(xticks=[], yticks=[])
    inset.spines[:].set_visible(True)
    inset.text(0.05, 0.92, localize_text("zoom", "zbliżenie"), transform=inset.transAxes, va="top", size=7)
    inset.set_xlabel(f"φ({format_number(grid[0])}) = {format_number(minimum, '.2g')}", size=7, labelpad=2)


def _create_separate_axes(
    title: str, activations: Sequence[Activation], grid: Array, curves: Array
) -> tuple[View, list[Sequence[Axes]]]:
    """Return the view, and each activation's axes: its function above, its derivative below."""
    band_count = ceil(len(activations) / MAX_COLUMN_COUNT)
    column_count = ceil(len(activations) / band_count)
    view = View(
        title, column_count, 2 * band_count, height=0.3 + 3.1 * band_count, height_ratios=[3, 2] * band_count
    )
    axes_pairs = np.reshape(np.array(view.axes), (band_count, 2, column_count)).swapaxes(1, 2).reshape(-1, 2)
    for unused_axes in axes_pairs[len(activations) :].flat:
        unused_axes.set_axis_off()
    for index, (activation, axes_pair) in enumerate(zip(activations, axes_pairs, strict=False)):
        for axes, curve, name in zip(axes_pair, curves[index], CURVE_NAMES, strict=True):
            axes.plot(grid, curve, color=activation.colour)
            # Include 0 and 1, so that the bounds have ticks and the slopes are comparable.
            axes.update_datalim([(0, 0), (0, 1)])
            axes.margins(x=0, y=0.08)
            axes.set(xticks=[0.75 * grid[0], 0, 0.75 * grid[-1]], ylabel="" if index % column_count else name)
            axes.locator_params("y", nbins=5, integer=True)
        axes_pair[0].set_title(f"({chr(ord('a') + index)}) {activation.label}")
        axes_pair[0].tick_params(labelbottom=False)
        axes_pair[1].set_xlabel("z")
        values = curves[index, 0]
        if 0 < -values[0] < INSET_THRESHOLD * values.max() and values.argmin() == 0:
            _add_negative_inset(axes_pair[0], grid, values, activation.colour)
    return view, list(axes_pairs[: len(activations)])


def _create_overlaid_axes(
    title: str, activations: Sequence[Activation], grid: Array, curves: Array, dip_depth: float
) -> tuple[View, list[Sequence[Axes]]]:
    """Return the view, and the shared axes for each activation: function, derivative, magnified function."""
    view = View(title, column_count=0, height=4.2)
    named_axes = view.figure.subplot_mosaic("fz;dz", width_ratios=[2, 3])
    view.axes = [named_axes[name] for name in "fdz"]
    for activation, (values, slopes) in zip(activations, curves, strict=True):
        for axes, curve in zip(view.axes, (values, slopes, values), strict=True):
            axes.plot(grid, curve, **get_line_style(activation))
    for axes, name in zip(view.axes, (*CURVE_NAMES, CURVE_NAMES[0]), strict=True):
        axes.set(xlim=(grid[0], grid[-1]), xlabel="z", ylabel=name)
    named_axes["z"].set(
        xlim=(grid[0], 1),
        ylim=(-1.4 * dip_depth, 1.4 * dip_depth),
        title=localize_text("the dips, magnified", "dołki w powiększeniu"),
    )
    view.add_legend(column_count=MAX_COLUMN_COUNT)
    return view, [view.axes] * len(activations)


@explorer
def comparison(activations: Sequence[Activation | str] = (), reach: float = 4, start: float = 1) -> View:
    """Plot `activations`, given as objects or registered names; by default, all elementwise ones.

    Up to `MAX_COLUMN_COUNT` activations are overlaid if at least two have a dip: a negative local minimum.
    """
    resolved_activations = resolve_activations(
        activations or [activation for activation in ACTIVATIONS.values() if activation.elementwise]
    )
    title = localize_text("Activations and their derivatives", "Funkcje aktywacji i ich pochodne")
    grid = np.linspace(-reach, reach, 320)
    curves = np.array(
        [
            [activation.function(grid), mask_discontinuities(activation.derivative(grid))]
            for activation in resolved_activations
        ]
    )
    dip_depths = [-values.min() for values in curves[:, 0] if -np.inf < values.min() < min(values[0], 0)]
    if len(dip_depths) >= 2 and len(resolved_activations) <= MAX_COLUMN_COUNT:
        view, axes_groups = _create_overlaid_axes(title, resolved_activations, grid, curves, max(dip_depths))
    else:
        view, axes_groups = _create_separate_axes(title, resolved_activations, grid, curves)
    marker_groups = [
        [view.add_line(axes, "o", color=FOREGROUND_COLOR, markersize=5) for axes in axes_group]
        for axes_group in axes_groups
    ]

    def update_frame(z: float) -> str:
        point = np.array([z], dtype=float)
        summaries = []
        for activation, markers in zip(resolved_activations, marker_groups, strict=True):
            (value,), (left_slope, slope, right_slope) = (
                activation.function(point),
                compute_slopes_around(activation, z),
            )
            for marker, y in zip(markers, (value, slope, value), strict=False):
                marker.set_data(point, [y])
            if abs(right_slope - left_slope) < DISCONTINUITY_THRESHOLD:
                slope_text = localize_text("slope {slope:.2g}", "nachylenie {slope:.2g}", slope=slope)
            else:
                slope_text = localize_text("a kink", "załamanie")
            summaries.append(f"{activation.label}: {format_number(value, '.3g')} ({slope_text})")
        return localize_text("At z = {z}, {all}.", "Dla z = {z} – {all}.", z=z, all="; ".join(summaries))

    return view.bind_controls(update_frame, z=create_range_slider("z", -reach, reach, 0.1, start))
