"""From a download to the course's submitted/ directory."""

# Only a new download is validated with these. Python 3.14 imports them at once.
__lazy_modules__ = [
    "autograder.grading.contents",
    "autograder.grading.matching",
    "autograder.grading.notebook_spec",
]

import errno
import hashlib
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Literal

from msgspec import structs

from actlab.files.archive import (
    ArchiveError,
    FileEntry,
    create_file_entry,
    list_directory_files,
    list_zip_files,
    sanitize_filename,
)
from actlab.language import Text, localize_text
from actlab.paths import find_unused_subdirectory
from autograder.course.model import Assignment
from autograder.errors import CourseError, FormatError
from autograder.grading.contents import SubmittedNotebookFile, read_contents
from autograder.grading.matching import match_notebooks
from autograder.grading.notebook_spec import read_notebook_specs
from autograder.grading.submissions import (
    EXCHANGE_FILENAMES,
    RECEIPT_FILENAME,
    Receipt,
    compute_files_digest,
    get_submitted_root,
    load_submissions,
    read_receipt,
    write_receipt,
)
from autograder.lms.downloads import DownloadedSubmission, split_download

# How many submissions are read to tell which assignment a download belongs to.
_SAMPLE_SIZE = 9
_THREAD_COUNT = 3
type _StoreOutcome = Literal["stored", "replaced", "older"]
_WARNINGS: dict[_StoreOutcome, Text] = {
    "replaced": Text(
        "Replaced by this download, with the previous version kept in {path}: {ids}.",
        "Zastąpione wersją z tego pliku (poprzednia jest w {path}): {ids}.",
    ),
    "older": Text(
        "The course has a newer version than this download, and kept it: {ids}. To use the download's, "
        "delete the student's directory in submitted/ and grade it again.",
        "W kursie jest nowsza wersja niż w tym pliku i ją zachowano: {ids}. Aby użyć wersji z pliku, "
        "usuń folder studenta z submitted/ i powtórz ocenianie.",
    ),
}
_OTHER_NAME = Text(
    "Not unpacked: the id {id} is “{name}” in this download, but “{known}” in the course. If the student was "
    "renamed, delete their directory in submitted/ and grade it again.",
    "Nie rozpakowano: identyfikator {id} to w tym pliku „{name}”, a w kursie „{known}”. Jeśli ta osoba "
    "zmieniła nazwisko, usuń jej folder z submitted/ i powtórz ocenianie.",
)


def unpack_download(path: Path, assignment: Assignment) -> list[str]:
    """Store each submission of the download at `path`, and return warnings. An error stores nothing."""
    if path.resolve() == get_submitted_root(assignment):
        return []
    try:
        files = _list_download_files(path, assignment)
        download = split_download(files, sanitize_filename(path.resolve().stem), assignment.name)
        stored_submissions = load_submissions(assignment).values()
        receipts = _create_receipts(path, download.submissions, [s.receipt for s in stored_submissions])
        digests = [receipt.download_digest for receipt in receipts]
        stored_digests = {stored.receipt.download_digest for stored in stored_submissions}
        # A download that mostly repeats an accepted one belongs to the same assignment.
        if 2 * len(stored_digests.intersection(digests)) <= len(digests):
            _validate_assignment(download.submissions, assignment)
    except (ArchiveError, FormatError) as error:
        raise CourseError(
            localize_text(
                "{path} was not unpacked: {cause}.",
                "Nie rozpakowano {path}: {cause}.",
                path=path,
                cause=str(error).removesuffix("."),
            )
        ) from error
    ids_by_outcome: dict[_StoreOutcome, list[str]] = {}
    # A submitter whom a sheet has identified keeps that identity in later downloads.
    identified = {
        (stored.submitter.layout, stored.submitter.download_id): stored.submitter
        for stored in stored_submissions
    }
    for submission, receipt in zip(download.submissions, receipts, strict=True):
        submitter = submission.submitter
        if known := identified.get((submitter.layout, submitter.id)):
            if known.name and submitter.name and known.name != submitter.name:
                download.warnings.append(_OTHER_NAME(id=submitter.id, name=submitter.name, known=known.name))
                continue
            submission.submitter = structs.replace(known, attachment_id=submitter.attachment_id)
        ids_by_outcome.setdefault(_store_submission(submission, receipt, assignment), []).append(
            submission.submitter.id
        )
    return download.warnings + [
        text(ids=", ".join(ids_by_outcome[outcome]), path=assignment.results_directory / "earlier")
        for outcome, text in _WARNINGS.items()
        if outcome in ids_by_outcome
    ]


