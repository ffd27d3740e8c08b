"""Reading and writing one assignment's grades in nbgrader's gradebook. No grading policy is applied here."""

from collections import defaultdict
from collections.abc import Collection, Generator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from nbgrader.api import (
    Base,
    Comment,
    Grade,
    Gradebook,
    MissingEntry,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
    new_uuid,
)
from sqlalchemy import ColumnElement, Join, Row, Table, and_, select
from sqlalchemy.orm import selectinload

from actlab.files.archive import sanitize_filename
from actlab.grouping import group_by_key
from actlab.language import localize_text
from autograder.course.model import Assignment
from autograder.course.roster import RosterEntry, read_roster
from autograder.errors import CourseError

# A notebook's name and a cell's grade_id.
type CellKey = tuple[str, str]


@dataclass(frozen=True)
class StoredGrade:
    auto_score: float | None = None
    manual_score: float | None = None
    extra_credit: float | None = None
    # formgrader shows such a cell in red, and clears this when points are entered or Resolve is pressed.
    needs_manual_grade: bool = True


@dataclass(frozen=True)
class ManualGrade:
    score: float | None
    comment: str
    needs_manual_grade: bool


@dataclass(frozen=True)
class StoredSubmission:
    row_id: str
    grades: Mapping[CellKey, StoredGrade]
    comments: Mapping[CellKey, str]
    timestamp: datetime | None
    extension: timedelta
    # By notebook name.
    late_penalties: Mapping[str, float]
    is_flagged: bool

    @property
    def is_blank(self) -> bool:
        """Whether the row has no time, score, comment or flag. It may have an extension."""
        scores = (s for g in self.grades.values() for s in (g.auto_score, g.manual_score, g.extra_credit))
        has_scores = any(score is not None for score in scores)
        return not (self.timestamp or has_scores or any(self.comments.values()) or self.is_flagged)


@dataclass(frozen=True)
class SubmissionUpdate:
    # Given to a student who has no name in the gradebook.
    name: str
    timestamp: datetime | None
    # Only `auto_score` and `needs_manual_grade` are stored.
    grades: Mapping[CellKey, StoredGrade]


