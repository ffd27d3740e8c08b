"""What each release stored still opens whole. The samples in stored/ are as it wrote them: never remake them.

course.zip is a Polish course with chapter 2 and an exercise of its own, graded, marked by hand and exported.
work.zip is a learner's download with chapter 2 solved.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest

from autograder import exercises, recorded
from autograder.checking.evaluation import evaluate_answer
from autograder.course.model import Course
from autograder.execution.calls import LocalExecutor
from tests.support.commands import read_gradebook_scores, run_autograder
from tests.support.submissions import linux_only, read_feedback_page, read_grades_csv

RELEASES = sorted(path.parent for path in (Path(__file__).parents[1] / "stored").glob("*/course.zip"))
for_each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
pytestmark = [for_each_release, pytest.mark.integration]


@pytest.fixture
def assignment(release, tmp_path, monkeypatch):
    monkeypatch.setattr(exercises, "_registered", {})
    shutil.unpack_archive(release / "course.zip", tmp_path)
    return Course(tmp_path / "kurs").find_assignment()


@linux_only
@pytest.mark.parametrize("released_again", [False, True])
def test_grade_keeps_stored_points_and_comments(assignment, released_again):
    stored = read_gradebook_scores(assignment)
    shutil.rmtree(assignment.course.root / "feedback")
    if released_again:
        run_autograder("release", assignment.course.root)
    # A change to the exercises has every submission graded again, even by the release that stored it.
    with assignment.exercises_file.open("a", encoding="utf-8") as file:
        file.write("\n")
    assert "bez zmian: 0" in run_autograder("grade", assignment.course.root)
    assert read_gradebook_scores(assignment) == stored
    results = [(row["score"], row["status"]) for row in read_grades_csv(assignment).values()]
    assert results == [("13.5", "graded"), ("0", "graded")]
    assert "Brakuje entropii krzyżowej." in read_feedback_page(assignment, "101")
    assert "W mianowniku brakuje modułu." in read_feedback_page(assignment, "102")


def test_export_fills_blank_sheet_as_stored(assignment, tmp_path):
    [blank] = (assignment.results_directory / "sheets").glob("*.csv")
    sheet = shutil.copy(blank, tmp_path / "sheet.csv")
    run_autograder("export", assignment.course.root, "--into", sheet)
    assert sheet.read_bytes() == (assignment.course.root / "arkusz.csv").read_bytes() != blank.read_bytes()


@linux_only
def test_export_replaces_grade_in_stored_history(assignment):
    with assignment.course.open_gradebook() as gradebook:
        gradebook.find_grade("written", "02_sigmoid", assignment.name, "101").manual_score = 2
        gradebook.db.commit()
    sheet = assignment.course.root / "arkusz.csv"
    run_autograder("grade", assignment.course.root)
    run_autograder("export", assignment.course.root, "--into", sheet)
    assert '"Uczestnik 101","14,00"' in sheet.read_text(encoding="utf-8")


def test_stored_recording_evaluates_answers(assignment, monkeypatch):
    monkeypatch.chdir(assignment.get_directory("release"))
    recorded.use_recorded_exercises()
    exercise = exercises.find_exercise("softsign")
    assert evaluate_answer(exercise, LocalExecutor(lambda z: z / (1 + np.abs(z)))).verdict == "right"
    assert evaluate_answer(exercise, LocalExecutor(lambda z: z / (1 + z))).mistake == "no_abs"


def test_export_withholds_stored_grade_after_submission_changes(assignment):
    (assignment.get_directory("submitted", "101") / "softsign.ipynb").unlink()
    sheet = assignment.course.root / "arkusz.csv"
    assert "101: Ostatnia wersja" in run_autograder("export", assignment.course.root, "--into", sheet)
    assert "13,50" not in sheet.read_text(encoding="utf-8")
