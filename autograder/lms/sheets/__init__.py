"""Grade sheets: Moodle's worksheet, Canvas's gradebook, and any CSV or XLSX file with an id column."""

from autograder.lms.sheets.model import GradeSheet, RowStatus, SheetRow, parse_number
from autograder.lms.sheets.reader import read_class_sheet, read_registry_sheet, read_sheet

__all__ = [
    "GradeSheet",
    "RowStatus",
    "SheetRow",
    "parse_number",
    "read_class_sheet",
    "read_registry_sheet",
    "read_sheet",
]
