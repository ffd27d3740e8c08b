"""The base class for widget output of a cell: styled, accessible, and deterministic under nbval."""

import os
from base64 import b64encode
from importlib.resources import files
from typing import Any

import ipywidgets as widgets
from anywidget import AnyWidget
from traitlets import Unicode

from actlab.language import localize_text
from actlab.live.widget_factory import create_widget, get_shared_widget

# Set by the build, which stores PNG snapshots: a saved widget reopens as "model not found".
SNAPSHOTS_VARIABLE = "ACTLAB_STILLS"

_CSS = files("actlab.live").joinpath("panel.css").read_text(encoding="utf-8")


class PanelScript(AnyWidget):
    """An invisible child of a panel, which applies `action`, a key of `actions` in panel.js, to it."""

    _esm = files("actlab.live").joinpath("panel.js").read_text(encoding="utf-8")
    action = Unicode().tag(sync=True)


def create_row(*controls: widgets.Widget) -> widgets.Box:
    """Return a box that lays out `controls` horizontally and wraps in a narrow window."""
    return create_widget(widgets.Box, "actlab-controls", children=controls)


def get_style_widget(name: str, css: str) -> widgets.HTML:
    """Return a widget that applies `css` to the page. panel.js keeps one style sheet per `name`."""
    return get_shared_widget(
        widgets.HTML, value=f'<actlab-style data-name="{name}"><style>{css}</style></actlab-style>'
    )


def _create_disconnected_css() -> str:
    """Return CSS that replaces a panel's stale controls with a message after a kernel restart."""
    selector = ".actlab.jupyter-widgets-disconnected"
    message = localize_text(
        "Python has stopped or restarted. Run the cells above, and then this one again.",
        "Python został zatrzymany lub zrestartowany. Uruchom komórki powyżej, a potem ponownie tę.",
    )
    return (
        f"{selector} > div, {selector}::before {{display: none !important}} "
        f'{selector}::after {{content: "{message}"; font-family: var(--jp-ui-font-family)}}'
    )


class Panel:
    """Displays `children()` as a cell's result. `title` is its constant text/plain representation."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.error_message = ""

    def create_children(self) -> list[widgets.Widget]:
        raise NotImplementedError

    def render_snapshot(self) -> tuple[bytes, str] | None:
        """Return a PNG and its alt text for display without a kernel, or None if there is no figure."""
        return None

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if not os.environ.get(SNAPSHOTS_VARIABLE):
            style = get_style_widget("panel", _CSS + _create_disconnected_css())
            script = get_shared_widget(PanelScript, action="enhanceControls")
            box = create_widget(widgets.VBox, "actlab", children=[*self.create_children(), style, script])
            return box._repr_mimebundle_() | {"text/plain": repr(self)}, {}
        if self.error_message:
            return {"text/plain": repr(self)}, {"actlab": {"fault": True}}
        if (snapshot := self.render_snapshot()) is None:
            return {"text/plain": repr(self)}, {}
        png, description = snapshot
        return {"text/plain": repr(self), "image/png": b64encode(png).decode()}, {
            "image/png": {"alt": description}
        }

    def __repr__(self) -> str:
        # Returning `fault` changes the cell's text output, so nbval detects the error.
        return self.error_message or self.title
