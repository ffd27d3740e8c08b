"""`autograder mark`: shares, and merging marks files into the gradebook."""

import json
import zipfile
from datetime import datetime
from pathlib import Path
from unittest.mock import Mock

import pytest

from autograder.course.gradebook import AssignmentGradebook
from autograder.grading.freshness import AssignmentState
from tests.support.commands import run_autograder, snapshot_directory
from tests.support.courses import copy_course, create_course, set_points
from tests.support.marking import read_marking_page, run_merge, write_marks_file
from tests.support.moodle import Participant, write_moodle_files
from tests.support.submissions import (
    GradeSheetFile,
    enter_manual_score,
    linux_only,
    read_feedback_page,
    read_released_notebook,
    read_score_and_status,
    run_grade,
    write_submission,
)

pytestmark = [linux_only, pytest.mark.integration]
STORED_MARKS_PATH = Path(__file__).parents[2] / "stored" / "0.2.0" / "marks.json"


def create_written_course(directory):
    return create_course(directory / "course", "--lang", "en", "--chapters", "2", "--written")


@pytest.fixture(scope="module")
def graded_template(tmp_path_factory):
    assignment = create_written_course(tmp_path_factory.mktemp("marking"))
    write_submission(assignment, "ala", written="The slope vanishes.")
    write_submission(assignment, "ola", written="It saturates.")
    write_submission(assignment, "blank")
    run_grade(assignment)
    return assignment


@pytest.fixture
def graded(graded_template, tmp_path):
    return copy_course(graded_template, tmp_path / "course")


def test_merge_applies_shares_once_and_refreshes_results(graded):
    assert run_autograder("mark", graded.course.root, "--shares", 2).count("to mark: 1") == 2
    marks = {"ala": (1.5, "Mention $z$."), "ola": (0, ""), "blank": (2, "")}
    paths = [write_marks_file(graded, f"{n}.json", marks, f"share-{n}-of-2") for n in (1, 2)]
    assert "applied: 2, already merged: 0, not applied: 0. Answers left to mark: 0" in run_merge(
        graded, *paths
    )
    results = [read_score_and_status(graded, student_id) for student_id in marks]
    assert results == [("9.5", "graded"), ("8", "graded"), ("8", "graded")]
    with zipfile.ZipFile(graded.results_directory / "feedback.zip") as archive:
        assert sum(b"<mi>z</mi>" in archive.read(name) for name in archive.namelist()) == 1
    snapshot = snapshot_directory(graded.course.root)
    assert "applied: 0, already merged: 2" in run_merge(graded, *paths)
    assert snapshot_directory(graded.course.root) == snapshot


def test_merge_reports_conflicts_with_assistant_and_formgrader(graded):
    first = write_marks_file(graded, "first.json", {"ala": (1, ""), "ola": (1, "")})
    second = write_marks_file(graded, "second.json", {"ala": (2, "")})
    third = write_marks_file(graded, "third.json", {"ola": (0.5, "Other words.")})
    enter_manual_score(graded, "ola", "written", 0.5, "From formgrader.")
    output = run_merge(graded, first, second, third)
    assert "applied: 1," in output and output.count("Conflict") == 3
    assert "second.json: ala, 02_sigmoid_written: Conflict: the gradebook keeps 1; the file has 2" in output
    assert [read_score_and_status(graded, id)[0] for id in ("ala", "ola")] == ["9", "8.5"]
    assert "From formgrader." in read_feedback_page(graded, "ola")


def test_merge_applies_correction_but_keeps_later_appeal(graded):
    first = write_marks_file(graded, "first.json", {"ala": (1, "")}, id="same")
    second = write_marks_file(graded, "second.json", {"ala": (2, "")}, id="same", revision=2)
    run_merge(graded, first)
    run_merge(graded, second)
    run_merge(graded, first)
    assert read_score_and_status(graded, "ala") == ("10", "graded")
    enter_manual_score(graded, "ala", "written", 1)
    run_merge(graded, second)
    assert read_score_and_status(graded, "ala") == ("9", "graded")


def test_merge_rejects_changed_answer_until_marked_again(graded):
    path = write_marks_file(graded, "marks.json", {"ala": (2, "")})
    run_merge(graded, write_marks_file(graded, "ola.json", {"ola": (1, "")}))
    for student_id in ("ala", "ola"):
        write_submission(graded, student_id, written="Another answer.")
    assert "Run `autograder grade`" in run_merge(graded, path)
    assert "Answers to mark (2)" in run_grade(graded)
    assert "answer has changed" in run_merge(graded, path)
    assert read_score_and_status(graded, "ala") == ("8", "review")
    run_merge(graded, write_marks_file(graded, "ola.json", {"ola": (1, "")}))
    assert read_score_and_status(graded, "ola") == ("9", "graded")


