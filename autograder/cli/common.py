"""The arguments, the options and the error handler that the instructor's commands share."""

import logging
from collections.abc import Generator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from actlab.language import localize_text, override_language, use_language
from actlab.workspace.defaults import get_system_language
from autograder.errors import CourseError, UserError

if TYPE_CHECKING:
    from autograder.course.model import Assignment, Course

CourseArgument = Annotated[Path, typer.Argument(metavar="COURSE", help="The nbgrader course directory.")]
NameOption = Annotated[str | None, typer.Option(help="The assignment, if the course has several.")]
LanguageOption = Annotated[
    Literal["en", "pl"] | None, typer.Option("--lang", help="Default: the course's, or else the system's.")
]
ChaptersOption = Annotated[
    str | None, typer.Option(help="Such as 2-5 or 2,4,7. Default: all that have exercises.")
]
DueOption = Annotated[
    str | None, typer.Option(help='2030-01-31 or "2030-01-31 18:00", in this computer\'s time zone.')
]


@contextmanager
def handle_command_errors(course: Path, language: str | None = None) -> Generator[None]:
    """Run a command in `language`, by default that of the course.

    A user, gradebook or file error prints its cause, with no traceback, and exits with status 1.
    """
    # nbgrader logs a failed commit's traceback to this logger before it raises.
    logging.getLogger("tornado.application").setLevel(logging.CRITICAL)
    with override_language(language or _detect_language(_try_load_course(course))):
        try:
            yield
        except Exception as error:
            if (message := _describe_error(error)) is None:
                raise
            typer.echo(message, err=True)
            raise typer.Exit(1) from None


@contextmanager
def open_assignment(course_directory: Path, name: str | None) -> Generator[Assignment]:
    """Like `handle_command_errors`, but yield the assignment and use its language."""
    from autograder.course.model import Course

    course = _try_load_course(course_directory)
    with handle_command_errors(course_directory, _detect_language(course)):
        # A second attempt raises the first one's error, now in the right language.
        assignment = (course or Course(course_directory)).find_assignment(name)
        use_language(assignment.language)
        yield assignment


def parse_pairs(option: str, texts: Sequence[str] | None) -> dict[str, str]:
    """Parse the values of a repeatable NAME=VALUE option."""
    pairs = {}
    for text in texts or ():
        name, _, value = (part.strip() for part in text.rpartition("="))
        if not name or not value:
            raise CourseError(
                localize_text(
                    "{option} takes NAME=VALUE, not “{text}”.",
                    "Opcja {option} przyjmuje NAZWA=WARTOŚĆ, a nie „{text}”.",
                    option=option,
                    text=text,
                )
            )
        pairs[name] = value
    return pairs


def parse_number_pairs(option: str, texts: Sequence[str] | None) -> dict[str, float]:
    from autograder.lms.sheets import parse_number

    numbers = {}
    for name, text in parse_pairs(option, texts).items():
        if (number := parse_number(text)) is None:
            raise CourseError(
                localize_text(
                    "{option} takes a number that is not negative, not “{text}”.",
                    "Opcja {option} przyjmuje liczbę nieujemną, a nie „{text}”.",
                    option=option,
                    text=text,
                )
            )
        numbers[name] = number
    return numbers


def _describe_error(error: Exception) -> str | None:
    """Return None for an internal error, which keeps its traceback."""
    from autograder.course.database import describe_database_error

    if isinstance(error, UserError):
        return str(error)
    # Windows refuses to replace a file that another process has open.
    if isinstance(error, PermissionError) and error.filename2:
        return localize_text(
            "Cannot replace {path}. If a spreadsheet or another program has it open, close it and repeat "
            "the command.",
            "Nie można zastąpić pliku {path}. Jeśli jest otwarty w arkuszu kalkulacyjnym lub innym "
            "programie, zamknij go i powtórz polecenie.",
            path=error.filename2,
        )
    if isinstance(error, OSError):
        return localize_text("Cannot use a file: {error}", "Nie można użyć pliku: {error}", error=error)
    return describe_database_error(error)


def _try_load_course(course_directory: Path) -> Course | None:
    from autograder.course.model import Course

    with suppress(UserError, OSError):
        return Course(course_directory)
    return None


def _detect_language(course: Course | None) -> str:
    with suppress(UserError, OSError):
        for assignment in map(course.find_assignment, course.list_assignment_names()) if course else ():
            if assignment.exercises:
                return assignment.language
    return get_system_language()
