"""Queries on the file entries of a download."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

from actlab.files.archive import ArchiveError, FileEntry, list_zip_files
from actlab.files.notebook import NotebookError, read_notebook
from actlab.language import Text
from actlab.paths import get_notebook_directory
from autograder.lms.downloads.model import LayoutError

_MIXED_LAYOUTS = Text(
    "The download mixes layouts: {names} do not follow the layout of the other files.",
    "Pobrane pliki mają różne układy: {names} nie pasują do układu pozostałych.",
)


def is_notebook(file: FileEntry) -> bool:
    return file.name.lower().endswith(".ipynb")


def is_zip(file: FileEntry) -> bool:
    return file.name.lower().endswith(".zip")


def is_gradable(file: FileEntry) -> bool:
    return is_notebook(file) or is_zip(file)


def strip_directories(files: Iterable[FileEntry], depth: int = 1) -> list[FileEntry]:
    """Remove the first `depth` parts of each path, and the entries that leaves empty."""
    return [replace(file, parts=file.parts[depth:]) for file in files if any(file.parts[depth:])]


def group_by_directory(files: Iterable[FileEntry]) -> tuple[dict[str, list[FileEntry]], list[FileEntry]]:
    """Return the contents of each top-level directory, and the top-level files."""
    directories: dict[str, list[FileEntry]] = defaultdict(list)
    top_level_files = []
    for file in files:
        if len(file.parts) > 1:
            directories[file.parts[0]] += strip_directories([file])
        else:
            top_level_files.append(file)
    return dict(directories), top_level_files


def partition_files[Parsed](
    files: list[FileEntry], parse: Callable[[FileEntry], Parsed | None]
) -> tuple[list[tuple[FileEntry, Parsed]], list[FileEntry]]:
    """Return the files that `parse` accepts, with its results, and the other files."""
    results = [(file, parse(file)) for file in files]
    return (
        [(file, result) for file, result in results if result is not None],
        [file for file, result in results if result is None],
    )


def require_majority(submission_count: int, unmatched_files: list[FileEntry]) -> None:
    """Raise unless the submissions outnumber the unmatched top-level entries that could be graded."""
    unmatched_names = {file.parts[0] for file in unmatched_files if is_gradable(file)}
    if len(unmatched_names) >= submission_count:
        raise LayoutError(_MIXED_LAYOUTS, unmatched_names)


def list_nested_files(file: FileEntry) -> list[FileEntry]:
    """Return the members of the zip `file`. Grading reports a damaged one, so it counts as empty here."""
    try:
        return list_zip_files(io.BytesIO(file.read()))
    except ArchiveError:
        return []


@cache
def list_chapter_names() -> tuple[str, ...]:
    """Return the stems of the numbered notebooks that actlab ships."""
    return tuple(sorted(path.stem for path in get_notebook_directory("chapters", "en").glob("[0-9]*.ipynb")))


def read_chapter_keys(file: FileEntry) -> frozenset[str]:
    """Return a key for each notebook in `file`, equal for all copies of a notebook. Omit unknown ones."""
    notebook_files = list_nested_files(file) if is_zip(file) else [file]
    return frozenset(_read_chapter(member) for member in notebook_files if is_notebook(member)) - {""}


def _read_chapter(file: FileEntry) -> str:
    named_chapter = next((name for name in list_chapter_names() if name in file.name.lower()), "")
    try:
        notebook = read_notebook(file.read())
    except ArchiveError, NotebookError:
        return named_chapter
    # An instructor's own notebook has no chapter metadata, so its first heading identifies it.
    texts = "\n".join(cell.source for cell in notebook.cells if cell.kind == "markdown")
    heading = re.search(r"^#+ .+", texts, re.MULTILINE)
    return notebook.chapter or named_chapter or (heading[0] if heading else "")


def has_repeated_chapter(chapter_sets: Iterable[frozenset[str]]) -> bool:
    chapters = [chapter for chapter_set in chapter_sets for chapter in chapter_set]
    return len(set(chapters)) < len(chapters)
