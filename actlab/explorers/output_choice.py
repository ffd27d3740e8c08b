"""Training on three real data sets with a selectable activation for each layer."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from actlab import datasets
from actlab.activations import ACTIVATIONS, Array
from actlab.datasets import Dataset
from actlab.language import localize_text
from actlab.layers import layer_backward, layer_forward
from actlab.live.controls import create_dropdown
from actlab.live.style import ALERT_COLOR, CLASS_COLORS, FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import View, explorer
from actlab.network import Network, get_default_output_activation
from actlab.training import Training, get_score_name

EPOCH_COUNT = 20
WIDTHS = [32, 32]
PLOTTED_EXAMPLE_COUNT = 50
PROBLEMS: dict[str, Callable[[], Dataset]] = {
    "cancer": datasets.breast_cancer,
    "digits": datasets.digits,
    "diabetes": datasets.diabetes,
    "raw diabetes": partial(datasets.diabetes, raw_target=True),
}


def create_run(
    problem: str, hidden_activations: Sequence[str], output: str, seed: int = 0, **layer_functions: Any
) -> Training:
    data = PROBLEMS[problem]()
    network = Network.for_data(data, WIDTHS, hidden_activations, output, seed=seed, **layer_functions)
    return Training(network, data, rate=0.1 if data.classes else 0.02, seed=seed)


def is_outside_unit_interval(values: Array) -> np.ndarray:
    return (values < 0) | (values > 1)


def describe_outputs(run: Training, outputs: Array) -> str:
    """Return a localized description of the range and row sums of `outputs`."""
    data, sums = run.data, outputs.sum(axis=1)
    if run.network.output_activation.name == "softmax" and data.output_count == 1:
        return localize_text(
            "Softmax over a single neuron is always 1, so nothing can be learnt.",
            "Softmax z jednego neuronu zawsze daje 1, więc sieć niczego się nie nauczy.",
        )
    if not data.classes:
        return localize_text(
            "The outputs run from {low:.2f} to {high:.2f}, and the targets from {least:.2f} to {most:.2f}.",
            "Wyjścia mieszczą się między {low:.2f} a {high:.2f}, a wartości "
            "docelowe między {least:.2f} a {most:.2f}.",
            low=outputs.min(),
            high=outputs.max(),
            least=data.y_test.min(),
            most=data.y_test.max(),
        )
    range_text = localize_text(
        "Outputs outside [0, 1]: {share:.0%}.",
        "Wyjścia poza przedziałem [0; 1]: {share:.0%}.",
        share=is_outside_unit_interval(outputs).mean(),
    )
    if data.output_count == 1:
        return range_text
    if np.allclose(sums, 1):
        return f"{range_text} " + localize_text(
            "Each image's ten outputs sum to 1.", "Dla każdego obrazu wyjścia sumują się do 1."
        )
    return f"{range_text} " + localize_text(
        "An image's ten outputs sum to between {low:.2f} and {high:.2f}.",
        "Suma dziesięciu wyjść dla jednego obrazu wynosi od {low:.2f} do {high:.2f}.",
        low=sums.min(),
        high=sums.max(),
    )


def format_caption(run: Training, outputs: Array) -> str:
    if run.diverged:
        return localize_text(
            "Training diverged in epoch {epoch}. Large errors gave large steps, which overshot and made the "
            "errors larger still. Standardise the target, or lower the learning rate.",
            "Uczenie stało się rozbieżne w epoce {epoch}. Duże błędy dały długie kroki, które "
            "przeskakiwały minimum i jeszcze powiększały błędy. Pomaga standaryzacja wartości "
            "docelowych albo mniejszy współczynnik uczenia.",
            epoch=run.divergence_epoch,
        )
    text = localize_text(
        "Epoch {epoch}: test {name} {score:.2f}, trained on {cost}. {finding}",
        "Epoka {epoch}: {name} na zbiorze testowym {score:.2f} (koszt: {cost}). {finding}",
        epoch=run.epoch,
        name=get_score_name(run.data),
        score=run.history[-1].test_score,
        cost=run.cost.title,
        finding=describe_outputs(run, outputs),
    )
    if (
        run.network.output_activation is get_default_output_activation(run.data)
        and run.history[-1].test_score > 0
    ):
        text += localize_text(" This output suits the problem.", " To wyjście pasuje do problemu.")
    return text


@explorer
def output_choice(
    forward: Callable[..., Any] = layer_forward, backward: Callable[..., Any] = layer_backward
) -> View:
    view = View(
        localize_text("Choosing the output activation", "Wybór aktywacji wyjściowej"),
        column_count=2,
        width_ratios=[2, 1],
    )
    left_axes, right_axes = view.axes
    left_axes.axhspan(0, 1, color=MUTED_COLOR, alpha=0.15, linewidth=0)
    left_axes.set(
        xlim=(-1, PLOTTED_EXAMPLE_COUNT),
        xticks=[],
        ylabel=localize_text("output", "wyjście"),
        xlabel=localize_text(
            "50 test examples, in order of target", "50 przykładów testowych w kolejności wartości y"
        ),
    )
    right_axes.set(
        xlim=(0, EPOCH_COUNT),
        ylim=(0, 1.02),
        xlabel=localize_text("epoch", "epoka"),
        # Reserves space in the layout; `update_labels` sets the text.
        ylabel="R²",
    )
    target_markers = view.add_line(
        left_axes,
        "_",
        color=FOREGROUND_COLOR,
        markersize=5,
        label=localize_text("target", "wartość docelowa"),
    )
    valid_markers = view.add_line(
        left_axes, "o", color=CLASS_COLORS[0], markersize=3, label=localize_text("output", "wyjście")
    )
    invalid_markers = view.add_line(
        left_axes,
        "x",
        color=ALERT_COLOR,
        markersize=3.5,
        label=localize_text("not a probability", "poza [0; 1]"),
    )
    sum_line = view.add_line(
        left_axes,
        color=CLASS_COLORS[1],
        linewidth=1.3,
        label=localize_text("sum of the ten", "suma dziesięciu wyjść"),
    )
    curve = view.add_line(right_axes, color=CLASS_COLORS[0], clip_on=False)
    divergence_text = view.add_dynamic_artist(
        right_axes.text(
            EPOCH_COUNT / 2, 0.5, localize_text("diverged", "rozbieżność"), color=ALERT_COLOR, ha="center"
        )
    )
    left_axes.set_ylim(-0.6, 1.8)
    # Keyed by the data set's class count, which is 0 for regression.
    legends = {
        class_count: view.figure.legend(handles=handles, loc="outside upper center", ncols=len(handles))
        for class_count, handles in {
            0: [target_markers, valid_markers],
            2: [target_markers, valid_markers, invalid_markers],
            10: [valid_markers, invalid_markers, sum_line],
        }.items()
    }

    def update_labels(data: Dataset) -> None:
        for class_count, legend in legends.items():
            legend.set_visible(class_count == data.classes)
        right_axes.set_ylabel(f"{get_score_name(data)} (test)")
        view.static_layer.invalidate_cache(right_axes, *legends.values())

    def update_artists(run: Training, outputs: Array) -> None:
        data = run.data
        divergence_text.set_visible(run.diverged)
        example_indices = np.argsort(data.y_test, kind="stable")[
            np.linspace(0, len(outputs) - 1, PLOTTED_EXAMPLE_COUNT).astype(int)
        ]
        positions, values = (
            np.repeat(np.arange(PLOTTED_EXAMPLE_COUNT), data.output_count),
            outputs[example_indices].ravel(),
        )
        invalid_mask = is_outside_unit_interval(values) & bool(data.classes)
        values = values.clip(*left_axes.get_ylim())
        valid_markers.set_data(positions[~invalid_mask], values[~invalid_mask])
        invalid_markers.set_data(positions[invalid_mask], values[invalid_mask])
        target_markers.set_data(
            *(
                (range(PLOTTED_EXAMPLE_COUNT), data.y_test[example_indices])
                if data.output_count == 1
                else ([], [])
            )
        )
        sum_line.set_data(
            *(
                (range(PLOTTED_EXAMPLE_COUNT), outputs[example_indices].sum(axis=1))
                if data.output_count > 1
                else ([], [])
            )
        )
        curve.set_data(range(len(run.history)), [max(record.test_score, 0) for record in run.history])

    def update_frame(problem: str, output: str, first: str, second: str) -> Iterator[str]:
        run = create_run(problem, [first, second], output, forward=forward, backward=backward)
        update_labels(run.data)
        limits = {"diabetes": (-2.0, 2.5), "raw diabetes": (-20.0, 350.0)}.get(problem, (-0.6, 1.8))
        if left_axes.get_ylim() != limits:
            left_axes.set_ylim(limits)
            view.static_layer.invalidate_cache(left_axes)
        outputs = run.network.predict(run.data.x_test)
        update_artists(run, outputs)
        for _ in run.run_epochs(EPOCH_COUNT):
            outputs = run.network.predict(run.data.x_test)
            update_artists(run, outputs)
            yield format_caption(run, outputs)
        if run.diverged:
            update_artists(run, outputs)
            yield format_caption(run, outputs)

    def create_activation_options(*names: str) -> dict[str, str]:
        return {ACTIVATIONS[name].label: name for name in names}

    problem_labels = [
        localize_text("tumours: two classes", "guzy: dwie klasy"),
        localize_text("digits: ten classes", "cyfry: dziesięć klas"),
        localize_text("diabetes: a number", "cukrzyca: liczba"),
        localize_text("diabetes, unscaled target", "cukrzyca bez standaryzacji y"),
    ]
    hidden_options = create_activation_options("tanh", "relu", "sigmoid", "leaky_relu", "linear")
    return view.bind_controls(
        update_frame,
        problem=create_dropdown("problem", dict(zip(problem_labels, PROBLEMS, strict=True))),
        output=create_dropdown(
            localize_text("output layer", "warstwa wyjściowa"),
            create_activation_options("linear", "sigmoid", "softmax", "relu", "tanh"),
        ),
        first=create_dropdown(localize_text("hidden layer 1", "warstwa ukryta 1"), hidden_options),
        second=create_dropdown(localize_text("hidden layer 2", "warstwa ukryta 2"), hidden_options, 1),
    )
