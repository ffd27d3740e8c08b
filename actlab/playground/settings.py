"""The settings of a playground run, their validation, and the call that reproduces them."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from actlab import datasets
from actlab.activations import Activation
from actlab.datasets import Dataset
from actlab.language import localize_text
from actlab.live.style import CLASS_COLORS

DATASET_FACTORIES: dict[str, Callable[..., Dataset]] = {
    factory.__name__: factory
    for factory in (
        datasets.xor,
        datasets.rings,
        datasets.spirals,
        datasets.blobs,
        datasets.slope,
        datasets.hills,
    )
}
MULTICLASS_DATASETS = ("rings", "spirals", "blobs")
MAX_CLASS_COUNT = len(CLASS_COLORS)
MAX_LAYER_COUNT = 6
MAX_NEURON_COUNT = 8
# Limits the CPU time of a playground that is left running.
MAX_EPOCH = 10_000
# These can change during a run; changing any other setting restarts it.
HYPERPARAMETERS = ("rate", "batch_size", "l1", "l2")

_RANGES: dict[str, tuple[type, float, float]] = {
    "classes": (Integral, 2, MAX_CLASS_COUNT),
    "noise": (Real, 0, 1),
    "widths": (Integral, 1, MAX_NEURON_COUNT),
    "rate": (Real, 0, 1000),
    "batch_size": (Integral, 1, datasets.DEFAULT_POINT_COUNT),
    "l1": (Real, 0, 10),
    "l2": (Real, 0, 10),
    "seed": (Integral, 0, 2**32),
    "epochs": (Integral, 0, MAX_EPOCH),
}


class InvalidSettingError(ValueError):
    """A setting has an invalid value. The message is localized for the student."""


@dataclass
class Settings:
    data: str = "rings"
    classes: int = 2
    noise: float = 0.1
    widths: Sequence[int] = (4, 4)
    # One name per hidden layer, or a single name for all of them.
    activations: Sequence[str] = "tanh"
    # None selects the default output activation for the data set.
    output: str | None = None
    # Adds a second network with the same initial weights and this activation in every hidden layer.
    versus: str | None = None
    rate: float = 0.03
    batch_size: int = 10
    l1: float = 0
    l2: float = 0
    seed: int = 0
    # Hyperparameter changes during the run, by epoch: {40: {"rate": 0.01}}.
    changes: dict[int, dict[str, float]] = field(default_factory=dict)
    epochs: int = 0

    def __post_init__(self) -> None:
        self.changes = copy(self.changes)
        self.widths = list(self.widths) if isinstance(self.widths, Sequence) else [self.widths]
        is_single_name = not isinstance(self.activations, list | tuple)
        self.activations = [self.activations] * len(self.widths) if is_single_name else list(self.activations)  # type: ignore[list-item]

    def create_dataset(self) -> Dataset:
        classes = {"classes": self.classes} if self.data in MULTICLASS_DATASETS else {}
        return DATASET_FACTORIES[self.data](noise=self.noise, **classes)

    def get_hidden_activation_names(self) -> list[Sequence[str]]:
        """Return the names of the hidden activations of each displayed network."""
        return [self.activations, *([[self.versus] * len(self.widths)] if self.versus else [])]

    def get_hyperparameters(self, epoch: int) -> dict[str, Any]:
        """Return the values of `HYPERPARAMETERS` in effect after `epoch` epochs."""
        values = {name: getattr(self, name) for name in HYPERPARAMETERS}
        for change_epoch in sorted(self.changes):
            if change_epoch <= epoch:
                values |= self.changes[change_epoch]
        return values

    def update_hyperparameters(self, **values: float) -> None:
        """Apply `values` from the current epoch onwards."""
        current_values = self.get_hyperparameters(self.epochs)
        changed = {name: value for name, value in values.items() if value != current_values[name]}
        if self.epochs and changed:
            self.changes[self.epochs] = self.changes.get(self.epochs, {}) | changed
        else:
            vars(self).update(changed)

    def reset_to_first_epoch(self) -> None:
        """Set `epochs` to 0 and clear `changes`, keeping the current hyperparameters."""
        vars(self).update(self.get_hyperparameters(self.epochs), changes={}, epochs=0)

    def format_call(self, argument_sources: Sequence[str] = ()) -> str:
        """Return the call that reproduces the run, with `argument_sources` before the settings."""
        defaults = Settings()
        required_names = ("data", "widths", "activations", "rate")
        values = {setting.name: getattr(self, setting.name) for setting in fields(self)}
        if len(set(self.activations)) == 1:
            values["activations"] = self.activations[0]
        setting_sources = [
            f"{name}={value!r}"
            for name, value in values.items()
            if name in required_names or value != getattr(defaults, name)
        ]
        return f"explore.playground({', '.join([*argument_sources, *setting_sources])})"

    def validate_values(self, activation_registry: Mapping[str, Activation]) -> None:
        validate_choice("data", self.data, list(DATASET_FACTORIES))
        hidden_names = [name for name in activation_registry if activation_registry[name].elementwise]
        for name in self.activations:
            validate_choice("activations", name, hidden_names)
        validate_choice("versus", self.versus, [None, *hidden_names])
        validate_choice("output", self.output, [None, *activation_registry])
        if not len(self.activations) == len(self.widths) <= MAX_LAYER_COUNT:
            raise InvalidSettingError(
                localize_text(
                    "Give at most {most} widths, and either one activation or one for each width.",
                    "Podaj najwyżej {most} szerokości warstw oraz jedną aktywację albo po jednej na warstwę.",
                    most=MAX_LAYER_COUNT,
                )
            )
        for name in _RANGES:
            for value in self.widths if name == "widths" else [getattr(self, name)]:
                _validate_number(name, value)
        if not (
            isinstance(self.changes, dict) and all(type(change) is dict for change in self.changes.values())
        ):
            raise InvalidSettingError(
                localize_text("changes looks like ", "changes ma postać ") + "{40: {'rate': 0.01}}."
            )
        for epoch, change in self.changes.items():
            _validate_number("epochs", epoch)
            for name, value in change.items():
                validate_choice("changes", name, HYPERPARAMETERS)
                _validate_number(name, value)


def validate_choice(setting: str, value: Any, allowed: Sequence[str | None]) -> None:
    if value not in allowed:
        raise InvalidSettingError(
            localize_text(
                "{setting} cannot be {value!r}. Choose from: {allowed}.",
                "{setting} nie może mieć wartości {value!r}. Do wyboru: {allowed}.",
                setting=setting,
                value=value,
                allowed=", ".join(map(repr, allowed)),
            )
        )


def _validate_number(setting: str, value: Any) -> None:
    number_type, minimum, maximum = _RANGES[setting]
    if not (isinstance(value, number_type) and minimum <= value <= maximum):  # type: ignore[operator]
        is_integer = number_type is Integral
        raise InvalidSettingError(
            localize_text(
                "{setting} takes {numbers} from {low} to {high}, not {value!r}.",
                "{setting} przyjmuje {numbers} od {low} do {high}, a nie {value!r}.",
                setting=setting,
                numbers=localize_text("whole numbers", "liczby całkowite")
                if is_integer
                else localize_text("numbers", "liczby"),
                low=minimum,
                high=maximum,
                value=value,
            )
        )
