"""The chain rule along a chain of neurons: slopes can only reduce a gradient; weights can increase it."""

from functools import partial

import numpy as np

from actlab import basics
from actlab.activations import RELU, SIGMOID, TANH, Activation, Array, Function
from actlab.language import localize_text
from actlab.live.controls import create_dropdown, create_range_slider
from actlab.live.style import CLASS_COLORS, FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import View, explorer

NEURON_COUNT = 8
INPUT = 0.1
ACTIVATION_OPTIONS = (RELU, SIGMOID, TANH)


def compute_outputs(activation: Activation, w: float, x: Array) -> Array:
    """Return the output of each neuron in the chain. Every neuron has weight `w` and no bias."""
    outputs = [x]
    for _ in range(NEURON_COUNT):
        outputs.append(activation.function(w * outputs[-1]))
    return np.concatenate(outputs[1:])


def compute_slopes(activation: Activation, w: float, x: float = INPUT) -> Array:
    """Return φ′(z) of each neuron in the chain."""
    return activation.derivative(w * np.array([x, *compute_outputs(activation, w, np.array([x]))[:-1]]))


def _compute_output_at(activation: Activation, w: float, index: int, x: Array) -> Array:
    return compute_outputs(activation, w, x)[[index]]


def estimate_derivatives(
    numerical_derivative: Function, activation: Activation, w: float, x: float = INPUT
) -> Array:
    """Return the finite-difference derivative of each neuron's output with respect to `x`."""
    output_functions = (partial(_compute_output_at, activation, w, index) for index in range(NEURON_COUNT))
    return np.concatenate([numerical_derivative(output, np.array([x]), 1e-4) for output in output_functions])


@explorer
def chain(numerical_derivative: Function = basics.numerical_derivative) -> View:
    view = View(localize_text("A chain of neurons", "Łańcuch neuronów"), height=3.1)
    (axes,) = view.axes
    neuron_numbers = np.arange(1, NEURON_COUNT + 1)
    axes.axhline(1, color=MUTED_COLOR, linestyle=":", linewidth=1.2)
    product_line = view.add_line(
        axes, color=CLASS_COLORS[0], label=localize_text("chain rule", "reguła łańcuchowa")
    )
    estimate_markers = view.add_line(
        axes, "o", color=FOREGROUND_COLOR, fillstyle="none", label=localize_text("measured", "pomiar")
    )
    axes.set(
        yscale="log", ylim=(1e-9, 1e4), yticks=[1e-9, 1e-6, 1e-3, 1, 1e3], xlim=(0.7, NEURON_COUNT + 0.3)
    )
    axes.minorticks_off()
    axes.set_xlabel(localize_text("neurons passed", "liczba neuronów po drodze"))
    axes.set_ylabel(localize_text("derivative da/dx", "pochodna da/dx"))
    view.add_legend()

    def update_frame(activation: Activation, w: float) -> str:
        factors = compute_slopes(activation, w)
        estimates = estimate_derivatives(numerical_derivative, activation, w)
        product_line.set_data(neuron_numbers, np.cumprod(w * factors))
        estimate_markers.set_data(neuron_numbers, estimates)
        return localize_text(
            "Over {length} neurons the weights multiply to {weights:.3g} and the slopes to {slopes:.3g}, "
            "which makes {total:.3g}. The measured derivative is {found:.3g}.",
            "Po {length} neuronach iloczyn wag wynosi {weights:.3g}, a iloczyn nachyleń wynosi {slopes:.3g}, "
            "co razem daje {total:.3g}. Zmierzona pochodna to {found:.3g}.",
            length=NEURON_COUNT,
            weights=w**NEURON_COUNT,
            slopes=factors.prod(),
            total=np.prod(w * factors),
            found=estimates[-1],
        )

    return view.bind_controls(
        update_frame,
        activation=create_dropdown("φ", {activation.label: activation for activation in ACTIVATION_OPTIONS}),
        w=create_range_slider(localize_text("every weight w", "każda waga w"), 0.5, 2.3, 0.1, 2),
    )
