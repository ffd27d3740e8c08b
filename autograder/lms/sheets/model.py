"""A grade sheet's rows, independent of the system that exported it."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from autograder.lms.sheets.table import Table, TableRow

_NUMBER = re.compile(r"[0-9]{1,9}(?:[.,][0-9]+)?(?:[eE][+-]?0?[0-9])?")
_SUMMARY = re.compile(
    r"((Points|Punkty): [0-9.,]+/[0-9.,]+( \(((\S+ ([0-9.,]+/|-)[0-9.,]*[0-9]|\.\.\.)(, |\)))++)?)?"
)


def parse_number(text: str) -> float | None:
    """Parse a non-negative number with a decimal point or comma."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


class RowStatus(Enum):
    # The sheet says that the student submitted, or says nothing.
    GRADABLE = auto()
    NO_SUBMISSION = auto()
    DRAFT = auto()
    REOPENED = auto()
    LOCKED = auto()
    EXCUSED = auto()


@dataclass(frozen=True)
class SheetRow:
    table_row: TableRow
    student_id: str
    maximum: float | None
    is_late: bool
    # As the status states it, rounded down to its two largest units.
    seconds_late: int | None
    status: RowStatus
    # Empty if the sheet has no such column, or hides the name.
    name: str
    group_name: str
    student_number: str
    email: str
    # Moodle's time of submission, in the downloader's time zone.
    submitted_at: datetime | None

    @property
    def line_number(self) -> int:
        return self.table_row.line_number


@dataclass(frozen=True)
class GradeSheet:
    table: Table
    grade_column: int
    rows: list[SheetRow]
    decimal_mark: str
    # The ids are Moodle's, written as "Participant 12".
    has_participant_ids: bool
    comment_column: int | None
    # Write 4.00, not 4.
    has_fixed_decimals: bool = True

    @property
    def grade_header(self) -> str:
        return self.table.header.get_cell(self.grade_column)

    def get_grade(self, row: SheetRow) -> str:
        return row.table_row.get_cell(self.grade_column)

    def set_grade(self, row: SheetRow, grade: float | None) -> None:
        text = "" if grade is None else format(grade, ".2f" if self.has_fixed_decimals else "g")
        self.table.set_cell(row.table_row, self.grade_column, text.replace(".", self.decimal_mark))

    def set_summary(self, row: SheetRow, summary: str) -> None:
        """Write `summary` into the row's comment, unless that holds anything but an earlier summary."""
        present = row.table_row.get_cell(self.comment_column)
        if self.comment_column is not None and present != summary and _SUMMARY.fullmatch(present):
            self.table.set_cell(row.table_row, self.comment_column, summary)

    def to_bytes(self) -> bytes:
        return self.table.to_bytes()
