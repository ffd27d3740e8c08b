"""The generated cells of the start page and the summary page."""

import re

from actlab.activations import ACTIVATIONS
from actlab.paths import get_notebook_directory
from coursebuild.source import list_lessons
from tests.support.learners import (
    read_json,
    read_sources,
)


def test_start_page_links_to_every_notebook(language):
    links = re.findall(
        r"\]\((\w+)\.ipynb\)",
        read_sources(get_notebook_directory("chapters", language) / "index.ipynb")["contents"],
    )
    assert links == [name for name in list_lessons() if name != "index"]


def test_summary_lists_every_activation_without_kernel(language):
    cell = next(
        cell
        for cell in read_json(get_notebook_directory("chapters", language) / "summary.ipynb")["cells"]
        if cell["id"] == "activations"
    )
    for activation, row in zip(ACTIVATIONS.values(), cell["source"][-len(ACTIVATIONS) :], strict=True):
        facts = (
            activation.formula,
            activation.derivative_formula,
            activation.value_range,
            activation.typical_use,
            activation.failure_mode,
        )
        assert all(fact and str(fact) in row for fact in facts) and row.count("|") == 3
        assert re.search(r"attachment:(.*?)\)", row)[1] in cell["attachments"]
