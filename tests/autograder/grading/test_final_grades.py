"""Changes after grading: an export gives the current grade, or withholds it with the reason."""

import shutil
import zipfile

import pytest

from tests.support.commands import run_autograder, run_nbgrader, snapshot_directory
from tests.support.courses import edit_source, enable_late_penalty, set_points
from tests.support.submissions import (
    SIGMOID_FILENAME,
    WRONG_DERIVATIVE,
    GradeSheetFile,
    build_submission_files,
    enter_manual_score,
    linux_only,
    read_grades_csv,
    read_released_notebook,
    read_score_and_status,
    run_grade,
    write_submission,
)

pytestmark = [
    linux_only,
    pytest.mark.integration,
    pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning"),
]


@pytest.fixture
def sheet(assignment):
    return GradeSheetFile(assignment, "ala")


@pytest.fixture(params=["autograder", "nbgrader"])
def grade_with_either(request, assignment):
    if request.param == "autograder":
        return lambda: run_grade(assignment)
    return lambda: run_nbgrader(assignment.course.root, "autograde", assignment.name, "--force")


def build_moodle_files(assignment, day, student_id=7, **sources):
    """Return a Moodle submission that was uploaded on `day` of January 2026, beside an earlier one."""
    return {
        zipfile.ZipInfo(name, (2026, 1, upload_day, 12, 0, 0)): notebook
        for id, upload_day, own_sources in ((student_id, day, sources), (99, 1, {}))
        for name, notebook in build_submission_files(
            assignment, f"Participant_{id}_assignsubmission_file", **own_sources
        ).items()
    }


def test_export_withholds_grade_until_regraded_after_changes(assignment, sheet, grade_with_either):
    enable_late_penalty(assignment)
    run_autograder("release", assignment.course.root, "--due", "2030-01-01")
    directory = write_submission(assignment, "ala", {"timestamp.txt": "2030-01-10 12:00:00 UTC"})
    grade_with_either()
    assert sheet.export_grades() == {"ala": "0.00"}
    run_autograder("release", assignment.course.root, "--due", "2030-02-01")
    assert sheet.export_grades() == {"ala": "100.00"}

    set_points(assignment, "sigmoid_check", 10, release=False)
    assert sheet.export_grades(fails=True) == {"ala": "100.00"} and "autograder release" in sheet.output
    run_autograder("release", assignment.course.root)
    assert sheet.export_grades() == {"ala": ""} and "assignment has changed" in sheet.output
    grade_with_either()
    assert sheet.export_grades() == {"ala": "100.00"}

    write_submission(assignment, "ala", sigmoid_derivative=WRONG_DERIVATIVE)
    assert sheet.export_grades() == {"ala": ""} and "not graded yet" in sheet.output
    (directory / SIGMOID_FILENAME).unlink()
    assert sheet.export_grades() == {"ala": ""} and "not graded yet" in sheet.output
    shutil.rmtree(directory)
    assert sheet.export_grades() == {"ala": ""} and "no longer in submitted/" in sheet.output


@pytest.mark.slow
def test_export_withholds_grade_until_regraded_after_test_or_file_changes(
    assignment, sheet, grade_with_either
):
    write_submission(assignment, "ala")
    grade_with_either()
    assert sheet.export_grades() == {"ala": "100.00"}
    with edit_source(assignment) as source:
        text = "".join(source.copy_cell("sigmoid_check")["source"])
        source.set_sources(sigmoid_check=text.replace("### END HIDDEN", "print(1)\n### END HIDDEN"))
    assert sheet.export_grades() == {"ala": ""} and "assignment has changed" in sheet.output
    for content in ("1", "2"):
        grade_with_either()
        assert sheet.export_grades() != {"ala": ""}
        (assignment.get_directory("source") / "data.txt").write_text(content, encoding="utf-8")
        assert sheet.export_grades() == {"ala": ""} and "assignment has changed" in sheet.output


@pytest.mark.parametrize(
    "line", ["assert sigmoid(0) == 0", 'autograder.check("sigmoid", sigmoid_derivative)']
)
def test_grade_rejects_own_test_in_check_cell(assignment, line):
    with edit_source(assignment) as source:
        source.set_sources(sigmoid_check="".join(source.copy_cell("sigmoid_check")["source"]) + f"\n{line}")
    output = run_grade(assignment, build_submission_files(assignment, "ala"), fails=True)
    assert f"sigmoid_check has the line “{line}”" in output
    assert not assignment.get_directory("submitted", "ala").exists()


