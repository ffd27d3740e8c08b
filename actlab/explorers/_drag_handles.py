"""A figure with points that the pointer or the arrow keys move."""

from pathlib import Path

import anywidget
import ipywidgets as widgets
import traitlets

from actlab.language import get_language, localize_text
from actlab.live.view import View


class DragHandles(anywidget.AnyWidget, widgets.ValueWidget):
    """A control whose `value` is a list of [x, y] in data coordinates, in order of x."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")

    value = traitlets.List[list[float]]().tag(sync=True)
    # The distance per key press, and the minimum horizontal distance between points.
    step = traitlets.Float(0.05).tag(sync=True)
    description = traitlets.Unicode().tag(sync=True)
    instructions = traitlets.Unicode().tag(sync=True)
    language = traitlets.Unicode().tag(sync=True)
    aspect_ratio = traitlets.Float().tag(sync=True)
    # Left, bottom, width and height, as fractions of the figure.
    axes_bounds = traitlets.List[float]().tag(sync=True)
    axes_limits = traitlets.List[float]().tag(sync=True)


def create_drag_handles(points: list[list[float]]) -> DragHandles:
    return DragHandles(
        value=points,
        description=localize_text("point", "punkt"),
        instructions=localize_text("Drag, or use the arrow keys", "Przeciągnij albo użyj klawiszy strzałek"),
        language=get_language(),
    )


class DraggableView(View):
    """A view that displays its `DragHandles` control, named `points`, over its first axes."""

    def create_children(self) -> list[widgets.Widget]:
        handles, axes = self.controls["points"], self.axes[0]
        handles.aspect_ratio = self.figure.get_figwidth() / self.figure.get_figheight()
        handles.axes_bounds = list(map(float, axes.get_position().bounds))
        handles.axes_limits = list(map(float, axes.axis()))
        children = super().create_children()
        (layers,) = (child for child in children if "actlab-layers" in child._dom_classes)
        if handles not in layers.children:
            layers.children += (handles,)
        return children
