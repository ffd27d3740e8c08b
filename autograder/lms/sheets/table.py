"""A CSV file in which single cells can be replaced while every other byte is preserved."""

import csv
import io
from collections.abc import Callable, Collection
from dataclasses import dataclass

from bs4.dammit import UnicodeDammit

from actlab.language import localize_text
from autograder.errors import FormatError
from autograder.lms.names import normalize_text

SEPARATORS = ",;\t|"
# Title rows may precede the header.
MAX_HEADER_INDEX = 30


@dataclass(eq=False)
class TableRow:
    line_number: int
    cells: list[str]
    # The source text of `cells`, including quotation marks.
    raw_cells: list[str]
    line_ending: str

    def get_cell(self, column: int | None) -> str:
        """Return the stripped cell, or "" if `column` is None or beyond the row."""
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


@dataclass
class Table:
    separator: str
    encoding: str
    byte_order_mark: bytes
    title_rows: list[TableRow]
    header: TableRow
    rows: list[TableRow]

    def find_columns(self, headers: Collection[str]) -> list[int]:
        """`headers` are normalized by `normalize_text`."""
        return [index for index, cell in enumerate(self.header.cells) if normalize_text(cell) in headers]

    def find_column(self, headers: Collection[str]) -> int | None:
        """Raise FormatError if more than one column has one of `headers`."""
        columns = self.find_columns(headers)
        if len(columns) > 1:
            raise FormatError(
                localize_text(
                    "The sheet has more than one column “{header}”.",
                    "Arkusz ma więcej niż jedną kolumnę „{header}”.",
                    header=self.header.get_cell(columns[0]),
                )
            )
        return columns[0] if columns else None

    def set_cell(self, row: TableRow, column: int, value: str) -> None:
        """`value` must not contain quotation marks."""
        for cells in (row.cells, row.raw_cells):
            cells += [""] * (column + 1 - len(cells))
        is_quoted = self.separator in value or row.raw_cells[column].startswith('"')
        row.cells[column], row.raw_cells[column] = value, f'"{value}"' if is_quoted else value

    def to_bytes(self) -> bytes:
        rows = (*self.title_rows, self.header, *self.rows)
        text = "".join(self.separator.join(row.raw_cells) + row.line_ending for row in rows)
        return self.byte_order_mark + text.encode(self.encoding)


class HeaderNotFoundError(Exception):
    """`args` are the cells of the widest row that could be the header."""


def read_csv_table(name: str, content: bytes, is_header: Callable[[list[str]], bool]) -> Table:
    """Use the first separator for which `is_header` accepts the normalized cells of a leading row."""
    text, encoding, byte_order_mark = _decode_content(name, content)
    widest_cells: list[str] = []
    for separator in SEPARATORS:
        rows, malformed_line_number = _parse_rows(text, separator)
        for index, row in enumerate(rows[:MAX_HEADER_INDEX]):
            widest_cells = max(widest_cells, [cell for cell in row.cells if cell.strip()], key=len)
            if not is_header([normalize_text(cell) for cell in row.cells]):
                continue
            if malformed_line_number:
                raise FormatError(
                    localize_text(
                        "{path}, line {line}: a quotation mark is misplaced, or the file is truncated.",
                        "{path}, wiersz {line}: cudzysłów stoi w złym miejscu albo plik jest urwany.",
                        path=name,
                        line=malformed_line_number,
                    )
                )
            return Table(separator, encoding, byte_order_mark, rows[:index], row, rows[index + 1 :])
    raise HeaderNotFoundError(*widest_cells)


def _decode_content(name: str, content: bytes) -> tuple[str, str, bytes]:
    """Return the text, its encoding and its byte order mark."""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1250", "latin-1"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    body = text.encode(encoding, "replace")
    if not text.strip() or "\0" in text or not content.endswith(body):
        raise FormatError(
            localize_text(
                "{path} is empty or is not a CSV or XLSX file. Save the sheet in one of those formats.",
                "Plik {path} jest pusty albo nie jest plikiem CSV ani XLSX. Zapisz arkusz w jednym z tych "
                "formatów.",
                path=name,
            )
        )
    return text, encoding, content.removesuffix(body)


def _parse_rows(text: str, separator: str) -> tuple[list[TableRow], int | None]:
    """Return the rows before the first malformed one, and that row's line number."""
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, strict=True)
    rows: list[TableRow] = []
    line_count = 0
    try:
        for cells in reader:
            source, offset, raw_cells = "".join(lines[line_count : reader.line_num]), 0, []
            for cell in cells:
                length = len(cell) + (2 + cell.count('"') if source.startswith('"', offset) else 0)
                raw_cells.append(source[offset : offset + length])
                offset += length + len(separator)
            rows.append(TableRow(line_count + 1, cells, raw_cells, source[len(separator.join(raw_cells)) :]))
            line_count = reader.line_num
    except csv.Error:
        return rows, line_count + 1
    return rows, None
