"""Compares Leaky ReLU with ReLU in scenarios in which every ReLU neuron dies."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.lines import Line2D

from actlab.activations import LEAKY_RELU, RELU, Activation
from actlab.experiments.single_layer import NEURON_COUNT, compute_hidden_z, create_single_layer_run
from actlab.explorers._accuracy_plots import configure_accuracy_axes
from actlab.language import Text, localize_text
from actlab.live.controls import create_discrete_slider, create_dropdown
from actlab.live.style import ALERT_COLOR, get_line_style
from actlab.live.view import View, explorer
from actlab.neurons import dead_neurons

EPOCH_COUNT = 100
EPOCHS_PER_POINT = 2
TARGET_ACCURACY = 0.9


class TrainingScenario(NamedTuple):
    bias: float
    rate: float


LOW_BIAS, HIGH_RATE = TrainingScenario(-4, 0.5), TrainingScenario(0, 3)


class RecoveryMetrics(NamedTuple):
    """`active_count` is the number of neurons with z > 0 for some example, i.e. not dead under ReLU."""

    epoch: int
    accuracy: float
    active_count: int


def bind_alpha(activation: Activation, alpha: float) -> Activation:
    return replace(
        activation,
        function=lambda z: activation.function(z, alpha),
        derivative=lambda z: activation.derivative(z, alpha),
    )


def generate_recovery_metrics(
    activation: Activation, scenario: TrainingScenario, seed: int = 0
) -> Iterator[RecoveryMetrics]:
    """Train, yielding metrics every `EPOCHS_PER_POINT` epochs until `EPOCH_COUNT` or divergence."""
    run = create_single_layer_run(activation, *scenario, seed)

    def compute_metrics() -> RecoveryMetrics:
        return RecoveryMetrics(run.epoch, run.test_score, int(np.sum(~dead_neurons(compute_hidden_z(run)))))

    yield compute_metrics()
    yield from (compute_metrics() for epoch in run.run_epochs(EPOCH_COUNT) if epoch % EPOCHS_PER_POINT == 0)


def find_target_epoch(history: list[RecoveryMetrics]) -> int | None:
    return next((metrics.epoch for metrics in history if metrics.accuracy >= TARGET_ACCURACY), None)


def _format_caption(
    alpha: float, leaky_history: list[RecoveryMetrics], baseline_metrics: RecoveryMetrics
) -> str:
    target_epoch = find_target_epoch(leaky_history)
    target_message = Text(
        "It first reached {goal:.0%} by epoch {epoch}. ", "Poziom {goal:.0%} osiągnięto w epoce {epoch}. "
    )
    return localize_text(
        "α = {alpha}, epoch {now.epoch}: accuracy {now.accuracy:.0%}, active neurons "
        "{now.active_count} of {neurons}. "
        "{goal}ReLU: accuracy {plain.accuracy:.0%}, active neurons {plain.active_count}.",
        "α = {alpha}, epoka {now.epoch}: dokładność {now.accuracy:.0%}, aktywne "
        "neurony: {now.active_count} z {neurons}. "
        "{goal}ReLU: dokładność {plain.accuracy:.0%}, aktywne neurony: {plain.active_count}.",
        alpha=alpha,
        now=leaky_history[-1],
        neurons=NEURON_COUNT,
        goal=target_message(goal=TARGET_ACCURACY, epoch=target_epoch) if target_epoch else "",
        plain=baseline_metrics,
    )


@explorer
def rescue(activation: Activation = LEAKY_RELU, rival: Activation = RELU) -> View:
    view = View(
        localize_text("A small slope keeps neurons learning", "Małe nachylenie podtrzymuje uczenie"),
        column_count=2,
    )
    left_axes, right_axes = view.axes
    configure_accuracy_axes(left_axes)
    right_axes.set(
        ylim=(-1, NEURON_COUNT + 1),
        yticks=range(0, NEURON_COUNT + 1, 8),
        ylabel=localize_text("active neurons", "aktywne neurony"),
    )
    for axes in view.axes:
        axes.set(xlim=(0, EPOCH_COUNT), xlabel=localize_text("epoch", "epoka"))
    baseline_lines, leaky_lines = (
        [view.add_line(axes, **get_line_style(line_activation)) for axes in view.axes]
        for line_activation in (rival, activation)
    )
    divergence_markers = [
        view.add_line(axes, "X", color=ALERT_COLOR, markersize=10, clip_on=False) for axes in view.axes
    ]
    view.add_legend()

    # The baseline run does not depend on α, so it is cached and resumed.
    @cache
    def get_baseline_run(
        scenario: TrainingScenario,
    ) -> tuple[list[RecoveryMetrics], Iterator[RecoveryMetrics]]:
        return [], generate_recovery_metrics(rival, scenario)

    def update_lines(lines: list[Line2D], history: list[RecoveryMetrics]) -> None:
        epochs, *series = np.reshape(history, (-1, len(RecoveryMetrics._fields))).T
        for line, values in zip(lines, series, strict=True):
            line.set_data(epochs, values)

    def update_frame(alpha: float, scenario: TrainingScenario) -> Iterator[str]:
        baseline_history, pending = get_baseline_run(scenario)
        leaky_history: list[RecoveryMetrics] = []
        update_lines(divergence_markers, [])
        for metrics in generate_recovery_metrics(bind_alpha(activation, alpha), scenario):
            leaky_history.append(metrics)
            if len(baseline_history) < len(leaky_history) and (next_metrics := next(pending, None)):
                baseline_history.append(next_metrics)
            update_lines(leaky_lines, leaky_history)
            update_lines(baseline_lines, baseline_history)
            yield _format_caption(alpha, leaky_history, baseline_history[-1])
        if leaky_history[-1].epoch < EPOCH_COUNT:
            update_lines(divergence_markers, leaky_history[-1:])
            divergence_message = localize_text(
                "With α = {alpha} training diverged: the weights grew without limit, "
                "so its curves end at the cross. "
                "The cure for that is a smaller learning rate.",
                "Dla α = {alpha} uczenie stało się rozbieżne: wagi rosły bez ograniczeń, "
                "więc krzywe kończą się na krzyżyku. "
                "Pomaga na to mniejszy współczynnik uczenia.",
                alpha=alpha,
            )
            yield divergence_message
            for metrics in pending:
                baseline_history.append(metrics)
                update_lines(baseline_lines, baseline_history)
                yield divergence_message

    scenarios = {
        localize_text("biases −4, η = 0.5", "wyrazy wolne −4; η = 0,5"): LOW_BIAS,
        localize_text("biases 0, η = 3", "wyrazy wolne 0; η = 3"): HIGH_RATE,
    }
    return view.bind_controls(
        update_frame,
        alpha=create_discrete_slider("α", [0.001, 0.003, 0.01, 0.03, 0.1, 0.3], 0.01),
        scenario=create_dropdown(localize_text("start", "wariant"), scenarios),
    )
