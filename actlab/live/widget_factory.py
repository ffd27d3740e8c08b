"""Creates widgets that share their constant models. Each model costs a message in kernel, server and page."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets

_shared_widgets: dict[tuple[Any, ...], Any] = {}


def get_shared_widget[AnyWidget: widgets.Widget](widget_class: type[AnyWidget], **traits: str) -> AnyWidget:
    """Return the one instance of `widget_class` with `traits`. Callers must not modify it."""
    key = (widget_class, *traits.items())
    # `Widget.close_all` sets `comm` to None.
    if key not in _shared_widgets or _shared_widgets[key].comm is None:
        _shared_widgets[key] = widget_class(**traits)
    return _shared_widgets[key]


def create_widget[AnyWidget: widgets.DOMWidget](
    widget_class: type[AnyWidget], css_class: str = "", layout: Mapping[str, str] = {}, **traits: Any
) -> AnyWidget:
    """Return a new widget with a shared `layout` and `style`. To change either, assign another one."""
    if style_trait := getattr(widget_class, "style", None):
        traits["style"] = get_shared_widget(style_trait.klass)
    return widget_class(
        layout=get_shared_widget(widgets.Layout, **layout), _dom_classes=css_class.split(), **traits
    )
