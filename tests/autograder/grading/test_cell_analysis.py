import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.grading.cell_analysis import DependencyGraph, analyze_cell

STUB = 'def f(z):\n    """Doc."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'


def find_dependencies(*sources):
    return DependencyGraph(dict(enumerate(map(analyze_cell, sources))), ["f"]).find_cell_indices(["f"])


def test_analyze_cell_distinguishes_stub_import_and_answer():
    assert analyze_cell(STUB).stub_names == {0: "f"} and not analyze_cell(STUB).bound_names
    assert not analyze_cell("from a import f").assigned_names
    assert analyze_cell(f"{STUB}\n    return z").defined_names == {"f"}


def test_analyze_cell_ignores_layout_and_comments():
    assert analyze_cell("f = (1 +\n 2)  # sum").normalized_source == analyze_cell("f=1+2").normalized_source


@pytest.mark.parametrize(
    "source",
    [
        "%%time\nf = 1",
        "%%capture out\nf = 1",
        "%time f = 1",
        "!ls\nf = 1",
        "  f = 1",
        ">>> f = 1",
        "f?\nf = 1",
        "def f(z)\n    return z",
        "f = await g()",
    ],
)
def test_analyze_cell_finds_assignment_in_non_python_cell(source):
    assert "f" in analyze_cell(source).assigned_names


def test_find_cell_indices_follows_reads_but_not_parameters():
    sources = (
        "import numpy as np",
        "z = train()",
        "k = {}",
        "fill(k)",
        "np.save(z)",
        "f = lambda z: np.e * k",
        "f(z)",
    )
    assert find_dependencies(*sources) == [0, 2, 3, 5]


@pytest.mark.parametrize("source", ["from a import *", "%run a.py", "exec(text)", "!echo 'x = 1' >> mine.py"])
def test_find_cell_indices_includes_cells_with_unknown_effects(source):
    assert 0 in find_dependencies(source, "import mine", "f = mine.g")


@pytest.mark.parametrize(
    "source",
    [
        "(" * 5000,
        "-" * 50_000 + "1",
        "1+" * 50_000 + "1",
        "!a\n" * 20_000,
        "\0",
        "a" * 300_000,
        " " * 300_000 + "!",
    ],
    ids=range(7),
)
def test_analyze_cell_handles_pathological_source(source):
    assert "f" in analyze_cell(f"{source}\nf = 1").assigned_names


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [*"\n\n  ()'\"%!?=:\\#f1", "def f", "return ", "%%time", "global ", "from a import *"]
        )
    )
)
def test_analyze_cell_reports_only_names_in_source(pieces):
    source = "".join(pieces)
    analysis = analyze_cell(source)
    assert analysis.defined_names <= analysis.assigned_names
    assert all(re.search(name, source) for name in analysis.assigned_names)
