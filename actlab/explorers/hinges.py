"""A sum of ReLU hinges that the student fits to a sine wave by dragging its corners."""

import numpy as np

from actlab.activations import Function, relu
from actlab.explorers._drag_handles import DraggableView, create_drag_handles
from actlab.hinges import compute_hinge_outputs, hinge_weights
from actlab.language import format_number, localize_text
from actlab.live.controls import create_checkbox
from actlab.live.panel import create_row
from actlab.live.style import ALERT_COLOR, CLASS_COLORS, FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import View, explorer

INITIAL_POINTS = [[0.0, 0.0], [1.0, 0.5], [2.5, 0.2], [4.0, -0.3], [5.0, -0.5], [2 * np.pi, -0.2]]
GRID = np.linspace(0, 2 * np.pi, 315)
GOAL_ERROR = 0.15


@explorer
def hinges(phi: Function = relu) -> View:
    view = DraggableView(
        localize_text("Five hinges fit a curve", "Pięć zawiasów przybliża krzywą"),
        column_count=2,
        height=3.3,
        width_ratios=[2, 1],
    )
    sum_axes, hinge_axes = view.axes
    sum_axes.set(xlim=(-0.3, 6.6), ylim=(-1.5, 1.5), yticks=[-1, 0, 1], xlabel="x", ylabel="y")
    hinge_axes.set(
        title=localize_text("each neuron's term", "składniki sumy"),
        xlim=(0, 2 * np.pi),
        ylim=(-4, 4),
        xlabel="x",
    )
    sum_axes.plot(GRID, np.sin(GRID), "--", color=MUTED_COLOR, label="sin x")
    sum_line = view.add_line(
        sum_axes, color=FOREGROUND_COLOR, label=localize_text("sum of the five", "suma pięciu składników")
    )
    error_line = view.add_line(
        sum_axes, color=ALERT_COLOR, label=localize_text("largest error", "największy błąd")
    )
    hinge_lines = [view.add_line(hinge_axes, color=color) for color in CLASS_COLORS]
    markers = [
        view.add_line(sum_axes, "o", color=color, markersize=8) for color in (*CLASS_COLORS, MUTED_COLOR)
    ]
    view.add_legend()

    def update_frame(points: list[list[float]], linear: bool) -> str:
        knots, values = np.array(points).T
        weights = hinge_weights(knots, values)
        x = np.union1d(GRID, knots)
        terms = compute_hinge_outputs(x, knots, weights, np.positive if linear else phi)
        y = values[0] + terms.sum(axis=1)
        errors = np.abs(y - np.sin(x))
        worst_index = errors.argmax()
        sum_line.set_data(x, y)
        error_line.set_data([x[worst_index]] * 2, [y[worst_index], np.sin(x[worst_index])])
        for line, term in zip(hinge_lines, terms.T, strict=True):
            line.set_data(x, term)
        for marker, knot, value in zip(markers, knots, values, strict=True):
            marker.set_data([knot], [value])
        caption = localize_text(
            "Output weights: {weights}. The largest error is {error:.2f}.",
            "Wagi wyjściowe: {weights}. Największy błąd wynosi {error:.2f}.",
            weights="; ".join(format_number(weight, ".2f") for weight in weights),
            error=errors.max(),
        )
        if linear:
            caption += localize_text(
                " Without ReLU the sum is one straight line.", " Bez ReLU wykresem sumy jest jedna prosta."
            )
        elif errors.max() < GOAL_ERROR:
            caption += localize_text(" Goal reached.", " Cel osiągnięty.")
        return caption

    checkbox = create_checkbox(localize_text("remove ReLU", "usuń ReLU"))
    return view.bind_controls(
        update_frame, [create_row(checkbox)], points=create_drag_handles(INITIAL_POINTS), linear=checkbox
    )
