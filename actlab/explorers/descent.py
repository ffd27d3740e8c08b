"""Gradient descent on J = ½kw², which converges slowly or quickly, oscillates, or diverges."""

import numpy as np

from actlab import basics
from actlab.activations import Array, Function
from actlab.language import Text, localize_text
from actlab.live.controls import create_discrete_slider
from actlab.live.style import ALERT_COLOR, CLASS_COLORS, FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import View, explorer

STEP_COUNT = 20
INITIAL_WEIGHT = 1.0
WEIGHT_LIMIT = 3.0
STEEPNESSES = (0.01, 0.03, 0.1, 0.25, 0.5, 1, 1.5, 2, 3, 3.5, 4, 4.5, 5, 10)
LEARNING_RATES = (0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 1.5, 1.8, 2, 2.2, 3, 10, 30)

CONVERGENCE_MESSAGES = {
    "slow": Text(
        "It crawls: the steps are too short to reach the minimum in time.",
        "Algorytm pełznie: kroki są za krótkie, by w porę dojść do minimum.",
    ),
    "converges": Text("It converges to the minimum.", "Algorytm zbiega do minimum."),
    "oscillates": Text(
        "It oscillates: every step jumps over the minimum, but lands closer to it.",
        "Algorytm oscyluje: każdy krok przeskakuje minimum, ale kończy się bliżej niego.",
    ),
    "cycles": Text(
        "It oscillates for ever between the same two points.",
        "Algorytm bez końca oscyluje między tymi samymi dwoma punktami.",
    ),
    "diverges": Text(
        "It diverges: every step lands farther from the minimum.",
        "Algorytm jest rozbieżny: każdy krok kończy się dalej od minimum.",
    ),
}


def run_descent(
    descent_step: Function, steepness: float, rate: float, initial_weight: float = INITIAL_WEIGHT
) -> Array:
    path: list[Array] = [np.array([initial_weight])]
    for _ in range(STEP_COUNT):
        path.append(descent_step(path[-1], steepness * path[-1], rate))
    return np.concatenate(path)


def classify_convergence(path: Array) -> str:
    """Return the key of `CONVERGENCE_MESSAGES` for `path`, from its values and not from the theory."""
    distance_ratio = abs(path[-1] / path[0])
    if np.isclose(distance_ratio, 1):
        return "cycles"
    if distance_ratio > 1:
        return "diverges"
    if path[1] / path[0] < -1e-9:
        return "oscillates"
    return "slow" if distance_ratio > 0.1 else "converges"


@explorer
def descent(descent_step: Function = basics.descent_step) -> View:
    view = View(localize_text("Gradient descent", "Algorytm gradientowy"), column_count=2)
    left_axes, right_axes = view.axes
    grid = np.linspace(-WEIGHT_LIMIT, WEIGHT_LIMIT, 81)
    cost_line = view.add_line(left_axes, color=MUTED_COLOR)
    path_line, weight_line = (view.add_line(axes, "o-", linewidth=1.2, markersize=4) for axes in view.axes)
    initial_marker = view.add_line(left_axes, "s", color=FOREGROUND_COLOR, label="start")
    left_axes.set(
        xlim=(-WEIGHT_LIMIT, WEIGHT_LIMIT),
        ylim=(-0.2, 6.5),
        xlabel=localize_text("weight w", "waga w"),
        ylabel=localize_text("cost J", "koszt J"),
    )
    right_axes.axhline(
        0,
        color=FOREGROUND_COLOR,
        linestyle=":",
        linewidth=1.2,
        label=localize_text("minimum, w = 0", "minimum: w = 0"),
    )
    right_axes.set(
        xlim=(-0.5, STEP_COUNT + 0.5),
        ylim=(-WEIGHT_LIMIT, WEIGHT_LIMIT),
        xticks=range(0, STEP_COUNT + 1, 5),
        xlabel=localize_text("step", "krok"),
        ylabel=localize_text("weight w", "waga w"),
    )
    view.add_legend()

    def update_frame(steepness: float, rate: float) -> str:
        path = run_descent(descent_step, steepness, rate)
        convergence = classify_convergence(path)
        # Draw a diverging path up to its first step outside the axes.
        visible_path = path[: np.sum(np.abs(path) <= WEIGHT_LIMIT) + 1]
        color = ALERT_COLOR if convergence == "diverges" else CLASS_COLORS[0]
        cost_line.set_data(grid, steepness * grid**2 / 2)
        initial_marker.set_data([INITIAL_WEIGHT], [steepness * INITIAL_WEIGHT**2 / 2])
        path_line.set(data=(visible_path, steepness * visible_path**2 / 2), color=color)
        weight_line.set(data=(range(len(visible_path)), visible_path), color=color)
        return CONVERGENCE_MESSAGES[convergence]() + localize_text(
            "\nHere ηk = {product:.3g}, and after {steps} steps w = {w:.3g}.",
            "\nTutaj ηk = {product:.3g}, a po {steps} krokach w = {w:.3g}.",
            product=rate * steepness,
            steps=STEP_COUNT,
            w=path[-1],
        )

    return view.bind_controls(
        update_frame,
        steepness=create_discrete_slider(localize_text("steepness k", "stromość k"), STEEPNESSES, 3.5),
        rate=create_discrete_slider(localize_text("learning rate η", "współczynnik η"), LEARNING_RATES, 0.5),
    )
