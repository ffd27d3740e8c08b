"""An extension that is granted before the submission applies to it, under whichever id it arrives."""

import pytest

from autograder.course.roster import RosterEntry, may_be_same_student
from tests.support.commands import run_autograder
from tests.support.semester import (
    DUE_DATE,
    add_assignment,
    compute_totals_by_id,
    create_participant,
    grade_participants,
)
from tests.support.submissions import linux_only, read_grades_csv, read_score_and_status

pytestmark = [linux_only, pytest.mark.integration]


def release(assignment, *options):
    run_autograder("release", assignment.course.root, "--name", assignment.name, *options)


@pytest.fixture
def assignment(assignment):
    release(assignment, "--due", DUE_DATE, "--late-penalty", "10")
    return assignment


@pytest.mark.parametrize("days", [[14], [None, 14]])
def test_extension_follows_email_id_to_number(assignment, days):
    grade_participants(assignment, [create_participant(101, 8), create_participant(102)], has_numbers=False)
    release(assignment, "--extend", "s300102@example.com=2027-03-15")
    for day in days:
        grade_participants(assignment, [create_participant(101, 8), create_participant(102, day)])
    assert compute_totals_by_id(assignment.course) == {"300101": "100", "300102": "100"}


def test_extension_of_member_applies_to_group_that_submits_later(assignment):
    def grade_groups(day, second_group=("Blue", 8)):
        participants = [
            create_participant(101, 8, group=("Red", 7)),
            create_participant(102, day, group=second_group),
            create_participant(103, day, group=("Blue", 8)),
        ]
        return grade_participants(assignment, participants)

    grade_groups(None)
    release(assignment, "--extend", "300102=2027-03-15")
    assert "not in submitted/" not in grade_groups(14)
    assert compute_totals_by_id(assignment.course) == {"300101": "100", "300102": "100", "300103": "100"}
    release(assignment, "--extend", "300102=2027-03-13")
    assert compute_totals_by_id(assignment.course) == {"300101": "100", "300102": "90", "300103": "90"}
    grade_groups(14, ("Green", 9))
    assert compute_totals_by_id(assignment.course) == {"300101": "100", "300102": "90", "300103": "60"}


def test_unmatched_extension_flags_late_submissions_until_identified(assignment):
    first = add_assignment(assignment.course, "first")
    grade_participants(first, [create_participant(id, 8) for id in (101, 102, 103)])
    release(assignment, "--extend", "300102=2027-03-15")
    participants = [create_participant(201, 8), create_participant(202, 14), create_participant(203, 11)]
    grade_participants(assignment, participants, has_sheet=False)
    grades = read_grades_csv(assignment)
    assert [row["status"] for row in grades.values()] == ["graded", "review", "review"]
    assert "an extension that matches no submission" in grades["202"]["note"]
    grade_participants(assignment, participants)
    assert read_score_and_status(assignment, "300102") == ("8", "graded")
    assert read_score_and_status(assignment, "300103") == ("7.2", "graded")


def test_extension_without_submission_counts_as_missing_work(assignment):
    participants = [create_participant(101, 11), create_participant(102)]
    grade_participants(assignment, participants)
    release(assignment, "--extend", "300102=2027-03-15")
    assert compute_totals_by_id(assignment.course) == {"300101": "90", "300102": "0"}


@pytest.mark.parametrize(
    ("first_id", "second_id", "expected"),
    [
        ("1", "2", False),
        ("1", "b@example.com", False),
        ("1", "A@example.com", True),
        ("2", "b@example.com", True),
        ("a@example.com", "b@example.com", False),
    ],
)
def test_may_be_same_student_unless_numbers_or_emails_differ(first_id, second_id, expected):
    roster = {"1": RosterEntry("1", "a@example.com", ""), "2": RosterEntry("2", "", "")}
    assert may_be_same_student(roster, first_id, second_id) is expected
