"""A change of a student's id loses no manual work, and repeating an interrupted change completes it."""

import shutil
from unittest.mock import patch

import pytest

from autograder.course.roster import RosterEntry, match_roster
from autograder.errors import CourseError
from autograder.grading import identities
from autograder.grading.renaming import Renaming
from tests.support.commands import snapshot_directory
from tests.support.semester import (
    add_assignment,
    compute_totals_by_id,
    create_participant,
    grade_participants,
)
from tests.support.submissions import (
    WRONG_DERIVATIVE,
    enter_manual_score,
    linux_only,
    read_feedback_page,
    read_grades_csv,
    read_score_and_status,
    run_grade,
)

pytestmark = [linux_only, pytest.mark.integration]


def grade_under_two_ids(assignment, sources=None):
    """Leave a gradebook row for 300101, and a submission of `sources` as its participant id, 101."""
    grade_participants(assignment, [create_participant(101, 8)])
    shutil.rmtree(assignment.get_directory("submitted", "300101"))
    participants = [create_participant(101, 8, sources=sources)]
    grade_participants(assignment, participants, has_sheet=False)
    return participants


@pytest.mark.parametrize(
    ("marked_id", "sources", "status"),
    [
        ("300101", None, "graded"),
        ("300101", {"sigmoid_derivative": WRONG_DERIVATIVE}, "review"),
        ("101", {"sigmoid_derivative": WRONG_DERIVATIVE}, "graded"),
    ],
)
def test_rename_keeps_manual_data_and_its_record(assignment, marked_id, sources, status):
    participants = grade_under_two_ids(assignment, sources)
    enter_manual_score(assignment, marked_id, "sigmoid_derivative_check", 3, "appeal accepted")
    grade_participants(assignment, participants)
    assert read_score_and_status(assignment, "300101") == ("7", status)
    assert ("has changed since" in read_grades_csv(assignment)["300101"]["note"]) == (status == "review")
    assert "appeal accepted" in read_feedback_page(assignment, "300101")
    assert compute_totals_by_id(assignment.course).keys() == {"300101"}


def test_rename_rejects_manual_data_under_both_ids(assignment):
    participants = grade_under_two_ids(assignment)
    enter_manual_score(assignment, "300101", "sigmoid_check", None, "see me")
    enter_manual_score(assignment, "101", "sigmoid_check", 0)
    before = snapshot_directory(assignment.course.root)
    sheet_path = assignment.course.root.parent / f"{assignment.name}.csv"
    assert "101, 300101 are the same" in run_grade(assignment, None, "--sheet", sheet_path, fails=True)
    assert snapshot_directory(assignment.course.root) == before
    enter_manual_score(assignment, "101", "sigmoid_check", None)
    grade_participants(assignment, participants)
    assert "see me" in read_feedback_page(assignment, "300101")


def test_rename_rejects_conflict_in_other_assignment_before_any_change(assignment):
    second = add_assignment(assignment.course, "second")
    grade_participants(assignment, [create_participant(101, 8)], has_numbers=False)
    duplicate = assignment.get_directory("submitted", "300101")
    shutil.copytree(assignment.get_directory("submitted", "s300101@example.com"), duplicate)
    participants = [create_participant(201, 8)]
    assert "Remove one" in grade_participants(second, participants, fails=True)
    assert not second.get_directory("submitted", "300101").exists()
    shutil.rmtree(duplicate)
    grade_participants(second, participants)
    assert compute_totals_by_id(assignment.course) == {"300101": "100"}


@pytest.mark.parametrize(
    ("owner", "function_name", "call_count"),
    [
        (Renaming, "apply", 0),
        (Renaming, "_move_files", 0),
        (Renaming, "apply", 1),
        (Renaming, "_move_files", 1),
        (identities, "remove_unused_students", 0),
    ],
)
def test_rename_completes_when_repeated_after_interruption(assignment, owner, function_name, call_count):
    second = add_assignment(assignment.course, "second")
    participants = [create_participant(201, 8)]
    grade_participants(assignment, [create_participant(101, 8)], has_numbers=False)
    grade_participants(second, participants, has_numbers=False)
    enter_manual_score(assignment, "s300101@example.com", "sigmoid_check", 2)
    remaining_calls = [getattr(owner, function_name)] * call_count

    def call_or_interrupt(*arguments):
        if not remaining_calls:
            raise OSError("interrupted")
        remaining_calls.pop()(*arguments)

    with patch.object(owner, function_name, call_or_interrupt):
        assert "interrupted" in grade_participants(second, participants, fails=True)
    assert set(compute_totals_by_id(assignment.course).values()) == {""}
    grade_participants(second, participants)
    assert compute_totals_by_id(assignment.course) == {"300101": "87.5"}


def test_match_roster_rejects_email_of_several_students():
    roster = {number: RosterEntry(number, "a@example.com", "") for number in ("1", "2")}
    assert match_roster(roster, [RosterEntry("1", "a@example.com", "")]).student_ids == ["1"]
    with pytest.raises(CourseError, match="several students: 1, 2"):
        match_roster(roster, [RosterEntry("", "a@example.com", "")])
