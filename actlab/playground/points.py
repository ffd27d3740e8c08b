"""Draws the data set's points on the decision surface."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from actlab.activations import Array
from actlab.datasets import Dataset
from actlab.live.style import (
    BACKGROUND_COLOR,
    CLASS_COLORS,
    CLASS_MARKERS,
    DIVERGING_COLORMAP,
    FOREGROUND_COLOR,
    MUTED_COLOR,
)

# Regression targets are rounded to this step, so that points of one colour are drawn in one call.
TARGET_STEP = 0.5
EDGE_WIDTH = 0.4
_MARKER_STYLES = [MarkerStyle(marker) for marker in CLASS_MARKERS]


class PointGroup(NamedTuple):
    x: Array
    fill: Any
    edge: str
    shape: MarkerStyle = _MARKER_STYLES[0]
    size: float = 4


def generate_point_groups(data: Dataset) -> Iterator[PointGroup]:
    """Yield the points of `data` grouped by style. Test points have a contrasting outline."""
    if data.classes:
        for x, y, edge in ((data.x, data.y, BACKGROUND_COLOR), (data.x_test, data.y_test, FOREGROUND_COLOR)):
            for label in range(data.classes):
                yield PointGroup(x[y == label], CLASS_COLORS[label], edge, _MARKER_STYLES[label], 3.4)
        return
    # An opaque background keeps the decision surface from showing through the translucent colours.
    yield PointGroup(np.vstack([data.x, data.x_test]), BACKGROUND_COLOR, "none")
    for x, y, edge in ((data.x, data.y, MUTED_COLOR), (data.x_test, data.y_test, FOREGROUND_COLOR)):
        rounded = TARGET_STEP * np.round(y / TARGET_STEP)
        for target in np.unique(rounded):
            yield PointGroup(x[rounded == target], DIVERGING_COLORMAP(target / 4 + 0.5), edge)


class PointsArtist(Artist):
    """One artist for all `groups`; creating a Line2D per group is slower than drawing it."""

    zorder = 2
    groups: tuple[PointGroup, ...] = ()

    def draw(self, renderer: Any) -> None:
        graphics_context = renderer.new_gc()
        graphics_context.set_clip_rectangle(self.axes.bbox)  # type: ignore[union-attr]
        graphics_context.set_linewidth(EDGE_WIDTH)
        for x, fill, edge, shape, size in self.groups:
            graphics_context.set_foreground(edge)
            scale = shape.get_transform() + Affine2D().scale(renderer.points_to_pixels(size))
            renderer.draw_markers(
                graphics_context, shape.get_path(), scale, Path(x), self.get_transform(), to_rgba(fill)
            )
        graphics_context.restore()
