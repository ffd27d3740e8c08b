"""Terminal output that may quote a student."""

import typer


def print_line(text: str, bold: bool = False, color: str | None = None) -> None:
    """Print `text` without control characters: a file name or an error message may hold terminal escapes."""
    typer.secho("".join(character for character in text if character.isprintable()), bold=bold, fg=color)
