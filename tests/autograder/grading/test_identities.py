"""`grade --sheet` on the real Moodle exports: one student has one id in every assignment."""

import shutil
import time
import zipfile
from datetime import datetime

import pytest

from tests.support.commands import run_autograder
from tests.support.moodle import MOODLE_DIRECTORY, Participant, read_worksheet_column, write_moodle_files
from tests.support.submissions import (
    enter_manual_score,
    linux_only,
    read_grades_csv,
    read_score_and_status,
    run_grade,
)

pytestmark = [linux_only, pytest.mark.integration]


def grade_export(assignment, name, sheet_name=None, fails=False):
    sheet_options = ["--sheet", MOODLE_DIRECTORY / f"{sheet_name}.csv"] * bool(sheet_name)
    return run_grade(assignment, None, MOODLE_DIRECTORY / f"{name}.zip", *sheet_options, fails=fails)


def read_student_ids(assignment):
    with assignment.course.open_gradebook() as gradebook:
        return {student.id for student in gradebook.students}


def list_feedback_paths(assignment):
    with zipfile.ZipFile(assignment.results_directory / "feedback.zip") as archive:
        return archive.namelist()


def test_sheet_renames_participants_and_keeps_manual_scores(two_chapters, tmp_path):
    grade_export(two_chapters, "individual")
    enter_manual_score(two_chapters, "23", "sigmoid_check", 1)
    grade_export(two_chapters, "individual", "individual-email-only")
    assert read_score_and_status(two_chapters, "s1@example.com") == ("11", "graded")
    grade_export(two_chapters, "individual", "individual")
    assert read_student_ids(two_chapters) == {str(number) for number in range(300100, 300109)}
    assert "8 unchanged" in grade_export(two_chapters, "individual")
    assert read_score_and_status(two_chapters, "300101") == ("11", "graded")
    assert read_score_and_status(two_chapters, "300102") == ("0", "graded")
    assert "draft" in read_grades_csv(two_chapters)["300107"]["note"]
    paths = list_feedback_paths(two_chapters)
    assert "Anna Nowak_23_assignsubmission_file/feedback.html" in paths and not any(
        "_24_" in p for p in paths
    )

    sheet = shutil.copyfile(MOODLE_DIRECTORY / "individual.csv", tmp_path / "sheet.csv")
    assert "Allow updating records" in run_autograder("export", two_chapters.course.root, "--into", sheet)
    comments = read_worksheet_column(sheet, "Feedback comments")
    assert comments[0] == "Points: 16/16" and comments[1].startswith("Points: 11/16 (sigmoid 1/4, ")
    sheet.write_bytes(sheet.read_bytes().replace(b"Points: 16/16", b"Points: 16/16 (well done)", 1))
    enter_manual_score(two_chapters, "300101", "sigmoid_check", 2)
    run_autograder("export", two_chapters.course.root, "--into", sheet)
    comments = read_worksheet_column(sheet, "Feedback comments")
    assert comments[0] == "Points: 16/16 (well done)" and comments[1].startswith("Points: 12/16")
    with zipfile.ZipFile(two_chapters.results_directory / "feedback.zip") as archive:
        assert b'"total">12 <' in archive.read("Anna Nowak_23_assignsubmission_file/feedback.html")


def test_totals_join_individual_blind_and_group_assignments(two_chapters):
    course = two_chapters.course
    grade_export(two_chapters, "individual", "individual")
    for name in ("blind", "groups"):
        run_autograder("init", course.root, "--name", name, "--chapters", "2-3")
        grade_export(course.find_assignment(name), name, name if name == "groups" else None)
    output = run_autograder("totals", course.root, "--missing-as-zero")
    assert "Totals: 0 of 9" in output and "blind: some submissions have no student number" in output
    grade_export(course.find_assignment("blind"), "blind", "blind")
    assert "Totals: 4 of 9" in run_autograder("totals", course.root)
    totals = read_worksheet_column(course.root / "results" / "totals.csv", "total")
    assert totals[:5] == ["100", "87.5", "0", "0", ""]
    assert "Zespół A_1_assignsubmission_file/feedback.html" in list_feedback_paths(
        course.find_assignment("groups")
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(b"300108,s8", b"300100,s0", "Several rows"), (b"300101", b"399999", "but the roster has 300101")],
)
def test_grade_rejects_sheet_that_contradicts_identities(two_chapters, tmp_path, old, new, cause):
    grade_export(two_chapters, "individual", "individual")
    student_ids = read_student_ids(two_chapters)
    sheet = tmp_path / "sheet.csv"
    sheet.write_bytes((MOODLE_DIRECTORY / "individual.csv").read_bytes().replace(old, new))
    assert cause in run_grade(two_chapters, None, "--sheet", sheet, fails=True)
    assert read_student_ids(two_chapters) == student_ids


def test_sheet_lateness_is_checked_and_follows_time_zone(assignment, monkeypatch):
    run_autograder(
        "release", assignment.course.root, "--due", "2027-03-10 12:00+00:00", "--late-penalty", "10"
    )
    # 23 hours 30 minutes late on a server that is an hour ahead of UTC.
    status = "Submitted for grading - 23 hours 30 mins late -  - "
    participant = Participant(5, "Student", "300100", datetime(2027, 3, 11, 12, 30), status=status)
    zip_path, sheet_path = write_moodle_files(assignment, [participant], "lab")
    try:
        for time_zone, expected in (("UTC", ("6.4", "review")), ("CET-1", ("7.2", "graded"))):
            with monkeypatch.context() as patch:
                patch.setenv("TZ", time_zone)
                time.tzset()
                run_grade(assignment, None, zip_path, "--sheet", sheet_path)
            assert read_score_and_status(assignment, "300100") == expected
    finally:
        time.tzset()
