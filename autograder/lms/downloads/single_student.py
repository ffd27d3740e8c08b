"""One student's files, such as a learner's own download."""

import re
from collections import Counter
from itertools import chain

from actlab.files.archive import FileEntry
from autograder.lms.downloads.entries import group_by_directory, has_repeated_chapter, is_gradable, is_zip
from autograder.lms.downloads.labels import (
    LabelledFile,
    find_student_number,
    has_several_students,
    read_directory_chapters,
    select_named_directories,
)
from autograder.lms.downloads.model import UNKNOWN_OWNERS, Download, DownloadedSubmission, LayoutError
from autograder.lms.submitter import Submitter

LAYOUT = "single_student"


def parse_download(
    files: list[FileEntry],
    labelled_files: list[LabelledFile],
    name: str,
    assignment_name: str,
    is_enclosed: bool,
) -> Download | None:
    """Return one submission, or None if `files` are a class's. Raise if they could be either.

    `labelled_files` are the top-level files. If `is_enclosed`, then `name` is that of a directory inside the
    download, which is more likely a student's than the download's own name is.
    """
    directories = {
        directory_name: contents
        for directory_name, contents in group_by_directory(files)[0].items()
        if any(map(is_gradable, contents))
    }
    if not (directories or labelled_files):
        return None
    if not _is_single_student(directories, labelled_files, assignment_name, is_enclosed):
        return None
    labels = {item.label for item in labelled_files} - {""}
    numbers = set(map(find_student_number, labels))
    # `123456_02_sigmoid.ipynb` has the same id alone as it has among its class.
    is_numbered = len(numbers) == 1 and "" not in numbers and (labels == numbers or len(labels) > 1)
    return Download(
        [DownloadedSubmission(Submitter(numbers.pop() if is_numbered else name, layout=LAYOUT), files)]
    )


def _is_single_student(
    directories: dict[str, list[FileEntry]],
    labelled_files: list[LabelledFile],
    assignment_name: str,
    is_enclosed: bool,
) -> bool:
    named_directories = select_named_directories(directories, assignment_name)
    labels = {item.label for item in labelled_files} - {""}
    ambiguity_error = LayoutError(
        UNKNOWN_OWNERS, [*directories, *(item.file.name for item in labelled_files)]
    )
    if is_enclosed and assignment_name in directories:
        return True
    # A learner's download has the start page beside the chapters, and any directories that they added.
    if len(labelled_files) > 1 and any(item.file.name == "index.ipynb" for item in labelled_files):
        if has_several_students(labelled_files) or has_repeated_chapter(
            read_directory_chapters(named_directories)
        ):
            raise ambiguity_error
        return True
    if has_several_students(labelled_files) or any(
        item.label and is_zip(item.file) for item in labelled_files
    ):
        return False
    if len(named_directories) > 1 or (named_directories and not labelled_files):
        return False
    if named_directories and labels and not is_enclosed:
        return False
    # The remaining names identify nobody, so only the notebooks' contents can show one author.
    chapter_sets = [item.chapters for item in labelled_files] + read_directory_chapters(directories)
    max_copy_count = max(Counter(chain.from_iterable(chapter_sets)).values(), default=0)
    if max_copy_count > (2 if is_enclosed and not named_directories else 1):
        raise ambiguity_error
    if named_directories and not is_enclosed:
        raise ambiguity_error
    if len(labels) > 1:
        stems = {find_student_number(label) or re.sub("[0-9]", "", label) for label in labels}
        if not all(item.chapters for item in labelled_files) or not (is_enclosed or len(stems) == 1):
            raise ambiguity_error
    return True
