"""The softmax distribution of three logits, with adjustable shift and temperature."""

import numpy as np

from actlab.activations import Function, softmax
from actlab.explorers._logits import CLASS_INDICES, LOGIT_LIMIT, SUBSCRIPTS, create_logit_sliders
from actlab.language import localize_text
from actlab.live.controls import create_discrete_slider, create_range_slider
from actlab.live.style import CLASS_COLORS, FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import View, explorer

BAR_WIDTH_POINTS = 36
TEMPERATURES = (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 100)


@explorer
def distribution(function: Function = softmax) -> View:
    view = View(
        localize_text("Softmax turns logits into a distribution", "Softmax zamienia logity w rozkład"),
        column_count=2,
    )
    left_axes, right_axes = view.axes
    class_count = len(CLASS_INDICES)
    left_axes.axhline(0, color=FOREGROUND_COLOR, linewidth=1)
    left_axes.set(
        xlim=(-0.6, class_count - 0.4), ylim=(-2.1 * LOGIT_LIMIT, 2.1 * LOGIT_LIMIT), ylabel="z + c"
    )
    left_axes.set_yticks(range(-2 * LOGIT_LIMIT, 2 * LOGIT_LIMIT + 1, LOGIT_LIMIT))
    left_axes.set_xticks(CLASS_INDICES, [f"z{index}" for index in SUBSCRIPTS])
    left_axes.set(
        title=localize_text("in: any numbers", "wejście: dowolne liczby"),
        xlabel=localize_text("logit", "logit"),
    )
    right_axes.axhline(1, color=MUTED_COLOR, linestyle=":", linewidth=1.2)
    right_axes.set(xlim=(-0.6, class_count + 0.6), ylim=(0, 1.05), ylabel="softmax((z + c) / T)")
    right_axes.set_xticks(
        range(class_count + 1), [*(f"p{index}" for index in SUBSCRIPTS), localize_text("sum", "suma")]
    )
    right_axes.set(
        title=localize_text("out: a distribution", "wyjście: rozkład"),
        xlabel=localize_text("probability", "prawdopodobieństwo"),
    )
    # A thick line draws several times faster than a rectangle.
    logit_bars, probability_bars = (
        [
            view.add_line(axes, color=CLASS_COLORS[i], linewidth=BAR_WIDTH_POINTS, solid_capstyle="butt")
            for i in CLASS_INDICES
        ]
        for axes in view.axes
    )
    for axes in view.axes:
        axes.grid(False, axis="x")

    def update_frame(shift: float, temperature: float, **logits: float) -> str:
        z = np.array(list(logits.values())) + shift
        p = function(z / temperature)
        cumulative = np.cumsum(p)
        for i in CLASS_INDICES:
            logit_bars[i].set_data([i, i], [0, z[i]])
            heights = np.array([0, p[i], np.nan, cumulative[i] - p[i], cumulative[i]])
            probability_bars[i].set_data([i, i, np.nan, class_count, class_count], heights)
        return localize_text(
            "The logits {z[0]:.1f}, {z[1]:.1f} and {z[2]:.1f} at T = {temperature} give the probabilities "
            "{p[0]:.3f}, {p[1]:.3f} and {p[2]:.3f}. Their sum is {total:.3f}.",
            "Logity {z[0]:.1f}; {z[1]:.1f} i {z[2]:.1f} przy T = {temperature} dają prawdopodobieństwa "
            "{p[0]:.3f}; {p[1]:.3f} i {p[2]:.3f}. Ich suma wynosi {total:.3f}.",
            z=z,
            temperature=temperature,
            p=p,
            total=cumulative[-1],
        )

    return view.bind_controls(
        update_frame,
        **create_logit_sliders(),
        shift=create_range_slider(
            localize_text("shift c", "przesunięcie c"), -LOGIT_LIMIT, LOGIT_LIMIT, 0.5, 0
        ),
        temperature=create_discrete_slider(localize_text("temperature T", "temperatura T"), TEMPERATURES, 1),
    )
