"""Chooses the adapter for a download, and validates its result."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath

import msgspec

from actlab.files.archive import FileEntry
from actlab.language import Text
from autograder.lms.downloads import (
    blackboard,
    brightspace,
    canvas,
    directories,
    github_classroom,
    ilias,
    labels,
    moodle,
    named_files,
    single_student,
    teams,
)
from autograder.lms.downloads.entries import (
    group_by_directory,
    has_repeated_chapter,
    is_gradable,
    is_zip,
    list_nested_files,
    require_majority,
)
from autograder.lms.downloads.model import (
    MAX_LISTED_NAMES,
    Download,
    LayoutError,
    warn_unmatched_files,
)
from autograder.lms.submitter import create_safe_id

# The number of enclosing directories that are searched for a class.
MAX_WRAPPER_DEPTH = 8
_NBGRADER_DIRECTORIES = {"submitted", "source", "release", "autograded", "feedback"}
_GENERIC_LAYOUTS = (directories.LAYOUT, named_files.LAYOUT, single_student.LAYOUT)
_NO_SUBMISSION = Text("The download holds no submission.{details}", "Nie znaleziono żadnej pracy.{details}")
_DUPLICATE_ID = Text(
    "Several submissions have the same id, apart from case or punctuation: {names}.",
    "Kilka prac ma ten sam identyfikator, pomijając wielkość liter i interpunkcję: {names}.",
)
_NESTED_CLASS = Text(
    "Several students' files seem to be inside {names}. Grade each class as a separate download.",
    "Wygląda na to, że w {names} są prace kilku osób. Oceń prace każdej grupy zajęciowej osobno.",
)


def split_download(files: list[FileEntry], download_name: str, assignment_name: str) -> Download:
    """Return one submission per student or group, sorted by id. Raise FormatError if that is uncertain.

    `download_name` is the id of a download that holds one student's files.
    """
    download = _split_directory(files, download_name, assignment_name, 0)
    if not download.submissions:
        raise LayoutError(
            _NO_SUBMISSION, details="".join(f" {text}" for text in download.warnings[:MAX_LISTED_NAMES])
        )
    raw_ids: dict[str, str] = {}
    for submission in download.submissions:
        submitter = submission.submitter
        safe_id = create_safe_id(submitter.id)
        # Windows and macOS ignore case in directory names.
        if safe_id.casefold() in raw_ids:
            raise LayoutError(_DUPLICATE_ID, [raw_ids[safe_id.casefold()], submitter.id])
        raw_ids[safe_id.casefold()] = submitter.id
        if safe_id != submitter.id:
            aliases = (*submitter.aliases, submitter.id)
            submission.submitter = msgspec.structs.replace(submitter, id=safe_id, aliases=aliases)
        submission.files = _rename_duplicates([file for file in submission.files if file.name])
    download.submissions.sort(key=lambda submission: submission.submitter.id)
    return download


def _split_directory(files: list[FileEntry], name: str, assignment_name: str, depth: int) -> Download:
    """Split the contents of the directory `name`, which is `depth` levels inside the download."""
    if download := _split_lms_files(files, name, assignment_name):
        return download
    subdirectories, top_level_files = group_by_directory(files)
    if not any(map(is_gradable, top_level_files)) and (
        download := _split_subdirectories(subdirectories, name, assignment_name, depth)
    ):
        download.warnings += warn_unmatched_files(top_level_files)
        return download
    zips = ((file.name, list_nested_files(file)) for file in top_level_files if is_zip(file))
    _reject_nested_classes(chain(subdirectories.items(), zips), assignment_name)
    labelled_files = labels.label_files(top_level_files, assignment_name)
    return single_student.parse_download(
        files, labelled_files, name, assignment_name, is_enclosed=depth > 0
    ) or _split_by_entry_name(files, labelled_files, assignment_name)


def _split_lms_files(files: list[FileEntry], name: str, assignment_name: str) -> Download | None:
    """Try each system's adapter, the most distinctive names first."""
    return (
        moodle.parse_download(files)
        or blackboard.parse_download(files)
        or brightspace.parse_download(files)
        or teams.parse_download(files, name, assignment_name)
        or ilias.parse_download(files, name)
        or github_classroom.parse_download(files, name)
        or canvas.parse_download(files)
    )


