"""The colours and matplotlib style shared by all figures."""

from contextlib import AbstractContextManager
from math import log10
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogFormatter, NullFormatter, ScalarFormatter

from actlab.activations import Activation, Array
from actlab.language import format_number

# `render_artists` maps these two to the theme's text and background colours.
FOREGROUND_COLOR = "#000000"
BACKGROUND_COLOR = "#ffffff"
MUTED_COLOR = "#8a8a8a"
ALERT_COLOR = "#e0445e"

# Classes differ in shape as well as in colour.
CLASS_COLORS = ("#8c6bd6", "#e6772e", "#2aa9a0", "#b8a21f", "#e05a8a")
CLASS_MARKERS = ("o", "^", "s", "D", "v")

# Both fade to transparent, so they suit either theme.
DIVERGING_COLORMAP = LinearSegmentedColormap.from_list(
    "signed",
    [
        (0, to_rgba(CLASS_COLORS[0], 0.85)),
        (0.5, to_rgba(CLASS_COLORS[0], 0.0)),
        (0.5, to_rgba(CLASS_COLORS[1], 0.0)),
        (1, to_rgba(CLASS_COLORS[1], 0.85)),
    ],
)

_STYLE: dict[Any, Any] = {
    "figure.facecolor": "none",
    "axes.facecolor": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED_COLOR,
    "axes.titlesize": 10,
    # A fixed title position avoids measuring every tick label on each draw.
    "axes.titley": 1.0,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": MUTED_COLOR,
    "grid.alpha": 0.18,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "image.interpolation": "none",
    "image.composite_image": False,
}
_RC_PARAMS = {key: mpl.rcParamsDefault[key] for key in mpl.rcParamsDefault if not key.startswith("backend")}
_RC_PARAMS |= _STYLE
DISCONTINUITY_THRESHOLD = 0.2
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def apply_plot_style() -> AbstractContextManager[None]:
    """Return a context with `_STYLE` applied to matplotlib's defaults, overriding the user's rcParams."""
    # Set only the values that differ: rcParams validates each assignment, which is slow.
    return mpl.rc_context({key: value for key, value in _RC_PARAMS.items() if mpl.rcParams[key] != value})


def get_line_style(activation: Activation) -> dict[str, Any]:
    """Return the `Axes.plot` keyword arguments for `activation`."""
    return {"color": activation.colour, "linestyle": activation.dashes, "label": activation.label}


def mask_discontinuities(values: Array) -> Array:
    """Return `values` with NaN at each discontinuity, so that `plot` draws no line across it."""
    return np.where(np.abs(np.diff(values, prepend=values[0])) > DISCONTINUITY_THRESHOLD, np.nan, values)


def compute_slopes_around(activation: Activation, z: float) -> Array:
    """Return the derivative at z − 1e-9, z and z + 1e-9. The outer two differ at a kink."""
    return activation.derivative(z + np.array([-1e-9, 0, 1e-9]))


def localize_ticks(figure: Figure) -> None:
    """Format ticks with the current language's decimal separator, and without mathtext, which is slow."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            formatter = axis.get_major_formatter()
            if isinstance(formatter, ScalarFormatter):
                axis.set_major_formatter(
                    FuncFormatter(lambda value, _: format_number(round(float(value), 10), "g"))
                )
            elif isinstance(formatter, LogFormatter):
                axis.set_major_formatter(FuncFormatter(lambda value, _: _format_power_of_ten(value)))
                axis.set_minor_formatter(NullFormatter())


def _format_power_of_ten(value: float) -> str:
    if value == 0 or 0.01 <= abs(value) <= 1000:
        return format_number(value, "g")
    return ("−" if value < 0 else "") + "10" + str(round(log10(abs(value)))).translate(SUPERSCRIPTS)
