import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from actlab.files.notebook import Image, NotebookError, read_notebook

KEYS = st.sampled_from(
    [
        "cells",
        "source",
        "metadata",
        "nbgrader",
        "grade_id",
        "outputs",
        "text",
        "cell_type",
        "attachments",
        "tags",
    ]
)
JSON = st.recursive(
    st.none() | st.integers() | st.text(st.characters(), max_size=3) | st.just("markdown"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(JSON, st.integers(0, 3))
def test_read_notebook_reads_or_rejects_any_json(cells, truncated_length):
    content = json.dumps({"cells": cells}).encode()
    with suppress(NotebookError):
        notebook = read_notebook(content[: len(content) - truncated_length])
        assert not truncated_length and len(notebook.cells) == len(cells)
        assert all(cell.source.encode().decode() == cell.source for cell in notebook.cells)


def test_read_notebook_excludes_inline_images_from_source_limit():
    data = "A" * 3_000_000
    cell = {"cell_type": "markdown", "source": f"![plot](data:image/png;base64,{data}) Text."}
    [read_cell] = read_notebook(json.dumps({"cells": [cell]}).encode()).cells
    assert (read_cell.source, read_cell.images) == ("![plot](image/png) Text.", (Image("image/png", data),))
