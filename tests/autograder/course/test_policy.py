"""`autograder release` options that change an assignment."""

import pytest

from tests.support.commands import read_gradebook_scores, run_autograder, run_nbgrader, snapshot_directory
from tests.support.courses import copy_course, create_course
from tests.support.submissions import (
    FRAGILE_SIGMOID,
    WRONG_DERIVATIVE,
    enter_manual_score,
    linux_only,
    read_grades_csv,
    read_score_and_status,
    run_grade,
    write_submission,
)

pytestmark = [
    linux_only,
    pytest.mark.integration,
    pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning"),
]
EXERCISES = """
import numpy as np
from autograder.exercise import Case, Exercise
EXERCISES = [Exercise("double", lambda z: 2 * z, lambda rng: [Case((rng.normal(size=3),))])]
"""
NOTEBOOK = "```python\ndef double(z):\n    ### BEGIN SOLUTION\n    return z + z\n    ### END SOLUTION\n```\n"


@pytest.fixture
def assignment(tmp_path):
    return create_course(tmp_path / "course", "--lang", "en", "--chapters", "2")


def release(assignment, *options, fails=False):
    return run_autograder("release", assignment.course.root, *options, fails=fails)


def test_points_and_daily_penalty_match_stock_nbgrader(assignment, tmp_path):
    timestamp = {"timestamp.txt": "2030-01-11 00:00:01 UTC"}
    write_submission(
        assignment, "ala", timestamp, sigmoid=FRAGILE_SIGMOID, sigmoid_derivative=WRONG_DERIVATIVE
    )
    release(assignment, "--points", "sigmoid=10", "--drop", "sigmoid_derivative")
    release(assignment, "--due", "2030-01-10 00:00+00:00", "--late-penalty", "10")
    stock = copy_course(assignment, tmp_path / "stock")
    run_nbgrader(stock.course.root, "autograde", stock.name)
    run_grade(assignment)
    assert read_gradebook_scores(assignment) == read_gradebook_scores(stock)
    with stock.course.open_gradebook() as gradebook:
        assert gradebook.find_submission(stock.name, "ala").late_submission_penalty == 1.5
    assert read_score_and_status(assignment, "ala") == ("6", "graded")
    release(assignment, "--extend", "ala=2030-01-10 12:00+00:00")
    run_grade(assignment)
    assert read_score_and_status(assignment, "ala") == ("6.75", "graded")


def test_release_adds_question_and_exercise_after_grading(assignment, tmp_path):
    write_submission(assignment, "ala")
    run_grade(assignment)
    enter_manual_score(assignment, "ala", "sigmoid_check", 2)
    files = {"question.md": "Why?\n---\nBecause it saturates.", "exercises.py": EXERCISES, "a.md": NOTEBOOK}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    options = (
        "--question",
        tmp_path / "question.md",
        "--exercises",
        tmp_path / "exercises.py",
        "--notebook",
        tmp_path / "a.md",
    )
    assert "points: 15" in release(assignment, *options, "--points", "a_question1=3")
    released_text = (assignment.get_directory("release") / "a.ipynb").read_text(encoding="utf-8")
    assert "Why?" in released_text and "saturates" not in released_text and "z + z" not in released_text
    run_grade(assignment)
    row = read_grades_csv(assignment)["ala"]
    assert (row["sigmoid"], row["double"], row["max_score"], row["note"]) == (
        "2",
        "0",
        "15",
        "Not submitted: a.",
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--late-penalty", "5", "--points", "sigmod=3"], "sigmoid"),
        (["--points", "sigmoid=-1"], "not negative"),
        (["--points", "sigmoid"], "NAME=VALUE"),
        (["--late-penalty", "150"], "from 0 to 100"),
        (["--extend", "ala=soon"], "2030-01-31"),
    ],
)
def test_release_rejects_bad_option_without_changes(assignment, options, cause):
    before = snapshot_directory(assignment.course.root)
    assert cause in release(assignment, *options, fails=True)
    assert snapshot_directory(assignment.course.root) == before
