"""Stock nbgrader on a course that `autograder init` made."""

import csv

import nbformat
import pytest

from autograder.course.actlab_config import RunChecksOnly, remove_explorer_calls
from autograder.course.model import Course
from tests.support.commands import read_gradebook_scores, run_autograder, run_nbgrader, submit_release

pytestmark = [pytest.mark.integration, pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")]
FRAGILE_ANSWER = "def sigmoid(z):\n    return np.exp(z) / (1 + np.exp(z))"
WARNING_ANSWER = """\
def sigmoid_derivative(z):
    import warnings

    warnings.warn("careful")
    return np.exp(-np.abs(z)) / (1 + np.exp(-np.abs(z))) ** 2"""


@pytest.fixture(scope="module")
def graded_assignment(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    run_autograder("init", directory, "--lang", "pl", "--chapters", "2")
    assignment = Course(directory).find_assignment()
    [source] = assignment.notebooks
    submit_release(
        assignment,
        "solved",
        {
            spec.name: cell.source
            for spec in source.exercises
            for cell in source.content.cells
            if cell.id == spec.name
        },
    )
    submit_release(assignment, "blank", tags=["skip-execution"])
    submit_release(
        assignment,
        "mixed",
        {"written": "Worth no points.", "sigmoid": FRAGILE_ANSWER, "sigmoid_derivative": WARNING_ANSWER},
    )
    run_nbgrader(directory, "autograde", "activations")
    return assignment


def test_autograde_scores_solved_blank_fragile_and_warning_answers(graded_assignment):
    points = read_gradebook_scores(graded_assignment)
    assert points["solved"] == {"sigmoid_check": 4, "sigmoid_derivative_check": 4, "written": 0}
    assert set(points["blank"].values()) == {0}
    assert (points["mixed"]["sigmoid_check"], points["mixed"]["sigmoid_derivative_check"]) == (3, 4)


def test_export_matches_stock_export(graded_assignment, tmp_path):
    stock_path, sheet_path = tmp_path / "stock.csv", tmp_path / "sheet.csv"
    run_nbgrader(graded_assignment.course.root, "export", "--to", stock_path)
    sheet_path.write_text("student_id,score\nblank,\nmixed,\nsolved,\n", encoding="utf-8")
    run_autograder(
        "export",
        graded_assignment.course.root,
        "--into",
        sheet_path,
        "--id-column",
        "student_id",
        "--grade-column",
        "score",
    )
    for path in (stock_path, sheet_path):
        rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines())
        assert {row["student_id"]: float(row["score"]) for row in rows} == {
            "blank": 0,
            "mixed": 7,
            "solved": 8,
        }


def test_generate_feedback_shows_answer_and_verdict_without_seed(graded_assignment):
    run_nbgrader(graded_assignment.course.root, "generate_feedback", "activations", "--student", "mixed")
    page = (graded_assignment.get_directory("feedback", "mixed") / "02_sigmoid.html").read_text(
        encoding="utf-8"
    )
    assert "Score: 7.0 / 8.0" in page and "careful" in page and "3 z 4 pkt" in page
    assert not any(str(exercise.seed) in page for exercise in graded_assignment.exercises)


def test_autograde_runs_no_explorer(graded_assignment):
    notebook = nbformat.read(graded_assignment.get_directory("autograded", "solved") / "02_sigmoid.ipynb", 4)
    assert not any("explore." in cell.source for cell in notebook.cells if cell.cell_type == "code")
    assert remove_explorer_calls("half = 0.5\nexplore.tangent(\n    f\n)") == "half = 0.5"


def test_run_checks_only_keeps_tags_of_other_assignments():
    cell = nbformat.v4.new_code_cell("slow()", metadata={"tags": ["skip-execution"]})
    notebook, _ = RunChecksOnly().preprocess(nbformat.v4.new_notebook(cells=[cell]), {})
    assert notebook.cells[0].metadata.tags == ["skip-execution"]


@pytest.mark.parametrize(
    ("step", "verdict"), [("source", "Success!"), ("release", "VALIDATION FAILED ON 2 CELL")]
)
def test_validate_passes_solution_and_fails_blank(graded_assignment, step, verdict):
    assert verdict in run_nbgrader(
        graded_assignment.course.root, "validate", graded_assignment.get_directory(step) / "02_sigmoid.ipynb"
    )
