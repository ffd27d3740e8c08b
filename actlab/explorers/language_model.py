"""The pre-activations of distilgpt2's feed-forward layers, under the curve of an activation."""

from collections.abc import Callable, Sequence

import numpy as np

from actlab.activations import GELU, RELU, SILU, Activation, Array, Function
from actlab.explorers._propagation_plots import create_activation_dropdown
from actlab.language import localize_text
from actlab.layer_statistics import negative_slope_share
from actlab.live.controls import create_range_slider
from actlab.live.style import CLASS_COLORS, FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import View, explorer
from actlab.samples import load_distilgpt2

Z_LIMITS = (-5, 3)
BIN_EDGES = np.linspace(*Z_LIMITS, 65)
BIN_CENTRES = (BIN_EDGES[1:] + BIN_EDGES[:-1]) / 2
CURVE_Z = np.linspace(*Z_LIMITS, 321)


@explorer
def language_model(
    activations: Sequence[Activation] = (GELU, RELU, SILU),
    compute_share: Callable[[Array, Function], float] = negative_slope_share,
) -> View:
    sample = load_distilgpt2()
    title = localize_text("Pre-activations of distilgpt2", "Pobudzenia w modelu distilgpt2")
    view = View(title, row_count=2, height=4, sharex=True)
    curve_axes, histogram_axes = view.axes
    curve_axes.axhline(0, color=MUTED_COLOR, linewidth=1)
    curve_axes.set(ylabel="φ(z)", xlim=Z_LIMITS, ylim=(-0.4, 1), yticks=[0, 0.5, 1])
    histogram_axes.set(
        xlabel="z", ylabel=localize_text("share of values (%)", "udział wartości (%)"), ylim=(0, 10)
    )
    curve_line = view.add_line(curve_axes, color=FOREGROUND_COLOR, linewidth=1.5)
    falling_line = view.add_line(curve_axes, color=CLASS_COLORS[1], linewidth=4, solid_capstyle="butt")
    bar_lines = [
        view.add_line(histogram_axes, color=color, linewidth=6, solid_capstyle="butt", label=label)
        for color, label in (
            (CLASS_COLORS[1], localize_text("negative slope", "pochodna ujemna")),
            (CLASS_COLORS[0], localize_text("zero or positive slope", "pochodna zerowa lub dodatnia")),
        )
    ]
    view.add_legend()

    def update_frame(activation: Activation, block: int) -> str:
        z, values = sample.z[block - 1], activation.function(CURVE_Z)
        curve_line.set_data(CURVE_Z, values)
        falling_line.set_data(CURVE_Z, np.where(activation.derivative(CURVE_Z) < 0, values, np.nan))
        percentages = 100 * np.histogram(z, BIN_EDGES)[0] / z.size
        is_falling = activation.derivative(BIN_CENTRES) < 0
        for line, mask in zip(bar_lines, (is_falling, ~is_falling), strict=True):
            line.set_data(BIN_CENTRES[mask].repeat(3), np.outer(percentages[mask], [0, 1, np.nan]).ravel())
        caption = localize_text(
            "Block {block}: {negative:.0%} of the pre-activations are negative, "
            "and {share:.0%} lie where {name} falls.",
            "Blok {block}: {negative:.0%} pobudzeń jest ujemnych, "
            "a {share:.0%} leży tam, gdzie {name} maleje.",
            block=block,
            negative=np.mean(z < 0),
            share=float(compute_share(z, activation.derivative)),
            name=activation.label,
        )
        if activation.name in sample.perplexities:
            caption += localize_text(
                "\nPerplexity with {name} in every block: {value:.1f}. As trained: {original:.1f}.",
                "\nPerpleksja z {name} we wszystkich blokach: {value:.1f}. W oryginale: {original:.1f}.",
                name=activation.label,
                value=sample.perplexities[activation.name],
                original=sample.perplexities["original"],
            )
        return caption

    return view.bind_controls(
        update_frame,
        activation=create_activation_dropdown(activations),
        block=create_range_slider(localize_text("block", "blok"), 1, len(sample.z), 1, 3),
    )
