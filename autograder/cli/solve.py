"""The `autograder solve` command."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.common import CourseArgument, NameOption, open_assignment


def run_solve_command(
    course: CourseArgument,
    student_number: Annotated[str, typer.Option(help="As the student enters it in the notebook.")],
    output: Annotated[Path, typer.Option(metavar="DIRECTORY", help="Where to write the notebooks.")],
    name: NameOption = None,
) -> None:
    """Write one student's variant of a personal assignment, solved, with the working."""
    from autograder.course.variants import write_solved_notebooks

    with open_assignment(course, name) as assignment:
        for path in write_solved_notebooks(assignment, student_number, output):
            typer.echo(path)
