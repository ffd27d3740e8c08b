"""Everything that `autograder grade` writes for people to read."""

from collections.abc import Sequence

from autograder.course.model import Assignment
from autograder.grading.final_grades import FinalGrade
from autograder.reports.feedback_archive import FEEDBACK_ARCHIVE_FILENAME, write_feedback_archive
from autograder.reports.grades_csv import write_grades_csv
from autograder.reports.marking import refresh_marking_page
from autograder.reports.pages import REPORT_FILENAME, write_class_report, write_feedback_page
from autograder.reports.up_to_date import ResultInputs


def write_results(assignment: Assignment, grades: Sequence[FinalGrade]) -> None:
    inputs = ResultInputs(assignment, grades)
    directories = [assignment.get_directory("autograded", grade.student_id) for grade in grades]
    inputs.write_unless_up_to_date("autograded", _write_notebooks, directories)
    _write_reports(inputs)


def write_reports(assignment: Assignment, grades: Sequence[FinalGrade]) -> None:
    """Write the results that depend on manual scores and comments."""
    _write_reports(ResultInputs(assignment, grades))


def _write_reports(inputs: ResultInputs) -> None:
    assignment, grades = inputs.assignment, inputs.grades
    # This page also depends on the gradebook, whose assignment id it holds.
    refresh_marking_page(assignment, grades)
    paths = [assignment.get_directory("feedback", grade.student_id) for grade in grades]
    paths += [assignment.results_directory / name for name in (FEEDBACK_ARCHIVE_FILENAME, REPORT_FILENAME)]
    inputs.write_unless_up_to_date("pages", _write_pages, paths)
    write_grades_csv(assignment, grades)


def _write_notebooks(assignment: Assignment, grades: Sequence[FinalGrade]) -> None:
    # It imports NumPy, which `export` does not need.
    from autograder.reports.autograded import write_autograded_notebooks

    for grade in grades:
        if grade.answers:
            write_autograded_notebooks(assignment, grade)


def _write_pages(assignment: Assignment, grades: Sequence[FinalGrade]) -> None:
    for grade in grades:
        write_feedback_page(assignment, grade)
    write_feedback_archive(assignment, grades)
    write_class_report(assignment, grades)
