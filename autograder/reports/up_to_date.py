"""Skipping the rendering of results whose inputs and files are the same as when they were last written."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

import autograder
from actlab.files.atomic import write_atomically
from autograder.course.model import Assignment
from autograder.grading.final_grades import FinalGrade
from autograder.grading.submissions import Submission


class ResultInputs:
    """Everything that the rendered results depend on, this program included."""

    def __init__(self, assignment: Assignment, grades: Sequence[FinalGrade]) -> None:
        self.assignment, self.grades = assignment, grades
        program_statuses = _list_file_statuses([Path(autograder.__path__[0])])
        sources = [source.content for source in assignment.notebooks]
        self._digest = hashlib.sha256(json.dumps([program_statuses, sources]).encode())
        for grade in grades:
            submission = grade.submission
            # The digest stands for the files, which cannot be encoded.
            summary = replace(grade, submission=Submission(submission.student_id, submission.receipt))
            self._digest.update(msgspec.json.encode((summary, submission.digest)))

    def write_unless_up_to_date(
        self,
        name: str,
        write_files: Callable[[Assignment, Sequence[FinalGrade]], None],
        output_paths: Sequence[Path],
    ) -> None:
        """`write_files` must depend only on its arguments, and write only to or inside `output_paths`."""

        def compute_digest() -> bytes:
            digest = self._digest.copy()
            digest.update(repr(_list_file_statuses(output_paths)).encode())
            return digest.hexdigest().encode()

        digest_path = self.assignment.results_directory / "records" / f"{name}.sha256"
        if not digest_path.is_file() or digest_path.read_bytes() != compute_digest():
            write_files(self.assignment, self.grades)
            write_atomically(digest_path, compute_digest())


def _list_file_statuses(paths: Iterable[Path]) -> list[tuple[str, int, int, int]]:
    """Return the path, the size and the times of each file among `paths` or inside them."""
    filenames = []
    for path in paths:
        if path.is_file():
            filenames.append(str(path))
        for parent, _, names in os.walk(path):
            filenames += [os.path.join(parent, name) for name in names if not name.endswith(".pyc")]
    statuses = ((name, os.lstat(name)) for name in sorted(filenames))
    return [(name, status.st_size, status.st_mtime_ns, status.st_ctime_ns) for name, status in statuses]
