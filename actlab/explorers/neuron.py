"""One neuron with two inputs: its output over the input plane, and z and a for one example."""

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from actlab import basics
from actlab.activations import LINEAR, RELU, SIGMOID, TANH, Activation, Array, Function
from actlab.language import localize_text
from actlab.live.controls import create_dropdown, create_range_slider
from actlab.live.palette_image import SIGNED_PALETTE, PaletteImage, quantize_signed_values
from actlab.live.style import DIVERGING_COLORMAP, FOREGROUND_COLOR, get_line_style
from actlab.live.view import View, explorer

INPUT_LIMIT = 3.0
GRID_SIZE = 120
CONTOUR_LEVELS = np.arange(-2, 2.1, 0.25)
EXAMPLE = np.array([[2.0, -1.0]])
ACTIVATION_OPTIONS = (TANH, SIGMOID, RELU, LINEAR)


def compute_zero_line(w: Array, b: float | Array) -> Array:
    """Return two distant points, one per row, on the line z = 0; no points if `w` is zero.

    If `b` is an array, the result has one such matrix for each of its elements.
    """
    offsets = [-2 * INPUT_LIMIT, 2 * INPUT_LIMIT]
    if not w.any():
        return np.empty((*np.shape(b), 0, 2))
    direction = np.array([-w[1], w[0]]) / np.linalg.norm(w)
    return np.multiply.outer(b, -w / (w @ w))[..., None, :] + np.outer(offsets, direction)


def compute_contours(activation: Activation, w: Array, b: float) -> Array:
    """Return the lines on which the monotonic `activation` equals `CONTOUR_LEVELS`, separated by NaN rows."""
    z = np.linspace(-4, 4, 801)
    a = activation.function(z)
    levels = CONTOUR_LEVELS[(a.min() < CONTOUR_LEVELS) & (a.max() > CONTOUR_LEVELS)]
    lines = compute_zero_line(w, b - np.interp(levels, a, z))
    return np.concatenate([lines, np.full((len(levels), 1, 2), np.nan)], axis=1).reshape(-1, 2)


@explorer
def neuron(pre_activation: Function = basics.pre_activation) -> View:
    view = View(
        localize_text("One neuron", "Pojedynczy neuron"), column_count=2, height=3.2, width_ratios=[5, 4]
    )
    left_axes, right_axes = view.axes
    centres = INPUT_LIMIT * ((2 * np.arange(GRID_SIZE) + 1) / GRID_SIZE - 1)
    plane = np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2)
    output_image = view.add_dynamic_artist(PaletteImage(left_axes))
    output_image.set_extent((-INPUT_LIMIT, INPUT_LIMIT, -INPUT_LIMIT, INPUT_LIMIT))
    color_scale = ScalarMappable(Normalize(-1, 1), DIVERGING_COLORMAP)
    view.figure.colorbar(color_scale, ax=left_axes, ticks=[-1, 0, 1], extend="both").ax.set_title("a", pad=14)
    contour_label = localize_text("contours of a, 0.25 apart", "poziomice a co 0,25")
    contours = view.add_line(left_axes, color=FOREGROUND_COLOR, linewidth=0.6, alpha=0.5, label=contour_label)
    boundary_line = view.add_line(left_axes, "--", color=FOREGROUND_COLOR, linewidth=1.2, label="z = 0")
    label = localize_text("the example x = (2, −1)", "przykład x = (2; −1)")
    view.add_line(left_axes, "o", color=FOREGROUND_COLOR, label=label).set_data(*EXAMPLE.T)
    left_axes.set(
        xlim=(-INPUT_LIMIT, INPUT_LIMIT), ylim=(-INPUT_LIMIT, INPUT_LIMIT), xlabel="x₁", ylabel="x₂"
    )
    grid = np.linspace(-8, 8, 129)
    curve, point = view.add_line(right_axes), view.add_line(right_axes, "o", color=FOREGROUND_COLOR)
    right_axes.set(xlim=(-8, 8), ylim=(-3, 3), xlabel="z", ylabel="a = φ(z)")
    view.add_legend()

    def update_frame(w1: float, w2: float, b: float, activation: Activation) -> str:
        w = np.array([w1, w2], dtype=float)
        outputs = activation.function(pre_activation(plane, w, b)).reshape(GRID_SIZE, GRID_SIZE)
        output_image.set_pixels(quantize_signed_values(outputs), SIGNED_PALETTE)
        boundary_line.set_data(*compute_zero_line(w, b).T)
        contours.set_data(*compute_contours(activation, w, b).T)
        z = pre_activation(EXAMPLE, w, b)
        a = activation.function(z)
        curve.set(data=(grid, activation.function(grid)), **get_line_style(activation))
        point.set_data(z, a)
        return localize_text(
            "The marked example has pre-activation z = {z:.2f} and output ({name}) a = {a:.2f}.",
            "Dla zaznaczonego przykładu pobudzenie wynosi z = {z:.2f}, a wyjście ({name}) a = {a:.2f}.",
            z=z[0],
            a=a[0],
            name=activation.label,
        )

    return view.bind_controls(
        update_frame,
        w1=create_range_slider(localize_text("weight w₁", "waga w₁"), -2, 2, 0.1, 0.5),
        w2=create_range_slider(localize_text("weight w₂", "waga w₂"), -2, 2, 0.1, 1.5),
        b=create_range_slider(localize_text("bias b", "wyraz wolny b"), -2, 2, 0.1, 1),
        activation=create_dropdown("φ", {activation.label: activation for activation in ACTIVATION_OPTIONS}),
    )
