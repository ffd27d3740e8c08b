"""The `autograder release` command."""

from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from actlab.language import localize_text
from autograder.cli.common import (
    CourseArgument,
    DueOption,
    NameOption,
    open_assignment,
    parse_number_pairs,
    parse_pairs,
)

if TYPE_CHECKING:
    from autograder.course.model import Assignment


def run_release_command(
    course: CourseArgument,
    name: NameOption = None,
    due: DueOption = None,
    points: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=POINTS", help="NAME is a column of grades.csv. Repeatable."),
    ] = None,
    drop: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Make it worth 0. Repeatable.")
    ] = None,
    late_penalty: Annotated[
        float | None,
        typer.Option(metavar="PERCENT", help="Of the score, for each day begun after the due date."),
    ] = None,
    extend: Annotated[
        list[str] | None, typer.Option(metavar="STUDENT=DATE", help="One student's own due date. Repeatable.")
    ] = None,
    question: Annotated[
        list[Path] | None, typer.Option(metavar="FILE.md", help="Add a written question. Repeatable.")
    ] = None,
    exercises: Annotated[Path | None, typer.Option(help="A Python file with your own EXERCISES.")] = None,
    notebooks: Annotated[
        list[Path] | None, typer.Option("--notebook", help="Add your notebook that asks them. Repeatable.")
    ] = None,
) -> None:
    """Change an assignment's points, questions or dates, and make the students' notebooks again."""
    from autograder.course.policy import AssignmentChanges, apply_changes
    from autograder.course.release import parse_due_date, release_assignment
    from autograder.grading.extensions import grant_extensions

    with open_assignment(course, name) as assignment:
        due_date = None if due is None else parse_due_date(due)
        extensions = {key: parse_due_date(text) for key, text in parse_pairs("--extend", extend).items()}
        new_points = parse_number_pairs("--points", points) | dict.fromkeys(drop or (), 0.0)
        edits = AssignmentChanges(new_points, late_penalty, question or (), exercises, notebooks or ())
        with ExitStack() as rollback:
            assignment = apply_changes(assignment, edits, rollback)
            changes, edits_directory = release_assignment(assignment, due_date)
            rollback.pop_all()
        print_release_summary(assignment, due_date)
        if extensions:
            grant_extensions(assignment, extensions)
            for key, date in extensions.items():
                typer.echo(f"  {key}: {date:%Y-%m-%d %H:%M %Z}")
        if edits_directory:
            typer.echo(
                localize_text(
                    "Files that were added or changed in release/ are now in {path}\n"
                    "To give them to students, make the change in {source} and release again.",
                    "Pliki dodane lub zmienione w release/ są teraz w {path}\n"
                    "Aby trafiły do studentów, wprowadź zmianę w {source} i wydaj zadanie ponownie.",
                    path=edits_directory,
                    source=assignment.get_directory("source"),
                )
            )
        if changes.backup_path:
            typer.echo(
                localize_text(
                    "Removed cells had manual points or comments. The previous gradebook is saved as {path}",
                    "Usunięte komórki miały ręcznie wpisane punkty lub komentarze. "
                    "Poprzedni dziennik ocen zapisano jako {path}",
                    path=changes.backup_path,
                )
            )
        if changes.needs_regrading:
            typer.echo(
                localize_text(
                    "The questions or their points changed after grading. Run `autograder grade` again.",
                    "Po ocenieniu zmieniły się pytania lub punkty. Uruchom ponownie `autograder grade`.",
                )
            )


def print_release_summary(assignment: Assignment, due_date: datetime | None) -> None:
    from autograder.course.student_zip import get_repository_url, get_student_zip_path

    with assignment.course.open_gradebook() as gradebook:
        max_score = gradebook.find_assignment(assignment.name).max_score
    typer.echo(
        localize_text(
            "Assignment “{name}” is ready.\n"
            "Notebooks: {notebook_count}, exercises: {exercise_count}, points: {max_score:g}.\n"
            "Give students {zip_path}\nIt holds their instructions and what is in {directory}\n"
            "Keep the rest of the course directory to yourself.",
            "Zadanie „{name}” jest gotowe.\n"
            "Notatniki: {notebook_count}, ćwiczenia: {exercise_count}, punkty: {max_score:g}.\n"
            "Studentom przekaż plik {zip_path}\nJest w nim instrukcja i zawartość folderu {directory}\n"
            "Reszty folderu kursu nie udostępniaj.",
            name=assignment.name,
            notebook_count=len(assignment.notebooks),
            exercise_count=len(assignment.exercises),
            max_score=max_score,
            directory=assignment.get_directory("release"),
            zip_path=get_student_zip_path(assignment),
        )
    )
    if not get_repository_url(assignment.course):
        typer.echo(
            localize_text(
                "For a Binder link in the instructions, set c.Actlab.repository_url in nbgrader_config.py.",
                "Aby instrukcja miała link do Bindera, ustaw c.Actlab.repository_url w nbgrader_config.py.",
            )
        )
    if due_date:
        typer.echo(
            localize_text("Due: {due:%Y-%m-%d %H:%M %Z}", "Termin: {due:%Y-%m-%d %H:%M %Z}", due=due_date)
        )
