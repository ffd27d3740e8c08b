"""Gradient descent on one neuron's bias. With a step function the cost is piecewise constant."""

from dataclasses import dataclass

import numpy as np

from actlab import basics
from actlab.activations import SIGMOID, Activation, Array, Function
from actlab.language import localize_text
from actlab.live.controls import create_range_slider
from actlab.live.style import FOREGROUND_COLOR
from actlab.live.view import View, explorer

STEP_COUNT = 30
LEARNING_RATE = 8.0
WEIGHT = np.array([2.0])
BIAS_LIMIT = 6
# No initial bias on the slider places an example exactly at the step's discontinuity.
INPUTS = np.array([[-2.42], [-1.83], [-1.16], [-0.58], [0.61], [1.09], [1.78], [2.36]])
TARGETS = (INPUTS[:, 0] > 0).astype(float)


@dataclass(frozen=True)
class BiasTrainer:
    """Combines the three exercises of chapter 1. The target is 1 for a positive input, else 0."""

    activation: Activation
    pre_activation: Function = basics.pre_activation
    numerical_derivative: Function = basics.numerical_derivative
    descent_step: Function = basics.descent_step

    def compute_outputs(self, b: float) -> Array:
        return self.activation.function(self.pre_activation(INPUTS, WEIGHT, b))

    def compute_costs(self, biases: Array) -> Array:
        errors = np.array([self.compute_outputs(b) for b in biases]) - TARGETS
        return np.vecdot(errors, errors) / (2 * len(INPUTS))

    def run_descent(self, initial_bias: float) -> Array:
        biases = [np.array([initial_bias], dtype=float)]
        for _ in range(STEP_COUNT):
            gradient = self.numerical_derivative(self.compute_costs, biases[-1], 1e-5)
            biases.append(self.descent_step(biases[-1], gradient, LEARNING_RATE))
            # Every later step would repeat this one.
            if biases[-1][0] == biases[-2][0]:
                break
        return np.concatenate(biases + biases[-1:] * (STEP_COUNT + 1 - len(biases)))

    def count_misclassified(self, b: float) -> int:
        return int(np.sum((self.compute_outputs(b) > 0.5) != TARGETS))


@explorer
def staircase(
    pre_activation: Function = basics.pre_activation,
    numerical_derivative: Function = basics.numerical_derivative,
    descent_step: Function = basics.descent_step,
) -> View:
    view = View(
        localize_text("A step gives no gradient", "Funkcja skokowa nie daje gradientu"),
        column_count=2,
        sharey=True,
    )
    grid = np.linspace(-BIAS_LIMIT, BIAS_LIMIT, 400)
    trainers = [
        BiasTrainer(activation, pre_activation, numerical_derivative, descent_step)
        for activation in (basics.STEP, SIGMOID)
    ]
    path_markers, initial_markers = [], []
    for axes, trainer in zip(view.axes, trainers, strict=True):
        axes.plot(grid, trainer.compute_costs(grid), color=trainer.activation.colour)
        path_markers.append(
            view.add_line(
                axes,
                "o",
                color=FOREGROUND_COLOR,
                markersize=3.5,
                label=localize_text("descent", "kroki algorytmu"),
            )
        )
        initial_markers.append(
            view.add_line(axes, "s", color=FOREGROUND_COLOR, fillstyle="none", markersize=9, label="start")
        )
        axes.set(
            xlim=(-BIAS_LIMIT, BIAS_LIMIT),
            ylim=(-0.015, 0.28),
            title=trainer.activation.label,
            xlabel=localize_text("bias b", "wyraz wolny b"),
        )
    view.axes[0].set_ylabel(localize_text("cost J", "koszt J"))
    view.add_legend()

    def update_frame(start: float) -> str:
        summaries = []
        for trainer, path_marker, initial_marker in zip(trainers, path_markers, initial_markers, strict=True):
            path = trainer.run_descent(start)
            costs = trainer.compute_costs(path)
            path_marker.set_data(path, costs)
            initial_marker.set_data(path[:1], costs[:1])
            summaries.append(
                localize_text(
                    "{name}: after {steps} steps b = {b:.2f}, with {wrong} of {count} examples wrong.",
                    "{name}: po {steps} krokach b = {b:.2f}; błędne odpowiedzi: {wrong} z {count}.",
                    name=trainer.activation.label,
                    steps=STEP_COUNT,
                    b=path[-1],
                    wrong=trainer.count_misclassified(path[-1]),
                    count=len(INPUTS),
                )
            )
        return "\n".join(summaries)

    return view.bind_controls(
        update_frame,
        start=create_range_slider(
            localize_text("starting bias b", "początkowy wyraz wolny b"), -5, 5, 0.5, 4
        ),
    )
