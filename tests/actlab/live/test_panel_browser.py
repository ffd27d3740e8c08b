"""Panels in real JupyterLab."""

import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.playground_page import open_notebook_with_cells


@pytest.mark.slow
@pytest.mark.integration
def test_second_view_of_figure_keeps_markers_and_clipping(lab):
    open_notebook_with_cells(
        lab,
        first="from actlab import explore\n(view := explore.neuron())",
        gap="%%html\n<div style='height: 9000px'></div>",
        second="view",
    )
    lab.run_all()
    lab.get_cell("second").locator(".actlab-ready .noUi-handle").first.press("ArrowRight")
    expect(lab.get_cell("second").locator(".actlab-caption")).to_contain_text("z = 0.70")
    # A frame is missing its definitions only if it arrived while the other view was off the screen.
    second, first = (
        np.asarray(Image.open(BytesIO(lab.get_cell(id).locator("[role=img]").screenshot())).convert("L"))
        for id in ("second", "first")
    )
    assert (second < 60).sum() == pytest.approx((first < 60).sum(), rel=0.05)


@pytest.mark.slow
@pytest.mark.integration
def test_layer_is_patched_in_place_to_equal_each_value(lab):
    values = [
        '<svg><path d="M0 0" style="fill:red"/><text x="1">a</text></svg><div>one</div>',
        '<svg><path d="M1 1"/><text x="1" y="2">b</text><path id="m1" d="M2 2"/></svg><div>t<br>wo</div>',
        '<svg><svg viewBox="0 0 1 1"><path d="M3 3"/></svg></svg><div class="last"></div>',
    ]
    open_notebook_with_cells(
        lab,
        view="from actlab import explore\n(view := explore.neuron())",
        **{f"set{index}": f"view._dynamic_layer.value = {value!r}" for index, value in enumerate(values)},
    )
    lab.run_cell("view")
    layer = lab.get_cell("view").locator(".actlab-ready .actlab-layers .widget-html-content").nth(1)
    svg_elements = []
    for index, value in enumerate(values):
        lab.run_cell(f"set{index}")
        expect(layer).to_have_js_property("innerHTML", re.sub(r"(<path[^>]*)/>", r"\1></path>", value))
        svg_elements.append(layer.locator("> svg").element_handle())
    assert svg_elements[0].evaluate("element => element.isConnected")


@pytest.mark.slow
@pytest.mark.integration
def test_panels_share_one_style_sheet_that_outlives_them(lab):
    source = "from actlab import explore\nexplore.neuron()"
    open_notebook_with_cells(lab, first=source, second=source)
    lab.run_all()
    expect(lab.page.locator(".actlab-ready")).to_have_count(2)
    lab.get_cell("first")
    lab.execute_command("notebook:clear-cell-output")
    expect(lab.page.locator(".actlab-ready")).to_have_css("max-width", "760px")
    sheets = lab.page.locator("style").all_text_contents()
    assert sum(".actlab-layers" in sheet for sheet in sheets) == 1
