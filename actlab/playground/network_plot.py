"""The plot of one network: its weights, a tile with each neuron's output, and its decision surface."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.path import Path

from actlab.activations import Array
from actlab.datasets import EXTENT, Dataset
from actlab.live.palette_image import SIGNED_PALETTE, TRANSPARENT_INDEX, PaletteImage, quantize_signed_values
from actlab.live.style import (
    ALERT_COLOR,
    BACKGROUND_COLOR,
    CLASS_COLORS,
    FOREGROUND_COLOR,
    MUTED_COLOR,
)
from actlab.live.view import View
from actlab.playground.captions import format_status
from actlab.playground.experiment import LayerDiagnostics
from actlab.playground.points import PointsArtist, generate_point_groups
from actlab.training import Training

INPUT_LIMIT = 1.2 * EXTENT
# The diagram's unit is one pixel of a tile, so that all tiles form a single image.
TILE_SIZE, TILE_PITCH = 24, 28
SURFACE_PIXELS, DRAFT_SURFACE_PIXELS = 3 * TILE_SIZE, 2 * TILE_SIZE
# One line per bin of weights draws much faster than one line per weight.
WEIGHT_BIN_EDGES = np.array([0.02, 0.3, 0.7, 1.3, 2.5])
BIN_LINE_WIDTHS = (0.3, 0.6, 1.0, 1.6, 2.4)
SURFACE_OPACITY = 0.55

DEAD_MARKER_STYLE: dict[str, Any] = {"marker": "x", "color": ALERT_COLOR, "mew": 2, "linestyle": ""}
# Drawn below the red cross, to keep it visible on an orange tile.
_DEAD_OUTLINE_STYLE = DEAD_MARKER_STYLE | {"color": BACKGROUND_COLOR, "mew": 3.5}
SATURATED_MARKER_STYLE: dict[str, Any] = {
    "marker": "o",
    "color": FOREGROUND_COLOR,
    "fillstyle": "none",
    "linestyle": "",
}

_WEIGHT_COLORS = [to_rgba(color, 0.7) for color in CLASS_COLORS[:2]]
_BINARY_PALETTE = (SIGNED_PALETTE * [1, 1, 1, SURFACE_OPACITY]).astype(np.uint8)
# Each class has this many opacities in the palette.
_OPACITY_COUNT = 256 // len(CLASS_COLORS)
_CLASS_PALETTE = np.concatenate(
    [
        255 * to_rgba_array([color] * _OPACITY_COUNT, np.linspace(0, SURFACE_OPACITY, _OPACITY_COUNT))
        for color in CLASS_COLORS
    ]
).astype(np.uint8)


@cache
def create_grid(pixel_count: int) -> Array:
    """Return the centre of each pixel of a square image of the inputs, row by row."""
    centres = np.linspace(-INPUT_LIMIT, INPUT_LIMIT, 2 * pixel_count + 1)[1::2]
    return np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2)


def quantize_outputs(outputs: Array, class_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a palette index per row, and the palette. Low confidence or a value near 0 is transparent."""
    if class_count > 2:
        largest = second_largest = np.full(len(outputs), -np.inf)
        for column in outputs.T:
            second_largest = np.maximum(second_largest, np.minimum(largest, column))
            largest = np.maximum(largest, column)
        opacities = np.rint((_OPACITY_COUNT - 1) * np.clip(largest - second_largest, 0, 1))
        return (_OPACITY_COUNT * outputs.argmax(axis=1) + opacities).astype(np.uint8), _CLASS_PALETTE
    if class_count == 2:
        return quantize_signed_values(2 * outputs[:, 0] - 1), _BINARY_PALETTE
    return quantize_signed_values(outputs[:, 0] / 2), SIGNED_PALETTE


