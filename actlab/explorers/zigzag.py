"""Positive inputs give a neuron's weight gradients one common sign, so its descent zigzags."""

import numpy as np

from actlab.activations import TANH, Array, Function, tanh
from actlab.language import localize_text
from actlab.live.controls import create_discrete_slider, create_range_slider
from actlab.live.style import FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import View, explorer

STEP_COUNT = 40
LEARNING_RATE = 0.25
BATCH_SIZES = (1, 4, 32)
TARGET_WEIGHTS = np.array([1.0, -1.0])


def run_descent(function: Function, shift: float, batch_size: int, seed: int = 0) -> Array:
    """Return a linear neuron's weights at each step towards `TARGET_WEIGHTS`, for inputs `function(z) +
    shift`.
    """
    inputs = function(np.random.default_rng(seed).normal(0, 1, (STEP_COUNT, batch_size, 2))) + shift
    path = [np.zeros(2)]
    for x in inputs:
        path.append(path[-1] - LEARNING_RATE * x.T @ (x @ (path[-1] - TARGET_WEIGHTS)) / batch_size)
    return np.array(path)


def count_same_sign_steps(path: Array) -> int:
    return int(np.sum(np.diff(path, axis=0).prod(axis=1) > 0))


def compute_path_length(path: Array) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


@explorer
def zigzag(function: Function = tanh) -> View:
    view = View(
        localize_text("The zigzag of same-sign gradients", "Zygzak przy gradientach jednego znaku"),
        2,
        height=3.3,
    )
    left_axes, right_axes = view.axes
    path_line = view.add_line(
        left_axes,
        "o-",
        color=TANH.colour,
        linewidth=1.2,
        markersize=2.5,
        label=localize_text("steps", "kroki"),
    )
    left_axes.plot(0, 0, "s", color=FOREGROUND_COLOR, label="start")
    left_axes.plot(
        *TARGET_WEIGHTS,
        "*",
        color=FOREGROUND_COLOR,
        markersize=11,
        label=localize_text("best weights", "najlepsze wagi"),
    )
    left_axes.set(
        xlim=(-0.5, 1.5),
        ylim=(-1.5, 0.5),
        xlabel="w₁",
        ylabel="w₂",
        title=localize_text("path of the weights", "droga wag"),
    )
    right_axes.fill(
        [0, 2, 2, -2, -2, 0],
        [2, 2, 0, 0, -2, -2],
        color=MUTED_COLOR,
        alpha=0.2,
        linewidth=0,
        label=localize_text("same sign", "ten sam znak"),
    )
    step_markers = view.add_line(right_axes, "o", color=TANH.colour, markersize=3.5)
    right_axes.set(
        xlim=(-0.6, 0.6),
        ylim=(-0.6, 0.6),
        title=localize_text("each step", "poszczególne kroki"),
        xlabel=localize_text("change in w₁", "zmiana w₁"),
        ylabel=localize_text("change in w₂", "zmiana w₂"),
    )
    view.add_legend()

    def update_frame(shift: float, batch: int) -> str:
        path = run_descent(function, shift, batch)
        path_line.set_data(*path.T)
        step_markers.set_data(*np.diff(path, axis=0).T)
        return localize_text(
            "In {same} of {steps} steps both weights moved the same way. "
            "The path is {length:.1f} long, where a straight line would be {straight:.1f}.",
            "W {same} z {steps} kroków obie wagi zmieniły się w tę samą stronę. "
            "Droga ma długość {length:.1f}, a w linii prostej miałaby {straight:.1f}.",
            same=count_same_sign_steps(path),
            steps=STEP_COUNT,
            length=compute_path_length(path),
            straight=np.linalg.norm(path[-1]),
        )

    return view.bind_controls(
        update_frame,
        shift=create_range_slider(localize_text("shift", "przesunięcie"), 0, 1, 0.1, 1),
        batch=create_discrete_slider(localize_text("batch size", "rozmiar paczki"), BATCH_SIZES, 1),
    )
