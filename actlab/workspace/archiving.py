"""Replacing a learner's file without losing its content."""

from itertools import count
from pathlib import Path

from actlab.files.atomic import write_atomically

ARCHIVE_DIRECTORY_NAME = "earlier"


def archive_and_replace_file(directory: Path, name: str, content: bytes) -> str:
    """Copy file `name` into earlier/, then replace it. Return the copy's path relative to `directory`."""
    path = directory / name
    candidates = (f"{ARCHIVE_DIRECTORY_NAME}/{path.stem}-{index}{path.suffix}" for index in count(1))
    archived_name = next(candidate for candidate in candidates if not (directory / candidate).exists())
    write_atomically(directory / archived_name, path.read_bytes())
    write_atomically(path, content)
    return archived_name
