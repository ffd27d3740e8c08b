"""A matplotlib renderer for inline SVG that is quick to write, to send and to paint.

It draws what the figures use: no hatches, links or Gouraud shading, and only rectangular clipping.
"""

from base64 import b64encode
from functools import lru_cache
from html import escape
from io import BytesIO
from math import cos, radians, sin
from random import Random
from typing import Any
from zlib import Z_RLE

import numpy as np
from matplotlib import rcParamsDefault

# Private, so pyproject.toml bounds matplotlib's version. It clips, simplifies and formats a path in C++.
from matplotlib._path import convert_to_string  # type: ignore[attr-defined]
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties, weight_dict
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

from actlab.live.style import BACKGROUND_COLOR, FOREGROUND_COLOR

# The `gid` of an image that the browser may interpolate.
SMOOTH_IMAGE_GID = "smooth"
# All digits have the same width, so texts that differ only in their numbers share a cache entry.
DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
# The <svg> element sets it, and every text inherits it.
FONT_FAMILY = ", ".join(
    name if name == "sans-serif" else f"'{name}'" for name in rcParamsDefault["font.sans-serif"]
)

# A hundredth of a point is far below one device pixel.
_DECIMAL_COUNT = 2
_PATH_COMMANDS = [b"M", b"L", b"Q", b"C", b"z"]
_THEME_COLORS = {FOREGROUND_COLOR: "currentColor", BACKGROUND_COLOR: "var(--jp-layout-color0, white)"}
# By horizontal alignment: SVG's `text-anchor`, and its position as a fraction of the text's width.
_TEXT_ANCHORS = {"left": ("start", 0.0), "center": ("middle", 0.5), "right": ("end", 1.0)}
_Y_REFLECTION = np.diag([1.0, -1.0, 1.0])

_measure_text = lru_cache(maxsize=4096)(text_to_path.get_text_width_height_descent)
# Ids must be unique in the page. The global generator belongs to the student.
_id_generator = Random()


def _create_marker_id() -> str:
    return f"m{_id_generator.getrandbits(40):010x}"


@lru_cache(maxsize=1024)
def _format_paint(name: str, rgba: tuple[float, ...]) -> str:
    """Return the CSS for `name`, "fill" or "stroke". Unlike `opacity`, it needs no offscreen surface."""
    color = to_hex(rgba[:3])  # type: ignore[arg-type]
    opacity = f"{name}-opacity:{rgba[3]:.3g};" if rgba[3] < 1 else ""
    return f"{name}:{_THEME_COLORS.get(color, color)};{opacity}"


def _format_style(gc: Any, fill: Any) -> str:
    """Return the CSS of a shape, or "" if it is invisible."""
    style = ""
    if fill is not None:
        alpha = gc.get_alpha() if gc.get_forced_alpha() or len(fill) == 3 else fill[3]
        style = _format_paint("fill", (*fill[:3], alpha)) if alpha else ""
    if not ((width := gc.get_linewidth()) and (rgba := gc.get_rgb())[3]):
        return style
    style = f"{style or 'fill:none;'}{_format_paint('stroke', tuple(rgba))}stroke-width:{width:.3g};"
    cap_style = gc.get_capstyle().replace("projecting", "square")
    style += f"stroke-linejoin:{gc.get_joinstyle()};stroke-linecap:{cap_style}"
    offset, dashes = gc.get_dashes()
    if dashes is not None:
        style += f";stroke-dasharray:{','.join(f'{dash:g}' for dash in dashes)};stroke-dashoffset:{offset:g}"
    return style


def _format_font(font: FontProperties) -> str:
    weight = weight_dict.get(font.get_weight(), font.get_weight())  # type: ignore[arg-type]
    style = f"font-size:{font.get_size():g}px;"
    style += f"font-weight:{weight};" if weight != 400 else ""
    return style + (f"font-style:{font.get_style()};" if font.get_style() != "normal" else "")


