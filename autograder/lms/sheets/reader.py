"""Finds a sheet's columns, validates its rows and chooses its decimal mark."""

import re
from collections.abc import Sequence
from pathlib import Path

from actlab.language import Text, localize_text
from autograder.errors import FormatError
from autograder.lms.names import normalize_id, normalize_text
from autograder.lms.sheets import canvas, moodle
from autograder.lms.sheets.model import GradeSheet, RowStatus, SheetRow, parse_number
from autograder.lms.sheets.source import read_table
from autograder.lms.sheets.table import Table, TableRow

_NAME_PART_HEADERS = ("first name", "last name", "surname", "imie", "imię", "nazwisko", "vorname", "nachname")
_FULL_NAME_HEADERS = (
    *("full name", "student", "student name", "name"),
    *("pełna nazwa", "imię i nazwisko", "imię nazwisko", "nazwisko i imię"),
)
_NUMBER_HEADERS = (
    *("id number", "student number", "student id", "sis user id", "numer id", "numer identyfikacyjny"),
    *(
        "nr albumu",
        "numer albumu",
        "nr_albumu",
        "album",
        "nr indeksu",
        "numer indeksu",
        "nr_indeksu",
        "indeks",
    ),
)
_EMAIL_HEADERS = (
    "email address",
    "e-mail address",
    "email",
    "e-mail",
    "adres e-mail",
    "adres email",
    "sis login id",
)


def read_sheet(path: Path, id_column: str | None = None, grade_column: str | None = None) -> GradeSheet:
    """Read one assignment's sheet. The columns are headers; by default Moodle's, or a student number's."""
    return _create_sheet(*_read_columns(path, id_column, grade_column, [moodle.ID_HEADERS, _NUMBER_HEADERS]))


def read_registry_sheet(path: Path, id_column: str | None, grade_column: str | None) -> GradeSheet:
    """Like `read_sheet`, but the id is by default the student number, or else the e-mail."""
    return _create_sheet(*_read_columns(path, id_column, grade_column, [_NUMBER_HEADERS, _EMAIL_HEADERS]))


def read_class_sheet(path: Path) -> GradeSheet:
    """Read a list of students, which needs no grade column and cannot be filled in."""
    id_headers = [moodle.ID_HEADERS, _NUMBER_HEADERS, _EMAIL_HEADERS]
    table = read_table(
        path,
        lambda cells: any({*headers} & {*cells} for headers in id_headers),
        Text(
            "{path} has no column of student numbers or e-mails, such as “ID number”. It has: {columns}",
            "W pliku {path} nie ma kolumny z numerami albumów ani adresami e-mail, np. „nr albumu”. "
            "Są w nim: {columns}",
        ),
    )
    # Canvas names its downloads by the user id.
    id_index = (
        _find_first_column(table, [("id",)] * bool(table.find_columns(["sis user id"])) + id_headers) or 0
    )
    rows = _read_rows(table, id_index, None, None)
    # A row of sums has a number, but no name.
    rows = [row for row in rows if row.name or row.email] or rows
    return GradeSheet(table, len(table.header.cells), rows, ".", _has_participant_ids(table, id_index), None)


def _find_first_column(table: Table, header_groups: Sequence[Sequence[str]]) -> int | None:
    return next(
        (index for headers in header_groups if (index := table.find_column(headers)) is not None), None
    )


def _has_participant_ids(table: Table, id_index: int) -> bool:
    return any(moodle.parse_participant_id(row.get_cell(id_index)) for row in table.rows)


def _create_sheet(table: Table, id_index: int, grade_index: int) -> GradeSheet:
    grade_header = normalize_text(table.header.get_cell(grade_index))
    is_moodle = grade_header in moodle.GRADE_HEADERS
    if is_moodle and table.find_columns(moodle.SCALE_HEADERS):
        raise FormatError(
            localize_text(
                "This Moodle assignment is graded on a scale. Set its grade type to points, and download the "
                "sheet again.",
                "To zadanie jest w Moodle oceniane według skali. Zmień typ oceny na punkty i pobierz arkusz "
                "ponownie.",
            )
        )
    maximum_index = table.find_column(moodle.MAXIMUM_HEADERS) if is_moodle else None
    rows = _read_rows(table, id_index, grade_index, maximum_index)
    # Moodle accepts a point in every language. In English it reads "87,50" as 87, even if a spreadsheet
    # has rewritten the other numbers with commas.
    if grade_header == moodle.ENGLISH_GRADE_HEADER and table.find_columns(moodle.ID_HEADERS):
        decimal_mark = "."
    else:
        decimal_mark = _detect_decimal_mark(table, [maximum_index, grade_index], id_index)
    comment_index = table.find_column(moodle.COMMENT_HEADERS)
    return GradeSheet(
        table, grade_index, rows, decimal_mark, _has_participant_ids(table, id_index), comment_index
    )


