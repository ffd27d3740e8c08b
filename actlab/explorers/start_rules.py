"""Propagation through untrained layers with Xavier, He and gain-based initialisation."""

from collections.abc import Callable, Sequence
from functools import cache

from actlab import initialisation
from actlab.activations import RELU, SIGMOID, TANH, Activation
from actlab.experiments.propagation import WIDTH, PropagationResult, propagate_signal
from actlab.explorers._propagation_plots import (
    LAYER_INDICES,
    RULE_LINE_STYLES,
    configure_rms_axes,
    create_activation_dropdown,
    format_magnitude,
)
from actlab.initialisation import StdRule, normal_sample
from actlab.language import localize_text
from actlab.live.style import CLASS_COLORS
from actlab.live.view import View, explorer


@explorer
def start_rules(
    activations: Sequence[Activation] = (RELU, TANH, SIGMOID),
    xavier_std: StdRule = initialisation.xavier_std,
    he_std: StdRule = initialisation.he_std,
    gain: Callable[..., float] | None = None,
) -> View:
    """If `gain` is given, add a third curve for the standard deviation gain / √n_in."""
    view = View(
        localize_text("Rules for the first weights", "Reguły losowania wag początkowych"), column_count=2
    )
    configure_rms_axes(*view.axes)
    for axes, limits in zip(view.axes, ((1e-4, 1e4), (1e-8, 1e4)), strict=True):
        axes.set(yticks=[1e-8, 1e-6, 1e-4, 1e-2, 1, 1e2, 1e4], ylim=limits)
    gain_style = {
        "color": CLASS_COLORS[2],
        "linestyle": ":",
        "linewidth": 3,
        "label": localize_text("gain", "wzmocnienie"),
    }
    line_styles: list[dict] = [*RULE_LINE_STYLES, gain_style] if gain else [*RULE_LINE_STYLES]
    lines = [[view.add_line(axes, **style) for axes in view.axes] for style in line_styles]
    view.add_legend()
    sample = normal_sample()

    @cache
    def propagate_for_each_rule(activation: Activation) -> list[tuple[float, PropagationResult]]:
        stds = [rule(WIDTH, WIDTH) for rule in (xavier_std, he_std)]
        if gain:
            stds.append(gain(activation.function, sample) / WIDTH**0.5)
        return [(std, propagate_signal(activation, std)._replace(z=[])) for std in stds]

    def update_frame(activation: Activation) -> str:
        parts = [localize_text("After 20 layers.", "Po 20 warstwach.")]
        for (signal_line, gradient_line), (std, result) in zip(
            lines, propagate_for_each_rule(activation), strict=True
        ):
            signal_line.set_data(LAYER_INDICES, result.signal)
            gradient_line.set_data(LAYER_INDICES, result.gradient)
            parts.append(
                localize_text(
                    "{rule} (s = {std:.2f}): activations {up}, gradient {down}.",
                    "{rule} (s = {std:.2f}): aktywacje {up}, gradient {down}.",
                    rule=str(signal_line.get_label()).capitalize(),
                    std=std,
                    up=format_magnitude(result.signal[-1]),
                    down=format_magnitude(result.gradient[0]),
                )
            )
        return " ".join(parts)

    return view.bind_controls(update_frame, activation=create_activation_dropdown(activations))
