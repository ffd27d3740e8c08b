"""A diagram of a multilayer perceptron, with one neuron and its incoming weights highlighted."""

from itertools import pairwise, product

import numpy as np

from actlab.activations import Array
from actlab.language import localize_text
from actlab.live.controls import create_range_slider
from actlab.live.style import BACKGROUND_COLOR, CLASS_COLORS, FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import View, explorer

INPUT_COUNT, OUTPUT_COUNT = 2, 1
MAX_DEPTH, MAX_WIDTH = 4, 5


def compute_node_positions(layer_sizes: list[int]) -> list[Array]:
    """Return an array of (x, y) rows per layer, with x from 0 to 1 and the top node first."""
    return [
        np.column_stack([np.full(size, x), (size - 1) / 2 - np.arange(size)])
        for x, size in zip(np.linspace(0, 1, len(layer_sizes)), layer_sizes, strict=True)
    ]


def join_edges(sources: Array, targets: Array) -> Array:
    """Return the x and y coordinates of every edge from `sources` to `targets`, separated by NaN."""
    return np.vstack([[source, target, [np.nan] * 2] for source, target in product(sources, targets)]).T


@explorer
def network_diagram() -> View:
    view = View(localize_text("A multilayer perceptron", "Perceptron wielowarstwowy"))
    (axes,) = view.axes
    axes.set(xlim=(-0.14, 1.16), ylim=(-2.5, 2.5), yticks=[])
    axes.set_xticks(
        [0, 0.5, 1],
        [
            localize_text("inputs", "wejścia"),
            localize_text("hidden layers", "warstwy ukryte"),
            localize_text("output layer", "warstwa wyjściowa"),
        ],
    )
    axes.tick_params(length=0, labelsize=10)
    axes.spines[:].set_visible(False)
    axes.grid(False)
    edges = view.add_line(axes, color=MUTED_COLOR, linewidth=0.8, label=localize_text("weight", "waga"))
    highlighted_edges = view.add_line(axes, color=CLASS_COLORS[1], linewidth=2.5)
    inputs = view.add_line(axes, "s", color=MUTED_COLOR, markersize=14)
    neurons = view.add_line(
        axes, "o", color=FOREGROUND_COLOR, markerfacecolor=BACKGROUND_COLOR, markersize=20, label="neuron"
    )
    label = localize_text("one neuron", "jeden neuron") + ": a = φ(w₁x₁ + w₂x₂ + b)"
    highlighted_neuron = view.add_line(axes, "o", color=CLASS_COLORS[1], markersize=20, label=label)
    for x, y, text in ((-0.08, 0.5, "x₁ →"), (-0.08, -0.5, "x₂ →"), (1.08, 0, "→ a")):
        axes.text(x, y, text, ha="center", va="center", fontsize=11)
    view.add_legend(markerscale=0.5)

    def update_frame(depth: int, width: int) -> str:
        layer_sizes = [INPUT_COUNT, *[width] * depth, OUTPUT_COUNT]
        positions = compute_node_positions(layer_sizes)
        edges.set_data(*np.hstack([join_edges(*pair) for pair in pairwise(positions)]))
        highlighted_edges.set_data(*join_edges(positions[0], positions[1][:1]))
        inputs.set_data(*positions[0].T)
        neurons.set_data(*np.vstack(positions[1:]).T)
        highlighted_neuron.set_data(*positions[1][:1].T)
        return localize_text(
            "The signal flows from left to right. Weights: {weight_count}. Biases: {bias_count}.",
            "Sygnał płynie od lewej do prawej. Wagi: {weight_count}. Wyrazy wolne: {bias_count}.",
            weight_count=sum(n * m for n, m in pairwise(layer_sizes)),
            bias_count=sum(layer_sizes[1:]),
        )

    return view.bind_controls(
        update_frame,
        depth=create_range_slider(localize_text("hidden layers", "warstwy ukryte"), 1, MAX_DEPTH, 1, 2),
        width=create_range_slider(localize_text("neurons in each", "neurony w każdej"), 1, MAX_WIDTH, 1, 4),
    )
