"""Widgets that share their constant models."""

import ipywidgets as widgets

from actlab.live.components import create_button
from actlab.live.widget_factory import create_widget, get_shared_widget


def test_create_widget_shares_only_equal_layouts():
    first, second = (create_button(label, lambda: None) for label in "ab")
    plain = create_widget(widgets.Button, "marked")
    assert first.layout is second.layout and first.style is second.style is plain.style
    assert (first.layout.width, plain.layout.width, plain._dom_classes) == ("auto", None, ("marked",))


def test_get_shared_widget_replaces_closed_widget():
    get_shared_widget(widgets.HTML, value="closed").close()
    assert get_shared_widget(widgets.HTML, value="closed").comm is not None
