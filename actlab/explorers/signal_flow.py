"""Activations, gradients, and dead or saturated neurons by layer, for a selectable weight deviation."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from actlab.activations import RELU, SIGMOID, TANH, Activation, Array
from actlab.experiments.propagation import DEPTH, PropagationResult, propagate_signal
from actlab.explorers._propagation_plots import (
    LAYER_INDICES,
    configure_rms_axes,
    create_activation_dropdown,
    format_magnitude,
)
from actlab.language import localize_text
from actlab.live.controls import create_discrete_slider
from actlab.live.style import ALERT_COLOR, FOREGROUND_COLOR
from actlab.live.view import View, explorer
from actlab.neurons import dead, find_saturated_neurons

WEIGHT_STDS = (0.05, 0.07, 0.1, 0.12, 0.14, 0.17, 0.2, 0.24, 0.3, 0.4, 0.6, 1, 2, 4)
# A gradient that changes by less than this factor over all layers is considered stable.
MAX_STABLE_GRADIENT_RATIO = 30


def compute_dead_and_saturated_percentages(
    activation: Activation, result: PropagationResult
) -> tuple[Array, Array]:
    """Return the percentages of dead and of saturated neurons in each layer."""
    z = np.hstack(result.z)
    dead_percent, saturated_percent = (
        100 * find_neurons(activation, z).reshape(DEPTH, -1).mean(axis=1)
        for find_neurons in (dead, find_saturated_neurons)
    )
    return dead_percent, saturated_percent


def describe_gradient(gradient: float) -> str:
    if gradient < 1 / MAX_STABLE_GRADIENT_RATIO:
        return localize_text("The gradient vanishes.", "Gradient zanika.")
    if gradient < MAX_STABLE_GRADIENT_RATIO:
        return localize_text("The gradient gets through.", "Gradient dociera do początku sieci.")
    return localize_text("The gradient explodes.", "Gradient eksploduje.")


@explorer
def signal_flow(activations: Sequence[Activation] = (RELU, TANH, SIGMOID)) -> View:
    view = View(localize_text("Twenty untrained layers", "Dwadzieścia warstw przed uczeniem"), column_count=3)
    signal_axes, gradient_axes, percentage_axes = view.axes
    configure_rms_axes(signal_axes, gradient_axes)
    percentage_axes.set(
        title=localize_text("stuck neurons", "neurony, które utknęły"),
        xlabel=localize_text("layer", "warstwa"),
        ylabel=localize_text("% of the layer", "% warstwy"),
        xlim=(0, DEPTH),
        ylim=(-3, 103),
        xticks=LAYER_INDICES[::5],
    )
    signal_line, gradient_line = view.add_line(signal_axes), view.add_line(gradient_axes)
    dead_line = view.add_line(percentage_axes, color=ALERT_COLOR, label=localize_text("dead", "martwe"))
    saturated_line = view.add_line(
        percentage_axes,
        "--",
        color=FOREGROUND_COLOR,
        linewidth=1.2,
        label=localize_text("saturated", "nasycone"),
    )
    view.figure.legend(handles=[dead_line, saturated_line], loc="outside upper right", ncols=2)

    @cache
    def compute_layer_statistics(activation: Activation, std: float) -> tuple[Array, Array, Array, Array]:
        result = propagate_signal(activation, std)
        return result.signal, result.gradient, *compute_dead_and_saturated_percentages(activation, result)

    def update_frame(activation: Activation, std: float) -> str:
        signal_rms, gradient_rms, dead_percent, saturated_percent = compute_layer_statistics(activation, std)
        for line, rms in ((signal_line, signal_rms), (gradient_line, gradient_rms)):
            line.set(data=(LAYER_INDICES, rms), color=activation.colour)
        dead_line.set_data(LAYER_INDICES[1:], dead_percent)
        saturated_line.set_data(LAYER_INDICES[1:], saturated_percent)
        return localize_text(
            "{fate} Going forward, the activations' size changes from 1 to {up}; going back, "
            "the gradient's from 1 to {down}. "
            "Of all neurons, {dead:.0f}% are dead and {flat:.0f}% saturated.",
            "{fate} Wartość skuteczna aktywacji zmienia się po drodze z 1 na {up}, "
            "a gradientu z 1 na {down}. "
            "Neurony martwe: {dead:.0f}%, nasycone: {flat:.0f}%.",
            fate=describe_gradient(gradient_rms[0]),
            up=format_magnitude(signal_rms[-1]),
            down=format_magnitude(gradient_rms[0]),
            dead=dead_percent.mean(),
            flat=saturated_percent.mean(),
        )

    return view.bind_controls(
        update_frame,
        activation=create_activation_dropdown(activations),
        std=create_discrete_slider(localize_text("weights' spread s", "odchylenie wag s"), WEIGHT_STDS, 0.1),
    )
