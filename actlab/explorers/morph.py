"""Transforms the sigmoid into tanh by scaling its input, and scaling and shifting its output."""

import numpy as np

from actlab.activations import SIGMOID, TANH, Activation
from actlab.language import localize_text
from actlab.live.controls import create_range_slider
from actlab.live.style import get_line_style
from actlab.live.view import View, explorer


@explorer
def morph(sigmoid: Activation = SIGMOID, tanh: Activation = TANH) -> View:
    view = View(
        localize_text("From the sigmoid to tanh", "Od sigmoidy do tangensa hiperbolicznego"), column_count=2
    )
    left_axes, right_axes = view.axes
    grid = np.linspace(-4, 4, 121)
    target = tanh.function(grid)
    left_axes.plot(grid, target, **get_line_style(tanh), linewidth=4)
    right_axes.plot(grid, tanh.derivative(grid), **get_line_style(tanh), linewidth=4)
    style = get_line_style(sigmoid) | {"linestyle": "--", "label": "s · σ(kz) + c"}
    curve, slope_curve = (view.add_line(axes, **style) for axes in view.axes)
    left_axes.set(xlim=(-4, 4), ylim=(-1.6, 2.6), xlabel="z", ylabel="φ(z)")
    right_axes.set(xlim=(-4, 4), ylim=(-0.05, 1.95), xlabel="z", ylabel="φ′(z)")
    view.add_legend()

    def update_frame(s: float, k: float, c: float) -> str:
        values, slopes = s * sigmoid.function(k * grid) + c, s * k * sigmoid.derivative(k * grid)
        curve.set_data(grid, values)
        slope_curve.set_data(grid, slopes)
        max_difference = np.abs(values - target).max()
        description = localize_text(
            "Outputs lie between {low} and {high}, and the steepest slope is {steepest:.3g}.",
            "Wyjścia leżą między {low} a {high}, a największe nachylenie to {steepest:.3g}.",
            low=c,
            high=c + s,
            steepest=slopes.max(),
        )
        if max_difference < 1e-8:
            return description + localize_text(
                " The curves coincide: this is tanh.", " Krzywe się pokrywają: to już tanh."
            )
        return description + localize_text(
            " The largest distance from tanh is {gap:.2f}.",
            " Największa odległość od tanh wynosi {gap:.2f}.",
            gap=max_difference,
        )

    return view.bind_controls(
        update_frame,
        s=create_range_slider(localize_text("stretch s", "rozciągnięcie s"), 0.5, 2.5, 0.25, 1),
        k=create_range_slider(localize_text("squeeze k", "ściśnięcie k"), 0.5, 3, 0.25, 1),
        c=create_range_slider(localize_text("shift c", "przesunięcie c"), -1.5, 0, 0.25, 0),
    )
