"""Opening a sheet's file, whether it is CSV or XLSX."""

from collections.abc import Callable
from pathlib import Path

from actlab.files.archive import MEGABYTE
from actlab.language import Text, localize_text
from autograder.errors import FormatError
from autograder.lms.sheets.table import HeaderNotFoundError, Table, read_csv_table
from autograder.lms.sheets.workbook import read_workbook_table

MAX_MEGABYTES = 20


def read_table(
    path: Path, is_header: Callable[[list[str]], bool], missing_header_text: Text, **fields: str
) -> Table:
    """`is_header` receives the normalized cells of each leading row.

    If it accepts none, raise FormatError with `missing_header_text`, given `path`, `columns` and `fields`.
    """
    if path.stat().st_size > MAX_MEGABYTES * MEGABYTE:
        raise FormatError(
            localize_text(
                "{path} is over {limit} MB, the limit for a grade sheet.",
                "Plik {path} ma ponad {limit} MB, a to limit dla arkusza ocen.",
                path=path,
                limit=MAX_MEGABYTES,
            )
        )
    content = path.read_bytes()
    read_content = read_workbook_table if content.startswith(b"PK\x03\x04") else read_csv_table
    try:
        return read_content(str(path), content, is_header)
    except HeaderNotFoundError as error:
        columns = ", ".join(error.args)[:1000]
        raise FormatError(missing_header_text(path=path, columns=columns, **fields)) from None
