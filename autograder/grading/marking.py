"""Which answers a marking page shows, and how they are divided among assistants. No I/O is done here."""

from collections.abc import Sequence

from autograder.grading.final_grades import FinalAnswerGrade, FinalGrade


def get_marking_id(grade: FinalGrade) -> str:
    """Return the id that a marks file uses for the student. `grade --sheet` does not change it."""
    return grade.submission.submitter.download_id or grade.student_id


def list_markable_answers(grade: FinalGrade) -> list[FinalAnswerGrade]:
    """Return the answers that have points, are not blank, and get no automatic score."""
    return [
        final
        for final in grade.answers
        if final.answer.points and final.answer.digest and final.answer.score is None
    ]


def needs_mark(final: FinalAnswerGrade) -> bool:
    """Return whether `final` has no score, or a score for an earlier answer or for other points."""
    return final.score is None or any(text in final.review_reasons for text in final.answer.change_reasons)


def count_pending_answers(grades: Sequence[FinalGrade]) -> int:
    return sum(needs_mark(final) for grade in grades for final in list_markable_answers(grade))


def is_only_awaiting_points(grade: FinalGrade) -> bool:
    """Return whether unscored answers are the only reason for the status "review"."""
    return (
        grade.status == "review"
        and len(grade.reasons) == 1
        and any(final.score is None for final in grade.answers)
        and not any(final.review_reasons for final in grade.answers)
    )


def list_problem_grades(grades: Sequence[FinalGrade]) -> list[FinalGrade]:
    """Return the grades that routine marking will not make final."""
    return [grade for grade in grades if grade.status != "graded" and not is_only_awaiting_points(grade)]


def split_into_shares(grades: Sequence[FinalGrade], share_count: int) -> list[list[FinalGrade]]:
    """Return at most `share_count` non-empty shares, with nearly equal numbers of pending answers."""
    markable_grades = sorted(filter(list_markable_answers, grades), key=lambda g: -count_pending_answers([g]))
    return [markable_grades[index::share_count] for index in range(min(share_count, len(markable_grades)))]
