"""Training on the digits data set at several depths, with Xavier and He initialisation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from actlab import datasets, initialisation
from actlab.activations import RELU, SIGMOID, TANH, Activation
from actlab.experiments.digit_runs import (
    EPOCH_COUNT,
    HIDDEN_WIDTH,
    SEEDS,
    AccuracyTracker,
    train_all_to_epoch,
)
from actlab.explorers._accuracy_plots import configure_accuracy_axes
from actlab.explorers._propagation_plots import RULE_LINE_STYLES, create_activation_dropdown
from actlab.initialisation import StdRule, create_normal_initializer
from actlab.language import format_number, localize_text
from actlab.live.controls import create_discrete_slider
from actlab.live.view import View, explorer
from actlab.network import Network
from actlab.training import Training

BATCH_SIZE = 32


def create_tracker(
    activation: Activation, rule: StdRule, depth: int, rate: float, seed: int
) -> AccuracyTracker:
    data = datasets.digits()
    # Drop the final batch of three examples, which would add noise before every measurement.
    example_count = len(data.x) // BATCH_SIZE * BATCH_SIZE
    data = replace(data, x=data.x[:example_count], y=data.y[:example_count])
    network = Network.for_data(
        data, [HIDDEN_WIDTH] * depth, activation, start=create_normal_initializer(rule), seed=seed
    )
    return AccuracyTracker(Training(network, data, rate=rate, batch_size=BATCH_SIZE, seed=seed, record=False))


def _format_mean_accuracy(trackers: Sequence[AccuracyTracker], epoch: int) -> str:
    mean = format_number(np.mean([tracker.train_to_epoch(epoch) for tracker in trackers]), ".0%")
    if not (diverged_count := sum(tracker.training.diverged for tracker in trackers)):
        return mean
    return localize_text(
        "{mean} ({lost} of {runs} runs diverged and count as guessing: lower the learning rate)",
        "{mean} (rozbieżne przebiegi: {lost} z {runs}, "
        "liczone jak zgadywanie; zmniejsz współczynnik uczenia)",
        mean=mean,
        lost=diverged_count,
        runs=len(trackers),
    )


@explorer
def deep_training(
    activations: Sequence[Activation] = (SIGMOID, TANH, RELU),
    xavier_std: StdRule = initialisation.xavier_std,
    he_std: StdRule = initialisation.he_std,
) -> View:
    title = localize_text("Depth and the start, on the digits", "Głębokość i inicjalizacja na zbiorze cyfr")
    view = View(title, column_count=2)
    lines = []
    for axes, style in zip(view.axes, RULE_LINE_STYLES, strict=True):
        configure_accuracy_axes(axes)
        axes.set(
            title=style["label"],
            xlabel=localize_text("epoch", "epoka"),
            xlim=(0, EPOCH_COUNT),
            xticks=range(0, EPOCH_COUNT + 1, 5),
        )
        lines += [view.add_line(axes, color=style["color"], linewidth=1.5) for _ in SEEDS]
    view.add_legend()

    @lru_cache(maxsize=4)
    def get_tracker_groups(activation: Activation, depth: int, rate: float) -> list[list[AccuracyTracker]]:
        return [
            [create_tracker(activation, rule, depth, rate, seed) for seed in SEEDS]
            for rule in (xavier_std, he_std)
        ]

    def update_frame(activation: Activation, depth: int, rate: float) -> Iterator[str]:
        xavier_trackers, he_trackers = get_tracker_groups(activation, depth, rate)
        for epoch in range(EPOCH_COUNT + 1):
            yield from train_all_to_epoch((xavier_trackers, he_trackers), epoch)
            for tracker, line in zip(xavier_trackers + he_trackers, lines, strict=True):
                line.set_data(range(epoch + 1), [*map(tracker.train_to_epoch, range(epoch + 1))])
            yield localize_text(
                "{name}, hidden layers: {depth}, η = {rate}. Mean test accuracy after epoch {epoch}: "
                "Xavier {xavier}, He {he}.",
                "{name}, warstwy ukryte: {depth}, η = {rate}. Średnia dokładność po epoce {epoch}: "
                "Xavier {xavier}, He {he}.",
                name=activation.label,
                depth=depth,
                rate=rate,
                epoch=epoch,
                xavier=_format_mean_accuracy(xavier_trackers, epoch),
                he=_format_mean_accuracy(he_trackers, epoch),
            )

    return view.bind_controls(
        update_frame,
        activation=create_activation_dropdown(activations),
        depth=create_discrete_slider(localize_text("hidden layers", "warstwy ukryte"), (1, 2, 4, 8, 12), 12),
        rate=create_discrete_slider(
            localize_text("learning rate η", "współczynnik uczenia η"), (0.003, 0.01, 0.03, 0.1, 0.3, 1), 0.01
        ),
    )
