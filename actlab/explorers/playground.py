"""The playground: interactive training of a small network with any activation in any layer."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

from IPython import get_ipython

from actlab.activations import ACTIVATIONS, Activation
from actlab.language import localize_text
from actlab.layers import layer_backward, layer_forward
from actlab.live.view import ErrorPanel, View, explorer
from actlab.playground.settings import InvalidSettingError, Settings, validate_choice
from actlab.playground.view import Playground
from actlab.resolved_function import ResolvedFunction


def playground(
    *own: Activation,
    forward: Callable[..., Any] = layer_forward,
    backward: Callable[..., Any] = layer_backward,
    **options: Any,
) -> View | ErrorPanel:
    """Add the `own` activations to the dropdowns, and compute every layer with `forward` and `backward`.

    Options: data ("xor", "rings", "spirals", "blobs", "slope", "hills"), classes, noise, widths, activations
    (a name, or one for each layer), output, versus, rate, batch_size, l1, l2, seed, changes, and the number
    of epochs to train before the first frame. The line under the figure shows the current values.
    """
    try:
        if not all(isinstance(activation, Activation) for activation in own):
            raise InvalidSettingError(
                localize_text(
                    "Give a function of your own as Activation(name, function, "
                    "derivative), and settings by name.",
                    "Własną funkcję podaj jako Activation(nazwa, funkcja, "
                    "pochodna), a ustawienia z ich nazwami.",
                )
            )
        for name in options:
            validate_choice(
                localize_text("An option", "Opcja"), name, [field.name for field in fields(Settings)]
            )
        settings = Settings(**options)
        settings.validate_values(_merge_activations(own))
    except InvalidSettingError as error:
        return ErrorPanel(str(error))
    argument_sources = [_format_argument_source(activation) for activation in own]
    argument_sources += [f"forward={_format_argument_source(forward)}"] * (forward is not layer_forward)
    argument_sources += [f"backward={_format_argument_source(backward)}"] * (backward is not layer_backward)
    return _create_playground(settings, own, forward, backward, argument_sources)


@explorer
def _create_playground(
    settings: Settings, custom_activations: Sequence[Activation], forward: Any, backward: Any, code: list[str]
) -> View:
    return Playground(
        settings, _merge_activations(custom_activations), {"forward": forward, "backward": backward}, code
    )


def _merge_activations(custom_activations: Sequence[Activation]) -> dict[str, Activation]:
    return ACTIVATIONS | {activation.name: activation for activation in custom_activations}


def _format_argument_source(value: Any) -> str:
    """Return a Python expression that evaluates to `value` in the notebook's namespace."""
    variables = getattr(get_ipython(), "user_ns", {})
    if name := next((name for name in variables if variables[name] is value and name[0] != "_"), None):
        return name
    if isinstance(value, ResolvedFunction):
        return f"your({value.name!r})"
    if not isinstance(value, Activation):
        return getattr(value, "__name__", "...").replace("<lambda>", "...")
    if isinstance(value.function, ResolvedFunction):
        return f"your_activation({value.name!r})"
    sources = ", ".join(map(_format_argument_source, (value.function, value.derivative)))
    return f"Activation({value.name!r}, {sources})"
