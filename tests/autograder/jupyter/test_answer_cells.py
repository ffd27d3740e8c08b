"""Checks in a real kernel, after edits that leave a stale definition or none."""

import nbformat
import pytest
from nbformat.v4 import output_from_msg

from autograder.jupyter.progress import read_progress
from tests.support.kernels import start_kernel
from tests.support.learners import CHAPTER_FILENAME, FRAGILE_SIGMOID, RIGHT_SIGMOID, get_states, read_sources

pytestmark = pytest.mark.integration

RIGHT = "def linear(z):\n    return z + 0.0"
CHECK = "autograder.check('linear', linear)"
STEPS = [
    (("setup", "import autograder\nfrom autograder import your"), "Run the answer cell first"),
    (("linear", RIGHT), "linear is right"),
    (("linear", RIGHT.replace(":", "")), "syntax error"),
    (("linear", RIGHT.replace("linear", "mine")), "no longer defines linear"),
    (("scratch", "linear = mine"), "linear is right"),
    (("linear", "linear = mine"), "linear is right"),
    (("linear", "linear = mine"), "linear is right"),
]


@pytest.fixture
def run_cell(tmp_path):
    """Return a function that runs a cell in a real kernel, and returns its rich outputs."""
    with start_kernel(tmp_path) as kernel:
        yield lambda cell_id, code: [
            output_from_msg(message)
            for message in kernel.run_cell(cell_id, code)
            if message["msg_type"] in ("display_data", "execute_result")
        ]


def test_check_reports_latest_run_of_answer_cell(run_cell):
    for cell, expected_text in STEPS:
        run_cell(*cell)
        assert expected_text in run_cell("linear_check", CHECK)[0].data["text/plain"], cell


def test_check_saves_verdict_that_read_progress_uses(run_cell, workspace):
    path = workspace / CHAPTER_FILENAME
    run_cell("setup", read_sources(path)["setup"])
    for executed_source, saved_source, expected_state in (
        (RIGHT_SIGMOID, RIGHT_SIGMOID, "right"),
        (FRAGILE_SIGMOID, FRAGILE_SIGMOID, "fragile"),
        (FRAGILE_SIGMOID, RIGHT_SIGMOID, "unchecked"),
        (*[f"1 / 0\n{RIGHT_SIGMOID}"] * 2, "unchecked"),
        (*[f"{RIGHT_SIGMOID}\n1 / 0"] * 2, "right"),
        (*[RIGHT_SIGMOID.replace("-", "\N{EN DASH}")] * 2, "wrong"),
    ):
        run_cell("sigmoid", executed_source)
        notebook = nbformat.read(path, 4)
        cells = {cell.id: cell for cell in notebook.cells}
        cells["sigmoid"].source = saved_source
        cells["sigmoid_check"].outputs = run_cell("sigmoid_check", cells["sigmoid_check"].source)
        nbformat.write(notebook, path)
        assert get_states(workspace)["sigmoid"] == expected_state
    assert "syntax error" in read_progress(workspace)[2].exercises[0].message
