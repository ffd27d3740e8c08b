"""A learner's directory as one zip. The notebooks are at its top level, so it is also a valid submission."""

import os
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from actlab.workspace.archiving import ARCHIVE_DIRECTORY_NAME

MAX_TOTAL_BYTES = 50 * 2**20
MAX_FILE_COUNT = 1000
ZIP_COMMENT_PREFIX = b"actlab work, format "
ZIP_COMMENT = ZIP_COMMENT_PREFIX + b"1"


@dataclass(frozen=True)
class Backup:
    content: bytes
    included_names: list[str]
    excluded_names: list[str]


def create_backup(directory: Path) -> Backup:
    """Zip `directory`. Notebooks are added first, so that other files cannot exhaust the limits."""
    remaining_bytes, buffer = MAX_TOTAL_BYTES, BytesIO()
    names = sorted(_list_entries(directory), key=lambda n: (not n.endswith(".ipynb"), n.count("/"), n))
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.comment = ZIP_COMMENT
        for name in names:
            if len(archive.filelist) == MAX_FILE_COUNT or _is_superseded_work(name):
                continue
            # A zip cannot store a name that is not valid Unicode.
            with suppress(OSError, UnicodeError):
                if (path := directory / name).is_file() and (size := path.stat().st_size) <= remaining_bytes:
                    archive.write(path, name)
                    remaining_bytes -= size
    excluded_names = [name for name in names if name not in archive.NameToInfo]
    return Backup(buffer.getvalue(), archive.namelist(), excluded_names)


def is_ignored_name(name: str) -> bool:
    """Return whether a file or directory called `name` is hidden or generated."""
    return name.startswith(".") or name in ("__pycache__", "__MACOSX")


def _is_superseded_work(name: str) -> bool:
    """Return whether `name` may hold older answers, which would make a submission ambiguous."""
    return name.endswith(".zip") or name.startswith(f"{ARCHIVE_DIRECTORY_NAME}/")


def _list_entries(directory: Path) -> list[str]:
    """Return the relative path of every file, symbolic link and unreadable subdirectory."""
    paths: list[str] = []
    for parent, subdirectories, names in directory.walk(on_error=lambda error: paths.append(error.filename)):
        subdirectories[:] = [name for name in subdirectories if not is_ignored_name(name)]
        paths.extend(os.path.join(parent, name) for name in names if not is_ignored_name(name))
    return [os.path.relpath(path, directory).replace(os.sep, "/") for path in paths]
