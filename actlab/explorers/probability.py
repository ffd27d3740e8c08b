"""One sigmoid neuron over real two-class data: probability, threshold and cost."""

from dataclasses import dataclass

import numpy as np

from actlab import datasets
from actlab.activations import SIGMOID, Array, Function, sigmoid
from actlab.language import localize_text
from actlab.live.controls import create_range_slider
from actlab.live.style import CLASS_COLORS, CLASS_MARKERS, FOREGROUND_COLOR
from actlab.live.view import View, explorer

BIN_COUNT = 10


@dataclass(frozen=True)
class ClassificationMetrics:
    cost: float
    accuracy: float
    false_negatives: int
    false_positives: int


def load_tumour_radii() -> tuple[Array, Array]:
    """Return each sample's standardised mean nucleus radius, and its label (1 is malignant)."""
    data = datasets.breast_cancer()
    return data.x[:, 0], data.y.astype(float)


def compute_cross_entropy(p: Array, y: Array) -> float:
    return float(-np.log(np.where(y == 1, p, 1 - p).clip(1e-300)).mean())


def compute_classification_metrics(p: Array, y: Array, threshold: float) -> ClassificationMetrics:
    predicted_positive, malignant = p >= threshold, y == 1
    false_negatives, false_positives = (
        int(np.sum(malignant & ~predicted_positive)),
        int(np.sum(~malignant & predicted_positive)),
    )
    return ClassificationMetrics(
        compute_cross_entropy(p, y),
        1 - (false_negatives + false_positives) / len(y),
        false_negatives,
        false_positives,
    )


def compute_positive_fractions(x: Array, y: Array) -> tuple[list[float], list[float]]:
    """Return the mean `x` and the fraction of class 1 in each of `BIN_COUNT` equal-sized bins of `x`."""
    bins = np.array_split(np.argsort(x), BIN_COUNT)
    return [float(x[indices].mean()) for indices in bins], [float(y[indices].mean()) for indices in bins]


@explorer
def probability(function: Function = sigmoid) -> View:
    view = View(
        localize_text("A sigmoid output as a probability", "Wyjście sigmoidy jako prawdopodobieństwo"),
        height=3.3,
    )
    (axes,) = view.axes
    x, y = load_tumour_radii()
    jitter = np.random.default_rng(0).uniform(0.03, 0.11, len(x))
    heights = np.where(y == 1, 1 + jitter, -jitter)
    for label, name in enumerate(
        [
            localize_text("benign (y = 0)", "łagodny (y = 0)"),
            localize_text("malignant (y = 1)", "złośliwy (y = 1)"),
        ]
    ):
        points = x[y == label], heights[y == label]
        axes.plot(*points, CLASS_MARKERS[label], color=CLASS_COLORS[label], ms=3, alpha=0.7, label=name)
    fraction_label = localize_text("observed share", "udział w danych")
    axes.plot(
        *compute_positive_fractions(x, y),
        "D",
        color=FOREGROUND_COLOR,
        fillstyle="none",
        markersize=5,
        label=fraction_label,
    )
    grid = np.linspace(-2.3, 4.2, 100)
    curve = view.add_line(axes, color=SIGMOID.colour, label="σ(wx + b)")
    threshold_line = view.add_line(
        axes, "--", color=FOREGROUND_COLOR, linewidth=1, label=localize_text("threshold", "próg")
    )
    axes.set(
        xlim=grid[[0, -1]],
        ylim=(-0.15, 1.15),
        xlabel=localize_text(
            "x: radius of the cell nuclei (standardised)", "x: promień jąder komórkowych (po standaryzacji)"
        ),
        ylabel=localize_text("probability of y = 1", "prawdopodobieństwo y = 1"),
    )
    view.add_legend(column_count=5, columnspacing=1.0, handlelength=1.5, handletextpad=0.4)

    def update_frame(w: float, b: float, threshold: float) -> str:
        curve.set_data(grid, function(w * grid + b))
        crossing = (np.log(threshold / (1 - threshold)) - b) / w if w else np.nan
        threshold_line.set_data(
            [*grid[[0, -1]], np.nan, crossing, crossing], [threshold, threshold, np.nan, -1, 2]
        )
        return localize_text(
            "Cost {s.cost:.3f}, accuracy {s.accuracy:.0%}. "
            "Malignant tumours missed: {s.false_negatives}; false alarms: {s.false_positives}.",
            "Koszt: {s.cost:.3f}; dokładność: {s.accuracy:.0%}. "
            "Przeoczone guzy złośliwe: {s.false_negatives}; fałszywe alarmy: {s.false_positives}.",
            s=compute_classification_metrics(function(w * x + b), y, threshold),
        )

    return view.bind_controls(
        update_frame,
        w=create_range_slider(localize_text("weight w", "waga w"), -4, 8, 0.1, 1),
        b=create_range_slider(localize_text("bias b", "wyraz wolny b"), -4, 4, 0.1, 1),
        threshold=create_range_slider(localize_text("threshold", "próg"), 0.05, 0.95, 0.05, 0.5),
    )
