"""The grades that `export` last wrote, by which it tells them from grades that a person typed."""

import json
from collections.abc import Mapping
from pathlib import Path

from actlab.files.atomic import write_atomically
from actlab.language import localize_text
from autograder.errors import CourseError

HISTORY_VERSION = 2


class ExportHistory:
    """The history of one kind of sheet, named by `sheet_key`: each student's last exported grade."""

    def __init__(self, directory: Path, sheet_key: str) -> None:
        self._path, self._sheet_key = directory / "exported.json", sheet_key
        try:
            document = json.loads(self._path.read_bytes()) if self._path.exists() else {}
            if document.get("version") == HISTORY_VERSION:
                self._sheets: dict[str, dict[str, float]] = document["sheets"]
            else:
                # Version 1 lists every grade ever written, by student id, for sheets of any kind.
                self._sheets = {"": {id: grades[-1] for id, grades in document.items() if grades}}
            self.last_grades = dict(self._sheets.get(sheet_key, self._sheets.get("", {})))
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise CourseError(
                localize_text(
                    "{path} is damaged or is from a newer actlab. If you delete it, every grade on the sheet "
                    "counts as typed by hand.",
                    "Plik {path} jest uszkodzony lub pochodzi z nowszej wersji actlab. Po jego usunięciu "
                    "każda ocena w arkuszu będzie traktowana jak wpisana ręcznie.",
                    path=self._path,
                )
            ) from error

    def save_grades(self, grades: Mapping[str, float]) -> None:
        document = {"version": HISTORY_VERSION, "sheets": self._sheets | {self._sheet_key: grades}}
        write_atomically(self._path, json.dumps(document))
