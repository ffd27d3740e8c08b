"""The `autograder teach` command."""

from pathlib import Path
from typing import Annotated

import typer

from actlab.files.atomic import write_atomically
from actlab.language import get_language, localize_text
from actlab.paths import get_notebook_directory
from autograder.cli.common import LanguageOption, handle_command_errors


def run_teach_command(
    directory: Annotated[Path, typer.Argument(help="Where to copy. An existing file is never replaced.")],
    language: LanguageOption = None,
) -> None:
    """Copy the 90-minute lecture, its speaker's notes and two lab plans to a directory."""
    with handle_command_errors(directory, language):
        for packaged_path in sorted(get_notebook_directory("teaching", get_language()).glob("*.ipynb")):
            if (path := directory / packaged_path.name).exists():
                typer.echo(
                    localize_text("Kept as it is: {path}", "Pozostawiono bez zmian: {path}", path=path)
                )
            else:
                write_atomically(path, packaged_path.read_bytes())
                typer.echo(localize_text("Copied: {path}", "Skopiowano: {path}", path=path))
        typer.echo(
            localize_text(
                "Run `jupyter lab` in that directory, and start with lecture_notes.ipynb.",
                "Uruchom `jupyter lab` w tym folderze i zacznij od lecture_notes.ipynb.",
            )
        )
