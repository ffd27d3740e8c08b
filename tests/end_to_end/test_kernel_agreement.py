"""The grader against a real kernel's top-to-bottom run, on seeded messy notebooks."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.courses import create_course
from tests.support.messy_notebooks import build_messy_notebook
from tests.support.submissions import (
    SIGMOID_FILENAME,
    linux_only,
    read_grades_csv,
    read_released_notebook,
    run_grade,
)

pytestmark = [linux_only, pytest.mark.integration, pytest.mark.slow, pytest.mark.timeout(2400)]
NOTEBOOK_COUNT = 208
CELL_TIMEOUT_SECONDS = 30
ATTEMPT_COUNT = 3
POINTS = {"right": "4", "fragile": "3"}
EXERCISE_NAMES = ("sigmoid", "sigmoid_derivative")


def run_in_kernel(messy_notebook, directory):
    """Return the points that each check gives in a new kernel. The course's figures are not drawn."""
    directory.mkdir()
    for name, text in messy_notebook.files.items():
        (directory / name).write_text(text, encoding="utf-8")
    notebook = nbformat.reads(messy_notebook.notebook.to_bytes().decode(), 4)
    resources = {"metadata": {"path": str(directory)}}
    NotebookClient(
        notebook,
        allow_errors=True,
        resources=resources,
        skip_cells_with_tag="explorer",
        timeout=CELL_TIMEOUT_SECONDS,
        shutdown_kernel="immediate",
    ).execute()
    verdicts = {
        metadata["exercise"]: metadata["verdict"]
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if (metadata := output.get("metadata", {}).get("actlab", {})).get("verdict")
    }
    return [POINTS.get(verdicts.get(name), "0") for name in EXERCISE_NAMES]


def run_in_kernel_with_retries(messy_notebook, directory):
    """On a loaded machine, nbclient waits forever for an idle kernel in about one run in a hundred."""
    directory.mkdir()
    for attempt in range(1, ATTEMPT_COUNT):
        with suppress(TimeoutError, RuntimeError):
            return run_in_kernel(messy_notebook, directory / str(attempt))
    return run_in_kernel(messy_notebook, directory / str(ATTEMPT_COUNT))


@pytest.mark.filterwarnings("ignore::nbformat.warnings.MissingIDFieldWarning")
def test_grade_agrees_with_kernel_or_goes_to_review(tmp_path):
    assignment = create_course(tmp_path / "course", "--lang", "en", "--chapters", "2")
    blank = read_released_notebook(assignment)
    notebooks = {f"s{seed}": build_messy_notebook(blank, seed) for seed in range(NOTEBOOK_COUNT)}
    # No outputs are submitted, so no saved verdict can hide a disagreement.
    run_grade(
        assignment,
        {
            f"{student_id}/{name}": content
            for student_id, messy in notebooks.items()
            for name, content in ({SIGMOID_FILENAME: messy.notebook} | messy.files).items()
        },
    )
    with ThreadPoolExecutor(2) as pool:
        kernel_points = pool.map(
            lambda id: run_in_kernel_with_retries(notebooks[id], tmp_path / id), notebooks
        )
        expected = dict(zip(notebooks, kernel_points, strict=True))
    rows = read_grades_csv(assignment)
    actual = {
        id: [row[name] for name in EXERCISE_NAMES] for id, row in rows.items() if row["status"] == "graded"
    }
    print(f"{len(actual)} of {NOTEBOOK_COUNT} graded without review")
    assert {id: (points, expected[id]) for id, points in actual.items() if points != expected[id]} == {}
    assert len(actual) > 0.95 * NOTEBOOK_COUNT
    assert {points[0] for points in expected.values()} == {"0", "3", "4"}
