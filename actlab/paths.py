"""The locations of the built notebooks and of numbered copies."""

from itertools import count
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def get_notebook_directory(edition: Literal["solutions", "chapters", "teaching"], language: str) -> Path:
    """Return the directory inside the package for a wheel, or next to the package for a checkout."""
    packaged_directory = _PACKAGE / "notebooks"
    return (packaged_directory if packaged_directory.is_dir() else _PACKAGE.parent) / edition / language


def find_unused_subdirectory(parent: Path) -> Path:
    """Return the first of `parent`/1, `parent`/2 and so on that does not exist."""
    return next(path for index in count(1) if not (path := parent / str(index)).exists())
