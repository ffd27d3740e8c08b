"""Compares a student's derivative with difference quotients of the function."""

import numpy as np
from numpy.typing import NDArray

from actlab.activations import Activation, Array
from actlab.explorers._activation_list import resolve_activations
from actlab.language import localize_text
from actlab.live.controls import create_range_slider
from actlab.live.style import ALERT_COLOR, CLASS_COLORS, FOREGROUND_COLOR
from actlab.live.view import View, explorer

Z_LIMIT = 5
PLOTTED_Z = np.linspace(-Z_LIMIT, Z_LIMIT, 401).round(10)
# An error may occur only outside the plotted range, so the checked range is wider.
CHECKED_Z = np.union1d(PLOTTED_Z, np.linspace(-30, 30, 241))
STEP_SIZE = 1e-6
TOLERANCE = 1e-5
MAX_PLOTTED_VALUE = 1000


def compare_derivatives(activation: Activation, z: Array) -> tuple[Array, Array, NDArray[np.bool_]]:
    """Return the analytic derivative, the numerical derivative, and a mask of their mismatches."""
    left_value, value, right_value = (activation.function(z + shift) for shift in (-STEP_SIZE, 0, STEP_SIZE))
    left_slope, right_slope = (value - left_value) / STEP_SIZE, (right_value - value) / STEP_SIZE
    analytic, numerical = activation.derivative(z), (left_slope + right_slope) / 2
    # Accept any slope between the one-sided ones, as at a kink. Rounding error grows with `value`.
    tolerance = (
        np.abs(right_slope - left_slope) / 2
        + TOLERANCE * np.maximum(1, np.abs(numerical))
        + 1e-9 * np.abs(value)
    )
    return analytic, numerical, ~(np.abs(analytic - numerical) <= tolerance) | ~np.isfinite(analytic)


def format_check_result(z: Array, analytic: Array, numerical: Array, mismatch_mask: NDArray[np.bool_]) -> str:
    if (overflowed := ~np.isfinite(analytic + numerical)).any():
        return localize_text(
            "The derivative cannot be checked: at z = {z:.3g} it, or the function, is not a finite number.",
            "Nie da się sprawdzić pochodnej: dla z = {z:.3g} ona albo sama funkcja nie ma "
            "skończonej wartości.",
            z=min(z[overflowed], key=abs),
        )
    if mismatch_mask.any():
        visible = mismatch_mask & (np.abs(z) <= Z_LIMIT)
        worst_index = np.argmax(
            np.where(visible if visible.any() else mismatch_mask, np.abs(analytic - numerical), -1)
        )
        return localize_text(
            "The derivative does NOT match the function at {count} of {total} points. "
            "At z = {z:.3g} it gives "
            "{claimed:.6g}, but the function's slope is {measured:.6g}. Correct it before you train.",
            "Pochodna NIE zgadza się z funkcją w {count} z {total} punktów. "
            "Dla z = {z:.3g} daje {claimed:.6g}, "
            "a nachylenie funkcji wynosi {measured:.6g}. Popraw ją przed uczeniem sieci.",
            count=int(mismatch_mask.sum()),
            total=len(z),
            z=z[worst_index],
            claimed=analytic[worst_index],
            measured=numerical[worst_index],
        )
    agreement = localize_text(
        "The derivative matches the function at all {total} points from z = {low:g} to {high:g}.",
        "Pochodna zgadza się z funkcją we wszystkich {total} punktach od z = {low:g} do {high:g}.",
        total=len(z),
        low=z[0],
        high=z[-1],
    )
    if not analytic.any():
        return f"{agreement} " + localize_text(
            "But it is 0 at all of them, so no gradient gets through.",
            "Wszędzie jednak wynosi 0, więc gradient nie przejdzie.",
        )
    if np.ptp(analytic) == 0:
        return f"{agreement} " + localize_text(
            "But it is constant, and layers of a linear function collapse into one layer.",
            "Jest jednak stała, a warstwy z funkcją liniową składają się w jedną.",
        )
    return agreement


def _mask_large_values(values: Array) -> Array:
    return np.where(np.abs(values) <= MAX_PLOTTED_VALUE, values, np.nan)


@explorer
def derivative_check(activation: Activation) -> View:
    (activation,) = resolve_activations([activation])
    view = View(
        localize_text("Does the derivative fit the function?", "Czy pochodna pasuje do funkcji?"),
        column_count=2,
    )
    left_axes, right_axes = view.axes
    left_axes.set(title=localize_text("function", "funkcja"), xlabel="z", ylabel="φ(z)")
    right_axes.set(title=localize_text("derivative", "pochodna"), xlabel="z", ylabel="φ′(z)")
    summary = format_check_result(CHECKED_Z, *compare_derivatives(activation, CHECKED_Z))
    analytic, numerical, mismatch_mask = compare_derivatives(activation, PLOTTED_Z)
    left_axes.plot(PLOTTED_Z, _mask_large_values(activation.function(PLOTTED_Z)), color=activation.colour)
    right_axes.plot(
        PLOTTED_Z,
        _mask_large_values(analytic),
        color=activation.colour,
        label=localize_text("your formula", "twój wzór"),
    )
    # Every tenth point, skipping z = 0, where a discontinuity gives a very large quotient.
    right_axes.plot(
        PLOTTED_Z[5::10],
        _mask_large_values(numerical[5::10]),
        ".",
        color=CLASS_COLORS[2],
        label=localize_text("measured slope", "zmierzone nachylenie"),
    )
    if mismatch_mask.any():
        marked_indices = np.flatnonzero(mismatch_mask)[:: max(1, mismatch_mask.sum() // 20)]
        label = localize_text("mismatch", "niezgodność")
        right_axes.plot(
            PLOTTED_Z[marked_indices],
            _mask_large_values(analytic[marked_indices]),
            "x",
            color=ALERT_COLOR,
            markersize=5,
            label=label,
        )
    for axes in view.axes:
        axes.set(xlim=(-Z_LIMIT, Z_LIMIT), ylim=axes.get_ylim())
    tangent = view.add_line(
        left_axes,
        color=CLASS_COLORS[1],
        label=localize_text("tangent by your formula", "styczna według twojego wzoru"),
    )
    function_marker, derivative_marker = (
        view.add_line(axes, "o", color=FOREGROUND_COLOR, markersize=5) for axes in view.axes
    )
    view.add_legend()

    def update_frame(z: float) -> str:
        point, span = np.array([z], dtype=float), np.array([-1.5, 1.5])
        value, (slope, quotient, _) = activation.function(point), compare_derivatives(activation, point)
        tangent.set_data(z + span, _mask_large_values(value + slope * span))
        function_marker.set_data(point, _mask_large_values(value))
        derivative_marker.set_data(point, _mask_large_values(slope))
        return localize_text(
            "{overall} At the marked z = {z}: formula {slope:.4g}, measurement {quotient:.4g}.",
            "{overall} W zaznaczonym punkcie z = {z}: wzór {slope:.4g}, pomiar {quotient:.4g}.",
            overall=summary,
            z=z,
            slope=slope[0],
            quotient=quotient[0].round(8),
        )

    return view.bind_controls(update_frame, z=create_range_slider("z", -Z_LIMIT, Z_LIMIT, 0.1, 1))
