"""Buttons and text widgets for panels without a figure."""

from collections.abc import Callable

import ipywidgets as widgets

from actlab.live.panel import PanelScript
from actlab.live.widget_factory import create_widget, get_shared_widget


def format_literal(text: str) -> str:
    """Return Markdown that displays `text` verbatim."""
    return (
        "<code>"
        + "".join(character if character.isalnum() else f"&#{ord(character)};" for character in text)
        + "</code>"
    )


def create_button(label: str, action: Callable[[], object]) -> widgets.Button:
    button = create_widget(widgets.Button, layout={"width": "auto"}, description=label)
    button.on_click(lambda _: action())
    return button


def create_announcer() -> widgets.Widget:
    """Return a widget that makes screen readers announce `MarkdownOutput` changes. Add it last."""
    return get_shared_widget(PanelScript, action="announceOutputs")


class MarkdownOutput(widgets.Output):
    """Displays Markdown, rendering formulas and code as a text cell does."""

    def __init__(self, announced: bool = True) -> None:
        super().__init__(
            layout=get_shared_widget(widgets.Layout, margin="4px 0 0"),
            _dom_classes=["actlab-announced"] if announced else [],
        )
        self.text = ""

    def set_markdown(self, text: str) -> None:
        self.text = text
        output = {"output_type": "display_data", "data": {"text/markdown": text}, "metadata": {}}
        self.outputs = (output,) if text else ()
