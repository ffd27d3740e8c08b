"""The `autograder exam` command."""

import secrets
from pathlib import Path
from typing import Annotated

import typer

from actlab.language import localize_text
from autograder.cli.common import LanguageOption, handle_command_errors

# Too many to try them all against a known question.
_RANDOM_SEED_LIMIT = 10**15


def run_exam_command(
    directory: Annotated[Path, typer.Argument(help="Where to write. A different exam is never replaced.")],
    chapters: Annotated[str | None, typer.Option(help="Such as 2-5 or 2,4,7. Default: 1-7.")] = None,
    version_count: Annotated[
        int, typer.Option("--versions", min=1, max=200, help="The number of printable versions.")
    ] = 4,
    language: LanguageOption = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The same seed gives the same files. Default: a random one.")
    ] = None,
) -> None:
    """Make printable versions of a short test, their key, and a question bank for Moodle."""
    from autograder.course.chapters import parse_chapter_numbers
    from autograder.reports.exam.composition import DEFAULT_CHAPTER_NUMBERS, compose_exam
    from autograder.reports.exam.documents import (
        BANK_FILENAME,
        KEY_FILENAME,
        VERSION_FILENAME,
        render_documents,
    )
    from autograder.reports.exam.output import write_documents

    with handle_command_errors(directory, language):
        exam = compose_exam(
            DEFAULT_CHAPTER_NUMBERS if chapters is None else parse_chapter_numbers(chapters),
            version_count,
            secrets.randbelow(_RANDOM_SEED_LIMIT) if seed is None else seed,
        )
        documents = render_documents(exam)
        write_documents(directory, documents)
        typer.echo(
            localize_text(
                "Print from a browser: {version} (versions: {version_count}, questions: {question_count})\n"
                "Key, with the seed: {key}\nMoodle question bank: {bank} (questions: {bank_size})",
                "Drukuj z przeglądarki: {version} (wersje: {version_count}, pytania: {question_count})\n"
                "Klucz z ziarnem losowości: {key}\nBaza pytań Moodle: {bank} (pytania: {bank_size})",
                version=directory / VERSION_FILENAME.format("*"),
                version_count=version_count,
                question_count=len(exam.templates),
                key=directory / KEY_FILENAME,
                bank=directory / BANK_FILENAME,
                bank_size=sum(map(len, exam.bank.values())),
            )
        )