class AssignmentGradebook:
    """Submissions are loaded in bulk, because nbgrader's lookups by name slow down as the class grows."""

    def __init__(self, gradebook: Gradebook, assignment: Assignment) -> None:
        self._gradebook = gradebook
        gradebook.db().expire_on_commit = False
        try:
            self._entry = gradebook.find_assignment(assignment.name)
        except MissingEntry:
            raise _create_unreleased_error(assignment) from None
        self.assignment_id: str = self._entry.id
        # In UTC.
        self.due_date: datetime | None = self._entry.duedate
        self.points: dict[CellKey, float] = {}
        self._cell_keys: dict[str, CellKey] = {}
        for notebook in self._entry.notebooks:
            graded_cells = (*notebook.grade_cells, *notebook.task_cells)
            self.points |= {(notebook.name, cell.name): cell.max_score for cell in graded_cells}
            self._cell_keys |= {
                c.id: (notebook.name, c.name) for c in (*graded_cells, *notebook.solution_cells)
            }
        self._notebook_names = {notebook.id: notebook.name for notebook in self._entry.notebooks}
        if (source_points := _read_source_points(assignment)) and source_points != self.points:
            raise _create_unreleased_error(assignment)
        self.reload_submissions()

    @property
    def student_ids(self) -> set[str]:
        return set(self._submissions)

    @cached_property
    def roster(self) -> dict[str, RosterEntry]:
        return read_roster(self._gradebook)

    @cached_property
    def locked_sources(self) -> dict[CellKey, str]:
        """The test cells and read-only cells, as stock nbgrader restores them before it runs a notebook."""
        cells = ((notebook, cell) for notebook in self._entry.notebooks for cell in notebook.source_cells)
        return {(notebook.name, cell.name): cell.source for notebook, cell in cells if cell.locked}

    def reload_submissions(self) -> None:
        self._submissions = self._select_submissions()

    def read_submission(self, student_id: str) -> StoredSubmission | None:
        return self._submissions.get(student_id)

    def write_grades(self, updates_by_student: Mapping[str, SubmissionUpdate]) -> None:
        """Store the updates in one transaction, and create the students and submissions that are missing."""
        self._insert_submissions(
            {id: u for id, u in updates_by_student.items() if id not in self._submissions}
        )
        with self._edit_submissions(updates_by_student) as submissions:
            for student_id, submission in submissions.items():
                submission.timestamp = updates_by_student[student_id].timestamp
                rows = self._index_grades(submission)
                for key, grade in updates_by_student[student_id].grades.items():
                    rows[key].auto_score = grade.auto_score
                    rows[key].needs_manual_grade = grade.needs_manual_grade

    def write_manual_grades(self, grades_by_student: Mapping[str, Mapping[CellKey, ManualGrade]]) -> None:
        """Store the scores and comments of manually graded cells, in one transaction."""
        with self._edit_submissions(grades_by_student) as submissions:
            for student_id, submission in submissions.items():
                rows = self._index_grades(submission)
                comments = {self._cell_keys[c.cell_id]: c for n in submission.notebooks for c in n.comments}
                for key, grade in grades_by_student[student_id].items():
                    rows[key].manual_score = grade.score
                    rows[key].needs_manual_grade = grade.needs_manual_grade
                    comments[key].manual_comment = grade.comment or None

    def read_extension(self, student_id: str) -> timedelta:
        return submission.extension if (submission := self._submissions.get(student_id)) else timedelta()

    def write_extension(self, student_id: str, extension: timedelta) -> None:
        """nbgrader keeps an extension in the submission's row, so a student without one gets it now."""
        if student_id not in self._submissions:
            self.write_grades({student_id: SubmissionUpdate("", None, {})})
        with self._edit_submissions([student_id]) as submissions:
            submissions[student_id].extension = extension

    def write_late_penalties(self, penalties_by_student: Mapping[str, Mapping[str, float]]) -> None:
        changed_ids = [
            student_id
            for student_id, penalties in penalties_by_student.items()
            if any(
                penalty != penalties.get(name, 0.0)
                for name, penalty in self._submissions[student_id].late_penalties.items()
            )
        ]
        if not changed_ids:
            return
        with self._edit_submissions(changed_ids) as submissions:
            for student_id, submission in submissions.items():
                for notebook in submission.notebooks:
                    name = self._notebook_names[notebook.notebook_id]
                    notebook.late_submission_penalty = penalties_by_student[student_id].get(name)

    def _select_submissions(self, *filters: ColumnElement[bool]) -> dict[str, StoredSubmission]:
        """Read plain rows, which is several times faster than building nbgrader's objects."""
        condition = and_(SubmittedAssignment.assignment_id == self._entry.id, *filters)
        connection = self._gradebook.db.connection()
        notebooks_table = SubmittedNotebook.__table__.join(SubmittedAssignment.__table__)

        def select_rows(table: Table, source: Join) -> Mapping[str, list[Row[*tuple[Any, ...]]]]:
            owner = SubmittedAssignment.id.label("submission_id")
            rows = connection.execute(select(table, owner).select_from(source).where(condition))
            return group_by_key((row.submission_id, row) for row in rows)

        notebooks = select_rows(SubmittedNotebook.__table__, notebooks_table)
        grades = select_rows(Grade.__table__, notebooks_table.join(Grade.__table__))
        comments = select_rows(Comment.__table__, notebooks_table.join(Comment.__table__))
        submissions = {}
        for row in connection.execute(select(SubmittedAssignment.__table__).where(condition)):
            submissions[sanitize_filename(row.student_id)] = StoredSubmission(
                row.id,
                {
                    self._cell_keys[g.cell_id]: StoredGrade(
                        g.auto_score, g.manual_score, g.extra_credit, g.needs_manual_grade
                    )
                    for g in grades[row.id]
                },
                {self._cell_keys[c.cell_id]: c.manual_comment or "" for c in comments[row.id]},
                row.timestamp,
                row.extension or timedelta(),
                {
                    self._notebook_names[n.notebook_id]: n.late_submission_penalty or 0.0
                    for n in notebooks[row.id]
                },
                any(notebook.flagged for notebook in notebooks[row.id]),
            )
        return submissions

    @contextmanager
    def _edit_submissions(self, student_ids: Collection[str]) -> Generator[dict[str, SubmittedAssignment]]:
        """Yield the rows that were read before, by student id. Then commit, and read `student_ids` again."""
        row_ids = [self._submissions[id].row_id for id in student_ids if id in self._submissions]
        notebooks = selectinload(SubmittedAssignment.notebooks)
        query = (
            self._gradebook.db.query(SubmittedAssignment)
            .filter(SubmittedAssignment.id.in_(row_ids))
            .options(*map(notebooks.selectinload, (SubmittedNotebook.grades, SubmittedNotebook.comments)))
        )
        yield {sanitize_filename(row.student_id): row for row in query.populate_existing()}
        self._gradebook.db.commit()
        self._submissions |= self._select_submissions(
            SubmittedAssignment.id.in_(row_ids) | SubmittedAssignment.student_id.in_(student_ids)
        )

    def _insert_submissions(self, updates_by_student: Mapping[str, SubmissionUpdate]) -> None:
        """Like `Gradebook.update_or_create_student` and `add_submission`, but in bulk and with no commit."""
        session = self._gradebook.db
        students = {row.id: row for row in session.query(Student).filter(Student.id.in_(updates_by_student))}
        rows: dict[type[Base], list[dict[str, Any]]] = defaultdict(list)

        def add_row(model: type[Base], **values: Any) -> str:
            rows[model].append(values | {"id": (row_id := new_uuid())})
            return row_id

        for student_id, update in updates_by_student.items():
            session.add(student := students.get(student_id) or Student(id=student_id))
            if update.name and not (student.first_name or student.last_name):
                student.last_name = update.name
            submission_id = add_row(
                SubmittedAssignment,
                assignment_id=self._entry.id,
                student_id=student_id,
                timestamp=update.timestamp,
            )
            for notebook in self._entry.notebooks:
                notebook_id = add_row(SubmittedNotebook, assignment_id=submission_id, notebook_id=notebook.id)
                for cell in notebook.grade_cells + notebook.task_cells:
                    grade = update.grades.get(self._cell_keys[cell.id], StoredGrade())
                    add_row(
                        Grade,
                        notebook_id=notebook_id,
                        cell_id=cell.id,
                        auto_score=grade.auto_score,
                        needs_manual_grade=grade.needs_manual_grade,
                    )
                for cell in notebook.solution_cells + notebook.task_cells:
                    add_row(Comment, notebook_id=notebook_id, cell_id=cell.id)
        session.flush()
        # In the order of their first rows, which puts a table before those that refer to it.
        for model, model_rows in rows.items():
            session.execute(model.__table__.insert(), model_rows)

    def _index_grades(self, submission: SubmittedAssignment) -> dict[CellKey, Grade]:
        return {self._cell_keys[g.cell_id]: g for notebook in submission.notebooks for g in notebook.grades}


def _read_source_points(assignment: Assignment) -> dict[CellKey, float]:
    return {
        (notebook.name, grade_id): points
        for notebook in assignment.notebooks
        for grade_id, points in (
            {exercise.check_id: exercise.points for exercise in notebook.exercises}
            | notebook.manual_points
            | notebook.other_tests
        ).items()
    }


def _create_unreleased_error(assignment: Assignment) -> CourseError:
    return CourseError(
        localize_text(
            "The gradebook does not have the cells and points that are in {path}. "
            "Run `autograder release`, and then grade again.",
            "Baza ocen nie zawiera takich komórek i punktów, jakie są w {path}. "
            "Uruchom `autograder release`, a potem powtórz ocenianie.",
            path=assignment.get_directory("source"),
        )
    )
