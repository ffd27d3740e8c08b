"""Controls and plots for explorers that compare test accuracy on the digits data set."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from actlab import datasets
from actlab.activations import Activation
from actlab.experiments.digit_runs import AccuracyTracker
from actlab.language import localize_text
from actlab.live.controls import create_discrete_slider, create_range_slider
from actlab.live.style import MUTED_COLOR, get_line_style

WEIGHT_SCALES = (0.5, 1, 2, 4, 8)
MARKERS = "osD^vP<>X*"


def create_depth_slider(initial_value: int, max_depth: int = 6) -> Any:
    return create_range_slider(
        localize_text("hidden layers", "warstwy ukryte"), 1, max(max_depth, initial_value), 1, initial_value
    )


def create_scale_slider(initial_value: float = 1) -> Any:
    return create_discrete_slider(
        localize_text("starting weights ×", "wagi początkowe ×"),
        sorted({*WEIGHT_SCALES, initial_value}),
        initial_value,
    )


def get_marked_line_style(activation: Activation, index: int) -> dict[str, Any]:
    """Return the line style of `activation` with marker `index`, to distinguish lines of equal colour."""
    return get_line_style(activation) | {"marker": MARKERS[index % len(MARKERS)], "markersize": 5}


def configure_accuracy_axes(axes: Axes, validation: bool = False) -> None:
    chance_accuracy = 1 / datasets.digits().classes
    axes.axhline(
        chance_accuracy,
        color=MUTED_COLOR,
        linestyle=":",
        linewidth=1.2,
        label=localize_text("guessing", "zgadywanie"),
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    label = (
        localize_text("validation accuracy", "dokładność (walidacja)")
        if validation
        else localize_text("test accuracy", "dokładność na zbiorze testowym")
    )
    axes.set(ylim=(0, 1.02), ylabel=label)


def format_accuracy_summary(activation: Activation, trackers: Sequence[AccuracyTracker], epoch: int) -> str:
    accuracies = [tracker.train_to_epoch(epoch) for tracker in trackers]
    low, high = round(100 * min(accuracies)), round(100 * max(accuracies))
    text = f"{activation.label}: {np.mean(accuracies):.0%}" + (f" ({low}–{high}%)" if low < high else "")
    if diverged_count := sum(
        tracker.training.divergence_epoch <= epoch for tracker in trackers if tracker.training.diverged
    ):
        text += localize_text(
            ", diverged in {lost} of {count} runs",
            ", rozbieżne przebiegi: {lost} z {count}",
            lost=diverged_count,
            count=len(trackers),
        )
    if nan_message := next(filter(None, (tracker.nan_message for tracker in trackers)), ""):
        text += f" – {nan_message.removesuffix('.')}"
    return text
