"""Moving one assignment's submissions, gradebook rows and results to new student ids."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from nbgrader.api import Assignment as AssignmentRow
from nbgrader.api import Grade, Gradebook, SubmittedAssignment

from actlab.grouping import group_by_key
from actlab.language import Text
from autograder.course.model import Assignment
from autograder.course.roster import RosterEntry, write_roster
from autograder.errors import CourseError
from autograder.grading.record import get_record_path
from autograder.grading.submissions import Receipt, Submission, write_receipt

_SEVERAL_SUBMISSIONS = Text(
    "In “{name}”, submitted/{old} and submitted/{new} are the same student's. Remove one.",
    "W zadaniu „{name}” submitted/{old} i submitted/{new} należą do jednej osoby. Usuń jeden.",
)
_SEVERAL_MANUAL_ROWS = Text(
    "In “{name}”, {ids} are the same student, and each has manual points, comments or a flag. In formgrader, "
    "keep them under one id and clear the rest. Then run this command again.",
    "W zadaniu „{name}” {ids} to jedna osoba, a pod każdym identyfikatorem są ręczne punkty, komentarze lub "
    "oznaczenie. W formgraderze zostaw je pod jednym, a pozostałe usuń. Potem ponów to polecenie.",
)


class Renaming:
    """Validates the moves when it is created. `apply` changes the course, and can be repeated.

    Each submission in `receipts` moves to its receipt's submitter id. `roster_ids` gives the new id of a
    student who may have a gradebook row but no submission.
    """

    def __init__(
        self,
        assignment: Assignment,
        gradebook: Gradebook,
        submissions: Mapping[str, Submission],
        receipts: Mapping[str, Receipt],
        roster_ids: Mapping[str, str],
    ) -> None:
        self._assignment, self._gradebook, self._receipts = assignment, gradebook, receipts
        self._new_ids = {old: new for old, new in roster_ids.items() if old not in submissions}
        directory_ids = {id: id for id in submissions}
        for old_id, receipt in receipts.items():
            if receipt.submitter and (new_id := receipt.submitter.id) != old_id:
                if new_id in directory_ids:
                    raise CourseError(
                        _SEVERAL_SUBMISSIONS(name=assignment.name, old=old_id, new=directory_ids[new_id])
                    )
                self._new_ids[old_id], directory_ids[new_id] = new_id, old_id
        query = (
            gradebook.db.query(SubmittedAssignment)
            .join(AssignmentRow)
            .filter(AssignmentRow.name == assignment.name)
        )
        rows_by_id = group_by_key((self._new_ids.get(row.student_id, row.student_id), row) for row in query)
        # By new id, the rows to merge. The first is kept.
        self._rows = {id: self._sort_rows(id, rows_by_id[id]) for id in self._new_ids.values()}

    def apply(self) -> None:
        # The gradebook changes first and submitted/ last, so that repeating an interrupted run completes it.
        write_roster(self._gradebook, {id: RosterEntry("", "", "") for id in self._rows})
        for new_id, rows in self._rows.items():
            if rows:
                self._merge_rows(new_id, rows)
        self._gradebook.db.commit()
        for old_id, receipt in self._receipts.items():
            write_receipt(self._assignment.get_directory("submitted", old_id), receipt)
        for old_id, new_id in self._new_ids.items():
            self._move_files(old_id, new_id)

    def _sort_rows(self, new_id: str, rows: list[SubmittedAssignment]) -> list[SubmittedAssignment]:
        """Put first the row with manual data, or else a graded one, preferably that of `new_id`."""
        if len(rows) < 2:
            return rows
        manual_ids = sorted(row.student_id for row in rows if _has_manual_data(row))
        if len(manual_ids) > 1:
            raise CourseError(_SEVERAL_MANUAL_ROWS(name=self._assignment.name, ids=", ".join(manual_ids)))
        return sorted(
            rows,
            key=lambda row: (
                row.student_id not in manual_ids,
                all(grade.auto_score is None for grade in _list_grades(row)),
                row.student_id != new_id,
            ),
        )

    def _merge_rows(self, new_id: str, rows: list[SubmittedAssignment]) -> None:
        """Give the first of `rows` `new_id` and the longest extension, and delete the others. No commit."""
        session, kept_row = self._gradebook.db, rows[0]
        # Before the commit, after which nothing tells which id's record describes `kept_row`.
        for student_id in {new_id, *(row.student_id for row in rows)} - {kept_row.student_id}:
            self._delete_results(student_id)
        kept_row.extension = max(filter(None, (row.extension for row in rows)), default=None)
        # `Gradebook.remove_submission` commits several times, so an interruption would leave half a row.
        for row in rows[1:]:
            children = [child for n in row.notebooks for child in (*n.grades, *n.comments, n)]
            for entity in (*children, row):
                session.delete(entity)
        session.flush()
        kept_row.student_id = new_id

    def _list_result_paths(self, student_id: str) -> list[Path]:
        """Return the paths that grading generates."""
        directories = (self._assignment.get_directory(s, student_id) for s in ("feedback", "autograded"))
        return [get_record_path(self._assignment, student_id), *directories]

    def _delete_results(self, student_id: str) -> None:
        record_path, *directories = self._list_result_paths(student_id)
        record_path.unlink(missing_ok=True)
        for directory in filter(Path.is_dir, directories):
            shutil.rmtree(directory)
            _remove_empty_parent(directory, student_id)

    def _move_files(self, old_id: str, new_id: str) -> None:
        def list_paths(student_id: str) -> list[Path]:
            return [
                *self._list_result_paths(student_id),
                self._assignment.results_directory / "earlier" / student_id,
                self._assignment.get_directory("submitted", student_id),
            ]

        for old_path, new_path in zip(list_paths(old_id), list_paths(new_id), strict=True):
            if old_path.exists() and not new_path.exists():
                new_path.parent.mkdir(parents=True, exist_ok=True)
                old_path.rename(new_path)
                _remove_empty_parent(old_path, old_id)


def _list_grades(row: SubmittedAssignment) -> list[Grade]:
    return [grade for notebook in row.notebooks for grade in notebook.grades]


def _has_manual_data(row: SubmittedAssignment) -> bool:
    return any(grade.manual_score is not None or grade.extra_credit for grade in _list_grades(row)) or any(
        notebook.flagged or any(comment.manual_comment for comment in notebook.comments)
        for notebook in row.notebooks
    )


def _remove_empty_parent(path: Path, student_id: str) -> None:
    if path.parent.name == student_id and not any(path.parent.iterdir()):
        path.parent.rmdir()
