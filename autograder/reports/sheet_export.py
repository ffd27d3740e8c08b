"""One assignment's final grades in a grade sheet."""

from collections.abc import Sequence
from pathlib import Path

from actlab.language import format_number, localize_text
from autograder.course.model import Assignment
from autograder.errors import CourseError
from autograder.grading.final_grades import FinalGrade
from autograder.lms.sheets import GradeSheet, SheetRow
from autograder.reports.sheet_filling import ExportResult, RowValue, fill_sheet, validate_maximum

MAX_SUMMARIZED_ANSWER_COUNT = 6


def export_grades(
    assignment: Assignment,
    grades: Sequence[FinalGrade],
    sheet: GradeSheet,
    path: Path,
    out_of: float | None = None,
    overwrite: bool = False,
    groups_path: Path | None = None,
) -> ExportResult:
    """Fill in `sheet` and save it at `path`. Without its own maximum or `out_of`, a grade is the score."""
    if not grades or not grades[0].max_score:
        raise CourseError(
            localize_text(
                "Nothing in “{name}” is graded yet. Run `autograder grade` first.",
                "W zadaniu „{name}” nic jeszcze nie oceniono. Najpierw uruchom `autograder grade`.",
                name=assignment.name,
            )
        )
    validate_maximum(sheet, out_of)
    grades_by_id = {grade.student_id: grade for grade in grades}
    capped_ids, unpenalized_late_ids = [], []

    def compute_value(student_id: str, row: SheetRow) -> RowValue:
        grade = grades_by_id[student_id]
        if grade.status != "graded":
            return RowValue(None, _describe_status(grade))
        value = grade.score or 0.0
        if maximum := row.maximum or out_of:
            if value > grade.max_score + 1e-9:
                capped_ids.append(row.student_id)
            value = min(value / grade.max_score, 1) * maximum
        if row.is_late and not any(grade.late_penalties.values()):
            unpenalized_late_ids.append(row.student_id)
        return RowValue(value, comment=_summarize_grade(grade))

    submitters = [grade.submission.submitter for grade in grades]
    result = fill_sheet(
        sheet, path, submitters, compute_value, assignment.results_directory, overwrite, groups_path
    )
    result.capped_ids, result.unpenalized_late_ids = capped_ids, unpenalized_late_ids
    return result


def _summarize_grade(grade: FinalGrade) -> str:
    """Return the points, and the answers that lost some. It holds nothing that a student wrote."""

    def format_score(score: float | None, points: float) -> str:
        return f"{format_number(round(score or 0.0, 2), 'g')}/{format_number(points, 'g')}"

    details = [
        f"{final.answer.title} {format_score(final.score, final.answer.points)}"
        for final in grade.answers
        if (final.score or 0.0) < final.answer.points
    ]
    details[MAX_SUMMARIZED_ANSWER_COUNT:] = ["..."] * (len(details) > MAX_SUMMARIZED_ANSWER_COUNT)
    if penalty := round(sum(grade.late_penalties.values()), 2):
        details.append(localize_text("late -{penalty:g}", "spóźnienie -{penalty:g}", penalty=penalty))
    total = localize_text(
        "Points: {score}", "Punkty: {score}", score=format_score(grade.score, grade.max_score)
    )
    return f"{total} ({', '.join(details)})" if details else total


def _describe_status(grade: FinalGrade) -> str:
    if grade.status == "unreadable":
        return localize_text("unreadable. {note}", "praca nieczytelna. {note}", note=grade.note)
    if grade.status == "review":
        return localize_text("to review. {note}", "do przejrzenia. {note}", note=grade.note)
    return localize_text(
        "{note} Run `autograder grade` again.", "{note} Ponownie uruchom `autograder grade`.", note=grade.note
    )