def _split_subdirectories(
    subdirectories: dict[str, list[FileEntry]], name: str, assignment_name: str, depth: int
) -> Download | None:
    """Handle nbgrader's submitted/, a directory around the class, and a directory per class."""
    if depth >= MAX_WRAPPER_DEPTH:
        return None
    gradable_names = [key for key, files in subdirectories.items() if any(map(is_gradable, files))]
    if "submitted" in subdirectories and _NBGRADER_DIRECTORIES.issuperset(gradable_names):
        return _split_directory(subdirectories["submitted"], "submitted", assignment_name, depth + 1)
    if name == "submitted" and any(
        assignment_name in group_by_directory(files)[0] for files in subdirectories.values()
    ):
        return directories.split_directories(subdirectories, assignment_name, directories.NBGRADER_LAYOUT)
    if len(subdirectories) == 1:
        [(inner_name, files)] = subdirectories.items()
        inner = _split_directory(files, inner_name, assignment_name, depth + 1)
        layouts = {submission.submitter.layout for submission in inner.submissions}
        is_class = len(inner.submissions) > 1 or not layouts.issubset(_GENERIC_LAYOUTS)
        is_wrapper_name = inner_name.casefold() in ("submissions", assignment_name.casefold())
        is_refused = not inner.submissions and _split_lms_files(files, inner_name, assignment_name)
        return (
            inner
            if is_class or is_refused or (is_wrapper_name and layouts != {single_student.LAYOUT})
            else None
        )
    classes = []
    for inner_name in gradable_names:
        if not (download := _find_lms_download(subdirectories[inner_name], inner_name, assignment_name)):
            return None
        classes.append(download)
    submissions = [submission for download in classes for submission in download.submissions]
    # Only Canvas's names are ordinary enough to occur in each directory of a directory per student.
    is_distinctive = len(classes) > 1 and all(item.submitter.layout != canvas.LAYOUT for item in submissions)
    if len(submissions) <= len(classes) and not is_distinctive:
        return None
    unmatched = chain.from_iterable(
        subdirectories[key] for key in sorted(subdirectories.keys() - gradable_names)
    )
    warnings = [warning for download in classes for warning in download.warnings]
    return Download(submissions, warnings + warn_unmatched_files(unmatched))


def _find_lms_download(files: list[FileEntry], name: str, assignment_name: str) -> Download | None:
    """Search the directory `name`, which may be one student's, and the directories that it only wraps."""
    for _ in range(MAX_WRAPPER_DEPTH):
        try:
            if download := _split_lms_files(files, name, assignment_name):
                return download
        except LayoutError:
            return None
        subdirectories, _top_level_files = group_by_directory(files)
        if len(subdirectories) != 1:
            break
        [(name, files)] = subdirectories.items()
    return None


def _reject_nested_classes(containers: Iterable[tuple[str, list[FileEntry]]], assignment_name: str) -> None:
    """Raise if a directory or zip in `containers` holds a class, which would become one student."""
    container_count, suspect_names, has_strong_evidence = 0, [], False
    for name, files in containers:
        gradable_count = sum(map(is_gradable, files))
        container_count += gradable_count > 0
        if gradable_count < 2:
            continue
        download = _find_lms_download(files, name, assignment_name)
        if download and len(download.submissions) > 1:
            raise LayoutError(_NESTED_CLASS, [name])
        subdirectories, top_level_files = group_by_directory(files)
        labelled_files = labels.label_files(top_level_files, assignment_name)
        named_directories = labels.select_named_directories(subdirectories, assignment_name)
        has_student_directories = has_repeated_chapter(labels.read_directory_chapters(named_directories))
        if has_student_directories or labels.has_several_students(labelled_files):
            suspect_names.append(name)
            has_number = any(labels.find_student_number(item.label) for item in labelled_files)
            has_strong_evidence |= has_student_directories or has_number or gradable_count > 2
    # In a minority of containers, these are one student's several copies, which grading reports.
    other_count = container_count - len(suspect_names)
    if len(suspect_names) > other_count or (len(suspect_names) == other_count and has_strong_evidence):
        raise LayoutError(_NESTED_CLASS, suspect_names)


def _split_by_entry_name(
    files: list[FileEntry], labelled_files: list[labels.LabelledFile], assignment_name: str
) -> Download:
    """Give each directory, zip or notebook to the student that it is named after."""
    subdirectories, top_level_files = group_by_directory(files)
    other_files = [file for file in top_level_files if not is_gradable(file)]
    if labelled_files and not any(is_gradable(file) for file in files if len(file.parts) > 1):
        # Beside a file per student, a directory without notebooks holds data.
        subdirectories, other_files = {}, [file for file in files if file.name and not is_gradable(file)]
    download = directories.split_directories(subdirectories, assignment_name)
    by_file = named_files.parse_download(labelled_files, other_files)
    submissions_by_id = {submission.submitter.id: submission for submission in download.submissions}
    for submission in by_file.submissions:
        if submission.submitter.id in submissions_by_id:
            submissions_by_id[submission.submitter.id].files += submission.files
        else:
            download.submissions.append(submission)
    if download.submissions:
        require_majority(len(download.submissions), [item.file for item in labelled_files if not item.label])
    return Download(download.submissions, download.warnings + by_file.warnings)


def _rename_duplicates(files: list[FileEntry]) -> list[FileEntry]:
    """Append " (2)", " (3)" and so on to the stems of files whose paths repeat."""
    used_paths = {file.parts for file in files}
    copy_counts: Counter[tuple[str, ...]] = Counter()
    renamed_files = []
    for file in files:
        parts, path = file.parts, PurePosixPath(file.name)
        while copy_counts[file.parts] and parts in used_paths:
            copy_counts[file.parts] += 1
            parts = (*file.parts[:-1], f"{path.stem} ({copy_counts[file.parts]}){path.suffix}")
        copy_counts[file.parts] = copy_counts[file.parts] or 1
        used_paths.add(parts)
        renamed_files.append(replace(file, parts=parts))
    return renamed_files
