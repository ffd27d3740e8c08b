"""totals.csv, and totals in a registry's sheet."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.grading.totals import GradeScale, StudentTotal, apply_grade_scale
from autograder.lms.sheets import GradeSheet, RowStatus, SheetRow
from autograder.lms.submitter import Submitter
from autograder.reports.grades_csv import escape_formulas, format_points, write_csv
from autograder.reports.sheet_filling import ExportResult, RowValue, fill_sheet, validate_maximum

TOTALS_FILENAME = "totals.csv"


def write_totals_csv(path: Path, totals: Sequence[StudentTotal], scale: GradeScale | None) -> None:
    names = map(escape_formulas, totals[0].percentages if totals else ())
    rows = [["student_id", "name", "total", "grade", "note", *names]]
    for total in totals:
        grade = apply_grade_scale(scale, total.total) if scale and total.total is not None else None
        notes = [*total.reasons, *(f"{name} = 0" for name in total.zeroed_names)]
        rows.append(
            [
                *map(escape_formulas, (total.student_id, total.entry.name)),
                *map(format_points, (total.total, grade)),
                escape_formulas("; ".join(notes)),
                *map(format_points, total.percentages.values()),
            ]
        )
    write_csv(path, rows)


def export_totals(
    totals: Sequence[StudentTotal],
    scale: GradeScale | None,
    sheet: GradeSheet,
    path: Path,
    history_directory: Path,
    out_of: float | None,
    overwrite: bool,
) -> ExportResult:
    """Without `scale`, a grade is out of the sheet's maximum, or `out_of`, or 100."""
    validate_maximum(sheet, out_of)
    totals_by_id = {total.student_id: total for total in totals}
    submitters = [
        Submitter(
            total.student_id, total.entry.name, "roster", aliases=tuple(filter(None, [total.entry.email]))
        )
        for total in totals
    ]
    # A row's submission status and group concern one assignment.
    kept_statuses = (RowStatus.LOCKED, RowStatus.EXCUSED)
    rows = [
        replace(row, status=row.status if row.status in kept_statuses else RowStatus.GRADABLE, group_name="")
        for row in sheet.rows
    ]
    sheet = replace(sheet, rows=rows, comment_column=None, has_fixed_decimals=not scale)

    def compute_value(student_id: str, row: SheetRow) -> RowValue:
        total = totals_by_id[student_id]
        if total.total is None:
            return RowValue(None, "; ".join(total.reasons))
        if scale:
            return RowValue(apply_grade_scale(scale, total.total))
        return RowValue(min(total.total / 100, 1) * (row.maximum or out_of or 100))

    return fill_sheet(sheet, path, submitters, compute_value, history_directory, overwrite)