class FrameRenderer(RendererBase):
    """Collects SVG elements for a canvas of `width` by `height` points."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.width, self.height = width, height
        # From matplotlib's upward y axis to SVG's downward one.
        self._y_flip = np.array([[1.0, 0.0, 0.0], [0.0, -1.0, height], [0.0, 0.0, 1.0]])
        self._elements: list[str] = []
        # The clip rectangle of the open nested <svg>, or None if there is no open one.
        self._clip_points: list[list[float]] | None = None

    def get_elements(self) -> str:
        return "".join(self._elements) + ("</svg>" if self._clip_points else "")

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def option_scale_image(self) -> bool:
        return True

    def option_image_nocomposite(self) -> bool:
        return True

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        # matplotlib caches text metrics per renderer, and each frame has a new renderer.
        return _measure_text(s.translate(DIGITS_TO_ZERO), prop.copy(), ismath)

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        if not (style := _format_style(gc, rgbFace)):
            return
        # Clipping a filled path would change its interior.
        canvas = (0.0, 0.0, self.width, self.height) if rgbFace is None else None
        if outline := _format_path(path, self._y_flip @ transform.get_matrix(), canvas):
            self._add_element(gc, f'<path d="{outline}" style="{style}"/>')

    def draw_markers(
        self, gc: Any, marker_path: Any, marker_trans: Any, path: Any, trans: Any, rgbFace: Any = None
    ) -> None:
        """Emit one <polyline> for all points; an element per point is slower to write and to paint."""
        points = [
            (x, self.height - y)
            for x, y in trans.transform(path.vertices).tolist()
            # Browsers stop parsing `points` at the first out-of-range number.
            if abs(x) < 1e6 and abs(y) < 1e6
        ]
        if not (points and (style := _format_style(gc, rgbFace))):
            return
        matrix = _Y_REFLECTION @ marker_trans.get_matrix()
        if len(points) == 1:
            matrix[:2, 2] += points[0]
        shape = f'<path d="{_format_path(marker_path, matrix)}" style="{style}"/>'
        if len(points) == 1:
            self._add_element(gc, shape)
            return
        marker_id, coordinates = _create_marker_id(), " ".join(f"{x:.2f} {y:.2f}" for x, y in points)
        self._add_element(
            gc,
            f'<marker id="{marker_id}" overflow="visible" markerUnits="userSpaceOnUse">{shape}</marker>'
            f'<polyline points="0 0 {coordinates} 0 0" fill="none" marker-mid="url(#{marker_id})"/>',
        )

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        """`x` and `y` are the left end of the baseline, with y already downward."""
        if ismath:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        style = _format_font(prop) + _format_paint("fill", tuple(gc.get_rgb()))
        # The anchor keeps the text aligned if the browser's font has another width.
        if mtext and (angle == 0 or mtext.get_rotation_mode() == "anchor"):
            anchor, fraction = _TEXT_ANCHORS[mtext.get_horizontalalignment()]
            distance = fraction * self.get_text_width_height_descent(s, prop, ismath)[0]
            x, y = x + distance * cos(radians(angle)), y - distance * sin(radians(angle))
            style += f"text-anchor:{anchor}"
        rotation = f' transform="rotate({-angle:g} {x:.2f} {y:.2f})"' if angle else ""
        self._add_element(
            gc, f'<text x="{x:.2f}" y="{y:.2f}" style="{style}"{rotation}>{escape(s, quote=False)}</text>'
        )

    def draw_quad_mesh(self, gc: Any, master_transform: Any, *arguments: Any) -> None:
        """Draw a regular mesh without edges, such as a colour bar, as one image and not a path per cell."""
        column_count, row_count, coordinates, _, _, face_colors, _, edge_colors = arguments
        first_corner, last_corner = coordinates[0, 0], coordinates[-1, -1]
        fractions = np.dstack(np.meshgrid(*(np.linspace(0, 1, n + 1) for n in (column_count, row_count))))
        if len(edge_colors) or not np.allclose(
            coordinates, first_corner + fractions * (last_corner - first_corner)
        ):
            super().draw_quad_mesh(gc, master_transform, *arguments)
            return
        pixels = np.rint(255 * face_colors).astype(np.uint8).reshape(row_count, column_count, 4)
        placement = Affine2D().scale(*(last_corner - first_corner)).translate(*first_corner)
        self.draw_image(gc, 0, 0, pixels, placement + master_transform)

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        """`apply_plot_style` ensures a `transform`. Z_RLE takes a third of the default time."""
        png = BytesIO()
        Image.fromarray(im).save(png, "png", compress_type=Z_RLE)
        self.write_image(gc, png.getvalue(), im.shape, transform + Affine2D().translate(x, y))

    def write_image(self, gc: Any, png: bytes, shape: tuple[int, ...], transform: Any) -> None:
        """Draw `png`, an array of `shape`, on the unit square of `transform`."""
        row_count, column_count = shape[:2]
        matrix = self._y_flip @ transform.get_matrix() @ np.diag([1 / column_count, 1 / row_count, 1])
        style = "" if gc.get_gid() == SMOOTH_IMAGE_GID else ' style="image-rendering:pixelated"'
        self._add_element(
            gc,
            f'<image href="data:image/png;base64,{b64encode(png).decode()}" '
            f'width="{column_count}" height="{row_count}"{style} '
            f'transform="matrix({" ".join(f"{value:g}" for value in matrix[:2].T.flat)})"/>',
        )

    def _add_element(self, gc: Any, element: str) -> None:
        """Consecutive elements with equal clip rectangles share a nested <svg>, which clips them."""
        box = gc.get_clip_rectangle()
        points = None if box is None else box.get_points().tolist()
        if points != self._clip_points:
            if self._clip_points:
                self._elements.append("</svg>")
            self._clip_points = points
            if points:
                (left, bottom), (right, top) = points
                x, y, width, height = (
                    f"{value:.2f}" for value in (left, self.height - top, right - left, top - bottom)
                )
                self._elements.append(
                    f'<svg x="{x}" y="{y}" width="{width}" height="{height}" '
                    f'viewBox="{x} {y} {width} {height}">'
                )
        self._elements.append(element)


def _format_path(path: Any, matrix: np.ndarray, clip_box: tuple[float, ...] | None = None) -> str:
    """Return the SVG data of `path` under `matrix`. Only with a `clip_box` is it clipped and simplified."""
    simplify = bool(clip_box) and path.should_simplify
    outline = convert_to_string(path, matrix, clip_box, simplify, None, _DECIMAL_COUNT, _PATH_COMMANDS, False)
    return outline.decode("ascii").replace("\n", "")
