"""The `autograder init` command."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.common import (
    ChaptersOption,
    CourseArgument,
    DueOption,
    LanguageOption,
    handle_command_errors,
)
from autograder.cli.release import print_release_summary


def run_init_command(
    course: CourseArgument,
    language: LanguageOption = None,
    name: Annotated[str, typer.Option(help="The new assignment's name.")] = "activations",
    chapters: ChaptersOption = None,
    core: Annotated[bool, typer.Option("--core", help="Leave out optional chapters and sections.")] = False,
    variants: Annotated[
        bool, typer.Option("--variants", help="Give each student their own exercises.")
    ] = False,
    written: Annotated[bool, typer.Option("--written", help="Give points for written answers.")] = False,
    due: DueOption = None,
    exercises: Annotated[Path | None, typer.Option(help="A Python file with your own EXERCISES.")] = None,
    notebooks: Annotated[
        list[Path] | None, typer.Option("--notebook", help="Your notebook that asks them. Repeatable.")
    ] = None,
) -> None:
    """Make an nbgrader course with a released assignment, or add an assignment to a course."""
    from autograder.course.create import create_assignment
    from autograder.course.release import parse_due_date

    with handle_command_errors(course, language):
        due_date = None if due is None else parse_due_date(due)
        assignment = create_assignment(
            course,
            name,
            chapters,
            written,
            due_date,
            exercises,
            notebooks or (),
            core=core,
            variants=variants,
        )
        print_release_summary(assignment, due_date)
