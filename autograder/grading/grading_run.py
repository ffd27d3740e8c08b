"""One run of `autograder grade`: from a download or submitted/ to the gradebook and the final grades."""

# A run that has no sheet and nothing to grade uses none of these. Python 3.14 imports them at once.
__lazy_modules__ = [
    "autograder.grading.identities",
    "autograder.grading.messages",
    "autograder.grading.notebook_spec",
    "autograder.grading.pool",
    "autograder.grading.submission_grading",
]

import hashlib
import sys
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

import numpy as np
from msgspec import structs

import actlab
import autograder
from actlab.language import localize_text
from autograder.course.gradebook import AssignmentGradebook, SubmissionUpdate
from autograder.course.model import Assignment
from autograder.errors import CourseError
from autograder.grading.check_cells import validate_check_cells
from autograder.grading.final_grades import FinalGrade, compute_final_grades
from autograder.grading.freshness import AssignmentState
from autograder.grading.identities import SheetImport
from autograder.grading.messages import format_names
from autograder.grading.notebook_spec import NotebookSpec, read_notebook_specs
from autograder.grading.pool import map_unordered
from autograder.grading.reconciliation import reconcile_record
from autograder.grading.record import GradingInputs, GradingRecord, flag_for_review
from autograder.grading.submission_grading import create_unreadable_record, grade_submission
from autograder.grading.submissions import TIMESTAMP_FILENAME, Submission, compute_files_digest
from autograder.grading.unpacking import unpack_download
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.worker import SandboxError

# A transaction is slow, so the results that arrive within this time share one.
_COMMIT_INTERVAL_SECONDS = 2.0


@dataclass(frozen=True)
class GradingSummary:
    # Of the students in submitted/.
    grades: list[FinalGrade]
    unchanged_count: int
    warnings: list[str]


def grade_assignment(
    assignment: Assignment,
    launcher: Launcher,
    download_path: Path | None = None,
    sheet_path: Path | None = None,
    report_progress: Callable[[int, int], object] = lambda completed_count, total_count: None,
) -> GradingSummary:
    """Grade what is new or changed. Call it inside `lock_assignment`."""
    validate_check_cells(assignment)
    with assignment.course.open_gradebook() as gradebook:
        state = AssignmentState(assignment, AssignmentGradebook(gradebook, assignment))
        run = _GradingRun(state, launcher)
        launcher.hide_path(assignment.course.root)
        # An unusable sandbox must stop the run before anything is unpacked.
        launcher.wait_until_ready()
        sheet_import = sheet_path and SheetImport(sheet_path, assignment, gradebook)
        if sheet_import:
            sheet_import.restore_receipts()
        warnings = unpack_download(download_path, assignment) if download_path else []
        if sheet_import:
            warnings += sheet_import.apply()
            state.gradebook.reload_submissions()
        submissions = state.submissions
        unchanged_count = run.grade_submissions(submissions, report_progress)
        grades = run.finalize_grades(submissions)
        return GradingSummary(grades, unchanged_count, warnings + list(run.list_warnings(submissions)))


