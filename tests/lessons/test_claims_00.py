"""Chapter 0: the examples print the output that the lesson states."""

import numpy as np
import pytest

from actlab import explore
from actlab.basics import clip
from actlab.resolved_function import ResolvedFunction
from coursebuild.lesson import create_solution_notebook


def test_numpy_examples_print_quoted_output(capsys):
    variables = {"np": np}
    for cell in create_solution_notebook("00_start", "en").cells:
        if cell.cell_type == "code" and "print(" in cell.source:
            exec(cell.source, variables)
    printed = capsys.readouterr().out.splitlines()
    for line in (
        "[False False  True]",
        "[1. 1. 3.]",
        "(2, 3)",
        "[3. 4. 7.]",
        "[ 4. 10.]",
        "[[0.25 0.25 0.5 ]",
        "[112. 235.]",
        "[0 2 3]",
        "[99.  0.  3.]",
        "inf 0.0 nan",
    ):
        assert line in printed


def test_numpy_behaves_as_described():
    z = np.array([-2.0, 0.0, 3.0])
    with pytest.raises(ValueError, match="ambiguous"):
        max(z, 0)
    assert np.minimum(z, 1).tolist() == [-2, 0, 1]
    assert np.shares_memory(z, z[:2]) and not np.shares_memory(z, z.astype(float))
    assert f"{np.finfo(float).max:.1e}" == "1.8e+308"
    assert clip(np.array([-3, 0.5, 2])).tolist() == [-1, 0.5, 1]


@pytest.mark.integration
def test_amplifier_clips_wider_peaks_at_higher_volume():
    view = explore.amplifier()
    for volume, share in ((1, 0), (2, 67), (4, 83)):
        assert f"the output at 1.0. Clipped: {share}%" in view.set_controls(volume=volume).caption


def test_amplifier_uses_given_function():
    view = explore.amplifier(ResolvedFunction("clip", lambda z: np.minimum(z, 0.5), "student"))
    assert "the output at 0.5" in view.caption
