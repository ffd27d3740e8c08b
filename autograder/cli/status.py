"""`autograder status`: a learner's progress, in a terminal."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from actlab.language import localize_text, override_language
from actlab.workspace.defaults import get_default_directory, get_system_language
from actlab.workspace.install import detect_workspace_language
from autograder.cli.terminal import print_line
from autograder.jupyter.progress import (
    STATE_LABELS,
    ChapterProgress,
    format_exercise_name,
    format_next_step,
    format_totals,
    read_progress,
)

_STATE_COLORS = {"right": "green", "fragile": "yellow", "wrong": "red", "unchecked": "blue"}


def run_status_command(
    directory: Annotated[
        Path | None,
        typer.Argument(help="Default: this directory if it holds chapters, or else actlab's default."),
    ] = None,
    lang: Annotated[Literal["en", "pl"] | None, typer.Option(help="Default: the notebooks'.")] = None,
) -> None:
    """Show which exercises are right, fragile, wrong, not checked or untried, and what to do next."""
    directory = (
        directory or (Path.cwd() if detect_workspace_language(Path.cwd()) else get_default_directory())
    ).expanduser()
    with override_language(lang or detect_workspace_language(directory) or get_system_language()):
        chapters = read_progress(directory)
        if not any((directory / chapter.filename).exists() for chapter in chapters):
            message = localize_text(
                "There are no chapters in {directory}. "
                "Name the directory with your notebooks, or run `actlab` first.",
                "W {directory} nie ma rozdziałów. "
                "Podaj katalog ze swoimi notatnikami albo najpierw uruchom `actlab`.",
                directory=directory,
            )
            typer.echo(message, err=True)
            raise typer.Exit(1)
        typer.echo(localize_text("Saved work in {path}", "Praca zapisana w {path}", path=directory.resolve()))
        for chapter in chapters:
            _print_chapter(chapter)
        next_step = format_next_step(chapters, lambda chapter: chapter.filename)
        typer.echo(f"\n{format_totals(chapters)}\n{localize_text('Next:', 'Co dalej:')} {next_step}")


def _print_chapter(chapter: ChapterProgress) -> None:
    typer.secho(f"\n{chapter.title}", bold=True)
    if chapter.read_error:
        typer.echo(f"  {chapter.filename}: {chapter.read_error}")
        return
    label_width = max(len(label()) for label in STATE_LABELS.values())
    for progress in chapter.exercises:
        label = STATE_LABELS[progress.state]().ljust(label_width)
        name = format_exercise_name(progress, chapter)
        typer.echo(f"  {typer.style(label, fg=_STATE_COLORS.get(progress.state))}  {name}")
        if progress.state in ("wrong", "fragile") and progress.message:
            # The message comes from a file, so it may contain terminal control characters.
            print_line(f"  {'':{label_width}}  {progress.message}")
