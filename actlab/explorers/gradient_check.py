"""Compares backpropagation with the numerical gradient, for a selectable injected bug and step size."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from actlab import datasets
from actlab.activations import TANH, Array, tanh, tanh_derivative
from actlab.costs import SOFTMAX_CROSS_ENTROPY
from actlab.gradient_check import compute_gradient_errors, numerical_gradient
from actlab.language import localize_text
from actlab.layers import layer_backward, layer_forward
from actlab.live.controls import create_discrete_slider, create_dropdown
from actlab.live.style import ALERT_COLOR, CLASS_COLORS, FOREGROUND_COLOR
from actlab.live.view import View, explorer
from actlab.network import Network

STEP_SIZES = [10.0**power for power in range(-13, 1)]
ERROR_TOLERANCE = 1e-7
WIDTHS = [2, 2, 2]
MIN_PLOTTED_ERROR = 1e-13


def compute_layer_errors(
    buggy_layer: int,
    h: float,
    numerical: Callable[..., Array] = numerical_gradient,
    seed: int = 0,
    **layer_functions: Any,
) -> list[float]:
    """Return each layer's gradient error. Hidden layer `buggy_layer` (0 for none) uses φ′(a) for φ′(z)."""
    data = datasets.blobs(classes=3, point_count=12)
    buggy_activation = replace(TANH, derivative=lambda z: tanh_derivative(tanh(z)))
    hidden_activations = [
        buggy_activation if layer == buggy_layer else TANH for layer in range(1, len(WIDTHS) + 1)
    ]
    network = Network.for_data(data, WIDTHS, hidden_activations, seed=seed, **layer_functions)
    return compute_gradient_errors(network, data.x, data.targets, SOFTMAX_CROSS_ENTROPY, numerical, h)


@explorer
def gradient_check(
    numerical: Callable[..., Array] = numerical_gradient,
    forward: Callable[..., Any] = layer_forward,
    backward: Callable[..., Any] = layer_backward,
) -> View:
    view = View(localize_text("The gradient check", "Sprawdzanie gradientu"), column_count=2, sharey=True)
    layer_axes, step_size_axes = view.axes
    get_errors = cache(
        lambda buggy_layer, h: np.maximum(
            compute_layer_errors(buggy_layer, h, numerical, forward=forward, backward=backward),
            MIN_PLOTTED_ERROR,
        )
    )
    names = [*map(str, range(1, len(WIDTHS) + 1)), localize_text("output", "wyjściowa")]
    layer_axes.set(
        yscale="log",
        ylim=(MIN_PLOTTED_ERROR, 3),
        xlim=(-0.6, len(WIDTHS) + 0.6),
        xlabel=localize_text("layer", "warstwa"),
        ylabel=localize_text("relative difference", "różnica względna"),
        xticks=range(len(names)),
        xticklabels=names,
        title=localize_text("at the chosen h", "dla wybranego h"),
    )
    step_size_axes.loglog(STEP_SIZES, [get_errors(0, h).max() for h in STEP_SIZES], color=CLASS_COLORS[0])
    step_size_axes.set(
        xlabel="h", title=localize_text("the worst layer, with no bug", "najgorsza warstwa, poprawny kod")
    )
    for axes in view.axes:
        axes.axhline(
            ERROR_TOLERANCE,
            color=FOREGROUND_COLOR,
            linestyle=":",
            linewidth=1,
            label=localize_text("agreement: below this line", "zgodność: poniżej tej linii"),
        )
    bars = [
        view.add_line(layer_axes, color=color, linewidth=22, solid_capstyle="butt")
        for color in (CLASS_COLORS[0], ALERT_COLOR)
    ]
    point = view.add_line(step_size_axes, "o", color=FOREGROUND_COLOR)
    view.add_legend()

    def update_frame(buggy_layer: int, h: float) -> str:
        errors = get_errors(buggy_layer, h)
        failing = errors > ERROR_TOLERANCE
        for line, layers in zip(bars, (np.flatnonzero(~failing), np.flatnonzero(failing)), strict=True):
            line.set_data(
                np.repeat(layers, 3),
                np.ravel([[MIN_PLOTTED_ERROR, errors[layer], np.nan] for layer in layers]),
            )
        point.set_data([h], [get_errors(0, h).max()])
        if not failing.any():
            return localize_text(
                "Backpropagation and the numerical gradient agree in every layer.",
                "Propagacja wsteczna i gradient numeryczny zgadzają się we wszystkich warstwach.",
            )
        disagreement = localize_text(
            "Layers that disagree: {layers}. The largest relative difference is {worst:.1g}.",
            "Warstwy z niezgodnością: {layers}. Największa różnica względna to {worst:.1g}.",
            layers=", ".join(np.array(names)[failing]),
            worst=errors.max(),
        )
        if get_errors(0, h).max() <= ERROR_TOLERANCE:
            return disagreement
        return f"{disagreement} " + localize_text(
            "At this h even correct code fails: the measurement itself is off.",
            "Przy takim h nie przejdzie nawet poprawny kod: niedokładny jest sam pomiar.",
        )

    bug_options = {localize_text("nowhere", "nigdzie"): 0} | {
        localize_text("in layer {n}", "w warstwie {n}", n=n): n for n in range(1, len(WIDTHS) + 1)
    }
    return view.bind_controls(
        update_frame,
        buggy_layer=create_dropdown(localize_text("wrong φ′", "błędna φ′"), bug_options),
        h=create_discrete_slider(localize_text("step h", "krok h"), STEP_SIZES, 1e-5),
    )
