"""The notebooks of version 0.1.0, which learners and courses keep, run against the current library."""

import re

import pytest
from IPython.utils.capture import capture_output

from actlab.live.view import View
from tests.compatibility.released_cells import read_released_cells

NOTEBOOKS = read_released_cells()
pytestmark = [pytest.mark.slow, pytest.mark.integration]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_released_notebook_runs_with_expected_verdicts(shell, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    is_solved = name.startswith("solutions")
    for cell_id, source in NOTEBOOKS[name]:
        with capture_output() as output:
            execution = shell.run_cell(source, store_history=True)
        assert execution.success and not output.stderr, (source, output.stdout, output.stderr)
        if cell_id.endswith("_check"):
            headline = "is right" if is_solved else "czeka na twoją odpowiedź"
            assert output.stdout.splitlines()[0] == f"{cell_id.removesuffix('_check')} {headline}"
        if re.search(r"^explore\.", source, re.MULTILINE):
            assert isinstance(execution.result, View) and not execution.result.error_message, execution.result
            assert not is_solved or "stand-in" not in execution.result.origins.values()