class _GradingRun:
    def __init__(self, state: AssignmentState, launcher: Launcher) -> None:
        self._state, self._assignment, self._gradebook = state, state.assignment, state.gradebook
        self._launcher = launcher
        self._grader_digest = _compute_grader_digest(self._assignment, launcher.is_confined)

    def grade_submissions(
        self, submissions: Mapping[str, Submission], report_progress: Callable[[int, int], object]
    ) -> int:
        """Grade in parallel and store on this thread. Return how many submissions needed no grading."""
        if not submissions:
            raise CourseError(
                localize_text(
                    "There are no submissions in {path}. Name a zip or a directory of them after the course.",
                    "Nie ma żadnych prac w {path}. Po nazwie kursu podaj plik zip lub folder z pracami.",
                    path=self._assignment.get_directory("submitted", "*"),
                )
            )
        pending = [submission for submission in submissions.values() if not self._is_up_to_date(submission)]
        unchanged_count = len(submissions) - len(pending)
        if not pending:
            return unchanged_count
        report_progress(unchanged_count, len(submissions))
        inputs = {s.student_id: self._state.compute_inputs(s, self._grader_digest) for s in pending}
        specs = read_notebook_specs(self._assignment)
        results = map_unordered(lambda s: self._create_record(s, specs, inputs[s.student_id]), pending)
        batch: list[tuple[Submission, GradingRecord]] = []
        next_commit_time = monotonic()
        try:
            for completed_count, result in enumerate(results, unchanged_count + 1):
                batch.append(result)
                if monotonic() >= next_commit_time:
                    full_batch, batch, next_commit_time = batch, [], monotonic() + _COMMIT_INTERVAL_SECONDS
                    self._store_records(full_batch)
                report_progress(completed_count, len(submissions))
        finally:
            # An interrupted run keeps what it has graded.
            results.close()
            if batch:
                self._store_records(batch)
        # The instructor may have used formgrader meanwhile.
        self._gradebook.reload_submissions()
        return unchanged_count

    def finalize_grades(self, submissions: Mapping[str, Submission]) -> list[FinalGrade]:
        grades = [g for g in compute_final_grades(self._state) if g.student_id in submissions]
        self._gradebook.write_late_penalties({grade.student_id: grade.late_penalties for grade in grades})
        return grades

    def list_warnings(self, submissions: Mapping[str, Submission]) -> Generator[str]:
        absent_ids = self._gradebook.student_ids - submissions.keys()
        if removed_ids := sorted(id for id in absent_ids if not self._state.is_extension_only(id)):
            yield localize_text(
                "In the gradebook but not in submitted/, so left out of the results: {names}.",
                "Są w bazie ocen, ale nie w submitted/, więc nie ma ich w wynikach: {names}.",
                names=format_names(removed_ids),
            )
        undated_ids = [id for id, s in submissions.items() if TIMESTAMP_FILENAME not in s.exchange_files]
        if undated_ids and self._gradebook.due_date and self._state.late_policy.is_enabled:
            yield localize_text(
                "No timestamp.txt, so no late penalty: {names}.",
                "Brak pliku timestamp.txt, więc i kary za spóźnienie: {names}.",
                names=format_names(undated_ids),
            )

    def _is_up_to_date(self, submission: Submission) -> bool:
        student_id = submission.student_id
        record, stored = self._state.read_record(student_id), self._gradebook.read_submission(student_id)
        return (
            record is not None
            and record.inputs.grader_digest == self._grader_digest
            and not self._state.find_outdated_reason(student_id, submission, record, stored)
        )

    def _create_record(
        self, submission: Submission, specs: Sequence[NotebookSpec], inputs: GradingInputs
    ) -> GradingRecord:
        try:
            record = grade_submission(self._launcher, submission, specs, self._state.support_files)
        except SandboxError, OSError:
            raise
        except Exception as error:
            # Recorded as unreadable, with an empty grader digest so that the next run retries it.
            cause = localize_text(
                "The grader failed on this submission ({error}).",
                "Przy tej pracy wystąpił błąd programu oceniającego ({error}).",
                error=repr(error)[:200],
            )
            record = create_unreadable_record(submission, specs, cause)
            inputs = structs.replace(inputs, grader_digest="")
        answers = list(record.answers)
        for reason in inputs.review_reasons:
            answers = flag_for_review(answers, reason)
        return structs.replace(
            record,
            answers=tuple(answers),
            inputs=inputs,
            contents_digest=compute_files_digest(submission.files),
        )

    def _store_records(self, results: Sequence[tuple[Submission, GradingRecord]]) -> None:
        records, updates = [], {}
        for submission, new_record in results:
            student_id = submission.student_id
            previous = self._state.read_record(student_id)
            record, grades = reconcile_record(
                new_record, previous, self._gradebook.read_submission(student_id)
            )
            records.append(record)
            updates[student_id] = SubmissionUpdate(submission.submitter.name, submission.timestamp, grades)
        self._gradebook.write_grades(updates)
        # The records are written last: until then, a grade is outdated and the next run repeats it.
        for record in records:
            self._state.write_record(record)


def _compute_grader_digest(assignment: Assignment, is_confined: bool) -> str:
    digest = hashlib.sha256(repr((is_confined, sys.version, np.__version__)).encode())
    paths = [path for package in (actlab, autograder) for path in Path(package.__path__[0]).rglob("*.py")]
    paths += assignment.exercises_file.parent.glob("*.py")
    paths += assignment.get_directory("release").glob("*.ipynb")
    for path in sorted(paths):
        digest.update(path.read_bytes())
    return digest.hexdigest()
