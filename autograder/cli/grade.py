"""The `autograder grade` command."""

from collections import Counter
from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from actlab.language import localize_text
from autograder.cli.common import CourseArgument, NameOption, open_assignment
from autograder.cli.terminal import print_line
from autograder.errors import CourseError

if TYPE_CHECKING:
    from autograder.course.model import Assignment
    from autograder.grading.grading_run import GradingSummary

MAX_LISTED_SUBMISSIONS = 15


def run_grade_command(
    course: CourseArgument,
    download: Annotated[
        Path | None, typer.Argument(help="A zip or a directory. Default: what is in the course's submitted/.")
    ] = None,
    name: NameOption = None,
    sheet: Annotated[
        Path | None, typer.Option(help="The grade sheet, for identities, groups, drafts and times.")
    ] = None,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Give students' code your files and your network.")
    ] = False,
) -> None:
    """Grade a class: write the gradebook, grades.csv, feedback pages and a report."""
    from autograder.sandbox.launcher import Launcher

    hidden_paths = None if unconfined else list(filter(None, [course, download, sheet]))
    with open_assignment(course, name) as assignment, Launcher(hidden_paths) as launcher:
        from autograder.course.settings import update_course_settings
        from autograder.grading.grading_run import grade_assignment
        from autograder.grading.lock import lock_assignment
        from autograder.reports.results import write_results

        with lock_assignment(assignment), _translate_sandbox_errors(), _show_progress() as report:
            summary = grade_assignment(assignment, launcher, download, sheet, report)
            write_results(assignment, summary.grades)
            update_course_settings(assignment.course)
        _print_summary(assignment, summary)


@contextmanager
def _translate_sandbox_errors() -> Generator[None]:
    """Turn the sandbox's failures into CourseError."""
    from autograder.sandbox.launcher import ConfinementError
    from autograder.sandbox.worker import SandboxError

    try:
        yield
    except ConfinementError as error:
        raise CourseError(
            localize_text(
                "Students' code cannot be confined on this system ({cause}), so nothing was graded. "
                "Grade on Linux 5.13 or newer with Landlock and libseccomp: in WSL 2 on Windows, or in a "
                "container on macOS. Or pass --unconfined, which gives their code your files and network.",
                "W tym systemie nie da się odizolować kodu studentów ({cause}), więc niczego nie oceniono. "
                "Oceniaj w Linuksie 5.13 lub nowszym, z Landlockiem i libseccomp: w Windows przez WSL 2, "
                "w macOS w kontenerze. Możesz też podać --unconfined, ale wtedy ich kod ma dostęp do twoich "
                "plików i do sieci.",
                cause=error,
            )
        ) from error
    except (SandboxError, OSError) as error:
        raise CourseError(
            localize_text(
                "Grading stopped: {cause}. Run the same command again to go on from here.",
                "Przerwano ocenianie: {cause}. Uruchom to samo polecenie, aby je dokończyć.",
                cause=error,
            )
        ) from error


@contextmanager
def _show_progress() -> Generator[Callable[[int, int], object]]:
    """The bar appears at the first report, so a run that grades nothing has none."""

    @cache
    def start_bar() -> Callable[..., None]:
        from rich import get_console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

        columns = (
            localize_text("Grading", "Ocenianie"),
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
        )
        # Without a refresh thread, which must not hold a lock when grading forks.
        progress = Progress(*columns, auto_refresh=False, disable=not get_console().is_terminal)
        return partial(cleanup.enter_context(progress).update, progress.add_task(""), refresh=True)

    with ExitStack() as cleanup:
        yield lambda completed, total: start_bar()(completed=completed, total=total)


def _print_summary(assignment: Assignment, summary: GradingSummary) -> None:
    from autograder.grading.marking import count_pending_answers, is_only_awaiting_points, list_problem_grades
    from autograder.reports.feedback_archive import FEEDBACK_ARCHIVE_FILENAME
    from autograder.reports.grades_csv import GRADES_FILENAME
    from autograder.reports.overview import MARKING_PAGE_PATH
    from autograder.reports.pages import REPORT_FILENAME

    status_counts = Counter(grade.status for grade in summary.grades)
    awaiting_count = sum(map(is_only_awaiting_points, summary.grades))
    totals = localize_text(
        "Submissions: {total} ({unchanged} unchanged). Graded: {graded}, for review: {review}, "
        "unreadable: {unreadable}.",
        "Prace: {total} (bez zmian: {unchanged}). Ocenione: {graded}, do przejrzenia: {review}, "
        "nieczytelne: {unreadable}.",
        total=len(summary.grades),
        unchanged=summary.unchanged_count,
        graded=status_counts["graded"],
        review=status_counts["review"] - awaiting_count,
        unreadable=status_counts["unreadable"],
    )
    if awaiting_count:
        totals += localize_text(
            " Only awaiting points: {count}.", " Czekające tylko na punkty: {count}.", count=awaiting_count
        )
    print_line(totals, bold=True)
    problem_grades = list_problem_grades(summary.grades)
    for grade in problem_grades[:MAX_LISTED_SUBMISSIONS]:
        print_line(f"  {grade.student_id} {grade.submission.submitter.name}".rstrip() + f": {grade.note}")
    if len(problem_grades) > MAX_LISTED_SUBMISSIONS:
        print_line(localize_text("  … and the rest in the report.", "  … pozostałe są w raporcie."))
    for warning in summary.warnings:
        print_line(warning, color="yellow")
    for label, path in (
        (localize_text("Grades", "Oceny"), assignment.results_directory / GRADES_FILENAME),
        (localize_text("Report", "Raport"), assignment.results_directory / REPORT_FILENAME),
        (
            localize_text("Feedback", "Informacje zwrotne"),
            assignment.results_directory / FEEDBACK_ARCHIVE_FILENAME,
        ),
    ):
        print_line(f"{label}: {path}")
    if pending_count := count_pending_answers(summary.grades):
        print_line(
            localize_text(
                "Answers to mark ({count}): {path}",
                "Odpowiedzi do oceny ({count}): {path}",
                count=pending_count,
                path=assignment.results_directory / MARKING_PAGE_PATH,
            )
        )
