"""Controls and plots for explorers that show signal and gradient magnitudes by layer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from actlab.activations import Activation
from actlab.experiments.propagation import DEPTH
from actlab.explorers._activation_list import resolve_activations
from actlab.language import format_number, localize_text
from actlab.live.controls import create_dropdown
from actlab.live.style import CLASS_COLORS, SUPERSCRIPTS

LAYER_INDICES = np.arange(DEPTH + 1)
RMS_LIMITS = (1e-8, 1e8)
RULE_LINE_STYLES = (
    {"color": CLASS_COLORS[0], "linestyle": "--", "label": "Xavier"},
    {"color": CLASS_COLORS[1], "linestyle": "-", "label": "He"},
)


def create_activation_dropdown(activations: Sequence[Activation]) -> Any:
    return create_dropdown(
        localize_text("activation", "funkcja aktywacji"),
        {activation.label: activation for activation in resolve_activations(activations)},
    )


def configure_rms_axes(signal_axes: Axes, gradient_axes: Axes) -> None:
    titles = localize_text("activations →", "aktywacje →"), localize_text("← gradient", "← gradient")
    for axes, title in zip((signal_axes, gradient_axes), titles, strict=True):
        axes.set(
            title=title,
            xlabel=localize_text("layer", "warstwa"),
            xlim=(0, DEPTH),
            yscale="log",
            ylim=RMS_LIMITS,
            ylabel=localize_text("size (RMS)", "wartość skuteczna"),
            yticks=np.geomspace(*RMS_LIMITS, 5),
            xticks=LAYER_INDICES[::5],
        )
        axes.minorticks_off()


def format_magnitude(magnitude: float) -> str:
    """Format `magnitude` with two significant digits, in scientific notation outside [1e-4, 1e5)."""
    if not 0 < magnitude < np.inf:
        return "0" if magnitude == 0 else "∞"
    if 1e-4 <= magnitude < 1e5:
        return format_number(float(f"{magnitude:.2g}"), "g")
    mantissa, exponent = f"{magnitude:.1e}".split("e")
    return f"{format_number(float(mantissa), 'g')}·10{str(int(exponent)).translate(SUPERSCRIPTS)}"