def _read_columns(
    path: Path, id_header: str | None, grade_header: str | None, default_id_headers: Sequence[Sequence[str]]
) -> tuple[Table, int, int]:
    """Return the table, and the indices of its id and grade columns."""
    header_groups = [[normalize_text(id_header)]] if id_header else default_id_headers
    id_headers = {header for headers in header_groups for header in headers}
    grade_headers = {normalize_text(grade_header)} if grade_header else set(moodle.GRADE_HEADERS)
    table = read_table(
        path,
        lambda cells: bool(id_headers & {*cells} and grade_headers & {*cells}),
        Text(
            "{path} has no header with both “{id}” and “{grade}”. Name the sheet's columns with "
            "--id-column and --grade-column. It has: {columns}",
            "W pliku {path} nie ma nagłówka z kolumnami „{id}” i „{grade}”. Wskaż kolumny opcjami "
            "--id-column i --grade-column. Są w nim: {columns}",
        ),
        id=id_header or default_id_headers[0][0].capitalize(),
        grade=grade_header or localize_text("Grade", "Ocena"),
    )
    id_index, grade_index = _find_first_column(table, header_groups), table.find_column(grade_headers)
    if id_index is None or grade_index is None or id_index == grade_index:
        raise FormatError(
            localize_text(
                "The id and the grade need different columns.",
                "Identyfikator i ocena muszą mieć osobne kolumny.",
            )
        )
    return table, id_index, grade_index


def _read_rows(
    table: Table, id_index: int, grade_index: int | None, maximum_index: int | None
) -> list[SheetRow]:
    maximum_rows = dict.fromkeys(
        [] if grade_index is None else canvas.find_maximum_rows(table, id_index, grade_index)
    )
    student_rows = [
        row
        for row in table.rows
        if row.get_cell(id_index) and row not in maximum_rows and row.cells != table.header.cells
    ]
    _validate_row_widths(table, student_rows)
    shared_maxima = [_parse_maximum(row, grade_index) for row in maximum_rows]
    status_indices = table.find_columns(moodle.STATUS_HEADERS)
    editable_index = moodle.find_editable_column(table)
    group_index = table.find_column(moodle.GROUP_HEADERS)
    name_indices = _find_name_columns(table, id_index)
    number_index = next(iter(table.find_columns(_NUMBER_HEADERS)), None)
    email_indices, time_index = table.find_columns(_EMAIL_HEADERS), table.find_column(moodle.TIME_HEADERS)

    def read_row(row: TableRow) -> SheetRow:
        status_cells = [row.get_cell(index) for index in status_indices]
        status = moodle.parse_status(status_cells, row.get_cell(editable_index))
        maxima = shared_maxima if maximum_index is None else [_parse_maximum(row, maximum_index)]
        return SheetRow(
            row,
            student_id=moodle.parse_participant_id(row.get_cell(id_index)) or row.get_cell(id_index),
            maximum=next(iter(maxima), None),
            is_late=moodle.is_late(status_cells),
            seconds_late=moodle.parse_seconds_late(status_cells),
            status=RowStatus.EXCUSED if canvas.is_excused(row.get_cell(grade_index)) else status,
            name=moodle.parse_full_name(" ".join(map(row.get_cell, name_indices)).strip()),
            group_name=row.get_cell(group_index),
            student_number=_parse_student_number(row.get_cell(number_index)),
            email=next((cell for cell in map(row.get_cell, email_indices) if "@" in cell), ""),
            submitted_at=moodle.parse_time(row.get_cell(time_index)),
        )

    return [read_row(row) for row in student_rows]


def _parse_student_number(cell: str) -> str:
    """Return "" for a placeholder, and for a number that a spreadsheet has rounded to an exponent."""
    number = normalize_id(cell)
    return number if re.fullmatch(r"[\w/-]*[0-9][\w/-]*", number) else ""


def _find_name_columns(table: Table, id_index: int) -> list[int]:
    """Return the columns that together hold a student's full name."""
    part_indices = table.find_columns(_NAME_PART_HEADERS)
    if len(part_indices) > 1:
        return part_indices
    full_indices = [index for header in _FULL_NAME_HEADERS for index in table.find_columns([header])]
    full_index = next((index for index in full_indices if index != id_index), None)
    # Beside "Surname", "Name" is the first name.
    return [] if full_index is None else [*part_indices, full_index]


def _validate_row_widths(table: Table, rows: list[TableRow]) -> None:
    """An unquoted separator shifts a row's cells, so its grade would be written to another column."""
    header_width = len(table.header.cells)
    max_width = max(header_width, min((len(row.cells) for row in rows), default=0))
    for row in rows:
        if len(row.cells) > max_width or any(cell.strip() for cell in row.cells[header_width:]):
            raise FormatError(
                localize_text(
                    "Line {line} of the sheet has more cells than its header. Download the sheet again.",
                    "Wiersz {line} arkusza ma więcej komórek niż nagłówek. Pobierz arkusz ponownie.",
                    line=row.line_number,
                )
            )


def _parse_maximum(row: TableRow, column: int | None) -> float:
    cell = row.get_cell(column)
    # "1,000" is 1000 or 1, depending on the locale.
    is_ambiguous = re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", cell)
    if is_ambiguous or not (maximum := parse_number(cell)):
        raise FormatError(
            localize_text(
                "Line {line} of the sheet gives the maximum grade as “{value}”. It must be a plain number "
                "above zero, such as 100.",
                "Wiersz {line} arkusza podaje ocenę maksymalną „{value}”. Powinna to być zwykła liczba "
                "dodatnia, np. 100.",
                line=row.line_number,
                value=cell,
            )
        )
    return maximum


def _detect_decimal_mark(table: Table, preferred_columns: list[int | None], id_index: int) -> str:
    """Return the mark of the sheet's first fraction. Without one, semicolons imply a decimal comma."""
    for column in (*preferred_columns, *range(len(table.header.cells))):
        for row in table.rows if column != id_index else ():
            if fraction := re.fullmatch(r"[0-9]+([.,])[0-9]{1,2}", row.get_cell(column)):
                return fraction[1]
    return "," if table.separator == ";" else "."
