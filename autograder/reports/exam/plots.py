"""A question's plot as a greyscale PNG, and as alternative text."""

from base64 import b64encode
from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from actlab.language import format_number, get_language, localize_text, override_language
from autograder.questions.question import Plot

_SIZE_INCHES = (3.2, 2.3)
_DOTS_PER_INCH = 200
# Few levels keep a whole bank under PHP's default upload limit of 2 MB.
_GRAY_PALETTE = [level for level in (0, 85, 170, 255) for _ in range(3)]
_GRID_COLOR = "#aaaaaa"


def encode_plot(plot: Plot) -> str:
    """Return `plot` as a Base64 PNG, with tick labels in the current language."""
    return _encode_plot(plot, get_language())


def describe_plot(plot: Plot) -> str:
    """Return the values that a sighted student reads from `plot`."""
    points = "; ".join(
        f"{plot.x_label} = {format_number(x, 'g')}, {plot.y_label} = {format_number(y, 'g')}"
        for x, y in plot.points
    )
    if not plot.curve:
        return localize_text("A bar chart: {points}", "Wykres słupkowy: {points}", points=points)
    if plot.dashed_line:
        return localize_text(
            "A curve, and a dashed line that touches it at the first of the points: {points}",
            "Krzywa i linia przerywana, styczna do niej w pierwszym z punktów: {points}",
            points=points,
        )
    return localize_text(
        "A plot with marked points: {points}", "Wykres z zaznaczonymi punktami: {points}", points=points
    )


@lru_cache(maxsize=2048)
def _encode_plot(plot: Plot, language: str) -> str:
    # The default style, so that a user's matplotlibrc does not change the files.
    with matplotlib.style.context(["default", {"font.size": 8}]):
        canvas, background = _draw_background(
            plot.x_label, plot.y_label, plot.x_ticks, plot.y_ticks, not plot.curve, language
        )
        canvas.restore_region(background)
        (axes,) = canvas.figure.axes
        for artist in _create_artists(axes, plot):
            axes.draw_artist(artist)
            artist.remove()
    image = Image.frombytes("RGBA", canvas.get_width_height(), bytes(canvas.buffer_rgba()))
    image = image.convert("L").point(lambda level: round(level / 85))
    image.putpalette(_GRAY_PALETTE)
    image.save(buffer := BytesIO(), "PNG")
    return b64encode(buffer.getvalue()).decode()


# Ticks and labels take most of the drawing time, and the instances of a template share them.
@lru_cache(maxsize=32)
def _draw_background(
    x_label: str,
    y_label: str,
    x_ticks: Sequence[float],
    y_ticks: Sequence[float],
    has_bars: bool,
    language: str,
) -> tuple[FigureCanvasAgg, Any]:
    """Return a canvas with empty axes, and a copy of its pixels."""
    canvas = FigureCanvasAgg(figure := Figure(_SIZE_INCHES, _DOTS_PER_INCH))
    axes = figure.add_axes((0.18, 0.16, 0.79, 0.8))
    with override_language(language):
        axes.set_xticks(x_ticks, _format_ticks(x_ticks))
        axes.set_yticks(y_ticks, _format_ticks(y_ticks))
    axes.set_xlabel(x_label, style="italic", labelpad=1)
    axes.set_ylabel(y_label, style="italic", rotation=0, labelpad=6)
    axes.grid(axis="y" if has_bars else "both", color=_GRID_COLOR, linewidth=0.4)
    x_margin, y_margin = (0.5, 0) if has_bars else (0, (y_ticks[-1] - y_ticks[0]) / 25)
    axes.set_xlim(x_ticks[0] - x_margin, x_ticks[-1] + x_margin)
    axes.set_ylim(y_ticks[0] - y_margin, y_ticks[-1] + y_margin)
    canvas.draw()
    return canvas, canvas.copy_from_bbox(figure.bbox)


def _create_artists(axes: Axes, plot: Plot) -> Sequence[Artist]:
    x, y = zip(*plot.points, strict=True)
    if not plot.curve:
        return axes.bar(x, y, 0.55, color="#555555")
    return [
        *axes.plot(*zip(*plot.curve, strict=True), color="black", linewidth=1.4),
        *axes.plot(*zip(*plot.dashed_line, strict=True), color="black", linewidth=0.9, linestyle="--"),
        *axes.plot(x, y, "o", color="black", markersize=4),
    ]


def _format_ticks(ticks: Sequence[float]) -> list[str]:
    return [format_number(tick, "g") for tick in ticks]
