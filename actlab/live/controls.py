"""Factories for ipywidgets controls with consistent labels and layout."""

from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets as widgets
import numpy as np

from actlab.language import format_number
from actlab.live.widget_factory import create_widget


def create_range_slider(
    label: str, minimum: float, maximum: float, step: float, initial_value: float
) -> widgets.SelectionSlider:
    """Return a slider over evenly spaced values, which are integers if `minimum` and `step` are."""
    indices = range(round((maximum - minimum) / step) + 1)
    return create_discrete_slider(
        label, [round(minimum + index * step, 10) for index in indices], initial_value
    )


def create_discrete_slider(
    label: str, values: Iterable[float], initial_value: float
) -> widgets.SelectionSlider:
    """Return a slider over arbitrary `values`, set to the one nearest to `initial_value`."""
    allowed_values = list(values)
    # Unlike FloatSlider, SelectionSlider displays option labels, which allows a decimal comma.
    return create_widget(
        widgets.SelectionSlider,
        description=label,
        options=[(format_number(value, "g"), value) for value in allowed_values],
        index=int(np.abs(np.subtract(allowed_values, initial_value)).argmin()),
    )


def create_dropdown(label: str, options: Mapping[str, Any], initial_index: int = 0) -> widgets.Dropdown:
    """Return a dropdown; `options` maps each label to its value."""
    return create_widget(
        widgets.Dropdown, description=label, options=list(options.items()), index=initial_index
    )


def create_checkbox(label: str, initial_value: bool = False) -> widgets.Checkbox:
    return create_widget(widgets.Checkbox, description=label, value=initial_value, indent=False)
