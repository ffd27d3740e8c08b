import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from nbformat.v4 import new_markdown_cell
from nbgrader import api
from nbgrader.apps import NbGraderAPI

from autograder.course.cells import create_answer_cell, create_nbgrader_metadata, create_test_cell
from tests.autograder.course.editing import (
    RIGHT_ANSWERS,
    SIGMOID,
    TANH,
    edit_notebook,
    find_cell,
    remove_cells,
)
from tests.support.commands import run_autograder, run_nbgrader, snapshot_directory, submit_release

pytestmark = [pytest.mark.integration, pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")]
STUDENTS = ("101", "102")


@pytest.fixture(autouse=True)
def add_submissions(assignment):
    with assignment.course.open_gradebook() as gradebook:
        for student in STUDENTS:
            gradebook.add_student(student)
            gradebook.add_submission(assignment.name, student)
        grade = gradebook.find_grade("written", SIGMOID, assignment.name, "101")
        grade.manual_score, grade.extra_credit = 1.5, 0.25
        gradebook.find_comment("written", SIGMOID, assignment.name, "101").manual_comment = "Good."
        gradebook.db.commit()


def change_questions(assignment):
    """Change points, and add and drop an exercise and a notebook. Also add a written question and a task."""
    source_directory = assignment.get_directory("source")
    (source_directory / f"{TANH}.ipynb").rename(source_directory / "extra.ipynb")
    with edit_notebook(source_directory) as notebook:
        remove_cells(notebook, "sigmoid", "sigmoid_check")
        find_cell(notebook, "sigmoid_derivative_check").metadata.nbgrader.points = 10
        notebook.cells += [
            create_answer_cell("relu", "def relu(z):\n    return z * (z > 0)"),
            create_test_cell("relu", 2**62),
            new_markdown_cell(
                "Yes.", metadata=create_nbgrader_metadata("why", grade=True, solution=True, points=1)
            ),
            new_markdown_cell(
                "Plot it.", metadata=create_nbgrader_metadata("plot", task=True, locked=True, points=3)
            ),
        ]


def describe_submission(submission):
    return {
        notebook.name: (
            {grade.name: grade.max_score for grade in notebook.grades},
            {comment.name for comment in notebook.comments},
        )
        for notebook in submission.notebooks
    }


def test_release_gives_existing_submissions_the_rows_of_a_new_one(assignment):
    change_questions(assignment)
    output = run_autograder("release", assignment.course.root)
    assert "autograder grade" in output and "previous gradebook" not in output
    assert not assignment.results_directory.exists()
    with assignment.course.open_gradebook() as gradebook:
        gradebook.add_student("new")
        expected = describe_submission(gradebook.add_submission(assignment.name, "new"))
        assert set(expected) == {SIGMOID, "extra"}
        assert expected[SIGMOID] == (
            {"sigmoid_derivative_check": 10, "written": 2, "relu_check": 4, "why": 1, "plot": 3},
            {"sigmoid_derivative", "written", "relu", "why", "plot"},
        )
        for student in STUDENTS:
            assert describe_submission(gradebook.find_submission(assignment.name, student)) == expected
            grade = gradebook.find_grade("relu_check", SIGMOID, assignment.name, student)
            assert (grade.auto_score, grade.manual_score, grade.needs_manual_grade) == (None, None, True)
        grade = gradebook.find_grade("written", SIGMOID, assignment.name, "101")
        assert (grade.manual_score, grade.extra_credit) == (1.5, 0.25)
        assert gradebook.find_comment("written", SIGMOID, assignment.name, "101").comment == "Good."
    with closing(sqlite3.connect(assignment.course.root / "gradebook.db")) as connection:
        assert not connection.execute("PRAGMA foreign_key_check").fetchall()
        for table in ("grade", "comment", "source_cell", "submitted_notebook"):
            assert not connection.execute(f"SELECT * FROM {table} WHERE notebook_id IS NULL").fetchall()
    assert "autograder grade" not in run_autograder("release", assignment.course.root)


@pytest.mark.parametrize(
    ("finder", "cell_id", "column", "value"),
    [
        ("find_grade", "tanh_check", "manual_score", 0),
        ("find_grade", "tanh_check", "extra_credit", 1),
        ("find_comment", "tanh", "manual_comment", "See me."),
    ],
)
def test_release_backs_up_gradebook_before_removing_manual_grading(
    assignment, finder, cell_id, column, value
):
    key = (cell_id, TANH, assignment.name, "102")
    with assignment.course.open_gradebook() as gradebook:
        setattr(getattr(gradebook, finder)(*key), column, value)
        gradebook.db.commit()
    with edit_notebook(assignment.get_directory("source"), TANH) as notebook:
        remove_cells(notebook, "tanh", "tanh_check", "written")
    output = run_autograder("release", assignment.course.root)
    [backup_path] = assignment.results_directory.iterdir()
    assert str(backup_path) in output
    with api.Gradebook(f"sqlite:///{backup_path}") as backup:
        assert getattr(getattr(backup, finder)(*key), column) == value
    with assignment.course.open_gradebook() as gradebook, pytest.raises(api.MissingEntry):
        getattr(gradebook, finder)(*key)


@pytest.mark.parametrize("failing_step", ["generation", "transaction"])
def test_release_failure_changes_no_file(assignment, failing_step):
    root = assignment.course.root
    change_questions(assignment)
    with edit_notebook(assignment.get_directory("source")) as notebook:
        remove_cells(notebook, "written")
    if failing_step == "generation":
        with edit_notebook(assignment.get_directory("source"), "extra") as notebook:
            find_cell(notebook, "tanh").source = "### BEGIN SOLUTION"
    else:
        with closing(sqlite3.connect(root / "gradebook.db")) as connection:
            connection.execute(
                "CREATE TRIGGER reject BEFORE UPDATE ON assignment BEGIN SELECT RAISE(ABORT, 'rejected'); END"
            )
    before = snapshot_directory(root)
    output = run_autograder("release", root, "--due", "2031-01-01", fails=True)
    assert ("no end solution" if failing_step == "generation" else "rejected") in output
    assert snapshot_directory(root) == before


def test_stock_nbgrader_grades_earlier_submission_after_questions_change(assignment):
    course = assignment.course
    directory = submit_release(assignment, "101", RIGHT_ANSWERS | {"written": "My answer."})
    change_questions(assignment)
    run_autograder("release", course.root)
    shutil.copy(assignment.get_directory("release") / "extra.ipynb", directory)
    run_nbgrader(course.root, "autograde", assignment.name, "--force")
    run_nbgrader(course.root, "generate_feedback", assignment.name)
    run_nbgrader(course.root, "generate_assignment", assignment.name, "--force")
    with course.open_gradebook() as gradebook:
        notebook = gradebook.find_submission_notebook(SIGMOID, assignment.name, "101")
        # What formgrader's handlers send to its page.
        grades = json.loads(json.dumps({grade.name: grade.to_dict() for grade in notebook.grades}))
        assert all(comment.to_dict()["student"] == "101" for comment in notebook.comments)
    # The answer calls the dropped `sigmoid`.
    assert grades["sigmoid_derivative_check"]["auto_score"] == 10
    assert grades["written"]["manual_score"] == 1.5
    assert grades["relu_check"]["auto_score"] is None and grades["relu_check"]["needs_manual_grade"]
    [row] = NbGraderAPI(course.directory).get_notebook_submissions(assignment.name, SIGMOID)
    assert (row["student"], row["score"], row["max_score"]) == ("101", 11.75, 20)
