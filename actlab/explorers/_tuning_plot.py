"""The figure of validation accuracy against the learning rate, on the digits data set."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from actlab.activations import Activation, Array
from actlab.experiments.digit_runs import (
    EPOCH_COUNT,
    SEEDS,
    AccuracyTracker,
    create_tracker_groups,
    select_best_rate,
    train_all_to_epoch,
)
from actlab.explorers._accuracy_plots import configure_accuracy_axes, get_marked_line_style
from actlab.language import format_number, localize_text
from actlab.live.view import View


def _format_best_rate(activation: Activation, tracker_groups: Sequence[Sequence[AccuracyTracker]]) -> str:
    return localize_text(
        "{name}: η = {best.rate}, validation {best.validation_accuracy:.1%}, test {best.test_accuracy:.1%}",
        "{name}: η = {best.rate}; walidacja {best.validation_accuracy:.1%}; test {best.test_accuracy:.1%}",
        name=activation.label,
        best=select_best_rate(tracker_groups, EPOCH_COUNT),
    )


def create_tuning_view(
    title: str, activations: Sequence[Activation], rates: Sequence[float], **controls: Any
) -> View:
    """Sweep `rates` for each of `activations`. `controls` must contain `depth`, and may contain `scale`."""
    view = View(title, height=3.3)
    (axes,) = view.axes
    lines = [
        view.add_line(axes, **get_marked_line_style(activation, index))
        for index, activation in enumerate(activations)
    ]
    configure_accuracy_axes(axes, validation=True)
    axes.set(
        xscale="log",
        xlim=(rates[0] / 1.2, rates[-1] * 1.2),
        xlabel=localize_text("learning rate η", "współczynnik uczenia η"),
    )
    axes.set_xticks(rates, [format_number(rate) for rate in rates])
    axes.minorticks_off()
    view.add_legend(column_count=6)
    sweep_cache: dict[tuple[int, float], tuple[Array, str]] = {}

    def update_lines(accuracies: Array) -> None:
        for line, column in zip(lines, accuracies.T, strict=True):
            line.set_data(rates, column)

    def sweep_learning_rates(depth: int, scale: float) -> Iterator[str]:
        accuracies = np.full((len(rates), len(activations)), np.nan)
        groups_by_rate = []
        for row, rate in zip(accuracies, rates, strict=True):
            tracker_groups = create_tracker_groups(activations, depth, rate, scale)
            groups_by_rate.append(tracker_groups)
            for epoch in range(EPOCH_COUNT + 1):
                yield from train_all_to_epoch(tracker_groups, epoch)
                row[:] = [
                    np.mean([tracker.train_to_epoch(epoch) for tracker in trackers])
                    for trackers in tracker_groups
                ]
                update_lines(accuracies)
                yield localize_text(
                    "Training at η = {rate}: epoch {epoch}…",
                    "Uczenie przy η = {rate}: epoka {epoch}…",
                    rate=rate,
                    epoch=epoch,
                )
        groups_by_activation = zip(*groups_by_rate, strict=True)
        summary = "\n".join(map(_format_best_rate, activations, groups_by_activation, strict=True))
        sweep_cache[depth, scale] = accuracies, summary

    def update_frame(depth: int, scale: float = 1) -> Iterator[str]:
        if (depth, scale) not in sweep_cache:
            yield from sweep_learning_rates(depth, scale)
        accuracies, summary = sweep_cache[depth, scale]
        update_lines(accuracies)
        yield localize_text(
            "The best rate on the validation set ({epochs} epochs, mean of {count} seeds):\n{summary}",
            "Najlepszy współczynnik na zbiorze walidacyjnym ({epochs} epok, średnia z {count} przebiegów):\n"
            "{summary}",
            epochs=EPOCH_COUNT,
            count=len(SEEDS),
            summary=summary,
        )

    return view.bind_controls(update_frame, **controls)
