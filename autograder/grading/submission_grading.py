"""From one submission's files to its grading record."""

from collections.abc import Sequence

from msgspec import structs

from actlab.files.archive import FileEntry
from autograder.grading import messages
from autograder.grading.attempt_grading import create_unscored_answers, grade_attempt
from autograder.grading.contents import read_contents
from autograder.grading.matching import match_notebooks
from autograder.grading.notebook_spec import NotebookSpec
from autograder.grading.record import AnswerGrade, GradingRecord, flag_for_review
from autograder.grading.submissions import Submission
from autograder.sandbox.launcher import Launcher

MAX_GRADED_COPY_COUNT = 4


def grade_submission(
    launcher: Launcher,
    submission: Submission,
    specs: Sequence[NotebookSpec],
    support_files: Sequence[FileEntry],
) -> GradingRecord:
    contents = read_contents(submission.files, submission.rejected_files)
    matches_by_spec = {spec: match_notebooks(spec, contents.notebooks) for spec in specs}
    matched_files = {
        attempt.file for matches in matches_by_spec.values() for attempt in matches.solved + matches.blank
    }
    if not matched_files:
        return create_unreadable_record(submission, specs, messages.describe_unreadable_submission(contents))
    ungraded_names = [
        *contents.damaged_files,
        *contents.documents,
        *(
            file.name
            for file in contents.notebooks
            if file not in matched_files and not file.notebook.chapter
        ),
    ]
    all_answers: list[AnswerGrade] = []
    file_digests = {}
    notes = messages.describe_unread_files(contents.damaged_files)
    for spec, matches in matches_by_spec.items():
        # A blank notebook may pass an ordinary test, lack its number, or hold a deleted answer's verdict.
        attempts = (
            matches.solved[:MAX_GRADED_COPY_COUNT]
            or [
                attempt
                for attempt in matches.blank
                if spec.source.other_tests or spec.source.variant_key or attempt.file.notebook.saved_verdicts
            ][:1]
        )
        if attempts:
            grades = [grade_attempt(launcher, attempt, contents.files, support_files) for attempt in attempts]
            grade = max(grades, key=lambda grade: grade.score)
            answers, fields = grade.answers, {"notebook": spec.name, "file": grade.attempt.file.name}
            notes += grade.notes
            if matches.solved:
                file_digests[spec.name] = grade.attempt.file.digest
            if len(matches.solved) > 1:
                names = messages.format_names([attempt.file.name for attempt in matches.solved])
                answers = flag_for_review(answers, messages.DIFFERENT_COPIES(names=names, **fields))
            elif matches.is_in_other_chapter:
                notes.append(messages.FOUND_IN_OTHER_CHAPTER(**fields))
            elif matches.solved and matches.blank:
                notes.append(messages.BLANK_COPY(**fields))
        else:
            answers = [
                structs.replace(
                    answer, score=None if ungraded_names and answer.points else 0.0, verdict="missing"
                )
                for answer in create_unscored_answers(spec)
            ]
        if ungraded_names and not matches.solved:
            answers = flag_for_review(
                answers, messages.MAY_BE_IN_FILES(names=messages.format_names(ungraded_names))
            )
        all_answers += answers
    lost_points = any(answer.score not in (None, answer.points) for answer in all_answers)
    if contents.damaged_files and lost_points and not any(answer.review_reasons for answer in all_answers):
        reason = messages.MAY_BE_IN_FILES(names=messages.format_names(list(contents.damaged_files)))
        all_answers = flag_for_review(all_answers, reason)
    if names := ", ".join(
        s.name for s, matches in matches_by_spec.items() if not matches.solved + matches.blank
    ):
        notes.insert(0, messages.NOT_SUBMITTED(names=names))
    return GradingRecord(submission.student_id, tuple(all_answers), tuple(notes), file_digests=file_digests)


def create_unreadable_record(
    submission: Submission, specs: Sequence[NotebookSpec], cause: str
) -> GradingRecord:
    answers = tuple(
        structs.replace(answer, score=None) for spec in specs for answer in create_unscored_answers(spec)
    )
    return GradingRecord(submission.student_id, answers, (cause,), is_unreadable=True)
