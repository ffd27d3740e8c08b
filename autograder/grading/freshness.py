"""Whether stored grades still describe the assignment, the due date and the submission as they are now."""

import hashlib
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from nbgrader.utils import ignore_patterns

from actlab.files.archive import FileEntry, list_directory_files
from actlab.files.notebook import NotebookError, parse_notebook_json, read_notebook
from actlab.language import Text
from autograder.course.gradebook import AssignmentGradebook, StoredSubmission
from autograder.course.model import HIDDEN_SEED, Assignment, SourceNotebook
from autograder.course.roster import may_be_same_student
from autograder.grading.late_penalty import LatePolicy
from autograder.grading.record import GradingInputs, GradingRecord, load_record, save_record
from autograder.grading.submission_review import has_only_internal_id, list_submission_reasons
from autograder.grading.submissions import Submission, compute_files_digest, load_submissions

_NOT_GRADED = Text(
    "The latest submission is not graded yet.", "Ostatnia wersja pracy nie jest jeszcze oceniona."
)
_REMOVED = Text("The submission is no longer in submitted/.", "Tej pracy nie ma już w submitted/.")
_ASSIGNMENT_CHANGED = Text("The assignment has changed since grading.", "Zadanie zmieniło się po ocenianiu.")
_CIRCUMSTANCES_CHANGED = Text(
    "The due date, the late policy or the class's student numbers have changed since grading.",
    "Termin, zasady kar za spóźnienie lub numery albumów w grupie zmieniły się po ocenianiu.",
)
_GRADEBOOK_CHANGED = Text(
    "The gradebook's automatic points differ from those of the last grading.",
    "Automatyczne punkty w bazie ocen różnią się od wyników ostatniego oceniania.",
)


