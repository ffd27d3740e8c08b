"""Canvas's gradebook export and group set export."""

import re
from itertools import takewhile
from pathlib import Path

from actlab.language import Text, localize_text
from autograder.errors import FormatError
from autograder.lms.names import normalize_id, normalize_text
from autograder.lms.sheets.source import read_table
from autograder.lms.sheets.table import Table, TableRow

_ASSIGNMENT_HEADER = re.compile(r".+\([0-9]+\)")
_USER_ID_HEADER, _GROUP_HEADER = "canvas_user_id", "group_name"


def find_maximum_rows(table: Table, id_column: int, grade_column: int) -> list[TableRow]:
    """Return the "Points Possible" rows."""
    labelled_rows = [row for row in table.rows if "points possible" in map(normalize_text, row.cells)]
    if labelled_rows or not _ASSIGNMENT_HEADER.fullmatch(table.header.get_cell(grade_column)):
        return labelled_rows
    # In another language the label differs, but the row still precedes the students.
    leading_rows = takewhile(lambda row: not row.get_cell(id_column), table.rows)
    return [row for row in leading_rows if re.search("[0-9]", row.get_cell(grade_column))]


def is_excused(grade_cell: str) -> bool:
    return normalize_text(grade_cell) in ("ex", "excused")


def read_group_set(path: Path) -> dict[str, str]:
    """Return group names by normalized Canvas user id."""
    table = read_table(
        path,
        lambda cells: {_USER_ID_HEADER, _GROUP_HEADER} <= set(cells),
        Text(
            "{path} is not a Canvas group set: expected the columns canvas_user_id and group_name.",
            "Plik {path} nie jest zestawem grup z Canvasa: brak kolumn canvas_user_id i group_name.",
        ),
    )
    id_column, group_column = table.find_column([_USER_ID_HEADER]), table.find_column([_GROUP_HEADER])
    group_names: dict[str, str] = {}
    for row in table.rows:
        user_id, group_name = normalize_id(row.get_cell(id_column)), row.get_cell(group_column)
        if user_id and group_name and group_names.setdefault(user_id, group_name) != group_name:
            raise FormatError(
                localize_text(
                    "{path}, line {line}: user {id} is in more than one group.",
                    "{path}, wiersz {line}: użytkownik {id} należy do więcej niż jednej grupy.",
                    path=path,
                    line=row.line_number,
                    id=user_id,
                )
            )
    return group_names
