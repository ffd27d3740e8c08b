"""An image of palette indices. Its PNG has a quarter of the bytes of RGBA, so it is encoded much faster."""

import struct
import zlib
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.transforms import Affine2D

from actlab.activations import Array
from actlab.live.style import DIVERGING_COLORMAP
from actlab.live.svg_renderer import SMOOTH_IMAGE_GID, FrameRenderer

SIGNED_PALETTE = DIVERGING_COLORMAP(np.linspace(0, 1, 255), bytes=True)
TRANSPARENT_INDEX = 127
_PNG_UP_FILTER = 2


def quantize_signed_values(values: Array) -> np.ndarray:
    """Return the index in `SIGNED_PALETTE` of each of `values`, clipped to [−1, 1]."""
    indices = values.clip(-1, 1)
    # In place, because allocating arrays of this size takes longer than the arithmetic.
    indices *= TRANSPARENT_INDEX
    indices += TRANSPARENT_INDEX + 0.5
    return indices.astype(np.uint8)


def encode_palette_png(indices: np.ndarray, palette: np.ndarray) -> bytes:
    """Store differences between rows, which saves a quarter of the bytes. Pillow cannot, with a palette."""
    row_count, column_count = indices.shape
    rows = np.full((row_count, 1 + column_count), _PNG_UP_FILTER, np.uint8)
    rows[:, 1:] = indices
    rows[1:, 1:] -= indices[:-1]
    compressor = zlib.compressobj(strategy=zlib.Z_RLE)
    chunks = (
        b"IHDR" + struct.pack(">2I5B", column_count, row_count, 8, 3, 0, 0, 0),
        b"PLTE" + palette[:, :3].tobytes(),
        b"tRNS" + palette[:, 3].tobytes(),
        b"IDAT" + compressor.compress(rows.data) + compressor.flush(),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )


class PaletteImage(AxesImage):
    """A smooth image with row 0 at the bottom. It adds itself to `axes`."""

    def __init__(self, axes: Axes) -> None:
        super().__init__(axes, origin="lower", gid=SMOOTH_IMAGE_GID)
        self.clear_pixels()
        self.set_data(self.get_array())
        axes.add_image(self)

    def set_pixels(self, indices: np.ndarray, palette: np.ndarray) -> None:
        """`indices` is a matrix of uint8, and `palette` has up to 256 rows of RGBA bytes."""
        self._indices, self._palette = indices, palette

    def clear_pixels(self) -> None:
        self.set_pixels(np.zeros((1, 1), np.uint8), np.zeros((1, 4), np.uint8))

    def get_array(self) -> Any:
        return self._palette[self._indices]

    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        if not isinstance(renderer, FrameRenderer):
            self.set_data(self.get_array())
            super().draw(renderer)
            return
        png = encode_palette_png(self._indices, self._palette)
        left, right, bottom, top = self.get_extent()
        placement = Affine2D().scale(right - left, top - bottom).translate(left, bottom)
        graphics_context: Any = renderer.new_gc()
        graphics_context.set_gid(self.get_gid())
        renderer.write_image(graphics_context, png, self._indices.shape, placement + self.get_transform())