class AssignmentState:
    """Everything that a grade depends on, each part read when it is first needed."""

    def __init__(self, assignment: Assignment, gradebook: AssignmentGradebook) -> None:
        self.assignment, self.gradebook = assignment, gradebook
        self.late_policy = LatePolicy(assignment)
        self._records: dict[str, GradingRecord | None] = {}

    def read_record(self, student_id: str) -> GradingRecord | None:
        if student_id not in self._records:
            self._records[student_id] = load_record(self.assignment, student_id)
        return self._records[student_id]

    def write_record(self, record: GradingRecord) -> None:
        save_record(self.assignment, record)
        self._records.pop(record.student_id, None)

    @cached_property
    def submissions(self) -> dict[str, Submission]:
        return load_submissions(self.assignment)

    @cached_property
    def _number_conflicts(self) -> dict[str, str]:
        if not any(notebook.variant_key for notebook in self.assignment.notebooks):
            return {}
        from autograder.grading.student_numbers import find_number_conflicts

        return find_number_conflicts(self.submissions)

    @cached_property
    def support_files(self) -> list[FileEntry]:
        """The files of source/ that nbgrader releases beside the notebooks."""
        directory, settings = self.assignment.get_directory("source"), self.assignment.course.directory
        list_ignored = ignore_patterns(settings.ignore, settings.include, settings.max_file_size)
        return [
            file
            for file in list_directory_files(directory)
            if file.name and not file.name.endswith(".ipynb")
            if not any(
                list_ignored(str(directory.joinpath(*file.parts[:depth])), [part])
                for depth, part in enumerate(file.parts)
            )
        ]

    @cached_property
    def assignment_digest(self) -> str:
        digest = hashlib.sha256(compute_files_digest(self.support_files).encode())
        paths = [self.assignment.exercises_file, *(notebook.path for notebook in self.assignment.notebooks)]
        for path in filter(Path.exists, paths):
            digest.update(path.name.encode() + path.read_bytes())
        return digest.hexdigest()

    def compute_inputs(self, submission: Submission, grader_digest: str = "") -> GradingInputs:
        reasons = tuple(
            list_submission_reasons(
                submission,
                self._number_conflicts,
                self._list_deadlines(submission),
                self.late_policy.is_enabled,
                self._may_have_unmatched_extension(submission),
            )
        )
        return GradingInputs(submission.digest, self.assignment_digest, grader_digest, reasons)

    def compute_seconds_late(self, submission: Submission, timestamp: datetime | None) -> float:
        """Return how far `timestamp` is past the due date and the extension of `submission`."""
        deadlines = self._list_deadlines(submission)
        return max(0, (timestamp - deadlines[-1]).total_seconds()) if timestamp and deadlines else 0

    def is_extension_only(self, student_id: str) -> bool:
        """Return whether the student has no submission, and a gradebook row that was never graded."""
        stored = self.gradebook.read_submission(student_id)
        return (
            student_id not in self.submissions
            and stored is not None
            and stored.is_blank
            and self.read_record(student_id) is None
            and not self.assignment.get_directory("autograded", student_id).is_dir()
        )

    def _list_deadlines(self, submission: Submission) -> list[datetime]:
        due_date = self.gradebook.due_date
        return [due_date, due_date + self._get_extension(submission)] if due_date else []

    def _get_extension(self, submission: Submission) -> timedelta:
        """A group has the longest of its own and its members' extensions."""
        return max(map(self.gradebook.read_extension, _list_owner_ids(submission)))

    @cached_property
    def _unmatched_extensions(self) -> dict[str, timedelta]:
        """The extensions that apply to no submission, by student id."""
        ids = self.gradebook.student_ids.difference(*map(_list_owner_ids, self.submissions.values()))
        return {id: extension for id in ids if (extension := self.gradebook.read_extension(id))}

    def _may_have_unmatched_extension(self, submission: Submission) -> bool:
        """Return whether `submission` is late, and a longer extension under another id may be for it."""
        if not self._unmatched_extensions or not self.compute_seconds_late(submission, submission.timestamp):
            return False
        return any(
            has_only_internal_id(submission) or may_be_same_student(self.gradebook.roster, id, author_id)
            for id, extension in self._unmatched_extensions.items()
            if extension > self._get_extension(submission)
            for author_id in submission.submitter.member_ids or [submission.student_id]
        )

    def find_outdated_reason(
        self,
        student_id: str,
        submission: Submission | None,
        record: GradingRecord | None,
        stored: StoredSubmission | None,
    ) -> Text | None:
        """Return why the student's stored grades may differ from a new grading's, or None."""
        if stored is None:
            return _NOT_GRADED
        if record is None:
            return self._compare_with_autograded(student_id, submission, stored)
        if submission is None:
            return _REMOVED
        graded, current = record.inputs, self.compute_inputs(submission)
        graded_answers = [answer for answer in record.answers if answer.grade_id]
        if graded.submission_digest != current.submission_digest:
            return _NOT_GRADED
        # A version 1 record lacks the assignment's digest.
        graded_points = {answer.grade_key: answer.points for answer in graded_answers}
        if (
            graded.assignment_digest not in ("", current.assignment_digest)
            or graded_points != self.gradebook.points
        ):
            return _ASSIGNMENT_CHANGED
        if graded.review_reasons != current.review_reasons:
            return _CIRCUMSTANCES_CHANGED
        if any(stored.grades[answer.grade_key].auto_score != answer.score for answer in graded_answers):
            return _GRADEBOOK_CHANGED
        return None

    def _compare_with_autograded(
        self, student_id: str, submission: Submission | None, stored: StoredSubmission
    ) -> Text | None:
        """Check a grading by stock nbgrader, whose only record is the notebooks in autograded/."""
        directory = self.assignment.get_directory("autograded", student_id)
        if submission is None:
            return _REMOVED if directory.is_dir() else None
        if conflict := self._number_conflicts.get(student_id):
            return Text(conflict, conflict)
        if submission.timestamp != stored.timestamp:
            return _NOT_GRADED
        submitted_files = {file.parts: file for file in submission.files}
        for notebook in self.assignment.notebooks:
            path, file = directory / notebook.path.name, submitted_files.get((notebook.path.name,))
            if path.is_file() != bool(file) or (
                file and not _has_same_answers(file.read(), path.read_bytes())
            ):
                return _NOT_GRADED
            if file and not self._has_current_tests(notebook, parse_notebook_json(path.read_bytes())):
                return _ASSIGNMENT_CHANGED
        if not directory.is_dir():
            return _NOT_GRADED
        # These include checks.json, which changes with a custom exercise.
        for file in self.support_files:
            path = directory.joinpath(*file.parts)
            if not path.is_file() or path.read_bytes() != file.read():
                return _ASSIGNMENT_CHANGED
        return None

    def _has_current_tests(self, source: SourceNotebook, autograded: Mapping[str, Any]) -> bool:
        if _read_cell_points(autograded).items() - _read_cell_points(source.content).items():
            return False
        for cell in autograded["cells"]:
            grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
            expected = self.gradebook.locked_sources.get((source.name, grade_id))
            if expected is not None and _list_code_lines("".join(cell["source"])) != _list_code_lines(
                expected
            ):
                return False
        return True


def _list_owner_ids(submission: Submission) -> list[str]:
    return [submission.student_id, *submission.submitter.member_ids]


def _list_code_lines(source: str) -> list[str]:
    """Return the lines without comments and the seed, which the safeguards replace with a comment."""
    return [line for line in source.splitlines() if not (line.startswith("#") or HIDDEN_SEED.search(line))]


def _read_cell_points(document: Mapping[str, Any]) -> dict[str, float]:
    all_metadata = (cell["metadata"].get("nbgrader", {}) for cell in document["cells"])
    return {metadata["grade_id"]: metadata["points"] for metadata in all_metadata if metadata.get("grade")}


def _has_same_answers(submitted_content: bytes, autograded_content: bytes) -> bool:
    """Return whether the autograded notebook has every submitted cell that nbgrader leaves as it is."""
    try:
        autograded_sources = {cell.source for cell in read_notebook(autograded_content).cells}
        cells = read_notebook(submitted_content).cells
        raw_cells = parse_notebook_json(submitted_content)["cells"]
        return all(
            cell.source in autograded_sources
            for cell, raw_cell in zip(cells, raw_cells, strict=True)
            if (metadata := raw_cell["metadata"].get("nbgrader", {})).get("solution")
            or (cell.kind == "code" and cell.source and not metadata and "explorer" not in cell.tags)
        )
    except NotebookError, LookupError, TypeError, AttributeError:
        return False
