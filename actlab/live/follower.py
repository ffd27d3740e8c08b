"""Keeping a displayed figure on the current version of the student's code."""

import os
from collections.abc import Callable, Iterator
from html import escape
from typing import Any

import ipywidgets as widgets

from actlab.language import localize_text
from actlab.live.components import create_button
from actlab.live.frames import register_cell_rerun_callback
from actlab.live.guard import format_exception, format_message_html
from actlab.live.inputs import FigureInputs
from actlab.live.notebook_state import NotebookState
from actlab.live.output import SuppressedOutput
from actlab.live.panel import SNAPSHOTS_VARIABLE, Panel, create_row
from actlab.live.widget_factory import create_widget

# The second argument is the previous figure, whose controls the new one takes over.
type PanelFactory = Callable[[FigureInputs, Any], FigurePanel]


class FigurePanel(Panel):
    """What an explorer returns. In a kernel it is displayed inside its `follower`."""

    follower: FigureFollower | None = None

    @property
    def runs_in_background(self) -> bool:
        return False

    def stop_frames(self) -> None:
        """Stop any background computation."""

    def mark_outdated(self) -> None:
        """Compute no further frame, because the student's code has changed."""

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if self.follower is None or os.environ.get(SNAPSHOTS_VARIABLE):
            return super()._repr_mimebundle_(**options)
        return self.follower._repr_mimebundle_(**options)


class ErrorPanel(FigurePanel):
    """Displays `message` instead of a figure that could not be created."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.error_message = message

    def create_children(self) -> list[widgets.Widget]:
        return [
            widgets.HTML(f'<div class="actlab-fault" role="alert">{format_message_html(self.title)}</div>')
        ]


class FigureFollower(Panel):
    """Replaces `panel` when `inputs` change. A figure that trains is marked as outdated, with a button."""

    def __init__(
        self, panel: FigurePanel, inputs: FigureInputs, create_panel: PanelFactory, state: NotebookState
    ) -> None:
        super().__init__(panel.title)
        self._create_panel, self._state = create_panel, state
        self._last_figure: FigurePanel | None = None
        self._notice_box = create_widget(widgets.VBox, layout={"overflow": "visible"})
        self._panel_box = create_widget(widgets.VBox, "actlab-figure", layout={"overflow": "visible"})
        self.update_button: widgets.Button | None = None
        self._set_panel(panel, inputs)

    @property
    def is_outdated(self) -> bool:
        return self.update_button is not None

    def create_children(self) -> list[widgets.Widget]:
        self._panel_box.children = self._panel_box.children or self.panel.create_children()
        if self._handle_change not in self._state.listeners:
            self._state.listeners.append(self._handle_change)
            register_cell_rerun_callback(self._stop_following)
        self._handle_change()
        return [self._notice_box, self._panel_box]

    def render_snapshot(self) -> tuple[bytes, str] | None:
        return self.panel.render_snapshot()

    def is_code_changing(self) -> bool:
        """Return whether the running cell has changed the code. A background thread may call it."""
        with SuppressedOutput():
            return self._state.is_cell_running and not self._inputs.is_current()

    def _set_panel(self, panel: FigurePanel, inputs: FigureInputs) -> None:
        self.panel, self._inputs, panel.follower = panel, inputs, self
        self.title, self.error_message = panel.title, panel.error_message
        if not isinstance(panel, ErrorPanel):
            self._last_figure = panel

    def _stop_following(self) -> None:
        self._state.listeners.remove(self._handle_change)
        self.panel.stop_frames()

    def _handle_change(self) -> None:
        if self.is_outdated or self._inputs.is_current():
            return
        if self._last_figure and self._last_figure.runs_in_background:
            self._mark_outdated()
        else:
            self._replace_panel()

    def _replace_panel(self) -> None:
        self.panel.stop_frames()
        try:
            inputs = self._inputs.rebind()
            panel = self._create_panel(inputs, self._last_figure)
        except KeyboardInterrupt:
            self._mark_outdated()
            return
        except Exception as error:
            panel = ErrorPanel(format_exception(error))
        self._set_panel(panel, inputs)
        self._panel_box.children = panel.create_children()
        self._notice_box.children, self.update_button = (), None

    def _mark_outdated(self) -> None:
        self.panel.mark_outdated()
        for widget in _walk_widgets(self._panel_box):
            if widget.has_trait("disabled"):
                widget.disabled = True
        notice = localize_text(
            "Outdated: your code has changed since this was computed.",
            "Nieaktualne: od tych obliczeń twój kod się zmienił.",
        )
        label = localize_text("Run with the current code", "Uruchom z aktualnym kodem")
        self.update_button = create_button(label, self._handle_click)
        text = widgets.HTML(f'<div class="actlab-fault" role="status"><b>{escape(notice)}</b></div>')
        self._notice_box.children = [create_row(text, self.update_button)]

    def _handle_click(self) -> None:
        # A double click sends two messages.
        if self.update_button:
            self.update_button.disabled = True
            self.update_button.description = localize_text("Running…", "Trwają obliczenia…")
            self._replace_panel()


def _walk_widgets(widget: widgets.Widget) -> Iterator[widgets.Widget]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from _walk_widgets(child)