class WeightsArtist(Artist):
    """Draws `segments`, one per weight, as one path per sign and bin of `weights`."""

    zorder = -1
    segments: Array = np.empty((0, 2, 2))
    weights = np.empty(0)

    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        graphics_context = renderer.new_gc()
        transform = self.get_transform().frozen()
        codes = np.tile([Path.MOVETO, Path.LINETO], len(self.weights))
        bin_numbers = np.sign(self.weights) * np.digitize(np.abs(self.weights), WEIGHT_BIN_EDGES)
        for bin_number in sorted(set(bin_numbers.tolist()) - {0}):
            vertices = self.segments[bin_numbers == bin_number].reshape(-1, 2)
            graphics_context.set_foreground(_WEIGHT_COLORS[bin_number > 0], isRGBA=True)
            graphics_context.set_linewidth(BIN_LINE_WIDTHS[int(abs(bin_number)) - 1])
            renderer.draw_path(graphics_context, Path(vertices, codes[: len(vertices)]), transform)
        graphics_context.restore()


class NetworkPlot:
    def __init__(self, view: View, diagram_axes: Axes, surface_axes: Axes) -> None:
        self._static_layer, self._diagram_axes, self._surface_axes = (
            view.static_layer,
            diagram_axes,
            surface_axes,
        )
        self._weights_artist = view.add_dynamic_artist(WeightsArtist())
        diagram_axes.add_artist(self._weights_artist)
        self._tile_image = view.add_dynamic_artist(PaletteImage(diagram_axes))
        self._marker_lines = [
            view.add_line(diagram_axes, **style)
            for style in (_DEAD_OUTLINE_STYLE, DEAD_MARKER_STYLE, SATURATED_MARKER_STYLE)
        ]
        (self._tile_outlines,) = diagram_axes.plot([], [], color=MUTED_COLOR, linewidth=0.8, clip_on=False)
        diagram_axes.set_axis_off()
        self._layout_key: tuple[object, ...] = ()

        self._surface_image = view.add_dynamic_artist(PaletteImage(surface_axes))
        self._surface_image.set_extent((-INPUT_LIMIT, INPUT_LIMIT, -INPUT_LIMIT, INPUT_LIMIT))
        self._status_text = view.add_dynamic_artist(
            surface_axes.text(0.5, 1.03, "", ha="center", size=8.5, transform=surface_axes.transAxes)
        )
        self._points = PointsArtist()
        surface_axes.add_artist(self._points)
        surface_axes.set(xlim=(-INPUT_LIMIT, INPUT_LIMIT), ylim=(-INPUT_LIMIT, INPUT_LIMIT))
        surface_axes.xaxis.set_visible(False)
        surface_axes.yaxis.set_visible(False)
        surface_axes.spines[:].set_visible(True)

    def reset_artists(self, data: Dataset, widths: Sequence[int], labels: list[str]) -> None:
        """Lay out and clear the plot for a new run. `labels` has one entry per layer after the inputs."""
        sizes = [data.input_count, *widths, data.output_count]
        if (layout_key := (sizes, labels, self._diagram_axes.bbox.height)) != self._layout_key:
            self._layout_key = layout_key
            self._lay_out_neurons(sizes)
            self._label_layers(labels)
            self._static_layer.invalidate_cache(self._diagram_axes)
        self._points.groups = tuple(generate_point_groups(data))
        self._static_layer.invalidate_cache(self._surface_axes)
        # A run that diverges immediately draws nothing, so clear the previous run's images.
        for image in (self._tile_image, self._surface_image):
            image.clear_pixels()
        self._weights_artist.weights = np.empty(0)
        for line in self._marker_lines:
            line.set_data([], [])

    def _lay_out_neurons(self, sizes: list[int]) -> None:
        box = self._diagram_axes.bbox
        height = TILE_PITCH * max(*sizes, 5, len(sizes) + 1)
        width = round(height * box.width / box.height)
        self._tile_pixels = np.full((height, width), TRANSPARENT_INDEX, np.uint8)
        self._tile_image.set_extent((0, width, 0, height))
        self._diagram_axes.set(xlim=(0, width), ylim=(0, height))
        lefts = np.linspace(1, width - TILE_SIZE - 1, len(sizes)).astype(int)
        # Each neuron's lower left corner, the first neuron at the top.
        self._corners = [
            np.column_stack(
                [
                    np.full(size, left),
                    (height - TILE_PITCH * size) // 2 + 1 + TILE_PITCH * np.arange(size)[::-1],
                ]
            )
            for left, size in zip(lefts, sizes, strict=True)
        ]
        self.connection_centres = (lefts[:-1] + lefts[1:] + TILE_SIZE) / 2 / width
        self._weights_artist.segments = np.concatenate(
            [_compute_connection_segments(*pair) for pair in pairwise(self._corners)]
        )
        outline = TILE_SIZE * np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0], [np.nan, np.nan]])
        self._tile_outlines.set_data(*(np.concatenate(self._corners)[:, None] + outline).reshape(-1, 2).T)
        for markers in self._marker_lines:
            markers.set_markersize(0.55 * TILE_SIZE * box.height / height)

    def _label_layers(self, labels: list[str]) -> None:
        diagram_axes = self._diagram_axes
        for old_text in list(diagram_axes.texts):
            old_text.remove()
        for name, (left, bottom) in zip(("x₁", "x₂"), self._corners[0], strict=True):
            diagram_axes.text(left - 3, bottom + TILE_SIZE / 2, name, ha="right", va="center", size=9)
        for label, corners in zip(labels, self._corners[1:], strict=True):
            left, bottom = corners[0]
            is_crowded = len(labels) > 5
            text = label[:12].replace(" ", "\n") if is_crowded else label[:16]
            diagram_axes.text(
                left + TILE_SIZE / 2, bottom + TILE_SIZE + 4, text, ha="center", size=7 if is_crowded else 8
            )

    def update_artists(self, run: Training, diagnostics: LayerDiagnostics, is_draft: bool) -> None:
        """If `is_draft` is true, evaluate the network on a coarser grid."""
        self._status_text.set(
            text=format_status(run), color=ALERT_COLOR if run.diverged else FOREGROUND_COLOR
        )
        pixel_count = DRAFT_SURFACE_PIXELS if is_draft else SURFACE_PIXELS
        grid = create_grid(pixel_count)
        outputs = [signals.a for signals in run.network.forward(grid)]
        if not np.isfinite(outputs[-1]).all():
            # Keep the last finite frame after divergence.
            return
        indices, palette = quantize_outputs(outputs[-1], run.data.classes)
        self._surface_image.set_pixels(indices.reshape(pixel_count, pixel_count), palette)
        self._update_neuron_tiles([grid, *outputs], pixel_count)
        self._weights_artist.weights = np.concatenate([layer.w.ravel() for layer in run.network.layers])
        mask_groups = diagnostics.dead, diagnostics.dead, diagnostics.saturated
        for markers, masks in zip(self._marker_lines, mask_groups, strict=True):
            marked = [corners[mask] for corners, mask in zip(self._corners[1:], masks, strict=False)]
            markers.set_data(*(np.concatenate([np.empty((0, 2)), *marked]) + TILE_SIZE / 2).T)
            markers.set_visible(any(map(len, marked)))

    def _update_neuron_tiles(self, layers: list[Array], pixel_count: int) -> None:
        step = pixel_count // TILE_SIZE
        rows = slice(step // 2, None, step)
        # Indexed by neuron, row and column.
        values = np.concatenate(
            [outputs.T.reshape(-1, pixel_count, pixel_count)[:, rows, rows] for outputs in layers]
        )
        scales = np.maximum(np.abs(values).max(axis=(1, 2), keepdims=True), 0.5)
        values /= scales
        tiles = quantize_signed_values(values)
        for tile, (left, bottom) in zip(tiles, np.concatenate(self._corners).tolist(), strict=True):
            self._tile_pixels[bottom : bottom + TILE_SIZE, left : left + TILE_SIZE] = tile
        self._tile_image.set_pixels(self._tile_pixels, SIGNED_PALETTE)


def _compute_connection_segments(sources: np.ndarray, targets: np.ndarray) -> Array:
    """Return two end points for each weight, in the order of `w.ravel()`."""
    segments = np.empty((len(sources), len(targets), 2, 2))
    segments[:, :, 0] = sources[:, None] + [TILE_SIZE, TILE_SIZE / 2]
    segments[:, :, 1] = targets[None, :] + [0, TILE_SIZE / 2]
    return segments.reshape(-1, 2, 2)
