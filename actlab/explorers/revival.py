"""A dead neuron in the second layer becomes active again when the first layer's weights change."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from actlab.activations import LINEAR, RELU, Activation
from actlab.datasets import Dataset
from actlab.language import Text, localize_text
from actlab.live.controls import create_checkbox, create_range_slider
from actlab.live.style import ALERT_COLOR, FOREGROUND_COLOR
from actlab.live.view import View, explorer
from actlab.network import Network
from actlab.training import Training

STEP_COUNT = 50
STEPS_PER_FRAME = 10
LEARNING_RATE = 0.01


def trace_neuron_b(
    activation: Activation, bias: float, frozen: bool, seed: int = 0
) -> Iterator[tuple[float, float]]:
    """Yield the maximum z and the weight of B, the second neuron of the second layer, before each step."""
    x = np.append(np.random.default_rng(seed).uniform(0, 2, 49), 2)[:, None]
    y = 2 * x[:, 0] ** 2
    network = Network([1, 1, 2, 1], [activation, activation, LINEAR], start=lambda *sizes: np.ones(sizes[:2]))
    first_layer, second_layer, _ = network.layers
    first_layer.w[:], second_layer.b[1] = 0.5, bias
    run = Training(
        network, Dataset(Text("2x²", "2x²"), x, y, x, y, 0), rate=LEARNING_RATE, batch_size=None, record=False
    )
    while True:
        yield float(network.forward(x)[1].z[:, 1].max()), float(second_layer.w[0, 1])
        next(run.run_steps(1))
        if frozen:
            first_layer.w[:], first_layer.b[:] = 0.5, 0


def find_first_active_step(largest_z: np.ndarray) -> int | None:
    return next((step for step, z in enumerate(largest_z) if z > 0), None)


@explorer
def revival(activation: Activation = RELU) -> View:
    view = View(
        localize_text("A deeper neuron can come back", "Neuron z głębszej warstwy może ożyć"), column_count=2
    )
    left_axes, right_axes = view.axes
    left_axes.axhline(0, color=FOREGROUND_COLOR, linewidth=1)
    left_axes.set(ylim=(-3.2, 2.2), ylabel=localize_text("largest z of neuron B", "największe pobudzenie B"))
    right_axes.set(ylim=(0.97, 1.3), ylabel=localize_text("weight of neuron B", "waga neuronu B"))
    dead_lines, alive_lines = [], []
    for axes in view.axes:
        axes.set(xlim=(0, STEP_COUNT), xlabel=localize_text("step", "krok"))
        dead_lines.append(
            view.add_line(
                axes, ":", color=ALERT_COLOR, linewidth=2.5, label=localize_text("B is dead", "B jest martwy")
            )
        )
        alive_lines.append(
            view.add_line(axes, color=activation.colour, label=localize_text("B is alive", "B jest żywy"))
        )
    view.add_legend()

    def update_frame(bias: float, frozen: bool) -> Iterator[str]:
        trace = trace_neuron_b(activation, bias, frozen)
        history = [next(trace)]
        while len(history) <= STEP_COUNT:
            history += islice(trace, STEPS_PER_FRAME)
            largest_z, weights = np.transpose(history)
            for values, dead_line, alive_line in zip(
                (largest_z, weights), dead_lines, alive_lines, strict=True
            ):
                dead_line.set_data(range(len(history)), np.where(largest_z > 0, np.nan, values))
                alive_line.set_data(range(len(history)), np.where(largest_z > 0, values, np.nan))
            if (step := find_first_active_step(largest_z)) is None:
                yield localize_text(
                    "After {steps} steps B is still dead: its largest z is {z:.2f}, "
                    "and its weight is {weight:g}.",
                    "Po {steps} krokach B nadal jest martwy: jego największe pobudzenie to {z:.2f}, "
                    "a waga wynosi {weight:g}.",
                    steps=len(history) - 1,
                    z=largest_z[-1],
                    weight=weights[-1],
                )
            else:
                yield localize_text(
                    "B comes back at step {step}. At that moment its weight is still {then:g}: "
                    "only its input has changed. By step {steps} the weight is {weight:.3f}.",
                    "B ożywa w kroku {step}. Jego waga wynosi wtedy nadal {then:g}: "
                    "zmieniło się tylko jego wejście. Po {steps} krokach waga to {weight:.3f}.",
                    step=step,
                    then=weights[step],
                    steps=len(history) - 1,
                    weight=weights[-1],
                )

    return view.bind_controls(
        update_frame,
        bias=create_range_slider(localize_text("bias of B", "wyraz wolny B"), -4, -1.25, 0.25, -2.25),
        frozen=create_checkbox(localize_text("freeze the first layer", "zamroź pierwszą warstwę")),
    )
