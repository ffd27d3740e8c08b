"""A zip or notebooks per student: `ID.zip`, `ID.ipynb` or `ID_02_sigmoid.ipynb`."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

from actlab.files.archive import FileEntry
from actlab.grouping import group_by_key
from autograder.lms.downloads.entries import (
    has_repeated_chapter,
)
from autograder.lms.downloads.labels import (
    LabelledFile,
    collect_chapters,
    find_student_number,
    remove_chapter_names,
    remove_version_markers,
)
from autograder.lms.downloads.model import (
    UNKNOWN_OWNERS,
    Download,
    DownloadedSubmission,
    LayoutError,
    warn_unmatched_files,
)
from autograder.lms.names import find_common_prefix, split_name
from autograder.lms.submitter import Submitter

LAYOUT = "named_files"


def parse_download(labelled_files: list[LabelledFile], other_files: list[FileEntry]) -> Download:
    """Give each label a submission. `other_files` go to the student that their names identify."""
    student_ids = _resolve_student_ids(labelled_files)
    files_by_id = group_by_key((student_ids.get(item.label, ""), item.file) for item in labelled_files)
    ids_by_number = {find_student_number(student_id): student_id for student_id in student_ids.values()}
    has_unique_numbers = "" not in ids_by_number and len(ids_by_number) == len(set(student_ids.values()))
    for file in other_files:
        label = remove_chapter_names(PurePosixPath(file.name).stem, frozenset())
        by_number = ids_by_number.get(find_student_number(label), "") if has_unique_numbers else ""
        files_by_id[student_ids.get(label, by_number)].append(file)
    unmatched = files_by_id.pop("", [])
    # In `lab_2_1_NAME`, a grade sheet has only NAME.
    shared_prefix = re.match(r".*[0-9][ _-]|", find_common_prefix(files_by_id))
    submissions = []
    for student_id, files in files_by_id.items():
        aliases = {student_id[shared_prefix.end() :] if shared_prefix else ""}
        aliases.add(find_student_number(student_id) if has_unique_numbers else "")
        submitter = Submitter(student_id, layout=LAYOUT, aliases=tuple(sorted(aliases - {"", student_id})))
        submissions.append(DownloadedSubmission(submitter, files))
    return Download(submissions, warn_unmatched_files(unmatched))


def _resolve_student_ids(labelled_files: list[LabelledFile]) -> dict[str, str]:
    """Return student ids by label. Raise if two labels may be one student's."""
    chapters_by_label = collect_chapters(labelled_files)
    labels_by_number = group_by_key((find_student_number(label), label) for label in chapters_by_label)
    # A number that every label has is the course's.
    other_labels = list(chapters_by_label) if len(labels_by_number) == 1 else labels_by_number.pop("", [])
    student_ids: dict[str, str] = {}
    for number, labels in labels_by_number.items():
        if len(labels) < len(chapters_by_label) and has_repeated_chapter(
            map(chapters_by_label.__getitem__, labels)
        ):
            raise LayoutError(UNKNOWN_OWNERS, labels)
        student_ids |= dict.fromkeys(labels, number if len(labels) > 1 else labels[0])
    _require_distinct_students({label: chapters_by_label[label] for label in other_labels})
    return student_ids | {label: label for label in other_labels}


def _require_distinct_students(chapters_by_label: dict[str, frozenset[str]]) -> None:
    """Raise for `ala` with `ala (1)` or `ala_2`, and for `ala_a` with `ala_b` of another chapter."""
    labels_by_words: dict[tuple[str, ...], list[str]] = defaultdict(list)
    labels_by_stem: dict[tuple[str, ...], list[str]] = defaultdict(list)
    labels_by_word: dict[str, list[str]] = defaultdict(list)
    for label in chapters_by_label:
        words = tuple(sorted(split_name(remove_version_markers(label))))
        labels_by_words[words].append(label)
        labels_by_stem[tuple(word for word in words if not re.fullmatch("[0-9]{1,2}", word))].append(label)
        for word in set(re.findall(r"[^\W\d]{2,}", " ".join(words))):
            labels_by_word[word].append(label)
    suspects = list(labels_by_words.values())
    # If every label is like `student_1`, the number is the id.
    suspects += [
        labels
        for stem, labels in labels_by_stem.items()
        if stem and (len(labels_by_stem) > 1 or stem in labels_by_words)
    ]
    for labels in labels_by_word.values():
        chapter_sets = {chapters_by_label[label] for label in labels} - {frozenset()}
        if len(chapter_sets) > 1 and not has_repeated_chapter(chapter_sets):
            suspects.append(labels)
    for labels in suspects:
        if len(labels) > 1:
            raise LayoutError(UNKNOWN_OWNERS, labels)
