"""Renders a figure's artists as inline SVG, or the whole figure as a PNG snapshot."""

from collections.abc import Iterable
from io import BytesIO
from threading import RLock

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from PIL import Image

from actlab.live.style import BACKGROUND_COLOR
from actlab.live.svg_renderer import FONT_FAMILY, FrameRenderer

POINTS_PER_INCH = 72
# matplotlib's font cache is global and not thread-safe.
RENDER_LOCK = RLock()


def render_artists(figure: Figure, artists: Iterable[Artist]) -> str:
    """Return the SVG elements of `artists`, for `wrap_in_svg`."""
    renderer = FrameRenderer(*(figure.get_size_inches() * POINTS_PER_INCH).tolist())
    with RENDER_LOCK:
        for artist in artists:
            artist.draw(renderer)
    return renderer.get_elements()


def wrap_in_svg(figure: Figure, elements: str) -> str:
    """Return a transparent <svg> of the size of `figure` that contains `elements`."""
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    attributes = f'aria-hidden="true" viewBox="0 0 {width:g} {height:g}" font-family="{FONT_FAMILY}"'
    return f"<svg {attributes}>{elements}</svg>"


def render_png(figure: Figure) -> bytes:
    rgb_png, palette_png = BytesIO(), BytesIO()
    with RENDER_LOCK:
        figure.savefig(rgb_png, format="png", dpi=100, facecolor=BACKGROUND_COLOR)
    # A 256-colour palette reduces a committed notebook to a third of its size.
    Image.open(rgb_png).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(
        palette_png, "png", optimize=True
    )
    return palette_png.getvalue()
