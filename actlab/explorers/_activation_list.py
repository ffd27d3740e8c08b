"""Validation of the list of activations that an explorer compares."""

from collections.abc import Sequence

from actlab.activations import Activation
from actlab.language import localize_text
from actlab.network import resolve_activation

MAX_ACTIVATION_COUNT = 20


def resolve_activations(activations_or_names: Sequence[Activation | str]) -> list[Activation]:
    """Return elementwise `Activation` objects for a list of activations or names, or for a single one."""
    items = activations_or_names if isinstance(activations_or_names, list | tuple) else [activations_or_names]
    activations = [resolve_activation(item) for item in items]  # type: ignore[arg-type]
    if not 1 <= len(activations) <= MAX_ACTIVATION_COUNT:
        raise ValueError(
            localize_text(
                "Give from 1 to {most} activations.",
                "Podaj od 1 do {most} funkcji aktywacji.",
                most=MAX_ACTIVATION_COUNT,
            )
        )
    for activation in activations:
        if not activation.elementwise:
            raise ValueError(
                localize_text(
                    "{name} acts on a whole vector, so it cannot be compared here.",
                    "{name} działa na całym wektorze, więc nie da się jej tutaj porównać.",
                    name=activation.label,
                )
            )
    return activations