def _list_download_files(path: Path, assignment: Assignment) -> list[FileEntry]:
    if not path.exists():
        raise FormatError(
            localize_text("there is no such file or directory", "nie ma takiego pliku ani folderu")
        )
    if path.is_file():
        return [create_file_entry(path)] if path.suffix.lower() == ".ipynb" else list_zip_files(path)
    if get_submitted_root(assignment).is_relative_to(path.resolve()):
        raise FormatError(localize_text("it contains the course itself", "zawiera sam kurs"))
    return list_directory_files(path)


def _create_receipts(
    path: Path, submissions: Sequence[DownloadedSubmission], stored_receipts: Iterable[Receipt]
) -> list[Receipt]:
    """The receipts have no submitter yet. A stored one from the same zip supplies the files' digest."""
    known_digests = {
        r.zip_key: r.download_digest for r in stored_receipts if r.zip_key and not r.rejected_files
    }
    zip_digest = None
    if path.is_file():
        with path.open("rb") as file:
            zip_digest = hashlib.file_digest(file, "sha256").digest()

    def create_receipt(submission: DownloadedSubmission) -> Receipt:
        contents = zip_digest, submission.submitter.id, [(file.parts, file.size) for file in submission.files]
        zip_key = hashlib.sha256(repr(contents).encode()).hexdigest() if zip_digest else ""
        return Receipt(
            is_marked_late=submission.marked_late,
            download_digest=known_digests.get(zip_key) or compute_files_digest(submission.files, False),
            submitted_at=submission.submitted_at,
            latest_possible_time=submission.latest_possible_time,
            zip_key=zip_key,
        )

    # zlib and hashlib release the interpreter lock.
    with ThreadPoolExecutor(_THREAD_COUNT) as pool:
        return list(pool.map(create_receipt, submissions))


