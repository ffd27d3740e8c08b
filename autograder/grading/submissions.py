"""Reading the course's submitted/ directory, from which all grading starts."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct, structs
from nbgrader.utils import parse_utc

from actlab.files.archive import ArchiveError, FileEntry, list_directory_files, sanitize_filename
from actlab.files.atomic import write_atomically
from autograder.course.model import Assignment
from autograder.lms.submitter import Submitter

TIMESTAMP_FILENAME = "timestamp.txt"
EXCHANGE_FILENAMES = (TIMESTAMP_FILENAME, "submission_secret.txt")
RECEIPT_FILENAME = "hand-in.json"
RECEIPT_VERSION = 2


class Receipt(Struct, frozen=True):
    """What the download stated about a submission. It is stored beside the submission's files."""

    name: str = msgspec.field(name="name", default="")
    is_marked_late: bool = msgspec.field(name="late", default=False)
    # By file name, why it could not be read from the download.
    rejected_files: dict[str, str] = msgspec.field(name="refused", default_factory=dict)
    download_digest: str = msgspec.field(name="digest", default="")
    # Version 1 has only the fields above.
    version: int = msgspec.field(name="version", default=1)
    submitter: Submitter | None = msgspec.field(name="submitter", default=None)
    # Local times, without a zone. See `DownloadedSubmission`.
    submitted_at: datetime | None = msgspec.field(name="submitted_at", default=None)
    latest_possible_time: datetime | None = msgspec.field(name="latest_possible_time", default=None)
    # The next four are from `grade --sheet`.
    sheet_time: datetime | None = msgspec.field(name="sheet_time", default=None)
    is_draft: bool = msgspec.field(name="draft", default=False)
    is_late_on_sheet: bool | None = msgspec.field(name="late_on_sheet", default=None)
    seconds_late_on_sheet: int | None = msgspec.field(name="seconds_late_on_sheet", default=None)
    # What `write_receipt` last wrote to timestamp.txt.
    written_timestamp: str = msgspec.field(name="written_timestamp", default="")
    # Identifies the last zip that held these files, so that repeating it needs no decompression.
    zip_key: str = msgspec.field(name="zip_key", default="")

    @property
    def timestamp_text(self) -> str:
        """The later of the upload and the submission, as nbgrader's timestamp.txt has it; "" if unknown."""
        latest = max(filter(None, (self.submitted_at, self.sheet_time)), default=None)
        return f"{latest.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC" if latest else ""


@dataclass
class Submission:
    student_id: str
    receipt: Receipt = field(default_factory=Receipt)
    files: list[FileEntry] = field(default_factory=list)
    rejected_files: dict[str, str] = field(default_factory=dict)
    # The text of the files that nbgrader's exchange adds, by name.
    exchange_files: dict[str, str] = field(default_factory=dict)

    @property
    def submitter(self) -> Submitter:
        # The directory decides the id: the instructor may have renamed it.
        stored = self.receipt.submitter
        if stored and stored.id == self.student_id:
            return stored
        return Submitter(self.student_id, sanitize_filename(self.receipt.name))

    @cached_property
    def digest(self) -> str:
        return compute_files_digest(
            self.files, self.receipt.is_marked_late, self.rejected_files, self.exchange_files
        )

    @cached_property
    def timestamp(self) -> datetime | None:
        """In UTC; None if timestamp.txt is missing or invalid."""
        try:
            return parse_utc(self.exchange_files.get(TIMESTAMP_FILENAME, "").strip() or None)
        except ValueError, OverflowError:
            return None


def load_submissions(assignment: Assignment) -> dict[str, Submission]:
    """Return the submissions by student id. An id spelled in two Unicode forms is one submission."""
    submissions: dict[str, Submission] = {}
    root = get_submitted_root(assignment)
    for entry in sorted(root.iterdir()) if root.is_dir() else ():
        if (directory := assignment.get_directory("submitted", entry.name)).is_dir():
            student_id = sanitize_filename(entry.name)
            _read_directory(submissions.setdefault(student_id, Submission(student_id)), directory)
    return submissions


def get_submitted_root(assignment: Assignment) -> Path:
    pattern = assignment.get_directory("submitted", "*")
    return Path(*pattern.parts[: pattern.parts.index("*")]).resolve()


def read_receipt(directory: Path) -> Receipt | None:
    # A student who submits through the exchange can put anything under this name.
    with suppress(OSError, ValueError, RecursionError), (directory / RECEIPT_FILENAME).open("rb") as file:
        return msgspec.json.decode(file.read(10**6), type=Receipt)
    return None


def write_receipt(directory: Path, receipt: Receipt) -> None:
    """Also write its time to timestamp.txt, unless someone else wrote that file."""
    path, previous = directory / TIMESTAMP_FILENAME, read_receipt(directory) or Receipt()
    if receipt.timestamp_text and (
        not path.exists() or path.read_bytes() == previous.written_timestamp.encode()
    ):
        write_atomically(path, receipt.timestamp_text)
        receipt = structs.replace(receipt, written_timestamp=receipt.timestamp_text)
    write_atomically(
        directory / RECEIPT_FILENAME, msgspec.json.encode(structs.replace(receipt, version=RECEIPT_VERSION))
    )


def compute_files_digest(files: Iterable[FileEntry], *attributes: object) -> str:
    """The result is stored in records and receipts, so it must stay the same in every release."""
    digest = hashlib.sha256(repr(attributes).encode())
    for file in files:
        digest.update(repr((file.parts, file.size)).encode())
        with suppress(ArchiveError):
            digest.update(file.read())
    return digest.hexdigest()


def _read_directory(submission: Submission, directory: Path) -> None:
    try:
        files = list_directory_files(directory)
    except ArchiveError as error:
        submission.rejected_files[directory.name] = str(error)
        return
    for file in files:
        if file.parts == (RECEIPT_FILENAME,):
            submission.receipt = read_receipt(directory) or submission.receipt
            for name, cause in submission.receipt.rejected_files.items():
                submission.rejected_files[sanitize_filename(name)] = sanitize_filename(cause)
        elif len(file.parts) == 1 and file.name in EXCHANGE_FILENAMES:
            with suppress(ArchiveError):
                submission.exchange_files[file.name] = file.read(1000).decode("utf-8-sig", "replace")
        elif file.name:
            submission.files.append(file)
