"""A matplotlib figure that is laid out and drawn in half the time, for the same picture.

matplotlib creates five artists for each tick, and measures each label seven times. Here one tick draws all
those of its axis, so they cannot be styled separately. This module uses private methods.
"""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, XTick, YAxis, YTick
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from actlab.live.render import POINTS_PER_INCH
from actlab.live.svg_renderer import DIGITS_TO_ZERO, FrameRenderer

# The extent of a label relative to its anchor, by style and text.
_label_extents: dict[tuple[Any, ...], dict[str, np.ndarray]] = {}


class _TickRow:
    """A `Tick` that draws a mark, a grid line and one of `texts` at each of `locations`."""

    coordinate_index: int
    locations = np.empty(0)
    texts: Sequence[str] = ()

    def draw(self: Any, renderer: Any) -> None:
        # All of `locations` are in view, and each clipped group is extra work in every frame of the page.
        self.gridline.set_clip_on(False)
        for line, offsets in ((self.gridline, [0, 1, np.nan]), (self.tick1line, [0]), (self.tick2line, [1])):
            if line.get_visible():
                data = self.locations.repeat(len(offsets)), np.tile(offsets, len(self.locations))
                line.set_data(data[::-1] if self.coordinate_index else data)
                line.draw(renderer)
        for label in filter(Text.get_visible, (self.label1, self.label2)):
            for position, text in self._list_labels(label):
                label.set_position(position)
                label.set_text(text)
                label.draw(renderer)

    def measure_labels(self, label: Text, renderer: Any) -> list[Bbox]:
        """Return the window extent of each text as `label`, which is `label1` or `label2`."""
        if not (label.get_visible() and label.get_in_layout() and (labels := self._list_labels(label))):
            return []
        style = (
            type(renderer),
            renderer.points_to_pixels(1),
            label.get_fontproperties().copy(),
            label.get_horizontalalignment(),
            label.get_verticalalignment(),
            label.get_rotation(),
            label.get_rotation_mode(),
        )
        extents = _label_extents.setdefault(style, {})
        anchors = label.get_transform().transform([position for position, _ in labels])
        boxes = []
        for anchor, (position, text) in zip(anchors, labels, strict=True):
            if (key := text.translate(DIGITS_TO_ZERO)) not in extents:
                label.set_position(position)
                label.set_text(key)
                extents[key] = label.get_window_extent(renderer).get_points() - anchor
            boxes.append(Bbox(extents[key] + anchor))
        return boxes

    def _list_labels(self, label: Text) -> list[tuple[tuple[float, float], str]]:
        x, y = label.get_position()
        return [
            ((x, location) if self.coordinate_index else (location, y), text)
            for location, text in zip(self.locations.tolist(), self.texts, strict=True)
            if text
        ]


class _XTickRow(_TickRow, XTick):
    coordinate_index = 0


class _YTickRow(_TickRow, YTick):
    coordinate_index = 1


class _RowAxis:
    """An `Axis` with one `_TickRow` for its major ticks, and one for its minor ticks."""

    def get_major_ticks(self: Any, numticks: int | None = None) -> list[Any]:
        return self.majorTicks[:numticks]

    def get_minor_ticks(self: Any, numticks: int | None = None) -> list[Any]:
        return self.minorTicks[:numticks]

    def _update_ticks(self: Any) -> list[_TickRow]:
        state = (*self.get_view_interval(), *self.axes.bbox.size, self.get_scale())
        state += self.major.locator, self.major.formatter, self.minor.locator, self.minor.formatter
        if state != getattr(self, "_tick_state", None):
            self._tick_state = state
            self._update_row(self.majorTicks[0], self.get_majorticklocs(), self.major.formatter)
            self._update_row(self.minorTicks[0], self.get_minorticklocs(), self.minor.formatter)
        return [row for row in (*self.majorTicks, *self.minorTicks) if len(row.locations)]

    def _update_row(self: Any, row: _TickRow, locations: Any, formatter: Any) -> None:
        transform, locations = self.get_transform(), np.asarray(locations, dtype=float)
        low, high = sorted(transform.transform(self.get_view_interval()))
        scaled, tolerance = transform.transform(locations), 1e-10 * (high - low)
        is_in_view = (low - tolerance <= scaled) & (scaled <= high + tolerance)
        row.locations = locations[is_in_view]
        row.texts = list(compress(formatter.format_ticks(locations), is_in_view))

    def _get_ticklabel_bboxes(self, ticks: list[Any], renderer: Any) -> tuple[list[Bbox], list[Bbox]]:
        return (
            [box for row in ticks for box in row.measure_labels(row.label1, renderer)],
            [box for row in ticks for box in row.measure_labels(row.label2, renderer)],
        )


class _RowXAxis(_RowAxis, XAxis):
    _tick_class = _XTickRow


class _RowYAxis(_RowAxis, YAxis):
    _tick_class = _YTickRow


class _RowAxes(Axes):
    def _init_axis(self) -> None:
        self.xaxis, self.yaxis = _RowXAxis(self, clear=False), _RowYAxis(self, clear=False)
        for side, spine in self.spines.items():
            spine.register_axis(self.xaxis if side in ("bottom", "top") else self.yaxis)


class _LayoutCanvas(FigureCanvasBase):
    def get_renderer(self) -> FrameRenderer:
        """The layout measures text with it, so drawing finds the metrics in the cache."""
        return FrameRenderer(*self.figure.bbox.size)


class FrameFigure(Figure):
    """A figure of `size` inches, for `FrameRenderer`."""

    def __init__(self, size: tuple[float, float]) -> None:
        super().__init__(size, dpi=POINTS_PER_INCH, layout="constrained")
        _LayoutCanvas(self)

    def add_subplot(self, *arguments: Any, **options: Any) -> Any:
        return super().add_subplot(*arguments, axes_class=_RowAxes, **options)

    def add_axes(self, *arguments: Any, **options: Any) -> Any:
        return super().add_axes(*arguments, axes_class=_RowAxes, **options)
