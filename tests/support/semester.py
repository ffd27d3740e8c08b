"""A Moodle course with several assignments, each due on 10 March 2027."""

import csv
from datetime import datetime

from autograder.course.model import Course
from tests.support.commands import run_autograder
from tests.support.moodle import Participant, write_moodle_files
from tests.support.submissions import run_grade

DUE_DATE = "2027-03-10"


def create_participant(participant_id, day=None, **fields):
    """The last digit of `participant_id` selects the student, who submits on `day` of March."""
    index = participant_id % 10
    submitted_at = day and datetime(2027, 3, day, 12)
    if day and day > 10:
        fields["status"] = f"Submitted for grading - {day - 11} days 12 hours late - "
    name = ("Ala Nowak", "Jan Kot", "Ola Lis")[index - 1]
    return Participant(participant_id, name, f"30010{index}", submitted_at, **fields)


def add_assignment(course, name):
    run_autograder("init", course.root, "--name", name, "--chapters", "2", "--due", DUE_DATE)
    return Course(course.root).find_assignment(name)


def grade_participants(assignment, participants, has_sheet=True, has_numbers=True, fails=False):
    zip_path, sheet_path = write_moodle_files(assignment, participants, assignment.name, has_numbers)
    return run_grade(assignment, None, zip_path, *["--sheet", sheet_path] * has_sheet, fails=fails)


def compute_totals_by_id(course, *options):
    """Run `autograder totals --missing-as-zero`, and return each student's total."""
    run_autograder("totals", course.root, "--missing-as-zero", *options)
    with (course.root / "results" / "totals.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: row["total"] for row in csv.DictReader(file)}
