"""The marks file that a marking page saves, and the log of the marks that were merged."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from actlab.files.atomic import write_atomically
from actlab.language import localize_text
from autograder.course.errors import create_version_error
from autograder.course.model import Assignment
from autograder.errors import CourseError

MARKS_VERSION = 1
MERGE_LOG_FILENAME = "merged-marks.json"


class Mark(Struct, frozen=True):
    # Random. Each edit of the mark in the same browser keeps `id` and increments `revision`.
    id: str = field(name="id")
    revision: int = field(name="revision")
    # The id from the download, which `grade --sheet` does not change.
    student_id: str = field(name="student")
    notebook_name: str = field(name="notebook")
    cell_id: str = field(name="cell")
    # The next four are the state when the page was written.
    answer_digest: str = field(name="digest")
    points: float = field(name="points")
    base_score: float | None = field(name="base_score")
    base_comment: str = field(name="base_comment")
    # None if there is only a comment so far.
    score: Annotated[float, Meta(ge=0)] | None = field(name="score")
    comment: str = field(name="comment")


class _Versioned(Struct, frozen=True):
    version: int = field(name="version")


class MarksFile(_Versioned, frozen=True):
    assignment_name: str = field(name="assignment")
    # The gradebook's random id, which tells apart assignments of the same name in two courses.
    assignment_id: str = field(name="assignment_id")
    marks: list[Mark] = field(name="marks")


class _MergeLog(_Versioned, frozen=True):
    marks: list[Mark] = field(name="marks")


def read_marks_file(path: Path) -> MarksFile:
    return _decode_file(path, MarksFile)


def load_merged_marks(assignment: Assignment) -> dict[str, Mark]:
    """Return the last merged revision of each mark, by its `id`."""
    path = assignment.results_directory / MERGE_LOG_FILENAME
    return {mark.id: mark for mark in _decode_file(path, _MergeLog).marks} if path.exists() else {}


def save_merged_marks(assignment: Assignment, marks_by_id: dict[str, Mark]) -> None:
    content = msgspec.json.encode(_MergeLog(MARKS_VERSION, list(marks_by_id.values())))
    write_atomically(assignment.results_directory / MERGE_LOG_FILENAME, content)


def _decode_file[T: _Versioned](path: Path, document_type: type[T]) -> T:
    try:
        text = path.read_text(encoding="utf-8-sig")
        version = msgspec.json.decode(text, type=_Versioned).version
        if version <= MARKS_VERSION:
            return msgspec.json.decode(text, type=document_type)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise CourseError(
            localize_text(
                "{path} is not a marks file saved by a marking page ({error}).",
                "{path} nie jest plikiem ocen zapisanym przez stronę do oceniania ({error}).",
                path=path,
                error=error,
            )
        ) from error
    raise create_version_error(path, version)
