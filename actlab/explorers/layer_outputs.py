"""The output distribution and saturated fraction of each hidden layer of an untrained network."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import PercentFormatter

from actlab import datasets
from actlab.activations import SIGMOID, TANH, Activation, Array
from actlab.experiments.digit_runs import create_digits_network
from actlab.explorers._accuracy_plots import create_scale_slider
from actlab.explorers._activation_list import resolve_activations
from actlab.language import localize_text
from actlab.live.style import FOREGROUND_COLOR
from actlab.live.view import View, explorer
from actlab.neurons import SATURATION_THRESHOLD

DEPTH = 4
EXAMPLE_COUNT = 100
BIN_EDGES = np.linspace(-1, 1, 21)


class OutputStatistics(NamedTuple):
    """One entry per hidden layer. `histogram` has the fraction of outputs in each bin of `BIN_EDGES`."""

    mean: Array
    histogram: Array
    saturated: Array


def compute_output_statistics(activation: Activation, scale: float, seed: int = 0) -> OutputStatistics:
    hidden = create_digits_network(activation, DEPTH, scale, seed).forward(
        datasets.digits().x[:EXAMPLE_COUNT]
    )[:-1]
    z = np.array([layer.z.ravel() for layer in hidden])
    a = np.array([layer.a.ravel() for layer in hidden])
    saturated_mask = activation.derivative(z) < SATURATION_THRESHOLD * activation.derivative(np.zeros(1))
    histogram = np.array([np.histogram(outputs, BIN_EDGES)[0] / len(outputs) for outputs in a])
    return OutputStatistics(a.mean(axis=1), histogram, saturated_mask.mean(axis=1))


@explorer
def layer_outputs(activations: Sequence[Activation | str] = (SIGMOID, TANH)) -> View:
    """For S-shaped activations, with values between −1 and 1."""
    resolved_activations = resolve_activations(activations)
    view = View(
        localize_text("Outputs of the hidden layers", "Wyjścia warstw ukrytych"),
        column_count=DEPTH,
        row_count=len(resolved_activations),
        height=0.9 + 1.3 * len(resolved_activations),
        sharex=True,
        sharey=True,
    )

    @cache
    def get_statistics(scale: float) -> list[OutputStatistics]:
        return [compute_output_statistics(activation, scale) for activation in resolved_activations]

    histograms = []
    for index, axes in enumerate(view.axes):
        row, layer = divmod(index, DEPTH)
        activation = resolved_activations[row]
        baseline = get_statistics(1)[row].histogram[layer]
        histogram = axes.stairs(baseline, BIN_EDGES, fill=True, color=activation.colour, alpha=0.75)
        histograms.append(view.add_dynamic_artist(histogram))
        label = localize_text(
            "outline: weights × 1; filled: your setting", "kontur: wagi × 1; wypełnienie: twoje ustawienie"
        )
        axes.stairs(baseline, BIN_EDGES, color=FOREGROUND_COLOR, linewidth=1, label=label)
        axes.set(xlim=(-1.1, 1.1), ylim=(0, 0.55), xticks=[-1, 0, 1], ylabel=activation.label)
        axes.set_xlabel(localize_text("output a", "wyjście a"))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.label_outer()
        if row == 0:
            axes.set_title(localize_text("layer {number}", "warstwa {number}", number=layer + 1))
    view.add_legend()

    def update_frame(scale: float) -> str:
        fractions = np.vstack([statistics.histogram for statistics in get_statistics(scale)])
        for histogram, layer_fractions in zip(histograms, fractions, strict=True):
            histogram.set_data(layer_fractions)
        return "\n".join(
            localize_text(
                "{name}: the mean output is {mean:.2f}, and {share:.0%} of outputs are saturated.",
                "{name}: średnie wyjście warstw wynosi {mean:.2f}, a w nasyceniu jest {share:.0%} wyjść.",
                name=activation.label,
                mean=statistics.mean.mean(),
                share=statistics.saturated.mean(),
            )
            for activation, statistics in zip(resolved_activations, get_statistics(scale), strict=True)
        )

    return view.bind_controls(update_frame, scale=create_scale_slider(8))
