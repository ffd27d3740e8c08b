"""Microsoft Teams: `Submitted files/STUDENT/ASSIGNMENT/Version N/FILE`, with drafts in `Working files/`."""

import re
from collections import defaultdict

from actlab.files.archive import FileEntry
from actlab.language import localize_text
from autograder.lms.downloads.attempts import merge_attempts
from autograder.lms.downloads.entries import group_by_directory, is_gradable, strip_directories
from autograder.lms.downloads.model import SEVERAL_ASSIGNMENTS, Download, LayoutError
from autograder.lms.names import normalize_text
from autograder.lms.submitter import Submitter

LAYOUT = "teams"
_SUBMITTED_DIRECTORIES = ("submitted files", "przesłane pliki")
_DRAFT_DIRECTORIES = ("working files", "pliki robocze")
_VERSION = re.compile(r"(?:version|wersja) ([0-9]{1,9})", re.IGNORECASE)


def parse_download(files: list[FileEntry], directory_name: str, assignment_name: str) -> Download | None:
    """`directory_name` is the name of the directory that holds `files`."""
    directories, unmatched = group_by_directory(files)
    if not {*map(normalize_text, directories)} & {*_SUBMITTED_DIRECTORIES, *_DRAFT_DIRECTORIES}:
        if normalize_text(directory_name) in (*_SUBMITTED_DIRECTORIES, *_DRAFT_DIRECTORIES):
            directories, unmatched = {directory_name: files}, []
        elif _has_only_versions(files):
            directories, unmatched = {_SUBMITTED_DIRECTORIES[0]: files}, []
        else:
            return None
    submitted_files, draft_files = [], []
    for name, contents in directories.items():
        if normalize_text(name) in _SUBMITTED_DIRECTORIES:
            submitted_files += [file for file in contents if file.name]
        elif normalize_text(name) in _DRAFT_DIRECTORIES:
            draft_files += [file for file in contents if file.name]
        else:
            unmatched += contents
    unmatched += [file for file in submitted_files if len(file.parts) < 3]
    submitted_files = [file for file in submitted_files if len(file.parts) >= 3]
    titles = {file.parts[1] for file in submitted_files}
    if len(titles) > 1:
        selected = {title for title in titles if normalize_text(title) == normalize_text(assignment_name)}
        if len(selected) != 1:
            raise LayoutError(SEVERAL_ASSIGNMENTS, titles)
        titles = selected
    attempts: dict[Submitter, dict[int, list[FileEntry]]] = defaultdict(lambda: defaultdict(list))
    for file in submitted_files:
        if file.parts[1] in titles:
            version = _parse_version(file)
            submitter = Submitter(file.parts[0], layout=LAYOUT)
            attempts[submitter][version or 0] += strip_directories([file], 2 if version is None else 3)
    download = merge_attempts(attempts, unmatched)
    download.warnings += [
        localize_text(
            "{id}: the drafts in Working files are not submitted, and are not graded.",
            "{id}: wersje robocze z katalogu Pliki robocze nie zostały przesłane i nie są oceniane.",
            id=student,
        )
        for student in sorted({file.parts[0] for file in draft_files})
    ]
    return download


def _parse_version(file: FileEntry) -> int | None:
    match = _VERSION.fullmatch(file.parts[2]) if len(file.parts) > 3 else None
    return int(match[1]) if match else None


def _has_only_versions(files: list[FileEntry]) -> bool:
    """Whether `files` are the contents of Submitted files, under another name."""
    versions = [_parse_version(file) for file in files if is_gradable(file)]
    return bool(versions) and None not in versions
