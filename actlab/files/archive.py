"""Listing a zip archive or a directory, with limits on file count and size, and creating a zip archive."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO

from actlab.files.notebook import replace_surrogates
from actlab.language import localize_text

MEGABYTE = 2**20
MAX_FILE_BYTES = 100 * MEGABYTE
MAX_TOTAL_BYTES = 4096 * MEGABYTE
MAX_FILE_COUNT = 20_000
_IGNORED_NAMES = re.compile(
    r"__MACOSX|\._.*|\.(ipynb_checkpoints|virtual_documents|DS_Store|git|venv)|Thumbs\.db"
)
_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_READ_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class ArchiveError(Exception):
    """An archive or a file is unreadable or exceeds a limit. The message names the cause."""


@dataclass(frozen=True)
class FileEntry:
    # The last part is empty for a directory. An empty directory can be a submission.
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
    # `ZipInfo.date_time`, in an unknown time zone. Empty outside a zip archive.
    modified_at: tuple[int, int, int, int, int, int] | tuple[()] = ()

    @property
    def name(self) -> str:
        return self.parts[-1]

    def read(self, max_bytes: int = MAX_FILE_BYTES) -> bytes:
        if self.size > MAX_FILE_BYTES:
            limit = MAX_FILE_BYTES // MEGABYTE
            raise ArchiveError(
                localize_text("it is larger than {limit} MB", "ma ponad {limit} MB", limit=limit)
            )
        try:
            with self.open() as stream:
                # Bound the read by `size`, so that an incorrect declared size cannot exhaust memory.
                return stream.read(min(max_bytes, self.size + 1))
        except _READ_ERRORS as error:
            raise ArchiveError(
                localize_text("it cannot be read ({error})", "nie da się go odczytać ({error})", error=error)
            ) from error


def list_zip_files(source: Path | IO[bytes]) -> list[FileEntry]:
    try:
        archive = zipfile.ZipFile(source)
    except _READ_ERRORS as error:
        raise ArchiveError(
            localize_text(
                "it is not a zip archive, or it is truncated", "to nie jest archiwum zip albo jest ucięte"
            )
        ) from error
    files = []
    for member in archive.infolist():
        name = _decode_member_name(member).replace("\\", "/")
        if ".." in name.split("/") or re.match(r"/|[A-Za-z]:/", name):
            raise ArchiveError(
                localize_text(
                    "“{name}” would be unpacked outside its directory",
                    "plik „{name}” zostałby rozpakowany poza swoim katalogiem",
                    name=sanitize_filename(name),
                )
            )
        *directory_names, filename = name.split("/")
        parts = (*(part for part in directory_names if part not in ("", ".")), filename)
        opener = partial(_open_member, archive, member)
        files.append(
            FileEntry(tuple(map(sanitize_filename, parts)), member.file_size, opener, member.date_time)
        )
    return _enforce_limits(files)


def list_directory_files(directory: Path) -> list[FileEntry]:
    """Symbolic links are skipped, because one could point to the solutions."""

    def walk_entries() -> Iterable[FileEntry]:
        for root, directory_names, filenames in os.walk(directory):
            directory_names[:] = [name for name in directory_names if not _IGNORED_NAMES.fullmatch(name)]
            parts = tuple(map(sanitize_filename, Path(root).relative_to(directory).parts))
            yield FileEntry((*parts, ""), 0, _create_opener(root))
            for name in filenames:
                # The path may be too long, or the file already deleted.
                with suppress(OSError):
                    if stat.S_ISREG((status := os.lstat(path := os.path.join(root, name))).st_mode):
                        yield FileEntry(
                            (*parts, sanitize_filename(name)), status.st_size, _create_opener(path)
                        )

    return _enforce_limits(walk_entries())


def create_zip(files: Iterable[tuple[str, bytes]], compression_level: int | None = None) -> bytes:
    """Zip the (name, content) pairs. The timestamp is constant, so equal `files` give an identical zip."""
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compression_level)
    return buffer.getvalue()


def create_file_entry(path: Path) -> FileEntry:
    return FileEntry((sanitize_filename(path.name),), path.stat().st_size, _create_opener(path))


def _create_opener(path: Path | str) -> Callable[[], IO[bytes]]:
    return lambda: open(path, "rb")


def _enforce_limits(files: Iterable[FileEntry]) -> list[FileEntry]:
    listed_files: list[FileEntry] = []
    for file_count, file in enumerate(files, 1):
        if file_count > MAX_FILE_COUNT:
            raise ArchiveError(
                localize_text(
                    "it holds more than {limit} files", "zawiera ponad {limit} plików", limit=MAX_FILE_COUNT
                )
            )
        if file.parts != ("",) and not any(map(_IGNORED_NAMES.fullmatch, file.parts)):
            listed_files.append(file)
    if sum(file.size for file in listed_files) > MAX_TOTAL_BYTES:
        raise ArchiveError(
            localize_text(
                "it would unpack to more than {limit} MB; its largest file is “{name}”",
                "po rozpakowaniu zajęłoby ponad {limit} MB; największy plik to „{name}”",
                limit=MAX_TOTAL_BYTES // MEGABYTE,
                name="/".join(max(listed_files, key=lambda file: file.size).parts),
            )
        )
    return sorted(listed_files, key=lambda file: file.parts)


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise ArchiveError(localize_text("it is protected by a password", "jest chroniony hasłem"))
    # zipfile decompresses the other methods without a memory bound.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ArchiveError(
            localize_text(
                "{name!r} uses unsupported compression method {method}; expected 0 (stored) or 8 (deflate)",
                "{name!r} ma nieobsługiwaną metodę kompresji {method}; oczekiwano 0 (brak) lub 8 (deflate)",
                name=sanitize_filename(_decode_member_name(member)),
                method=member.compress_type,
            )
        )
    return archive.open(member)


def _decode_member_name(member: zipfile.ZipInfo) -> str:
    """Without the UTF-8 flag, a name is UTF-8 from macOS, or code page 852 from Polish Windows."""
    if member.flag_bits & _UTF8_FLAG:
        return member.filename
    try:
        return member.filename.encode("cp437").decode("utf-8")
    except UnicodeDecodeError:
        return member.filename.encode("cp437").decode("cp852")
    except UnicodeEncodeError:  # zipfile has already found a Unicode name in an extra field
        return member.filename


def sanitize_filename(name: str) -> str:
    """Normalize `name` to NFC, and replace characters that are unsafe in a path or in formgrader's HTML."""
    return re.sub(r'[\x00-\x1f<>"|?*:]', "_", unicodedata.normalize("NFC", replace_surrogates(name)))
