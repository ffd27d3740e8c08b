"""Merging a new grading record with the previous one and with what a person entered. No I/O is done here."""

from msgspec import structs

from actlab.language import localize_text
from autograder.course.gradebook import CellKey, StoredGrade, StoredSubmission
from autograder.grading.record import AnswerGrade, GradingRecord, flag_for_review

# It differs from every answer's digest.
_UNKNOWN_DIGEST = "unknown"


def reconcile_record(
    record: GradingRecord, previous: GradingRecord | None, stored: StoredSubmission | None
) -> tuple[GradingRecord, dict[CellKey, StoredGrade]]:
    """Return `record` with the review reasons that arise from changes, and the grades to store.

    Manual scores and comments stay. Reconciling the same result again reopens no resolved review.
    """
    stored_grades, comments = (stored.grades, stored.comments) if stored else ({}, {})
    previous_answers = {answer.key: answer for answer in previous.answers} if previous and stored else {}
    is_same_submission = bool(
        previous and previous.inputs.submission_digest == record.inputs.submission_digest
    )
    is_new_release = bool(previous and previous.inputs.grader_digest != record.inputs.grader_digest)
    has_same_files = is_same_submission or bool(
        previous and previous.contents_digest and previous.contents_digest == record.contents_digest
    )
    answers = []
    ungraded_reasons: list[str] = []
    for answer in record.answers:
        previous_answer = previous_answers.get(answer.key)
        grade = stored_grades.get(answer.grade_key, StoredGrade())
        if previous_answer and is_same_submission:
            previous_answer = previous_answers[answer.key] = _copy_digest_and_reasons(
                previous_answer, answer, is_new_release
            )
        elif (
            previous_answer
            and not has_same_files
            and _may_depend_on_other_files(answer, previous_answer, grade)
        ):
            previous_answer = previous_answers[answer.key] = structs.replace(
                previous_answer, digest=_UNKNOWN_DIGEST
            )
        reasons = _list_change_reasons(
            answer, previous_answer, grade, bool(comments.get(answer.key)), record.is_unreadable
        )
        answers.append(structs.replace(answer, change_reasons=reasons))
        if not answer.grade_id:
            ungraded_reasons += reasons
    # formgrader can resolve a review only on a cell that has points.
    for reason in ungraded_reasons:
        answers = flag_for_review(answers, reason)
    new_grades = {}
    for index, answer in enumerate(answers):
        grade = stored_grades.get(answer.grade_key, StoredGrade())
        previous_answer = previous_answers.get(answer.key)
        if previous_answer and _keeps_review_state(answer, previous_answer, grade):
            answer = structs.replace(answer, merged_scores=previous_answer.merged_scores)
            flagged_manual_score, needs_manual_grade = (
                previous_answer.flagged_manual_score,
                grade.needs_manual_grade,
            )
        else:
            is_unscored = answer.score is None and grade.manual_score is None
            flagged_manual_score = grade.manual_score
            needs_manual_grade = bool(is_unscored or answer.review_reasons or answer.change_reasons)
        answers[index] = structs.replace(answer, flagged_manual_score=flagged_manual_score)
        if answer.grade_id:
            new_grades[answer.grade_key] = StoredGrade(answer.score, needs_manual_grade=needs_manual_grade)
    return structs.replace(record, answers=tuple(answers)), new_grades


def _copy_digest_and_reasons(previous: AnswerGrade, answer: AnswerGrade, is_new_release: bool) -> AnswerGrade:
    """Return `previous` with the digest and the reasons' text of `answer`, which vary between releases."""
    is_reworded = is_new_release and len(previous.review_reasons) == len(answer.review_reasons)
    reasons = answer.review_reasons if is_reworded else previous.review_reasons
    return structs.replace(previous, digest=answer.digest, review_reasons=reasons)


def _may_depend_on_other_files(answer: AnswerGrade, previous: AnswerGrade, grade: StoredGrade) -> bool:
    """Return whether a person gave points for something outside the cell, such as a PDF or a helper."""
    has_manual_points = grade.manual_score is not None or bool(grade.extra_credit)
    return has_manual_points and (
        not answer.digest or (answer.score, answer.mistake) != (previous.score, previous.mistake)
    )


def _list_change_reasons(
    answer: AnswerGrade,
    previous: AnswerGrade | None,
    grade: StoredGrade,
    has_comment: bool,
    is_unreadable: bool,
) -> tuple[str, ...]:
    reasons: list[str] = []
    if previous and previous.digest == answer.digest:
        reasons += previous.change_reasons
    elif grade.manual_score is not None or grade.extra_credit or has_comment:
        reasons.append(
            localize_text(
                "{name} has changed since it was marked or commented on by hand.",
                "Odpowiedź {name} zmieniła się po ręcznej ocenie lub komentarzu.",
                name=answer.title,
            )
        )
    elif previous and previous.digest and not answer.digest and not is_unreadable:
        reasons.append(
            localize_text(
                "{name} was answered in the earlier version, but not in this one.",
                "Odpowiedź {name} była w poprzedniej wersji pracy, a w tej jej nie ma.",
                name=answer.title,
            )
        )
    if previous and answer.points not in (previous.points, 0) and grade.manual_score is not None:
        reasons.append(
            localize_text(
                "{name} was marked by hand out of {previous:g} points, and is now worth {points:g}.",
                "Odpowiedź {name} oceniono ręcznie w skali do {previous:g} pkt, "
                "a teraz jest warta {points:g}.",
                name=answer.title,
                previous=previous.points,
                points=answer.points,
            )
        )
    return tuple(dict.fromkeys(reasons))


def _keeps_review_state(answer: AnswerGrade, previous: AnswerGrade, grade: StoredGrade) -> bool:
    """Return whether a person's decision on `previous`, or its absence, also applies to `answer`."""
    if (answer.digest, answer.points, answer.change_reasons) != (
        previous.digest,
        previous.points,
        previous.change_reasons,
    ):
        return False
    has_same_findings = answer.review_reasons == previous.review_reasons
    return has_same_findings and answer.score == previous.score == grade.auto_score
