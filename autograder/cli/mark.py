"""The `autograder mark` command."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from actlab.language import localize_text
from autograder.cli.common import CourseArgument, NameOption, open_assignment
from autograder.cli.terminal import print_line
from autograder.errors import CourseError

if TYPE_CHECKING:
    from autograder.course.model import Assignment


def run_mark_command(
    course: CourseArgument,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="The marks files, with --merge.")
    ] = None,
    name: NameOption = None,
    shares: Annotated[int | None, typer.Option(min=1, help="The number of assistants. Default: 1.")] = None,
    merge: Annotated[bool, typer.Option("--merge", help="Merge each FILE into the gradebook.")] = False,
) -> None:
    """Write pages for marking written answers by question, or merge the marks that they saved."""
    from autograder.grading.lock import lock_assignment

    with open_assignment(course, name) as assignment:
        if merge != bool(files):
            raise CourseError(
                localize_text(
                    "To merge marks, give both --merge and the marks files.",
                    "Aby scalić oceny, podaj zarówno opcję --merge, jak i pliki ocen.",
                )
            )
        with lock_assignment(assignment):
            if files:
                merge_marks_files(assignment, files)
            if shares or not files:
                _write_pages(assignment, shares or 1)


def merge_marks_files(assignment: Assignment, paths: Sequence[Path]) -> None:
    """Merge `paths`, refresh the results and print a summary. Call it inside `lock_assignment`."""
    from autograder.grading.mark_merging import merge_marks
    from autograder.grading.marking import count_pending_answers
    from autograder.reports.results import write_reports

    summary = merge_marks(assignment, paths)
    if summary.applied_count or summary.unchanged_count:
        write_reports(assignment, summary.grades)
    totals = localize_text(
        "Marks applied: {applied}, already merged: {unchanged}, not applied: {rejected}. "
        "Answers left to mark: {pending}.",
        "Oceny wpisane: {applied}, scalone wcześniej: {unchanged}, odrzucone: {rejected}. "
        "Odpowiedzi do oceny: {pending}.",
        applied=summary.applied_count,
        unchanged=summary.unchanged_count,
        rejected=len(summary.rejections),
        pending=count_pending_answers(summary.grades),
    )
    print_line(totals, bold=True)
    for rejection in summary.rejections:
        print_line(f"  {rejection}", color="yellow")


def _write_pages(assignment: Assignment, share_count: int) -> None:
    from autograder.grading.final_grades import load_final_grades
    from autograder.grading.messages import format_names
    from autograder.reports.marking import write_marking_pages

    grades = load_final_grades(assignment)
    pending_counts = write_marking_pages(assignment, grades, share_count)
    if not pending_counts:
        raise CourseError(
            localize_text(
                "“{name}” has no written answers to mark. They need points, and `autograder grade` must run "
                "first.",
                "W zadaniu „{name}” nie ma odpowiedzi opisowych do oceny. Muszą być punktowane, a najpierw "
                "trzeba uruchomić `autograder grade`.",
                name=assignment.name,
            )
        )
    for path, count in pending_counts.items():
        print_line(
            localize_text("{path} (to mark: {count})", "{path} (do oceny: {count})", path=path, count=count)
        )
    if outdated_ids := [g.student_id for g in grades if g.status == "outdated" and g.submission.files]:
        warning = localize_text(
            "Left out until `autograder grade` runs again: {names}.",
            "Pominięte do czasu ponownego uruchomienia `autograder grade`: {names}.",
            names=format_names(outdated_ids),
        )
        print_line(warning, color="yellow")