def test_merge_rejects_changed_or_exceeded_points(graded):
    assert "is worth 2" in run_merge(graded, write_marks_file(graded, "high.json", {"ala": (3, "")}))
    path = write_marks_file(graded, "marks.json", {"ala": (2, "")})
    set_points(graded, "written", 5)
    run_grade(graded)
    assert "The mark is 2/2, but the question is worth 5" in run_merge(graded, path)
    assert read_score_and_status(graded, "ala") == ("8", "review")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"assignment_id": "', '"assignment_id": "0', "another assignment"),
        ('"version": 1', '"version": 2', "Upgrade actlab"),
        ('"score": 2', '"score": -2', "not a marks file"),
        ("}]}", "", "not a marks file"),
    ],
)
def test_merge_changes_nothing_if_one_file_is_unusable(graded, old, new, cause):
    paths = [write_marks_file(graded, f"{id}.json", {id: (2, "")}) for id in ("ala", "ola")]
    paths[1].write_text(paths[1].read_text().replace(old, new))
    snapshot = snapshot_directory(graded.course.root)
    assert cause in run_merge(graded, *paths, fails=True)
    assert snapshot_directory(graded.course.root) == snapshot


def test_export_merges_stored_marks_file(graded, tmp_path):
    assignment_id = json.loads(read_marking_page(graded).header["data-header"])["assignment_id"]
    path = tmp_path / "marks.json"
    path.write_text(json.dumps(json.loads(STORED_MARKS_PATH.read_bytes()) | {"assignment_id": assignment_id}))
    assert GradeSheetFile(graded, "ala", "ola").export_grades("--marks", path) == {"ala": "95.00", "ola": ""}
    assert "Say why." in read_feedback_page(graded, "ala")


def test_merge_finds_student_renamed_by_sheet(tmp_path):
    assignment = create_written_course(tmp_path)
    participant = Participant(7, "Student One", "300100", datetime(2026, 1, 1), {"written": "It saturates."})
    download, sheet = write_moodle_files(assignment, [participant], "week")
    run_grade(assignment, None, download)
    path = write_marks_file(assignment, "marks.json", {"7": (2, "")})
    run_grade(assignment, None, download, "--sheet", sheet)
    run_merge(assignment, path)
    assert read_score_and_status(assignment, "300100") == ("10", "graded")


def test_merge_keeps_review_reason_of_student_renamed_by_sheet(tmp_path):
    assignment = create_written_course(tmp_path)
    participants = [
        Participant(7, "Student One", "300100", datetime(2026, 1, 1), {"written": "It saturates."}),
        Participant(8, "Student Two", "300200", datetime(2026, 1, 2)),
    ]
    download, sheet = write_moodle_files(assignment, participants, "week")
    run_grade(assignment, None, download)
    other_copy = read_released_notebook(assignment).solve(written="A second copy.").to_bytes()
    (assignment.get_directory("submitted", "7") / "copy.ipynb").write_bytes(other_copy)
    run_grade(assignment)
    assert "2 unchanged" in run_grade(assignment, None, download, "--sheet", sheet)
    run_merge(assignment, write_marks_file(assignment, "marks.json", {"300100": (2, "")}))
    assert read_score_and_status(assignment, "300100") == ("10", "review")
    assert {path.stem for path in assignment.results_directory.glob("records/*.json")} == {"300100", "300200"}


@pytest.mark.parametrize(
    "method", [(AssignmentState, "write_record"), (AssignmentGradebook, "write_manual_grades")]
)
def test_interrupted_merge_resolves_no_review(graded, monkeypatch, method):
    other_copy = read_released_notebook(graded).solve(written="A second copy.").to_bytes().decode()
    write_submission(graded, "ola", {"copy.ipynb": other_copy}, written="It saturates.")
    run_grade(graded)
    path = write_marks_file(graded, "marks.json", {"ola": (2, "")})
    with monkeypatch.context() as patch:
        patch.setattr(*method, Mock(side_effect=OSError))
        run_merge(graded, path, fails=True)
    assert "different solved copies" in run_grade(graded)
    run_merge(graded, path)
    assert read_score_and_status(graded, "ola") == ("10", "review")


def test_marking_neither_buries_nor_resolves_real_problem(graded):
    other_copy = read_released_notebook(graded).solve(written="A second copy.").to_bytes().decode()
    write_submission(graded, "ola", {"copy.ipynb": other_copy}, written="It saturates.")
    output = run_grade(graded)
    assert "for review: 1, unreadable: 0. Only awaiting points: 1." in output
    assert "  ola:" in output and "  ala:" not in output
    report = (graded.results_directory / "report.html").read_text(encoding="utf-8")
    problems = report.partition("Submissions that need you")[2].partition("Spread of scores")[0]
    assert ">ola<" in problems and ">ala<" not in problems
    assert read_score_and_status(graded, "ala") == ("8", "review")
    run_merge(graded, write_marks_file(graded, "marks.json", {"ola": (2, "")}))
    assert "different solved copies" in run_grade(graded)
    assert read_score_and_status(graded, "ola") == ("10", "review")
    enter_manual_score(graded, "ola", "written", 2)
    run_grade(graded)
    assert read_score_and_status(graded, "ola") == ("10", "graded")
