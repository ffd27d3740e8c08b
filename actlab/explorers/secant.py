"""The difference quotient: the secant approaches the tangent as h decreases, until rounding dominates."""

import numpy as np

from actlab import basics
from actlab.activations import TANH, Array, Function
from actlab.language import localize_text
from actlab.live.controls import create_discrete_slider, create_range_slider
from actlab.live.style import FOREGROUND_COLOR, MUTED_COLOR, get_line_style
from actlab.live.view import View, explorer

STEP_SIZES = (2, 1, 0.5, *(float(f"1e-{power}") for power in range(1, 18)))
MIN_PLOTTED_ERROR = 1e-15


def estimate_slopes(numerical_derivative: Function, z: float) -> Array:
    """Return the numerical derivative of tanh at `z` for each of `STEP_SIZES`."""
    return np.concatenate(
        [numerical_derivative(TANH.function, np.array([z], dtype=float), h) for h in STEP_SIZES]
    )


@explorer
def secant(numerical_derivative: Function = basics.numerical_derivative) -> View:
    view = View(localize_text("Measuring a slope", "Pomiar nachylenia"), column_count=2, height=3.2)
    left_axes, right_axes = view.axes
    grid = np.linspace(-4, 4, 161)
    left_axes.plot(grid, TANH.function(grid), **get_line_style(TANH))
    tangent = view.add_line(
        left_axes, "--", color=MUTED_COLOR, linewidth=1.5, label=localize_text("tangent", "styczna")
    )
    secant_line = view.add_line(
        left_axes,
        "o-",
        color=FOREGROUND_COLOR,
        linewidth=1.2,
        markersize=4,
        label=localize_text("secant", "sieczna"),
    )
    left_axes.set(xlim=(-4, 4), ylim=(-1.5, 1.5), xlabel="z", ylabel="φ(z)")
    error_line = view.add_line(right_axes, color=TANH.colour, linewidth=1.5)
    selected_marker = view.add_line(right_axes, "o", color=FOREGROUND_COLOR, clip_on=False)
    right_axes.set(
        xscale="log",
        yscale="log",
        xlim=(1e-18, 10),
        ylim=(MIN_PLOTTED_ERROR, 10),
        xticks=[1, 1e-5, 1e-10, 1e-15],
        yticks=[1, 1e-5, 1e-10, 1e-15],
    )
    right_axes.minorticks_off()
    right_axes.set_xlabel("h")
    right_axes.set_ylabel(localize_text("error of the measured slope", "błąd zmierzonego nachylenia"))
    view.add_legend()

    def update_frame(z: float, h: float) -> str:
        point, step_index = np.array([z], dtype=float), STEP_SIZES.index(h)
        exact, estimates = TANH.derivative(point)[0], estimate_slopes(numerical_derivative, z)
        errors = np.abs(estimates - exact)
        line_offsets, point_offsets = np.array([-8.0, 8.0]), np.array([-h, h])
        tangent.set_data(z + line_offsets, TANH.function(point) + exact * line_offsets)
        middle = TANH.function(z + point_offsets).mean()
        offsets = np.array([line_offsets[0], *point_offsets, line_offsets[1]])
        secant_line.set_data(z + offsets, middle + estimates[step_index] * offsets)
        error_line.set_data(STEP_SIZES, errors.clip(MIN_PLOTTED_ERROR))
        selected_marker.set_data([h], [max(errors[step_index], MIN_PLOTTED_ERROR)])
        return localize_text(
            "Measured slope {measured:.6f}; true slope {exact:.6f}; error {gap:.2g}.",
            "Nachylenie zmierzone: {measured:.6f}; prawdziwe: {exact:.6f}; błąd: {gap:.2g}.",
            measured=estimates[step_index],
            exact=exact,
            gap=errors[step_index],
        )

    return view.bind_controls(
        update_frame,
        z=create_range_slider("z", -1.5, 1.5, 0.1, 0.5),
        h=create_discrete_slider("h", sorted(STEP_SIZES), 1),
    )
