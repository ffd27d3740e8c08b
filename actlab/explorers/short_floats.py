"""The exponential and the sigmoid's slope, with their values stored in a short floating-point format."""

from typing import Any

import numpy as np

from actlab.activations import Function, sigmoid, sigmoid_derivative
from actlab.language import localize_text
from actlab.live.controls import create_dropdown
from actlab.live.style import ALERT_COLOR, CLASS_COLORS, MUTED_COLOR
from actlab.live.view import View, explorer
from actlab.number_formats import BFLOAT16, FLOAT16, FLOAT32, NumberFormat

EXPONENTIAL_Z = np.linspace(0, 100, 501)
SIGMOID_Z = np.linspace(0, 20, 1001)
MIN_SHOWN_SLOPE = 1e-10
MAX_SHOWN_VALUE = 1e48


@explorer
def short_floats(function: Function = sigmoid) -> View:
    view = View(localize_text("Range and precision", "Zakres i precyzja"), column_count=2)
    exponential_axes, slope_axes = view.axes
    exact_style: dict[str, Any] = {
        "color": MUTED_COLOR,
        "linestyle": ":",
        "label": localize_text("exact", "dokładnie"),
    }
    exponential_axes.plot(EXPONENTIAL_Z, np.exp(EXPONENTIAL_Z), **exact_style)
    slope_axes.plot(SIGMOID_Z, sigmoid_derivative(SIGMOID_Z), **exact_style)
    exponential_axes.set(
        title="exp(z)", xlabel="z", yscale="log", xlim=(0, 100), ylim=(1, MAX_SHOWN_VALUE * 10)
    )
    exponential_axes.set_yticks([1, 1e12, 1e24, 1e36, MAX_SHOWN_VALUE], ["1", "10¹²", "10²⁴", "10³⁶", "∞"])
    slope_axes.set(
        title=localize_text(
            "slope a(1 − a), from the stored a = σ(z)", "pochodna a(1 − a) z zapisanego a = σ(z)"
        ),
        xlabel="z",
        yscale="log",
        xlim=(0, 20),
        ylim=(MIN_SHOWN_SLOPE / 2, 1),
        xticks=range(0, 21, 5),
    )
    slope_axes.set_yticks(
        [MIN_SHOWN_SLOPE, 1e-8, 1e-6, 1e-4, 1e-2, 1], ["0", "10⁻⁸", "10⁻⁶", "10⁻⁴", "10⁻²", "1"]
    )
    for axes in view.axes:
        axes.minorticks_off()
    stored_lines, lost_lines = (
        [view.add_line(axes, color=color, linewidth=width, label=label) for axes in view.axes]
        for color, width, label in (
            (CLASS_COLORS[0], 2, localize_text("in this format", "w tym formacie")),
            (ALERT_COLOR, 4, localize_text("infinite or zero", "nieskończoność albo zero")),
        )
    )
    view.add_legend()
    outputs = function(SIGMOID_Z)

    def update_frame(number_format: NumberFormat) -> str:
        exponentials = number_format.round_values(np.exp(EXPONENTIAL_Z))
        a = number_format.round_values(outputs)
        is_infinite, is_flat = np.isinf(exponentials), a == 1
        stored_lines[0].set_data(EXPONENTIAL_Z[~is_infinite], exponentials[~is_infinite])
        stored_lines[1].set_data(SIGMOID_Z[~is_flat], (a * (1 - a))[~is_flat])
        lost_lines[0].set_data(EXPONENTIAL_Z[is_infinite][[0, -1]], [MAX_SHOWN_VALUE] * 2)
        lost_lines[1].set_data(SIGMOID_Z[is_flat][[0, -1]], [MIN_SHOWN_SLOPE] * 2)
        return localize_text(
            "In {name}, exp(z) overflows from z ≈ {overflow:.1f}. "
            "The sigmoid rounds to 1 from z ≈ {flat:.1f}.",
            "W formacie {name} exp(z) przepełnia się od z ≈ {overflow:.1f}. Sigmoida zaokrągla się do 1 "
            "od z ≈ {flat:.1f}.",
            name=number_format.name,
            overflow=np.log(number_format.max_value),
            flat=SIGMOID_Z[is_flat][0],
        )

    formats = {item.name: item for item in (FLOAT16, BFLOAT16, FLOAT32)}
    return view.bind_controls(
        update_frame, number_format=create_dropdown(localize_text("number format", "format liczb"), formats)
    )