def _validate_assignment(submissions: Sequence[DownloadedSubmission], assignment: Assignment) -> None:
    """Raise FormatError if a sample of `submissions` fits another assignment, or other chapters, better."""
    sample = submissions[:: max(1, len(submissions) // _SAMPLE_SIZE)]
    notebooks = [read_contents(submission.files, {}).notebooks for submission in sample]
    course = assignment.course
    # `assignment` comes first, so that it wins a tie.
    others = [Assignment(course, name) for name in course.list_assignment_names() if name != assignment.name]
    fits = {other.name: _measure_fit(other, notebooks) for other in [assignment, *others]}
    best_name = max(fits, key=fits.__getitem__)
    chapters = sorted({file.notebook.chapter[:40] for files in notebooks for file in files} - {""})
    if best_name != assignment.name and fits[assignment.name] < fits[best_name] / 2:
        raise FormatError(
            localize_text(
                "its notebooks belong to the assignment “{other}”, not “{name}”; choose it with --name",
                "jego notatniki należą do zadania „{other}”, a nie „{name}”; wybierz je opcją --name",
                other=best_name,
                name=assignment.name,
            )
        )
    if chapters and not fits[best_name]:
        raise FormatError(
            localize_text(
                "it has only notebooks that are not in the assignment “{name}”: {chapters}",
                "zawiera tylko notatniki spoza zadania „{name}”: {chapters}",
                name=assignment.name,
                chapters=", ".join(chapters[:15]),
            )
        )


def _measure_fit(
    assignment: Assignment, submitted_notebooks: Sequence[Sequence[SubmittedNotebookFile]]
) -> float:
    """Return how many of the submissions have a notebook of `assignment`."""
    specs = read_notebook_specs(assignment)
    return sum(
        any(matches.solved or matches.blank for matches in (match_notebooks(spec, files) for spec in specs))
        for files in submitted_notebooks
    )


def _store_submission(
    submission: DownloadedSubmission, receipt: Receipt, assignment: Assignment
) -> _StoreOutcome:
    submitter = submission.submitter
    directory = assignment.get_directory("submitted", submitter.id)
    archive_directory = assignment.results_directory / "earlier" / submitter.id
    digests = [receipt.download_digest]
    receipt = structs.replace(receipt, name=submitter.name, submitter=submitter)
    if stored := read_receipt(directory):
        if stored.download_digest not in digests:
            # Version 1 included the lateness in the digest.
            digests.append(compute_files_digest(submission.files, True))
        if stored.submitted_at and receipt.submitted_at and stored.submitted_at != receipt.submitted_at:
            is_older = receipt.submitted_at < stored.submitted_at
        else:
            archived_receipts = filter(None, map(read_receipt, archive_directory.glob("*")))
            is_older = any(archived.download_digest in digests for archived in archived_receipts)
        if stored.download_digest in digests:
            # The files stay as they are, with any correction that the instructor made.
            submitted_at = max(filter(None, (stored.submitted_at, receipt.submitted_at)), default=None)
            write_receipt(
                directory,
                structs.replace(
                    stored,
                    download_digest=receipt.download_digest,
                    submitter=submitter,
                    submitted_at=submitted_at,
                    is_marked_late=receipt.is_marked_late,
                    zip_key=receipt.zip_key,
                ),
            )
            return "stored"
        if is_older:
            return "older"
        # Only a sheet can tell that a draft has been submitted since.
        receipt = structs.replace(receipt, is_draft=stored.is_draft)
    temporary_directory = directory.with_name(f".{directory.name}.incoming")
    shutil.rmtree(temporary_directory, ignore_errors=True)
    temporary_directory.mkdir(parents=True)
    receipt = structs.replace(receipt, rejected_files=_write_files(submission, temporary_directory))
    write_receipt(temporary_directory, receipt)
    if is_replacement := directory.exists():
        archive_directory.mkdir(parents=True, exist_ok=True)
        shutil.move(directory, find_unused_subdirectory(archive_directory))
    temporary_directory.rename(directory)
    return "replaced" if is_replacement else "stored"


def _write_files(submission: DownloadedSubmission, directory: Path) -> dict[str, str]:
    """Write the files without their common directory. Return the causes of those that were not written."""
    names_by_depth = zip(*(file.parts[:-1] for file in submission.files), strict=False)
    prefix_length = len(list(takewhile(lambda names: len(set(names)) == 1, names_by_depth)))
    copy_counts = Counter[str]()
    rejected_files = {}
    for file in submission.files:
        parts = [part.encode()[-200:].decode(errors="ignore").strip(" .") or "_" for part in file.parts]
        relative_path = original_path = PurePosixPath(*parts[prefix_length:])
        is_trusted = submission.has_trusted_timestamp and len(file.parts) == 1
        reserved_names = (RECEIPT_FILENAME,) if is_trusted else (RECEIPT_FILENAME, *EXCHANGE_FILENAMES)
        try:
            while str(relative_path).lower() in reserved_names or (directory / relative_path).exists():
                copy_counts[str(original_path)] += 1
                relative_path = original_path.with_stem(
                    f"{original_path.stem} ({copy_counts[str(original_path)] + 1})"
                )
            (directory / relative_path).parent.mkdir(parents=True, exist_ok=True)
            (directory / relative_path).write_bytes(file.read())
        except OSError as error:
            # A full disk must stop the run; a path that is too long, or is also a file's, must not.
            if error.errno not in (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EEXIST):
                raise
            rejected_files[file.name] = str(error.strerror)
        except ArchiveError as error:
            rejected_files[file.name] = str(error)
    return rejected_files
