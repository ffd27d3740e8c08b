"""What a later download, sheet or release does to manual points and to reasons for review."""

import zipfile
from dataclasses import replace
from datetime import datetime

import pytest

from tests.support.commands import run_autograder
from tests.support.moodle import Participant, write_moodle_files
from tests.support.submissions import (
    FRAGILE_SIGMOID,
    enter_manual_score,
    linux_only,
    read_feedback_page,
    read_grades_csv,
    read_released_notebook,
    read_score_and_status,
    run_grade,
    write_submission,
)

pytestmark = [linux_only, pytest.mark.integration]
DRAFT_STATUS = "Draft (not submitted) -  - "


def enter_all_scores(assignment, student_id, score):
    for exercise in assignment.exercises:
        enter_manual_score(assignment, student_id, exercise.check_id, score)


def set_late_policy(assignment):
    run_autograder("release", assignment.course.root, "--due", "2027-03-10", "--late-penalty", "10")


def test_changed_helper_sends_manual_score_to_review(assignment):
    notebook = (
        read_released_notebook(assignment)
        .solve(sigmoid="def sigmoid(z):\n    return 1 / (1 + helper(z))")
        .add_cells("from helpers import helper", before="sigmoid")
    )

    def grade_with_helper(expression):
        helper = f"import numpy as np\ndef helper(z):\n    return {expression}"
        run_grade(assignment, {"ala/helpers.py": helper, "ala/02_sigmoid.ipynb": notebook})
        return read_score_and_status(assignment, "ala")

    grade_with_helper("np.exp(z)")
    enter_manual_score(assignment, "ala", "sigmoid_check", 1)
    assert grade_with_helper("np.exp(z)  # The same function.") == ("5", "graded")
    assert grade_with_helper("np.exp(-z)") == ("5", "review")


def test_each_replaced_document_sends_manual_scores_to_review(assignment):
    other_files = {"ola/02_sigmoid.ipynb": read_released_notebook(assignment).solve()}
    for version, expected in enumerate([("", "unreadable"), ("2", "review"), ("2", "review")]):
        run_grade(assignment, other_files | {"ala/work.pdf": f"%PDF-1 version {version}"})
        assert read_score_and_status(assignment, "ala") == expected
        enter_all_scores(assignment, "ala", 1)
        # A time of submission is no change of the work.
        timestamp_path = assignment.get_directory("submitted", "ala") / "timestamp.txt"
        timestamp_path.write_text("2027-03-01 12:00:00 UTC")
        run_grade(assignment)
        assert read_score_and_status(assignment, "ala") == ("2", "graded")


def test_draft_stays_in_review_until_a_sheet_says_otherwise(assignment):
    draft = Participant(5, "Student", "300100", datetime(2027, 3, 8), status=DRAFT_STATUS)
    zip_path, sheet_path = write_moodle_files(assignment, [draft], "lab")
    run_grade(assignment, None, zip_path, "--sheet", sheet_path)
    edited = Participant(5, "Student", "300100", datetime(2027, 3, 9), {"sigmoid": FRAGILE_SIGMOID})
    write_moodle_files(assignment, [edited], "lab")
    assert "Replaced by this download" in run_grade(assignment, None, zip_path)
    assert read_score_and_status(assignment, "300100") == ("7", "review")
    with zipfile.ZipFile(assignment.results_directory / "feedback.zip") as archive:
        assert archive.namelist() == []
    run_grade(assignment, None, zip_path, "--sheet", sheet_path)
    assert read_score_and_status(assignment, "300100") == ("7", "graded")


def test_new_reason_does_not_inherit_resolution_of_another(assignment):
    set_late_policy(assignment)
    draft = Participant(5, "Student", "300100", datetime(2027, 3, 8), status=DRAFT_STATUS)
    zip_path, sheet_path = write_moodle_files(assignment, [draft], "lab")
    run_grade(assignment, None, zip_path, "--sheet", sheet_path)
    enter_all_scores(assignment, "300100", None)
    run_grade(assignment)
    assert read_score_and_status(assignment, "300100") == ("8", "graded")
    late = replace(draft, status="Submitted for grading - 2 days 3 hours late -  - ")
    write_moodle_files(assignment, [late], "lab")
    run_grade(assignment, None, "--sheet", sheet_path)
    row = read_grades_csv(assignment)["300100"]
    assert row["status"] == "review" and "disagree on how late" in row["note"]


@pytest.mark.parametrize(
    ("day", "lateness", "status", "final_score"),
    [(8, "", "graded", "8"), (12, "1 day 12 hours late", "review", "6.4")],
)
def test_lone_moodle_submission_is_reviewed_if_it_may_be_late(assignment, day, lateness, status, final_score):
    set_late_policy(assignment)
    sheet_status = f"Submitted for grading - {lateness} -  - "
    participant = Participant(5, "Student", "300100", datetime(2027, 3, day, 12), status=sheet_status)
    zip_path, sheet_path = write_moodle_files(assignment, [participant], "lab")
    run_grade(assignment, None, zip_path)
    assert read_score_and_status(assignment, "5") == ("8", status)
    run_grade(assignment, None, zip_path, "--sheet", sheet_path)
    assert read_score_and_status(assignment, "300100") == (final_score, "graded")


def test_renamed_notebook_keeps_manual_score_for_review(assignment):
    write_submission(assignment, "ala")
    run_grade(assignment)
    enter_manual_score(assignment, "ala", "sigmoid_check", 1, "See me.")
    path = assignment.notebooks[0].path
    path.rename(path.with_stem("week1"))
    run_autograder("release", assignment.course.root)
    run_grade(assignment)
    assert read_score_and_status(assignment, "ala") == ("5", "review")
    assert "See me." in read_feedback_page(assignment, "ala")
