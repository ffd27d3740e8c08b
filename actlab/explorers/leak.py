"""Leaky ReLU and its derivative, with a slider for α."""

from typing import Any

import numpy as np

from actlab.activations import LEAKY_RELU, RELU, Activation
from actlab.language import localize_text
from actlab.live.controls import create_discrete_slider
from actlab.live.style import FOREGROUND_COLOR, get_line_style
from actlab.live.view import View, explorer

Z_LIMIT = 4
MARKED_Z = -3.0


@explorer
def leak(activation: Activation = LEAKY_RELU) -> View:
    view = View(localize_text("Leaky ReLU for different α", "Leaky ReLU dla różnych α"), column_count=2)
    left_axes, right_axes = view.axes
    positive_grid = np.linspace(1e-9, Z_LIMIT, 9)
    # Split the grid at 0, so that no line crosses the derivative's discontinuity.
    grid = np.concatenate([-positive_grid[::-1], positive_grid])
    grid_with_gap = np.insert(grid, len(positive_grid), np.nan)
    baseline_style: dict[str, Any] = get_line_style(RELU) | {"linewidth": 5, "alpha": 0.4}
    left_axes.plot(grid, RELU.function(grid), **baseline_style)
    right_axes.plot(grid_with_gap, np.insert(RELU.derivative(grid), len(positive_grid), 0), **baseline_style)
    left_axes.set(title=localize_text("function", "funkcja"), ylabel="φ(z)", ylim=(-Z_LIMIT, Z_LIMIT))
    right_axes.set(title=localize_text("derivative", "pochodna"), ylabel="φ′(z)", ylim=(-0.1, 1.1))
    for axes in view.axes:
        axes.set(xlabel="z", xlim=(-Z_LIMIT, Z_LIMIT))
    curve, slope_curve = (view.add_line(axes, **get_line_style(activation)) for axes in view.axes)
    function_marker, derivative_marker = (
        view.add_line(axes, "o", color=FOREGROUND_COLOR) for axes in view.axes
    )
    view.add_legend()

    def update_frame(alpha: float) -> str:
        z = np.append(grid, MARKED_Z)
        values, slopes = activation.function(z, alpha), activation.derivative(z, alpha)
        curve.set_data(grid, values[:-1])
        slope_curve.set_data(grid_with_gap, np.insert(slopes[:-1], len(positive_grid), 0))
        function_marker.set_data([MARKED_Z], values[-1:])
        derivative_marker.set_data([MARKED_Z], slopes[-1:])
        return localize_text(
            "With α = {alpha}, the output at z = {z} is {value:.3g} and the slope there is {slope:.3g}. "
            "For ReLU both are 0.",
            "Dla α = {alpha} wyjście w punkcie z = {z} wynosi {value:.3g}, a nachylenie {slope:.3g}. "
            "Dla ReLU obie te liczby są równe 0.",
            alpha=alpha,
            z=MARKED_Z,
            value=values[-1],
            slope=slopes[-1],
        )

    alphas = [0.001, 0.01, 0.03, 0.05, *(tenths / 10 for tenths in range(1, 10)), 0.99]
    return view.bind_controls(update_frame, alpha=create_discrete_slider("α", alphas, 0.2))
