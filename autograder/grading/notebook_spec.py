"""What one notebook of an assignment asks, and what it contains before a student edits it."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from unicodedata import normalize

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked, is_solution

from actlab.files.notebook import Cell, NotebookError, read_notebook
from actlab.language import LANGUAGES
from actlab.paths import get_notebook_directory
from autograder.course.model import Assignment, SourceNotebook
from autograder.errors import CourseError
from autograder.exercise import Exercise
from autograder.exercises import UnknownExerciseError, find_exercise


@dataclass(frozen=True, eq=False)
class NotebookSpec:
    source: SourceNotebook
    # The next two are keyed by exercise name.
    exercises: dict[str, Exercise]
    seeds: dict[str, int | None]
    # By grade_id, the source cells of the answers that no check evaluates.
    manual_answer_cells: dict[str, NotebookNode]
    # By grade_id, the source of the ordinary nbgrader test cells, and of the locked cells that they rely on.
    locked_sources: dict[str, str]
    # The cells as released, followed by those of the packaged chapter in each language.
    blank_cells: tuple[Cell, ...]
    blank_texts: frozenset[str]
    demonstration_sources: frozenset[str]
    # Empty until `personalize_spec` sets it.
    student_number: str = ""

    @property
    def name(self) -> str:
        return self.source.name

    def find_exercise(self, name: str) -> Exercise:
        """`name` may be an exercise that this notebook builds on but does not have."""
        if name in self.exercises:
            return self.exercises[name]
        if self.student_number and any(name in exercise.builds_on for exercise in self.exercises.values()):
            return _generate_exercise(self.source, self.student_number, name)
        return find_exercise(name)

    def is_unmodified(self, cell: Cell) -> bool:
        return normalize_whitespace(cell.source) in self.blank_texts

    def is_demonstration(self, cell: Cell) -> bool:
        return cell.source.strip() in self.demonstration_sources


def read_notebook_specs(assignment: Assignment) -> list[NotebookSpec]:
    try:
        return [_read_notebook_spec(assignment, source) for source in assignment.notebooks]
    except (UnknownExerciseError, NotebookError) as error:
        raise CourseError(f"{assignment.name}: {error}") from error


def personalize_spec(spec: NotebookSpec, student_number: str) -> NotebookSpec:
    return replace(
        spec, exercises=_generate_exercises(spec.source, student_number), student_number=student_number
    )


@lru_cache(maxsize=4096)
def normalize_whitespace(text: str) -> str:
    return " ".join(normalize("NFC", text).split())


def _generate_exercises(source: SourceNotebook, student_number: str) -> dict[str, Exercise]:
    return {spec.name: _generate_exercise(source, student_number, spec.name) for spec in source.exercises}


def _generate_exercise(source: SourceNotebook, student_number: str, name: str) -> Exercise:
    # SymPy is imported only for a personal assignment.
    from autograder.exercises.variants.generator import generate_task

    return generate_task(source.variant_key, student_number, name).exercise


def _read_notebook_spec(assignment: Assignment, source: SourceNotebook) -> NotebookSpec:
    release_path = assignment.get_directory("release") / source.path.name
    released_cells = read_notebook(release_path.read_bytes()).cells if release_path.is_file() else ()
    blank_cells = (*released_cells, *_read_packaged_cells().get(source.name, ()))
    if source.variant_key:
        # Any student's version gives the names. `personalize_spec` replaces it before a run.
        exercises = _generate_exercises(source, "0")
    else:
        exercises = {spec.name: assignment.find_exercise(spec.name) for spec in source.exercises}
    check_ids = {spec.check_id for spec in source.exercises}
    cells_by_id = {
        grade_id: cell
        for cell in source.content.cells
        if (grade_id := cell.metadata.get("nbgrader", {}).get("grade_id"))
    }
    return NotebookSpec(
        source,
        exercises,
        {spec.name: spec.seed for spec in source.exercises},
        {id: cell for id, cell in cells_by_id.items() if is_solution(cell) and id not in exercises},
        {
            id: cell.source
            for id, cell in cells_by_id.items()
            if source.other_tests and cell.cell_type == "code" and id not in check_ids
            if not is_solution(cell) and (is_grade(cell) or is_locked(cell))
        },
        blank_cells,
        frozenset(normalize_whitespace(cell.source) for cell in blank_cells) | {""},
        _list_packaged_demonstrations()
        | {cell.source.strip() for cell in released_cells if "explorer" in cell.tags},
    )


@cache
def _read_packaged_cells() -> dict[str, list[Cell]]:
    """Return the student edition's cells in all languages, by chapter."""
    cells: dict[str, list[Cell]] = {}
    for language in LANGUAGES:
        for path in get_notebook_directory("chapters", language).glob("*.ipynb"):
            cells.setdefault(path.stem, []).extend(read_notebook(path.read_bytes()).cells)
    return cells


@cache
def _list_packaged_demonstrations() -> frozenset[str]:
    """Return the source of every chapter's code cells other than its setup, answers and checks."""
    sources = set()
    for cells in _read_packaged_cells().values():
        ids = {id for cell in cells for id in cell.ids}
        for cell in cells:
            is_exercise_cell = any(id.endswith("_check") or f"{id}_check" in ids for id in cell.ids)
            if cell.kind == "code" and not is_exercise_cell and "setup" not in cell.ids:
                sources.add(cell.source.strip())
    return frozenset(sources)
