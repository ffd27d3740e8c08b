"""An activation with its tangent, beside its derivative."""

import numpy as np

from actlab.activations import Activation
from actlab.language import localize_text
from actlab.live.controls import create_range_slider
from actlab.live.style import (
    DISCONTINUITY_THRESHOLD,
    FOREGROUND_COLOR,
    compute_slopes_around,
    get_line_style,
    mask_discontinuities,
)
from actlab.live.view import View, explorer


@explorer
def tangent(activation: Activation, reach: float = 6, start: float = 1) -> View:
    """Plot the tangent of `activation` at a selectable z between −`reach` and `reach`."""
    view = View(
        localize_text(
            "{name}: the function and its slope", "{name}: funkcja i jej nachylenie", name=activation.label
        ),
        column_count=2,
    )
    left_axes, right_axes = view.axes
    grid = np.linspace(-reach, reach, 481)
    left_axes.plot(grid, activation.function(grid), **get_line_style(activation))
    right_axes.plot(grid, mask_discontinuities(activation.derivative(grid)), **get_line_style(activation))
    right_axes.update_datalim([(0, 0)])
    left_axes.set(title=activation.label, ylabel="φ(z)")
    right_axes.set(title=localize_text("derivative", "pochodna"), ylabel="φ′(z)")
    for axes in view.axes:
        axes.set(xlabel="z", xlim=(-reach, reach))
        axes.margins(y=0.1)
    tangent_line = view.add_line(left_axes, color=FOREGROUND_COLOR, linewidth=1.2)
    function_marker, derivative_marker = (
        view.add_line(axes, "o", color=FOREGROUND_COLOR, clip_on=False) for axes in view.axes
    )
    span = np.array([-reach, reach]) / 3

    def update_frame(z: float) -> str:
        point = np.array([z], dtype=float)
        (value,), (left_slope, slope, right_slope) = (
            activation.function(point),
            compute_slopes_around(activation, z),
        )
        tangent_line.set_data(z + span, value + slope * span)
        function_marker.set_data(point, [value])
        derivative_marker.set_data(point, [slope])
        tangent_line.set_visible(abs(right_slope - left_slope) < DISCONTINUITY_THRESHOLD)
        if not tangent_line.get_visible():
            return localize_text(
                "At z = {z} there is a kink and no tangent: the slope is {before:.3g} from the left and "
                "{after:.3g} from the right. The code returns {slope:.3g}.",
                "W punkcie z = {z} wykres ma załamanie i nie ma stycznej: nachylenie wynosi {before:.3g} "
                "z lewej i {after:.3g} z prawej strony. Kod zwraca {slope:.3g}.",
                z=z,
                before=left_slope,
                after=right_slope,
                slope=slope,
            )
        return localize_text(
            "At z = {z} the output is {value:.3g} and the tangent's slope is {slope:.3g}.",
            "Dla z = {z} wyjście wynosi {value:.3g}, a nachylenie stycznej {slope:.3g}.",
            z=z,
            value=value,
            slope=slope,
        )

    return view.bind_controls(update_frame, z=create_range_slider("z", -reach, reach, 0.1, start))
