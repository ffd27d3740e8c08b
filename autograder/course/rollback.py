"""File operations that register their own reversal on an `ExitStack`."""

import shutil
from contextlib import ExitStack
from pathlib import Path

from actlab.files.atomic import write_atomically


def create_directory(directory: Path, rollback: ExitStack) -> None:
    if missing_paths := [path for path in (directory, *directory.parents) if not path.exists()]:
        rollback.callback(shutil.rmtree, missing_paths[-1], ignore_errors=True)
    directory.mkdir(parents=True, exist_ok=True)


def restore_file_on_rollback(path: Path, rollback: ExitStack) -> None:
    """On rollback, `path` gets its current content back, or is deleted if it does not exist now."""
    if path.exists():
        rollback.callback(write_atomically, path.resolve(), path.read_bytes())
    else:
        rollback.callback(path.unlink, missing_ok=True)


def write_file(path: Path, content: bytes | str, rollback: ExitStack) -> None:
    create_directory(path.parent, rollback)
    restore_file_on_rollback(path, rollback)
    write_atomically(path, content)
