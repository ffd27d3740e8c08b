"""The course's chapters as the source notebooks of an assignment."""

import re
from collections.abc import Collection

from nbformat import NotebookNode

from actlab import paths
from actlab.language import localize_text
from autograder.course.cells import OPTIONAL_LABEL, OPTIONAL_TAG, WRITTEN_QUESTION_TAG, has_role, has_tag
from autograder.course.model import SourceNotebook, read_source_notebook
from autograder.errors import CourseError

WRITTEN_POINTS = 2.0
_RANGE = re.compile(r"\s*([0-9]{1,3})\s*(?:[-–]\s*([0-9]{1,3})\s*)?")
_NOTEBOOK_LINK = re.compile(r"\[([^\[\]]*)\]\((?:\./)?([\w-]+)\.ipynb(?:#[^)]*)?\)")
_OPTIONAL_HEADING = re.compile(
    rf"(?m)^(#+ .*)(?:{re.escape(OPTIONAL_LABEL.en)}|{re.escape(OPTIONAL_LABEL.pl)})$"
)
_STUDY_TIME = re.compile(r"(?P<core>\d+)(?P<unit> minut(?:es)?) \((?P<total>\d+) [^)]*\)")


def parse_chapter_numbers(selection: str) -> list[int]:
    """Parse `selection`, such as "2-5", "2,4,7" or "1,3-5"."""
    numbers: set[int] = set()
    for part in selection.split(","):
        match = _RANGE.fullmatch(part)
        number_range = range(int(match[1]), int(match[2] or match[1]) + 1) if match else None
        if not number_range:
            raise CourseError(
                localize_text(
                    "--chapters takes numbers and ascending ranges, such as 2-5 or 2,4,7, not “{selection}”.",
                    "W --chapters podaj numery i rosnące zakresy, np. 2-5 lub 2,4,7, a nie „{selection}”.",
                    selection=selection,
                )
            )
        numbers.update(number_range)
    return sorted(numbers)


def read_chapters(selection: str | None, language: str) -> list[SourceNotebook]:
    """Without `selection`, return every chapter that has exercises."""
    chapter_paths = sorted(paths.get_notebook_directory("solutions", language).glob("[0-9][0-9]_*.ipynb"))
    if selection is None:
        return [chapter for chapter in map(read_source_notebook, chapter_paths) if chapter.exercises]
    path_by_number = {int(path.name[:2]): path for path in chapter_paths}
    numbers = parse_chapter_numbers(selection)
    if unknown_numbers := [number for number in numbers if number not in path_by_number]:
        raise CourseError(
            localize_text(
                "There is no chapter {number}. The chapters are: {known}.",
                "Nie ma rozdziału {number}. Dostępne rozdziały: {known}.",
                number=unknown_numbers[0],
                known=", ".join(map(str, path_by_number)),
            )
        )
    return [read_source_notebook(path_by_number[number]) for number in numbers]


def select_core_chapters(chapters: list[SourceNotebook], is_explicit: bool) -> list[SourceNotebook]:
    """Leave out the optional chapters. If `is_explicit`, the instructor named them, which is an error."""
    optional_names = [chapter.name for chapter in chapters if has_tag(chapter.content.cells[0], OPTIONAL_TAG)]
    if is_explicit and optional_names:
        raise CourseError(
            localize_text(
                "Chapter {number} is not on the core path. Remove it from --chapters, or omit --core.",
                "Rozdział {number} jest poza ścieżką podstawową. Usuń go z --chapters albo pomiń --core.",
                number=int(optional_names[0][:2]),
            )
        )
    return [chapter for chapter in chapters if chapter.name not in optional_names]


def resolve_optional_sections(notebook: NotebookNode, core: bool, written: bool) -> None:
    """With `core`, remove the optional sections. What remains is assigned, so it loses its optional label."""
    if core:
        notebook.cells = [
            cell
            for cell in notebook.cells
            if not has_tag(cell, OPTIONAL_TAG) or (written and has_tag(cell, WRITTEN_QUESTION_TAG))
        ]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _OPTIONAL_HEADING.sub(r"\1", cell.source)
    introduction = notebook.cells[0]
    introduction.source = _STUDY_TIME.sub(
        lambda time: time["core" if core else "total"] + time["unit"], introduction.source
    )


def strip_self_study_cells(notebook: NotebookNode, notebook_names: Collection[str]) -> None:
    """Remove the self-study cells, and every link to a notebook that is not in `notebook_names`."""

    def has_valid_link(text: str) -> bool:
        return any(link[2] in notebook_names for link in _NOTEBOOK_LINK.finditer(text))

    def should_keep_cell(cell: NotebookNode) -> bool:
        if has_tag(cell, "navigation"):
            return has_valid_link(cell.source)
        return not has_tag(cell, "self-study") and not has_tag(cell, "worked")

    notebook.cells = list(filter(should_keep_cell, notebook.cells))
    for cell in notebook.cells:
        if cell.cell_type != "markdown":
            continue
        if has_tag(cell, "navigation"):
            cell.source = " · ".join(filter(has_valid_link, cell.source.split(" · ")))
        cell.source = _NOTEBOOK_LINK.sub(
            lambda link: link[0] if link[2] in notebook_names else link[1], cell.source
        )


def assign_written_points(notebook: NotebookNode) -> None:
    """Give `WRITTEN_POINTS` to each written answer that has no points."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and has_role(cell, "solution"):
            cell.metadata.nbgrader.points = cell.metadata.nbgrader.get("points") or WRITTEN_POINTS
