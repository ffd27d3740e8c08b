"""Compares the frame renderer's SVG with matplotlib's, both rasterised by a browser."""

import tomllib
from io import BytesIO, StringIO
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from packaging.requirements import Requirement
from packaging.version import Version
from PIL import Image
from playwright.sync_api import sync_playwright

from actlab.live import render
from actlab.live.palette_image import PaletteImage, encode_palette_png
from actlab.live.style import apply_plot_style
from tests.support.jupyterlab import CHROMIUM

VALUES = np.random.default_rng(0).normal(size=(2, 30))


def add_palette_image(axes):
    image = PaletteImage(axes)
    image.set_extent((-1, 1.5, -1, 0.5))
    palette = np.array([[200, 0, 0, 255], [0, 0, 200, 128], [0, 0, 0, 0]], np.uint8)
    image.set_pixels(np.array([[0, 1, 2], [2, 2, 0]], np.uint8).repeat(90, 0).repeat(90, 1), palette)


DRAWINGS = {
    "palette image": add_palette_image,
    "markers": lambda axes: axes.plot(*VALUES, "^", markersize=9, markeredgecolor="red"),
    "one marker": lambda axes: axes.plot(0.5, 1, "v", markersize=40),
    "gaps and far points": lambda axes: axes.plot([0, np.nan, 1e300, 1], [0, 0, 0, 1], "s", markersize=30),
    "clipped dashes": lambda axes: axes.plot(*(2 * VALUES), "--", linewidth=4, alpha=0.5),
    "clipped beside unclipped": lambda axes: [
        axes.plot([-3, 3], [y, y], linewidth=9, clip_on=y != 0) for y in (-1, 0, 1)
    ],
    "filled": lambda axes: axes.fill_between([-3, 0, 1], [1, -1, 3], color="green", alpha=0.4, linewidth=0),
    "contours": lambda axes: axes.contour(VALUES.reshape(6, 10), extent=(-2, 2, -2, 2), linewidths=3),
    "text": lambda axes: axes.text(0, 0, "zażółć 12", size=30, ha="right", color="red", weight="bold"),
    "rotated text": lambda axes: axes.text(0, 0, "z = 7", size=40, rotation=90, style="italic"),
    "formula": lambda axes: axes.text(-1, 0, "$x^n$", size=60),
    "regular mesh": lambda axes: axes.pcolormesh([-3, -1, 1], [-1, 0, 1], VALUES[:, :2]),
    "irregular mesh": lambda axes: axes.pcolormesh([-2, -1, 2], [-1, 0, 1], VALUES[:, :2]),
    "image": lambda axes: axes.imshow(VALUES.reshape(6, 10), extent=(-1, 3, -1, 1), origin="lower"),
    "image, top down": lambda axes: axes.imshow(VALUES.reshape(6, 10), extent=(-1, 1, -3, 1)),
}


@pytest.fixture(scope="module")
def rasterize_svg():
    if CHROMIUM is None:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()

        def rasterize(svg):
            style = "<style>body > svg {width: 400px; height: 300px; stroke-linejoin: round}</style>"
            page.set_content(style + svg[svg.index("<svg") :])
            return np.asarray(
                Image.open(BytesIO(page.locator("body > svg").screenshot())).convert("RGB"), int
            )

        yield rasterize


@pytest.mark.parametrize("drawing", DRAWINGS)
@pytest.mark.integration
def test_frame_renderer_matches_matplotlib_pixels(drawing, rasterize_svg):
    with apply_plot_style():
        figure, reference_svg = Figure((4, 3), dpi=render.POINTS_PER_INCH), StringIO()
        axes = figure.subplots()
        DRAWINGS[drawing](axes)
        axes.set(xlim=(-2, 2), ylim=(-2, 2), aspect="auto")
        axes.set_axis_off()
        with mpl.rc_context({"svg.fonttype": "path" if drawing == "formula" else "none"}):
            figure.savefig(reference_svg, format="svg")
    actual, expected = (
        rasterize_svg(render.wrap_in_svg(figure, render.render_artists(figure, [axes]))),
        rasterize_svg(reference_svg.getvalue()),
    )
    drawn_mask, mismatch_mask = (expected < 255).any(axis=2), (abs(actual - expected) > 40).any(axis=2)
    assert mismatch_mask.sum() < 0.02 * drawn_mask.sum()


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (7, 1), (30, 41)])
def test_encode_palette_png_is_lossless(shape):
    rng = np.random.default_rng(0)
    indices, palette = (
        rng.integers(255, size=shape, dtype=np.uint8),
        rng.integers(256, size=(255, 4), dtype=np.uint8),
    )
    image = Image.open(BytesIO(encode_palette_png(indices, palette)))
    np.testing.assert_array_equal(image.convert("RGBA"), palette[indices])


def test_frame_renderer_escapes_text():
    figure = Figure((4, 3), dpi=render.POINTS_PER_INCH)
    text = "<script>&amp; #000000"
    svg = render.wrap_in_svg(figure, render.render_artists(figure, [figure.text(0, 0, text)]))
    assert [(element.tag, element.text) for element in ElementTree.fromstring(svg)] == [("text", text)]


def test_frame_renderer_draws_colorbar_as_one_image():
    with apply_plot_style():
        figure = Figure((4, 3), dpi=render.POINTS_PER_INCH)
        colorbar = figure.colorbar(ScalarMappable(), cax=figure.subplots())
    elements = render.render_artists(figure, [colorbar.solids])
    assert elements.count("<image") == 1 and "fill" not in elements


def test_matplotlib_requirement_excludes_untested_minor_versions():
    root = Path(render.__file__).parents[2]
    dependencies = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    (requirement,) = (line for line in dependencies if Requirement(line).name == "matplotlib")
    specifier, installed = Requirement(requirement).specifier, Version(mpl.__version__)
    assert installed in specifier
    assert f"{installed.major}.{installed.minor + 1}" not in specifier
    assert f"- {requirement}\n" in (root / "environment.yml").read_text("utf-8")
