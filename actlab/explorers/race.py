"""Compares activations by accuracy on the digits, from equal initial weights over several seeds."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np
from matplotlib.ticker import PercentFormatter

from actlab.activations import SIGMOID, TANH, Activation, Array
from actlab.experiments.digit_runs import (
    EPOCH_COUNT,
    LEARNING_RATES,
    SEEDS,
    AccuracyTracker,
    create_tracker_groups,
    train_all_to_epoch,
)
from actlab.explorers._accuracy_plots import (
    configure_accuracy_axes,
    create_depth_slider,
    create_scale_slider,
    format_accuracy_summary,
)
from actlab.explorers._activation_list import resolve_activations
from actlab.language import localize_text
from actlab.live.controls import create_discrete_slider
from actlab.live.style import MUTED_COLOR
from actlab.live.view import View, explorer

# The minimum vertical distance between line labels, in units of accuracy.
LABEL_SPACING = 0.055


def compute_label_heights(accuracies: Array) -> Array:
    """Return `accuracies` moved apart by at least `LABEL_SPACING`, in the same order and above 0."""
    order = np.argsort(-accuracies, kind="stable")
    offsets = LABEL_SPACING * np.arange(len(order))
    heights = np.minimum.accumulate(accuracies[order] + offsets) - offsets
    return np.maximum(heights, offsets[::-1] + LABEL_SPACING / 2)[np.argsort(order)]


@explorer
def race(
    activations: Sequence[Activation | str] = (SIGMOID, TANH),
    depth: int = 4,
    rate: float = 0.1,
    scale: float = 1,
    epochs: int = EPOCH_COUNT,
    validation: bool = False,
) -> View:
    """Compare `activations` (objects or names). `depth`, `rate` and `scale` initialise the sliders.

    If `validation` is true, measure accuracy on a validation split instead of the test set.
    """
    resolved_activations = resolve_activations(activations)
    title = localize_text("A race on handwritten digits", "Wyścig na odręcznie pisanych cyfrach")
    view = View(title, column_count=2, height=3.3, width_ratios=[2, 1])
    curve_axes, run_axes = view.axes
    configure_accuracy_axes(curve_axes, validation)
    curve_axes.set(
        xlim=(0, 1.3 * epochs),
        xticks=range(0, epochs + 1, max(1, epochs // 5)),
        xlabel=localize_text("epoch", "epoka"),
        title=localize_text("mean of the runs", "średnia z przebiegów"),
    )
    curve_axes.text(epochs / 2, 0.04, localize_text("guessing", "zgadywanie"), color=MUTED_COLOR, ha="center")
    run_axes.set(
        xlim=(0, 1.03),
        ylim=(len(resolved_activations) - 0.5, -0.5),
        yticks=range(len(resolved_activations)),
        yticklabels=[activation.label for activation in resolved_activations],
        xlabel=localize_text("accuracy", "dokładność"),
        title=localize_text("each run", "poszczególne przebiegi"),
    )
    run_axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    artist_groups = [
        (
            view.add_line(curve_axes, color=activation.colour, linewidth=1.5),
            view.add_dynamic_artist(
                curve_axes.text(0, 0, activation.label, color=activation.colour, va="center", size=9)
            ),
            view.add_line(run_axes, "o-", color=activation.colour, linewidth=1, markersize=4),
        )
        for activation in resolved_activations
    ]

    get_tracker_groups = lru_cache(maxsize=4)(
        partial(create_tracker_groups, resolved_activations, validation=validation)
    )

    def update_frame(depth: int, rate: float, scale: float) -> Iterator[str]:
        tracker_groups = get_tracker_groups(depth, rate, scale)
        for epoch in range(epochs + 1):
            yield from train_all_to_epoch(tracker_groups, epoch, AccuracyTracker.train_despite_nan)
            # Indexed by activation, seed and epoch.
            accuracies = np.array(
                [[tracker.accuracies[: epoch + 1] for tracker in trackers] for trackers in tracker_groups]
            )
            mean_accuracies = accuracies.mean(axis=1)
            label_heights = compute_label_heights(mean_accuracies[:, -1])
            for index, (curve, label, run_markers) in enumerate(artist_groups):
                curve.set_data(range(epoch + 1), mean_accuracies[index])
                label.set_position((epoch + 0.02 * epochs, label_heights[index]))
                run_markers.set_data(accuracies[index, :, -1], [index] * len(SEEDS))
            yield localize_text(
                "Accuracy after epoch {epoch}, mean (and range) of {count} seeds:\n{all}",
                "Dokładność po epoce {epoch}, średnia (i zakres) z {count} przebiegów:\n{all}",
                epoch=epoch,
                count=len(SEEDS),
                all="; ".join(
                    format_accuracy_summary(*group, epoch)
                    for group in zip(resolved_activations, tracker_groups, strict=True)
                ),
            )

    return view.bind_controls(
        update_frame,
        depth=create_depth_slider(depth),
        rate=create_discrete_slider(
            localize_text("learning rate η", "współczynnik η"), sorted({*LEARNING_RATES, rate}), rate
        ),
        scale=create_scale_slider(scale),
    )
