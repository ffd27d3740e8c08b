"""Writing final values into a grade sheet, and never over what a person typed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from actlab.files.atomic import write_atomically
from actlab.language import localize_text
from autograder.errors import CourseError
from autograder.lms.matching import match_rows
from autograder.lms.sheets import GradeSheet, SheetRow, parse_number
from autograder.lms.submitter import Submitter
from autograder.reports.export_history import ExportHistory


@dataclass(frozen=True)
class RowValue:
    # None if it is withheld.
    grade: float | None
    withhold_reason: str = ""
    comment: str = ""


@dataclass
class ExportResult:
    """Students are identified as on the sheet, except in `ids_without_row`."""

    filled_ids: list[str] = field(default_factory=list)
    # The reason: the grade is not final, or the row may not be filled in.
    withheld: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    # The sheet's own grade, and the one that was not written over it.
    conflicts: dict[str, tuple[str, float]] = field(default_factory=dict)
    capped_ids: list[str] = field(default_factory=list)
    unpenalized_late_ids: list[str] = field(default_factory=list)
    ids_without_submission: list[str] = field(default_factory=list)
    ids_without_row: list[str] = field(default_factory=list)
    # By id. A submitter and another student's row may have the same one.
    row_names: dict[str, str] = field(default_factory=dict)
    submitter_names: dict[str, str] = field(default_factory=dict)
    backup_path: Path | None = None


def fill_sheet(
    sheet: GradeSheet,
    path: Path,
    submitters: Sequence[Submitter],
    compute_value: Callable[[str, SheetRow], RowValue],
    history_directory: Path,
    overwrite: bool,
    groups_path: Path | None = None,
) -> ExportResult:
    """Fill in `sheet` and save it at `path`. `history_directory` keeps what was written, and a backup."""
    matches = match_rows(sheet, submitters, groups_path)
    history = ExportHistory(history_directory, sheet.grade_header.casefold())
    submitter_names = {submitter.id: submitter.name for submitter in submitters}
    result = ExportResult(
        ids_without_row=sorted(submitter_names.keys() - {match.submitter_id for match in matches}),
        row_names={row.student_id: row.name for row in sheet.rows},
        submitter_names=submitter_names,
    )
    # The entries that describe the sheet both before and after this export, and those that only do after.
    kept_history, new_history = dict(history.last_grades), {}
    for match in matches:
        row, student_id = match.row, match.row.student_id
        present_text = sheet.get_grade(row)
        present = parse_number(present_text)
        # Version 1 keyed the history by the submission's id.
        last_grade = history.last_grades.get(student_id, history.last_grades.get(match.submitter_id or ""))
        is_exported = present is not None and present == last_grade
        is_typed = present_text not in ("", "-") and not is_exported
        value = RowValue(None)
        if match.withhold_reason:
            result.skipped[student_id] = match.withhold_reason
        elif match.submitter_id is None:
            result.ids_without_submission.append(student_id)
        elif (value := compute_value(match.submitter_id, row)).grade is None:
            result.withheld[student_id] = value.withhold_reason
        # The offset rounds an exact half up, as is done by hand.
        new_grade = None if value.grade is None else round(value.grade + 1e-9, 2)
        if is_typed or (is_exported and new_grade != present):
            kept_history.pop(student_id, None)
            kept_history.pop(match.submitter_id or "", None)
        if new_grade is None:
            if is_exported and not match.withhold_reason:
                sheet.set_grade(row, None)
                sheet.set_summary(row, "")
        elif is_typed and new_grade != present and not overwrite:
            result.conflicts[student_id] = (present_text, new_grade)
            sheet.set_summary(row, "")
        else:
            result.filled_ids.append(student_id)
            sheet.set_summary(row, value.comment)
            if new_grade != present:
                sheet.set_grade(row, new_grade)
                new_history[student_id] = new_grade
    old_content, new_content = path.read_bytes(), sheet.to_bytes()
    # In this order, an interruption can only make an exported grade count as typed.
    history.save_grades(kept_history)
    if old_content != new_content:
        backup_name = f"{path.stem}-{sha256(old_content).hexdigest()[:8]}{path.suffix}"
        result.backup_path = history_directory / "sheets" / backup_name
        try:
            write_atomically(result.backup_path, old_content)
            write_atomically(path.resolve(), new_content)
        except OSError:
            # The sheet is unchanged, for instance because a spreadsheet on Windows has it open.
            history.save_grades(history.last_grades)
            raise
    history.save_grades(kept_history | new_history)
    return result


def validate_maximum(sheet: GradeSheet, out_of: float | None) -> None:
    if out_of is not None and (
        not 0 < out_of < 1e9 or any(row.maximum not in (None, out_of) for row in sheet.rows)
    ):
        raise CourseError(
            localize_text(
                "--out-of must be above zero, and agree with the sheet's own maximum if it has one.",
                "Wartość --out-of musi być dodatnia i zgodna z oceną maksymalną w arkuszu, jeśli ją podano.",
            )
        )
