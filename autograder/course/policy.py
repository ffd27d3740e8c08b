"""An instructor's changes to an assignment's points, questions, late penalty and extensions."""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import count
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from actlab.language import localize_text
from autograder.course.actlab_safeguards import POLICY_FILENAME, read_late_policies
from autograder.course.cells import create_nbgrader_metadata, has_role, serialize_notebook, set_check_points
from autograder.course.chapters import WRITTEN_POINTS
from autograder.course.create import validate_exercise_names, write_sources
from autograder.course.custom_exercises import read_custom_notebook
from autograder.course.model import Assignment, read_custom_exercises
from autograder.course.rollback import restore_file_on_rollback, write_file
from autograder.errors import CourseError

POLICY_VERSION = 1
MAX_POINTS = 1000


@dataclass(frozen=True)
class AssignmentChanges:
    # By the name of a column of grades.csv. Zero drops that question.
    points: Mapping[str, float] = field(default_factory=dict)
    late_percent_per_day: float | None = None
    # Each is a Markdown file: a written question, optionally followed by a line "---" and the model answer.
    question_paths: Sequence[Path] = ()
    exercises_path: Path | None = None
    notebook_paths: Sequence[Path] = ()


def apply_changes(assignment: Assignment, changes: AssignmentChanges, rollback: ExitStack) -> Assignment:
    """Edit the source, and return the assignment as it then is. It still has to be released."""
    if changes.late_percent_per_day is not None:
        _write_late_policy(assignment, changes.late_percent_per_day, rollback)
    if changes.exercises_path or changes.notebook_paths:
        _add_notebooks(assignment, changes.exercises_path, changes.notebook_paths, rollback)
    notebooks = Assignment(assignment.course, assignment.name).notebooks
    original_texts = [serialize_notebook(notebook.content) for notebook in notebooks]
    for path in changes.question_paths:
        _append_question(notebooks[-1].content, path)
    graded_cells = {}
    for notebook in notebooks:
        names = {exercise.check_id: exercise.name for exercise in notebook.exercises}
        for cell in notebook.content.cells:
            if has_role(cell, "grade", "task"):
                grade_id = cell.metadata.nbgrader["grade_id"]
                graded_cells[names.get(grade_id, f"{notebook.name}_{grade_id}")] = cell
    for name, points in changes.points.items():
        if name not in graded_cells or not 0 <= points <= MAX_POINTS:
            raise CourseError(
                localize_text(
                    "Cannot give “{name}” {points:g} points. Expected 0 to {limit}, for one of: {names}.",
                    "Nie można przyznać „{name}” {points:g} pkt. Oczekiwano od 0 do {limit}, dla jednego z: "
                    "{names}.",
                    name=name,
                    points=points,
                    limit=MAX_POINTS,
                    names=", ".join(get_close_matches(name, graded_cells, 6) or graded_cells),
                )
            )
        graded_cells[name].metadata.nbgrader.points = points
    # Also after an edit by hand: a check's partial credit must be out of its cell's points.
    for cell in graded_cells.values():
        set_check_points(cell)
    for notebook, original_text in zip(notebooks, original_texts, strict=True):
        if (text := serialize_notebook(notebook.content)) != original_text:
            write_file(notebook.path, text, rollback)
    return Assignment(assignment.course, assignment.name)


def _write_late_policy(assignment: Assignment, percent: float, rollback: ExitStack) -> None:
    if not 0 <= percent <= 100:
        raise CourseError(
            localize_text(
                "--late-penalty takes a percentage from 0 to 100, not {percent:g}.",
                "Opcja --late-penalty przyjmuje procent od 0 do 100, a nie {percent:g}.",
                percent=percent,
            )
        )
    path = assignment.course.root / POLICY_FILENAME
    percents = read_late_policies(assignment.course.root) | {assignment.name: percent}
    write_file(
        path, json.dumps({"version": POLICY_VERSION, "late_percent_per_day": percents}, indent=1), rollback
    )


def _add_notebooks(
    assignment: Assignment, exercises_path: Path | None, notebook_paths: Sequence[Path], rollback: ExitStack
) -> None:
    """`exercises_path` replaces the assignment's module of custom exercises, so it must have them all."""
    exercises = read_custom_exercises(exercises_path) if exercises_path else assignment.custom_exercises
    if lost_names := sorted(assignment.custom_exercises.keys() - exercises.keys()):
        raise CourseError(
            localize_text(
                "{path} lacks `{name}`, which the assignment has. Add your new exercises to {current} "
                "instead.",
                "W pliku {path} brakuje ćwiczenia `{name}` z tego zadania. Dopisz nowe ćwiczenia do "
                "{current}.",
                path=exercises_path,
                name=lost_names[0],
                current=assignment.exercises_file,
            )
        )
    if exercises_path:
        write_file(assignment.exercises_file, exercises_path.read_bytes(), rollback)
    for path in notebook_paths:
        if (source_path := assignment.get_directory("source") / f"{path.stem}.ipynb").exists():
            raise CourseError(
                localize_text(
                    "The assignment already has {path}.", "W zadaniu jest już plik {path}.", path=source_path
                )
            )
        restore_file_on_rollback(source_path, rollback)
        write_sources(assignment, {path.stem: read_custom_notebook(path, exercises, assignment.name)})
    validate_exercise_names(Assignment(assignment.course, assignment.name))


def _append_question(notebook: NotebookNode, path: Path) -> None:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    question, _, model_answer = (part.strip() for part in f"{text}\n".partition("\n---\n"))
    if not question or "\ufffd" in text or any(cell.source == question for cell in notebook.cells):
        raise CourseError(
            localize_text(
                "{path} is empty or is not UTF-8 text, or the assignment already has its question.",
                "Plik {path} jest pusty lub nie jest tekstem w UTF-8, albo to pytanie już jest w zadaniu.",
                path=path,
            )
        )
    ids = {cell.get("id") for cell in notebook.cells}
    cell_id = next(id for number in count(1) if (id := f"question{number}") not in ids)
    metadata = create_nbgrader_metadata(cell_id, solution=True, grade=True, points=WRITTEN_POINTS)
    notebook.cells += [
        new_markdown_cell(question, id=f"{cell_id}_text"),
        new_markdown_cell(model_answer, id=cell_id, metadata=metadata),
    ]
