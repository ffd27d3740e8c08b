"""Labels: the part of a file's name that may identify a student, such as `ala` in `ala_02_sigmoid.ipynb`."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from actlab.files.archive import FileEntry
from actlab.language import LANGUAGES
from autograder.lms.downloads.entries import (
    has_repeated_chapter,
    is_gradable,
    list_chapter_names,
    read_chapter_keys,
)

_SEPARATORS = " _-."
# Five or more digits, unless they are a date such as 20270106.
_STUDENT_NUMBER = re.compile(r"(?<![0-9])(?!20[0-9]{2}[01][0-9][0-3][0-9](?![0-9]))[0-9]{5,}")
_VERSION_MARKER = re.compile(
    r"\([0-9]+\)|(?<![^\W_])(?:copy of|(?:copy|kopia|untitled|version|wersja) ?[0-9]*|v[0-9]+"
    r"|final|old|new|backup|draft|fixed|solved|poprawka|poprawione)(?![^\W_])",
    re.IGNORECASE,
)
_TOPIC = re.compile(
    r"index|summary|(?:ch|chapter|rozdzia[lł]|lab|part|task|zad|zadanie|exercise|notebook)[ _-]?[0-9]{1,2}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class LabelledFile:
    file: FileEntry
    # The part of the file's name that may identify a student. Empty if the name only gives a topic.
    label: str
    chapters: frozenset[str]


def label_files(files: list[FileEntry], assignment_name: str) -> list[LabelledFile]:
    """Label the notebooks and zips among `files`."""
    labelled_files = []
    for file in filter(is_gradable, files):
        chapters = read_chapter_keys(file)
        label = remove_chapter_names(PurePosixPath(file.name).stem, chapters)
        is_topic = is_topic_name(label, assignment_name)
        labelled_files.append(LabelledFile(file, "" if is_topic else label, chapters))
    return labelled_files


def is_topic_name(name: str, assignment_name: str) -> bool:
    """Whether `name` gives only a chapter, an assignment, a language or a version, and so no student."""
    topics = ("", assignment_name, *LANGUAGES, *list_chapter_names())
    base_name = remove_version_markers(name)
    return name in topics or base_name in topics or bool(_TOPIC.fullmatch(base_name))


def select_named_directories(
    directories: dict[str, list[FileEntry]], assignment_name: str
) -> dict[str, list[FileEntry]]:
    """Return the directories whose names may identify a student."""
    return {name: files for name, files in directories.items() if not is_topic_name(name, assignment_name)}


def find_student_number(label: str) -> str:
    numbers = set(_STUDENT_NUMBER.findall(label))
    return numbers.pop() if len(numbers) == 1 else ""


def has_several_students(labelled_files: list[LabelledFile]) -> bool:
    """Whether different labels have different student numbers or the same chapter."""
    chapters_by_label = collect_chapters(labelled_files)
    return len(set(map(find_student_number, chapters_by_label)) - {""}) > 1 or has_repeated_chapter(
        chapters_by_label.values()
    )


def remove_chapter_names(stem: str, chapters: frozenset[str]) -> str:
    """Remove "02_sigmoid" from `stem`, or just "sigmoid" or "ch2" if that is one of the file's `chapters`."""
    label = stem
    for chapter in list_chapter_names():
        number, _, topic = chapter.partition("_")
        topic = topic.replace("_", "[ _-]?")
        pattern = f"{number}[ _-]?{topic}"
        if chapter in chapters:
            pattern += f"|{topic}|(?:ch|chapter|rozdzia[lł])[ _-]?0?{int(number)}"
        label = re.sub(rf"(?<![^\W_])(?:{pattern})(?![^\W_])[ _-]?", "", label, flags=re.IGNORECASE)
    return stem if label == stem else label.strip(_SEPARATORS)


def remove_version_markers(label: str) -> str:
    return _VERSION_MARKER.sub("", label).strip(_SEPARATORS)


def collect_chapters(labelled_files: list[LabelledFile]) -> dict[str, frozenset[str]]:
    chapters_by_label: dict[str, frozenset[str]] = defaultdict(frozenset)
    for item in labelled_files:
        if item.label:
            chapters_by_label[item.label] |= item.chapters
    return chapters_by_label


def read_directory_chapters(directories: dict[str, list[FileEntry]]) -> list[frozenset[str]]:
    """Return the chapters in each directory, except a learner's language directories."""
    return [
        frozenset(chapter for file in files for chapter in read_chapter_keys(file))
        for name, files in directories.items()
        if name not in LANGUAGES
    ]
