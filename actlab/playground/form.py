"""The playground's dropdowns. A selection updates the settings, and then all dropdowns are synchronised."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import ipywidgets as widgets

from actlab.activations import Activation
from actlab.datasets import Dataset
from actlab.language import format_number, localize_text
from actlab.live.widget_factory import create_widget, get_shared_widget
from actlab.playground.settings import (
    DATASET_FACTORIES,
    MAX_CLASS_COUNT,
    MAX_LAYER_COUNT,
    MAX_NEURON_COUNT,
    MULTICLASS_DATASETS,
    Settings,
)

LEARNING_RATES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
BATCH_SIZES = (1, 3, 10, 30, 100, 300)
NOISE_LEVELS = (0, 0.05, 0.1, 0.2, 0.3, 0.5)
PENALTY_STRENGTHS = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1)
# A Dropdown treats None as no selection, so this value represents None.
EMPTY_OPTION = ""


def create_box(*children: widgets.Widget, css_suffix: str = "row") -> widgets.Box:
    return create_widget(widgets.Box, f"playground-{css_suffix}", children=children)


class SettingsForm:
    """`apply_edit(edit, restart)` must call `edit` while no other thread is using `settings`."""

    def __init__(
        self,
        settings: Settings,
        activation_registry: Mapping[str, Activation],
        apply_edit: Callable[[Callable[[], None], bool], None],
    ) -> None:
        self._settings, self._apply_edit = settings, apply_edit
        self._is_syncing = False
        self.dropdowns: dict[str, widgets.Dropdown] = {}
        output_options = {name: activation.label for name, activation in activation_registry.items()}
        hidden_options = {
            name: label for name, label in output_options.items() if activation_registry[name].elementwise
        }
        hyperparameters = settings.get_hyperparameters(settings.epochs)
        penalties = [
            (0, 0),
            *((strength, 0) for strength in PENALTY_STRENGTHS),
            *((0, strength) for strength in PENALTY_STRENGTHS),
        ]
        add_dropdown = self._add_dropdown
        self._layer_boxes = [
            create_box(
                add_dropdown(
                    f"width_{n}",
                    localize_text("layer {n}: neurons", "warstwa {n}: neurony", n=n),
                    _create_number_options(range(1, MAX_NEURON_COUNT + 1)),
                ),
                add_dropdown(
                    f"activation_{n}",
                    localize_text("activation φ{n}", "aktywacja φ{n}", n="₁₂₃₄₅₆"[n - 1]),
                    hidden_options,
                ),
                css_suffix="layer",
            )
            for n in range(1, MAX_LAYER_COUNT + 1)
        ]
        self.rows = [
            create_box(
                add_dropdown(
                    "data",
                    localize_text("data", "dane"),
                    {name: _format_dataset_name(factory()) for name, factory in DATASET_FACTORIES.items()},
                ),
                add_dropdown(
                    "classes",
                    localize_text("classes", "klasy"),
                    _create_number_options(range(2, MAX_CLASS_COUNT + 1)),
                ),
                add_dropdown(
                    "noise",
                    localize_text("noise", "szum"),
                    _create_number_options([*NOISE_LEVELS, settings.noise]),
                ),
                add_dropdown(
                    "rate",
                    localize_text("learning rate", "współczynnik uczenia"),
                    _create_number_options([*LEARNING_RATES, hyperparameters["rate"]]),
                ),
                add_dropdown(
                    "batch_size",
                    localize_text("batch size", "rozmiar paczki"),
                    _create_number_options([*BATCH_SIZES, hyperparameters["batch_size"]]),
                ),
                add_dropdown(
                    "penalty",
                    localize_text("regularisation", "regularyzacja"),
                    {
                        pair: _format_penalty(*pair)
                        for pair in [*penalties, (hyperparameters["l1"], hyperparameters["l2"])]
                    },
                ),
            ),
            create_box(
                add_dropdown(
                    "depth",
                    localize_text("hidden layers", "warstwy ukryte"),
                    _create_number_options(range(MAX_LAYER_COUNT + 1)),
                ),
                add_dropdown(
                    "activation",
                    localize_text("activation in all of them", "aktywacja w każdej z nich"),
                    hidden_options | {EMPTY_OPTION: localize_text("mixed", "różne")},
                ),
                add_dropdown(
                    "versus",
                    localize_text("compare with", "porównaj z"),
                    {EMPTY_OPTION: "—"} | hidden_options,
                ),
                add_dropdown(
                    "output",
                    localize_text("output", "wyjście"),
                    {EMPTY_OPTION: localize_text("to suit the data", "dobrane do danych")} | output_options,
                ),
            ),
            create_box(*self._layer_boxes),
        ]
        self._sync_dropdowns()

    def _add_dropdown(self, name: str, label: str, options: Mapping[Any, str]) -> widgets.Dropdown:
        dropdown = create_widget(
            widgets.Dropdown, description=label, options=[(text, value) for value, text in options.items()]
        )
        dropdown.observe(partial(self._handle_selection, name), "value")
        self.dropdowns[name] = dropdown
        return dropdown

    def _handle_selection(self, name: str, change: Any) -> None:
        if self._is_syncing:
            return
        # "mixed" describes the layers' own dropdowns, so selecting it changes no setting.
        is_mixed = name == "activation" and change.new == EMPTY_OPTION
        restart = not is_mixed and name not in ("rate", "batch_size", "penalty")
        self._apply_edit(partial(self._update_setting, name, change.new), restart)

    def _update_setting(self, name: str, value: Any) -> None:
        settings = self._settings
        widths, activations = list(settings.widths), list(settings.activations)
        match name.split("_"):
            case ["rate"] | ["batch", "size"]:
                settings.update_hyperparameters(**{name: value})
            case ["penalty"]:
                settings.update_hyperparameters(l1=value[0], l2=value[1])
            case ["depth"]:
                # A new layer copies the last one.
                widths = (widths + (widths[-1:] or [4]) * value)[:value]
                activations = (activations + (activations[-1:] or ["tanh"]) * value)[:value]
            case ["activation"]:
                activations = [value] * len(widths) if value else activations
            case ["activation", layer]:
                activations[int(layer) - 1] = value
            case ["width", layer]:
                widths[int(layer) - 1] = value
            case _:
                setattr(settings, name, None if value == EMPTY_OPTION else value)
        settings.widths, settings.activations = widths, activations
        self._sync_dropdowns()

    def _sync_dropdowns(self) -> None:
        settings = self._settings
        hyperparameters = settings.get_hyperparameters(settings.epochs)
        values = {
            "data": settings.data,
            "classes": settings.classes if settings.data in MULTICLASS_DATASETS else 2,
            "noise": settings.noise,
            "rate": hyperparameters["rate"],
            "batch_size": hyperparameters["batch_size"],
            "penalty": (hyperparameters["l1"], hyperparameters["l2"]),
            "depth": len(settings.widths),
            "activation": settings.activations[0] if len(set(settings.activations)) == 1 else EMPTY_OPTION,
            "versus": settings.versus or EMPTY_OPTION,
            "output": settings.output or EMPTY_OPTION,
        }
        for layer, (width, activation) in enumerate(
            zip(settings.widths, settings.activations, strict=True), 1
        ):
            values |= {f"width_{layer}": width, f"activation_{layer}": activation}
        self._is_syncing = True
        for name, value in values.items():
            self.dropdowns[name].value = value
        self._is_syncing = False
        self.dropdowns["classes"].disabled = settings.data not in MULTICLASS_DATASETS
        self.dropdowns["activation"].disabled = not settings.widths
        for index, layer_box in enumerate(self._layer_boxes):
            layout = {} if index < len(settings.widths) else {"display": "none"}
            layer_box.layout = get_shared_widget(widgets.Layout, **layout)


def _create_number_options(values: Iterable[float]) -> dict[float, str]:
    return {value: format_number(value, "g") for value in sorted(values)}


def _format_dataset_name(data: Dataset) -> str:
    return str(data.title) + ("" if data.classes else localize_text(" (regression)", " (regresja)"))


def _format_penalty(l1: float, l2: float) -> str:
    parts = [f"{kind} {format_number(value, 'g')}" for kind, value in (("L1", l1), ("L2", l2)) if value]
    return " + ".join(parts) or localize_text("none", "brak")
