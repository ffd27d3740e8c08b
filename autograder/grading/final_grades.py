"""The one computation of final grades, which every report and export uses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from actlab.language import Text, localize_text
from autograder.course.gradebook import AssignmentGradebook, StoredGrade, StoredSubmission
from autograder.course.model import Assignment
from autograder.grading.freshness import AssignmentState
from autograder.grading.record import AnswerGrade, GradingRecord
from autograder.grading.submissions import Submission

# "outdated": something that the grade depends on has changed since grading.
type Status = Literal["graded", "review", "unreadable", "outdated"]

_FORMGRADER_FLAG = Text(
    "Flagged in formgrader for a second look.", "Oznaczona w formgraderze do sprawdzenia."
)


@dataclass(frozen=True)
class FinalAnswerGrade:
    answer: AnswerGrade
    # After the manual score and extra credit; None while it awaits a person.
    score: float | None
    is_manual: bool
    comment: str
    # Those that nobody has resolved yet.
    review_reasons: tuple[str, ...]
    # Without extra credit.
    manual_score: float | None = None


@dataclass(frozen=True)
class FinalGrade:
    submission: Submission
    status: Status
    max_score: float
    # Why the status is "review" or "outdated".
    reasons: list[str]
    notes: list[str] = field(default_factory=list)
    answers: list[FinalAnswerGrade] = field(default_factory=list)
    # By notebook name.
    late_penalties: Mapping[str, float] = field(default_factory=dict)
    file_digests: Mapping[str, str] = field(default_factory=dict)

    @property
    def student_id(self) -> str:
        return self.submission.student_id

    @property
    def score(self) -> float | None:
        """Final only if `status` is "graded"."""
        if self.status in ("unreadable", "outdated"):
            return None
        return max(
            0.0, sum(answer.score or 0.0 for answer in self.answers) - sum(self.late_penalties.values())
        )

    @property
    def note(self) -> str:
        return " ".join([*self.reasons, *self.notes])


def load_final_grades(assignment: Assignment) -> list[FinalGrade]:
    with assignment.course.open_gradebook() as gradebook:
        state = AssignmentState(assignment, AssignmentGradebook(gradebook, assignment))
        return compute_final_grades(state)


def compute_final_grades(state: AssignmentState) -> list[FinalGrade]:
    """Return a grade for everyone in submitted/ or in the gradebook, whichever program graded them."""
    grades, submissions = [], state.submissions
    for student_id in sorted(submissions.keys() | state.gradebook.student_ids):
        if state.is_extension_only(student_id):
            continue
        record, stored = state.read_record(student_id), state.gradebook.read_submission(student_id)
        reason = state.find_outdated_reason(student_id, submissions.get(student_id), record, stored)
        submission = submissions.get(student_id) or Submission(student_id)
        if reason or stored is None:
            grades.append(
                FinalGrade(submission, "outdated", sum(state.gradebook.points.values()), [str(reason)])
            )
        else:
            grades.append(_compute_final_grade(state, submission, record, stored))
    return grades


def _compute_final_grade(
    state: AssignmentState, submission: Submission, record: GradingRecord | None, stored: StoredSubmission
) -> FinalGrade:
    """Without `record`, stock nbgrader graded the submission."""
    points = state.gradebook.points
    answer_grades = (
        record.answers
        if record
        else [AnswerGrade(notebook, id, id, points[notebook, id], False) for notebook, id in points]
    )
    answers = [_compute_final_answer_grade(answer, stored, record is None) for answer in answer_grades]
    scores_by_notebook: dict[str, float] = defaultdict(float)
    for answer in answers:
        scores_by_notebook[answer.answer.notebook_name] += answer.score or 0.0
    penalties = stored.late_penalties
    seconds_late = state.compute_seconds_late(submission, stored.timestamp)
    if record or state.gradebook.due_date:
        penalties = state.late_policy.compute_late_penalties(
            submission.student_id, scores_by_notebook, seconds_late
        )
    notes = list(record.notes) if record else []
    if submission.receipt.is_marked_late and stored.timestamp is None:
        notes.insert(0, localize_text("The download marks it as late.", "Oznaczona jako oddana po terminie."))
    if seconds_late:
        late_note = localize_text(
            "Late by {hours:.2f} h; points deducted: {penalty:g}.",
            "Spóźnienie: {hours:.2f} h; odjęte punkty: {penalty:g}.",
            hours=max(seconds_late / 3600, 0.01),
            penalty=sum(penalties.values()),
        )
        notes.insert(0, late_note)
    status: Status = "unreadable"
    reasons = []
    if not (record and record.is_unreadable) or any(answer.is_manual for answer in answers):
        reasons = list(dict.fromkeys(_list_review_reasons(answers, stored)))
        status = "review" if reasons else "graded"
    file_digests = record.file_digests if record else {}
    return FinalGrade(
        submission, status, sum(points.values()), reasons, notes, answers, penalties, file_digests
    )


def _compute_final_answer_grade(
    answer: AnswerGrade, stored: StoredSubmission, is_stock: bool
) -> FinalAnswerGrade:
    comment = stored.comments.get(answer.key, "")
    if not answer.grade_id:
        return FinalAnswerGrade(answer, 0.0, False, comment, ())
    grade = stored.grades.get(answer.grade_key, StoredGrade())
    score = grade.auto_score if grade.manual_score is None else grade.manual_score
    is_open = grade.needs_manual_grade and grade.manual_score in (
        answer.flagged_manual_score,
        *answer.merged_scores,
    )
    reasons = answer.review_reasons + answer.change_reasons if is_open else ()
    if not answer.points:
        # The question is dropped, or never had points.
        return FinalAnswerGrade(answer, grade.extra_credit or 0.0, False, comment, reasons)
    if score is not None and score > answer.points:
        reasons += (
            localize_text(
                "{name} has {score:g} points, but is worth {points:g}.",
                "Odpowiedź {name} ma {score:g} pkt, a jest warta {points:g}.",
                name=answer.title,
                score=score,
                points=answer.points,
            ),
        )
    # Stock autograde sets this on a manual score whenever it grades the notebook again.
    if is_stock and grade.needs_manual_grade and score is not None:
        reasons += (_FORMGRADER_FLAG(),)
    if score is not None:
        score += grade.extra_credit or 0.0
    return FinalAnswerGrade(
        answer, score, grade.manual_score is not None, comment, reasons, grade.manual_score
    )


def _list_review_reasons(answers: list[FinalAnswerGrade], stored: StoredSubmission) -> Iterator[str]:
    yield from (reason for answer in answers for reason in answer.review_reasons)
    if titles := [a.answer.title for a in answers if a.score is None and not a.review_reasons]:
        yield localize_text(
            "Awaiting points: {names}.",
            "Do ręcznej oceny: {names}.",
            names=", ".join(titles),
        )
    if stored.is_flagged:
        yield _FORMGRADER_FLAG()
