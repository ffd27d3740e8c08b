"""Which outputs each copy of a chapter has before it is run."""

import json

import nbformat
import pytest

from actlab.paths import get_notebook_directory
from actlab.workspace.install import install_chapters
from actlab.workspace.notebook import WorkspaceNotebook
from autograder.course.cells import has_tag
from tests.support.commands import run_autograder
from tests.support.learners import CHAPTER_FILENAME, RIGHT_SIGMOID, get_states, read_json, write_sources


def list_predicted_outputs(path):
    """The outputs of the first cell that has any after each prediction."""
    outputs, is_pending = [], False
    for cell in nbformat.read(path, 4).cells:
        if is_pending and cell.get("outputs"):
            outputs += cell.outputs
        is_pending = has_tag(cell, "predict") or (is_pending and not cell.get("outputs"))
    return outputs


def assert_predicted_outputs_collapsed(directory):
    outputs = [output for path in directory.glob("*.ipynb") for output in list_predicted_outputs(path)]
    assert outputs and all(output.data["text/html"].startswith("<details><summary") for output in outputs)


def test_reading_copy_collapses_predicted_outputs():
    assert_predicted_outputs_collapsed(get_notebook_directory("chapters", "pl"))


@pytest.mark.integration
def test_release_collapses_predicted_outputs(tmp_path):
    run_autograder("init", tmp_path, "--chapters", "3", "--lang", "en")
    assert_predicted_outputs_collapsed(tmp_path / "release" / "activations")


def test_reading_copy_has_printed_outputs_but_no_progress():
    directory = get_notebook_directory("chapters", "en")
    cells = [cell for path in directory.glob("*.ipynb") for cell in read_json(path)["cells"]]
    printing_cells = [
        cell
        for cell in cells
        if "outputs" in cell and any(line.startswith("print(") for line in cell["source"])
    ]
    assert printing_cells and all(cell["outputs"] for cell in printing_cells)
    assert set(get_states(directory).values()) == {"missing"}


@pytest.mark.parametrize("has_work", [False, True])
def test_install_removes_packaged_outputs_unless_notebook_has_work(tmp_path, has_work):
    path = tmp_path / CHAPTER_FILENAME
    # As version 0.1.0 installed it: the record of digests, and the stills.
    document = read_json(get_notebook_directory("chapters", "en") / CHAPTER_FILENAME)
    document["metadata"] = WorkspaceNotebook.load_packaged(path.stem, "en").document["metadata"]
    path.write_text(json.dumps(document))
    if has_work:
        write_sources(path, sigmoid=RIGHT_SIGMOID)
    install_chapters(tmp_path, "en")
    paths_with_outputs = [
        notebook_path
        for notebook_path in tmp_path.glob("*.ipynb")
        if any(cell.get("outputs") for cell in read_json(notebook_path)["cells"])
    ]
    assert paths_with_outputs == ([path] if has_work else [])
