"""Merging marks files into the gradebook. A mark never replaces one that its author has not seen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs

from actlab.grouping import group_by_key
from actlab.language import format_number, localize_text
from autograder.course.gradebook import AssignmentGradebook, CellKey, ManualGrade
from autograder.course.model import Assignment
from autograder.errors import CourseError
from autograder.grading.final_grades import FinalGrade, compute_final_grades
from autograder.grading.freshness import AssignmentState
from autograder.grading.marking import get_marking_id, list_markable_answers
from autograder.grading.marks_file import Mark, load_merged_marks, read_marks_file, save_merged_marks
from autograder.grading.record import AnswerGrade


@dataclass
class MergeSummary:
    applied_count: int = 0
    unchanged_count: int = 0
    # One line for each mark that was not applied.
    rejections: list[str] = field(default_factory=list)
    # Of the students in submitted/, after the merge.
    grades: list[FinalGrade] = field(default_factory=list)


class _RejectedMarkError(Exception):
    """Its message is the localized reason."""


def merge_marks(assignment: Assignment, paths: Sequence[Path]) -> MergeSummary:
    """Call it inside `lock_assignment`. If one of `paths` is unusable, nothing changes."""
    with assignment.course.open_gradebook() as database:
        gradebook = AssignmentGradebook(database, assignment)
        state = AssignmentState(assignment, gradebook)
        entries = [(path, mark) for path in paths for mark in _read_marks(path, gradebook.assignment_id)]
        merge, summary = _Merge(state), MergeSummary()
        # The newest revision of a mark comes first, so that its older ones are skipped.
        for path, mark in sorted(entries, key=lambda entry: -entry[1].revision):
            try:
                is_changed = merge.add_mark(mark)
            except _RejectedMarkError as error:
                location = f"{path.name}: {merge.get_student_id(mark)}, {mark.notebook_name}_{mark.cell_id}"
                summary.rejections.append(f"{location}: {error}")
            else:
                summary.applied_count += is_changed
                summary.unchanged_count += not is_changed
        merge.save_changes()
        summary.rejections.sort()
        summary.grades = [g for g in compute_final_grades(state) if g.student_id in state.submissions]
        gradebook.write_late_penalties({g.student_id: g.late_penalties for g in summary.grades if g.answers})
        return summary


def _read_marks(path: Path, assignment_id: str) -> list[Mark]:
    marks_file = read_marks_file(path)
    if marks_file.assignment_id != assignment_id:
        raise CourseError(
            localize_text(
                "{path} has the marks of another assignment or course ({name!r}), so nothing was merged.",
                "Plik {path} zawiera oceny z innego zadania lub kursu ({name!r}), więc niczego nie scalono.",
                path=path,
                name=marks_file.assignment_name,
            )
        )
    return marks_file.marks


class _Merge:
    def __init__(self, state: AssignmentState) -> None:
        self._state, self._assignment, self._gradebook = state, state.assignment, state.gradebook
        self._merged_marks = load_merged_marks(self._assignment)
        self._changes: dict[str, dict[CellKey, ManualGrade]] = defaultdict(dict)
        self._grades_by_marking_id = group_by_key(
            (get_marking_id(grade), grade)
            for grade in compute_final_grades(state)
            if grade.student_id in state.submissions
        )

    def get_student_id(self, mark: Mark) -> str:
        grades = self._grades_by_marking_id[mark.student_id]
        return grades[0].student_id if len(grades) == 1 else mark.student_id

    def add_mark(self, mark: Mark) -> bool:
        """Return whether `mark` changes the gradebook, or raise _RejectedMarkError."""
        merged = self._merged_marks.get(mark.id)
        if merged and merged.revision >= mark.revision:
            return False
        answer, student_id = self._find_answer(mark), self.get_student_id(mark)
        current = self._read_manual_grade(student_id, answer.key)
        # After a merge, the author has seen the merged revision, not the page's base.
        base = (merged.score, merged.comment) if merged else (mark.base_score, mark.base_comment)
        new = _merge_values(mark, *base, current, answer)
        self._merged_marks[mark.id] = mark
        if new != current:
            self._changes[student_id][answer.key] = new
        return new != current

    def save_changes(self) -> None:
        # The records are first, so that no score resolves a review even if the merge is interrupted.
        for student_id, changes in self._changes.items():
            scores = {key: (grade.score,) for key, grade in changes.items() if grade.needs_manual_grade}
            if scores and (record := self._state.read_record(student_id)):
                answers = tuple(
                    structs.replace(a, merged_scores=a.merged_scores + scores.get(a.key, ()))
                    for a in record.answers
                )
                self._state.write_record(structs.replace(record, answers=answers))
        self._gradebook.write_manual_grades(self._changes)
        save_merged_marks(self._assignment, self._merged_marks)

    def _read_manual_grade(self, student_id: str, key: CellKey) -> ManualGrade:
        if change := self._changes[student_id].get(key):
            return change
        stored = self._gradebook.read_submission(student_id)
        assert stored is not None
        grade = stored.grades[key]
        return ManualGrade(grade.manual_score, stored.comments[key], grade.needs_manual_grade)

    def _find_answer(self, mark: Mark) -> AnswerGrade:
        grades = self._grades_by_marking_id[mark.student_id]
        if len(grades) != 1:
            raise _RejectedMarkError(
                localize_text(
                    "No submission has this id, or several do.",
                    "Żadna praca nie ma tego identyfikatora albo ma go kilka prac.",
                )
            )
        if grades[0].status == "outdated":
            raise _RejectedMarkError(
                localize_text(
                    "{note} Run `autograder grade`, then merge again.",
                    "{note} Uruchom `autograder grade` i powtórz scalanie.",
                    note=grades[0].note,
                )
            )
        key = mark.notebook_name, mark.cell_id
        if (points := self._gradebook.points.get(key, 0.0)) != mark.points or (mark.score or 0.0) > points:
            raise _RejectedMarkError(
                localize_text(
                    "The mark is {score}/{previous:g}, but the question is worth {points:g}.",
                    "Ocena to {score}/{previous:g}, a pytanie jest warte {points:g} pkt.",
                    score=_format_score(mark.score),
                    previous=mark.points,
                    points=points,
                )
            )
        for final in list_markable_answers(grades[0]):
            if (final.answer.key, final.answer.digest) == (key, mark.answer_digest):
                return final.answer
        raise _RejectedMarkError(
            localize_text(
                "The answer has changed since the page was made.",
                "Odpowiedź zmieniła się po utworzeniu strony.",
            )
        )


def _merge_values(
    mark: Mark, base_score: float | None, base_comment: str, current: ManualGrade, answer: AnswerGrade
) -> ManualGrade:
    """Merge three ways: `mark` and `current` both descend from `base_score` and `base_comment`."""
    score = current.score if mark.score is None else mark.score
    comment = current.comment if mark.comment == base_comment else mark.comment
    if current.score not in (base_score, score) or current.comment not in (base_comment, comment):
        raise _RejectedMarkError(
            localize_text(
                "Conflict: the gradebook keeps {current}; the file has {new}.",
                "Konflikt: w dzienniku ocen zostaje {current}; w pliku jest {new}.",
                current=_describe_mark(current.score, current.comment),
                new=_describe_mark(mark.score, mark.comment),
            )
        )
    # A mark settles the answer's points, but not a problem of the submission, such as its being a draft.
    remains_open = current.needs_manual_grade and (mark.score is None or bool(answer.review_reasons))
    return ManualGrade(score, comment, remains_open)


def _describe_mark(score: float | None, comment: str) -> str:
    return _format_score(score) + (f" ({' '.join(comment.split())})" if comment else "")


def _format_score(score: float | None) -> str:
    return "–" if score is None else format_number(score, "g")