def test_export_keeps_typed_grade_that_equals_an_earlier_export(assignment, sheet):
    run_grade(assignment, build_submission_files(assignment, "ala"))
    assert sheet.export_grades() == {"ala": "100.00"}
    run_grade(assignment, build_submission_files(assignment, "ala", sigmoid_derivative=WRONG_DERIVATIVE))
    assert sheet.export_grades() == {"ala": "50.00"}
    sheet.write_grades({"ala": "100"})
    assert sheet.export_grades() == {"ala": "100"} and "100 on the sheet, 50.00 here" in sheet.output
    sheet.write_grades({"ala": "50"})
    (assignment.get_directory("submitted", "ala") / SIGMOID_FILENAME).write_text("{", encoding="utf-8")
    run_grade(assignment)
    assert sheet.export_grades() == {"ala": "50"} and "ala: unreadable" in sheet.output


def test_export_withdraws_grade_under_review_until_resolved(assignment, sheet):
    directory = write_submission(assignment, "ala")
    run_grade(assignment)
    assert sheet.export_grades() == {"ala": "100.00"}
    second_copy = read_released_notebook(assignment).solve(sigmoid_derivative=WRONG_DERIVATIVE)
    (directory / "copy.ipynb").write_bytes(second_copy.to_bytes())
    run_grade(assignment)
    assert sheet.export_grades() == {"ala": ""} and "ala: to review. 02_sigmoid has different" in sheet.output
    enter_manual_score(assignment, "ala", "sigmoid_check", 4)
    assert sheet.export_grades() == {"ala": "100.00"}


@pytest.mark.parametrize(("manual_score", "new_points"), [(7, 4), (3, 4), (7, 20)])
def test_grade_flags_manual_score_after_points_change(assignment, manual_score, new_points):
    set_points(assignment, "sigmoid_check", 10)
    run_grade(assignment, build_submission_files(assignment, "ala"))
    enter_manual_score(assignment, "ala", "sigmoid_check", manual_score)
    set_points(assignment, "sigmoid_check", new_points)
    run_grade(assignment)
    assert read_score_and_status(assignment, "ala") == (str(manual_score + 4), "review")
    enter_manual_score(assignment, "ala", "sigmoid_check", manual_score)
    run_grade(assignment)
    assert read_score_and_status(assignment, "ala")[1] == (
        "review" if manual_score > new_points else "graded"
    )


def test_grade_keeps_manual_scores_when_exercises_are_dropped_and_added(assignment, sheet):
    run_grade(assignment, build_submission_files(assignment, "ala"))
    enter_manual_score(assignment, "ala", "sigmoid_check", 2)
    with edit_source(assignment) as source:
        dropped_cells = [source.copy_cell(id) for id in ("sigmoid_derivative", "sigmoid_derivative_check")]
        source.remove_cell("sigmoid_derivative").remove_cell("sigmoid_derivative_check")
    assert sheet.export_grades() == {"ala": ""}
    run_grade(assignment)
    assert sheet.export_grades() == {"ala": "50.00"}
    with edit_source(assignment) as source:
        source.add_cells(*dropped_cells)
    run_grade(assignment)
    assert sheet.export_grades() == {"ala": "75.00"}


def test_grade_keeps_edited_submission_and_updates_lateness(assignment):
    enable_late_penalty(assignment)
    run_autograder("release", assignment.course.root, "--due", "2026-01-05")
    files = build_moodle_files(assignment, 10, sigmoid_derivative=WRONG_DERIVATIVE)
    run_grade(assignment, files)
    assert read_score_and_status(assignment, "7") == ("0", "graded")
    write_submission(assignment, "7")
    run_autograder("release", assignment.course.root, "--due", "2026-01-20")
    run_grade(assignment, files)
    assert read_score_and_status(assignment, "7") == ("8", "graded")
    run_autograder("release", assignment.course.root, "--due", "2026-01-05")
    sheet = GradeSheetFile(assignment, "7", "99")
    assert sheet.export_grades() == {"7": "0.00", "99": "100.00"}


def test_grade_keeps_newer_submission_over_older_download(assignment):
    older_files = build_submission_files(assignment, "ala", sigmoid_derivative=WRONG_DERIVATIVE)
    run_grade(assignment, older_files)
    assert "Replaced by this download" in run_grade(assignment, build_submission_files(assignment, "ala"))
    assert "newer version than this download, and kept it: ala" in run_grade(assignment, older_files)
    run_grade(assignment, build_moodle_files(assignment, 10))
    unseen_files = build_moodle_files(assignment, 5, sigmoid_derivative=WRONG_DERIVATIVE)
    assert "and kept it: 7" in run_grade(assignment, unseen_files)
    assert {row["score"] for row in read_grades_csv(assignment).values()} == {"8"}


def test_grade_rejects_download_of_another_assignment(assignment):
    run_autograder("init", assignment.course.root, "--name", "second", "--chapters", "3")
    second = assignment.course.find_assignment("second")
    run_grade(assignment, build_submission_files(assignment, "ela"))
    before = snapshot_directory(assignment.course.root)
    files = build_submission_files(second, "ala") | build_submission_files(second, "ola")
    assert "belong to the assignment “second”" in run_grade(assignment, files, fails=True)
    assert snapshot_directory(assignment.course.root) == before
