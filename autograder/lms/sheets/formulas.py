"""Which formulas of an .xlsx file cannot depend on given columns."""

import io
import warnings
from collections.abc import Iterable
from typing import Any

import openpyxl
from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.utils import range_boundaries

from actlab.grouping import group_by_key

# A worksheet's name in lower case, and a column number, which starts at 1.
type ColumnKey = tuple[str, int]
# They can read cells that the formula does not name.
_INDIRECT_FUNCTIONS = ("INDIRECT(", "OFFSET(", "SUMIF(", "AVERAGEIF(")


def find_independent_formulas(
    content: bytes, worksheet_name: str, column_numbers: Iterable[int]
) -> set[tuple[str, str]]:
    """Return the worksheet name and the coordinate of each formula that cannot depend on the columns."""
    with warnings.catch_warnings(action="ignore"):
        worksheets = openpyxl.load_workbook(io.BytesIO(content), read_only=True).worksheets
        for sheet in worksheets:
            sheet.reset_dimensions()
        formulas = [
            (sheet.title, cell)
            for sheet in worksheets
            for row in sheet
            for cell in row
            if cell.data_type == "f"
        ]
    # None stands for the columns of a formula whose references are unknown.
    indices_by_column = group_by_key(
        (column, index)
        for index, (title, cell) in enumerate(formulas)
        for column in _list_read_columns(cell.value, title)
    )
    pending: set[ColumnKey | None] = {None, *((worksheet_name.lower(), number) for number in column_numbers)}
    independent = dict(enumerate(formulas))
    while pending:
        for index in independent.keys() & indices_by_column.pop(pending.pop(), []):
            title, cell = independent.pop(index)
            pending.add((title.lower(), cell.column))
    return {(title, cell.coordinate) for title, cell in independent.values()}


def _list_read_columns(formula: Any, worksheet_name: str) -> set[ColumnKey] | set[None]:
    """Return {None} for an array formula, a defined name, a table, whole rows or a computed reference."""
    columns = set()
    try:
        for token in Tokenizer(formula).items:
            if token.type == Token.FUNC and (
                token.value.upper() in _INDIRECT_FUNCTIONS or ":" in token.value
            ):
                return {None}
            if token.subtype == Token.RANGE:
                prefix, _, cell_range = token.value.rpartition("!")
                first, first_row, last, _ = range_boundaries(cell_range)
                # A defined name of up to three letters parses as a column.
                if ":" in prefix or not (first_row or ":" in cell_range):
                    return {None}
                title = prefix.strip("'").replace("''", "'") or worksheet_name
                columns |= {(title.lower(), number) for number in range(first, last + 1)}
    except TokenizerError, IndexError, TypeError, ValueError:
        return {None}
    return columns
