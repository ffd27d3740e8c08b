"""Separates the two differences between tanh and the sigmoid: a steeper slope and zero-centred outputs."""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from actlab.activations import SIGMOID, TANH, Activation
from actlab.experiments.digit_runs import (
    EPOCH_COUNT,
    LEARNING_RATES,
    AccuracyTracker,
    create_tracker_groups,
    train_all_to_epoch,
)
from actlab.explorers._accuracy_plots import configure_accuracy_axes, format_accuracy_summary
from actlab.language import localize_text
from actlab.live.controls import create_discrete_slider
from actlab.live.style import CLASS_COLORS, get_line_style
from actlab.live.view import View, explorer

DEPTH = 4
# The index in the 2 × 2 grid of each result of `create_compared_activations`.
AXES_INDICES = (0, 2, 1, 1, 3)


def create_variant(
    base: Activation, name: str, colour: str, input_scale: float = 1, output_shift: float = 0
) -> Activation:
    """Return base(`input_scale` · z) + `output_shift`, drawn dotted if scaled and dashed otherwise."""
    return Activation(
        name,
        lambda z: base.function(input_scale * z) + output_shift,
        lambda z: input_scale * base.derivative(input_scale * z),
        colour=colour,
        dashes="--" if input_scale == 1 else ":",
    )


def create_compared_activations(sigmoid: Activation = SIGMOID, tanh: Activation = TANH) -> list[Activation]:
    return [
        sigmoid,
        create_variant(sigmoid, "σ(z) − ½", CLASS_COLORS[2], output_shift=-0.5),
        create_variant(sigmoid, "σ(4z)", CLASS_COLORS[0], input_scale=4),
        create_variant(tanh, "tanh + 1", CLASS_COLORS[4], output_shift=1),
        tanh,
    ]


@explorer
def ingredients(sigmoid: Activation = SIGMOID, tanh: Activation = TANH) -> View:
    activations = create_compared_activations(sigmoid, tanh)
    title = localize_text("Slope or centring?", "Nachylenie czy symetria?")
    view = View(title, column_count=2, row_count=2, height=4.4, sharex=True, sharey=True)
    # One line per seed and no mean, which would hide runs that differ.
    lines = [
        view.add_line(view.axes[index], **get_line_style(activation), linewidth=1.5)
        for index, activation in zip(AXES_INDICES, activations, strict=True)
    ]
    titles = (
        localize_text("positive, slope up to ¼", "dodatnia, nachylenie do ¼"),
        localize_text("positive, slope up to 1", "dodatnia, nachylenie do 1"),
        localize_text("centred, slope up to ¼", "symetryczna, nachylenie do ¼"),
        localize_text("centred, slope up to 1", "symetryczna, nachylenie do 1"),
    )
    view.add_legend(column_count=5)
    for axes, axes_title in zip(view.axes, titles, strict=True):
        configure_accuracy_axes(axes, validation=True)
        axes.set(title=axes_title, xlim=(0, EPOCH_COUNT), xlabel=localize_text("epoch", "epoka"))
        axes.set_xticks(range(0, EPOCH_COUNT + 1, 5))
        axes.label_outer()

    get_tracker_groups = lru_cache(maxsize=len(LEARNING_RATES))(
        partial(create_tracker_groups, activations, DEPTH)
    )

    def update_frame(rate: float) -> Iterator[str]:
        tracker_groups = get_tracker_groups(rate)
        for epoch in range(EPOCH_COUNT + 1):
            yield from train_all_to_epoch(tracker_groups, epoch, AccuracyTracker.train_despite_nan)
            for trackers, line in zip(tracker_groups, lines, strict=True):
                line.set_data(
                    np.tile([*range(epoch + 1), np.nan], len(trackers)),
                    np.ravel([[*tracker.accuracies[: epoch + 1], np.nan] for tracker in trackers]),
                )
            yield localize_text(
                "One line for each seed. Validation accuracy after epoch {epoch}, mean (and range):\n{all}",
                "Każda linia to jeden przebieg. Dokładność na zbiorze walidacyjnym po epoce {epoch}, "
                "średnia (i zakres):\n{all}",
                epoch=epoch,
                all="; ".join(
                    format_accuracy_summary(*group, epoch)
                    for group in zip(activations, tracker_groups, strict=True)
                ),
            )

    rate_label = localize_text("learning rate η", "współczynnik η")
    return view.bind_controls(update_frame, rate=create_discrete_slider(rate_label, LEARNING_RATES, 0.1))
