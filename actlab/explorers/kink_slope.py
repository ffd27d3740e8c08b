"""Training with a selectable derivative at ReLU's kink, from random weights and from zero weights."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from actlab.activations import RELU, Activation, Array
from actlab.experiments.single_layer import create_single_layer_run
from actlab.explorers._accuracy_plots import configure_accuracy_axes
from actlab.language import localize_text
from actlab.live.controls import create_range_slider
from actlab.live.style import FOREGROUND_COLOR
from actlab.live.view import View, explorer

EPOCH_COUNT = 10


class KinkSlopeRun:
    """A run in which φ′(0) = `slope`. It counts evaluations of φ′, in total and at z = 0."""

    def __init__(self, activation: Activation, slope: float, zero_weights: bool, seed: int = 0) -> None:
        self.evaluation_count = self.zero_count = 0

        def count_and_differentiate(z: Array) -> Array:
            at_kink = z == 0
            self.evaluation_count += z.size
            self.zero_count += int(np.count_nonzero(at_kink))
            return np.where(at_kink, slope, activation.derivative(z))

        self.run = create_single_layer_run(replace(activation, derivative=count_and_differentiate), seed=seed)
        if zero_weights:
            self.run.network.layers[0].w[:] = 0
        self.accuracies = [self.run.test_score]

    def train_epochs(self, epochs: int = EPOCH_COUNT) -> KinkSlopeRun:
        self.accuracies += [self.run.test_score for _ in self.run.run_epochs(epochs)]
        return self


@explorer
def kink_slope(activation: Activation = RELU) -> View:
    view = View(
        localize_text("Does the slope at zero matter?", "Czy nachylenie w zerze ma znaczenie?"),
        column_count=2,
    )
    titles = [
        localize_text("random weights", "wagi losowe"),
        localize_text("first layer all zeros", "pierwsza warstwa z samych zer"),
    ]
    label, lines = localize_text("chosen slope", "wybrane nachylenie"), []
    for axes, title, zero_weights in zip(view.axes, titles, (False, True), strict=True):
        baseline_accuracies = KinkSlopeRun(activation, 0, zero_weights).train_epochs().accuracies
        axes.plot(
            baseline_accuracies,
            "o",
            color=FOREGROUND_COLOR,
            fillstyle="none",
            markersize=7,
            label="φ′(0) = 0",
        )
        lines.append(view.add_line(axes, color=activation.colour, label=label))
        axes.set(title=title, xlabel=localize_text("epoch", "epoka"), xlim=(-0.3, EPOCH_COUNT + 0.3))
        configure_accuracy_axes(axes)
    view.add_legend()

    def update_frame(slope: float) -> Iterator[str]:
        runs = [KinkSlopeRun(activation, slope, zero_weights) for zero_weights in (False, True)]
        for _ in range(EPOCH_COUNT):
            for run, line in zip(runs, lines, strict=True):
                run.train_epochs(1)
                line.set_data(range(len(run.accuracies)), run.accuracies)
            random_run, zero_run = runs
            yield localize_text(
                "With φ′(0) = {slope:g} and random weights, {random.zero_count} of {random.evaluation_count} "
                "pre-activations were exactly 0, and the accuracy is {left:.0%}. "
                "From zeros, {zeros.zero_count} were, and the accuracy is {right:.0%}.",
                "φ′(0) = {slope:g}. Wagi losowe: pobudzeń równych dokładnie 0 było {random.zero_count} "
                "na {random.evaluation_count}, a dokładność to {left:.0%}. "
                "Start z zer: było ich {zeros.zero_count}, a dokładność to {right:.0%}.",
                slope=slope,
                random=random_run,
                zeros=zero_run,
                left=random_run.accuracies[-1],
                right=zero_run.accuracies[-1],
            )

    return view.bind_controls(
        update_frame,
        slope=create_range_slider(localize_text("slope φ′(0)", "nachylenie φ′(0)"), 0, 1, 0.1, 1),
    )
