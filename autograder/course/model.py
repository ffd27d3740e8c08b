"""An nbgrader course directory, its assignments, and their source notebooks and exercises."""

import re
from contextlib import chdir
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import make_url

from actlab.language import localize_text
from autograder.course.config import load_course_config
from autograder.course.database import stamp_empty_database
from autograder.course.errors import create_read_error
from autograder.errors import CourseError

# Exercises need NumPy, which the commands that only read grades do not.
if TYPE_CHECKING:
    from autograder.exercise import Exercise

CHECK_CALL = re.compile(r"""^autograder\.check\(\s*["'](\w+)["']""", re.MULTILINE)
HIDDEN_SEED = re.compile(r"(?<=use_hidden_inputs\()\d+")


@dataclass(frozen=True)
class ExerciseSpec:
    """An exercise with the points and the seed that one assignment gives it."""

    name: str  # of the exercise, its function and its answer cell
    check_id: str  # the test cell's grade_id, which holds the points in the gradebook
    points: float
    seed: int | None  # None when the test cell has no hidden part


@dataclass(frozen=True)
class SourceNotebook:
    name: str  # nbgrader's notebook id: the file's name without .ipynb
    path: Path
    content: NotebookNode
    exercises: tuple[ExerciseSpec, ...]
    # By grade_id, the points of answers that the instructor grades in formgrader.
    manual_points: dict[str, float]
    # By grade_id, the points of ordinary nbgrader test cells.
    other_tests: dict[str, float]

    @property
    def variant_key(self) -> str:
        """Empty unless each student has their own version of the exercises."""
        return self.content.metadata.get("actlab", {}).get("variant_key", "")


class Course:
    def __init__(self, course_directory: Path) -> None:
        # It holds nbgrader_config.py, which may set `root` to another directory.
        self.config_directory = course_directory.resolve()
        if not self.config_directory.is_dir():
            raise CourseError(
                localize_text(
                    "There is no directory {path}.", "Nie ma folderu {path}.", path=self.config_directory
                )
            )
        self.config = load_course_config(self.config_directory)
        # nbgrader resolves relative paths against the working directory.
        with chdir(self.config_directory):
            self.directory = CourseDirectory(config=self.config)
            url = make_url(self.directory.db_url)
            if url.get_backend_name() == "sqlite" and url.database:
                self.directory.db_url = f"sqlite:///{Path(url.database).resolve()}"
        self.root = Path(self.directory.root)

    def open_gradebook(self) -> Gradebook:
        """The result is a context manager, which closes the connection."""
        stamp_empty_database(self.directory.db_url)
        return Gradebook(self.directory.db_url, self.directory.course_id)

    def get_directory(self, step: str, assignment: str, student: str = ".") -> Path:
        """`step` is source, release, submitted, autograded or feedback."""
        return Path(
            self.directory.format_path(getattr(self.directory, f"{step}_directory"), student, assignment)
        )

    def list_assignment_names(self) -> list[str]:
        parts = (self.get_directory("source", "*") / "*.ipynb").parts
        name_index = parts.index("*")
        notebooks = Path(*parts[:name_index]).glob(str(Path(*parts[name_index:])))
        return sorted(
            {path.parts[name_index] for path in notebooks if not path.parts[name_index].startswith(".")}
        )

    def find_assignment(self, name: str | None = None) -> Assignment:
        """Without `name`, return the only assignment, or the only one that has exercises."""
        names = self.list_assignment_names()
        if not names:
            raise CourseError(
                localize_text(
                    "{path} has no assignment. Make one with `autograder init`.",
                    "W folderze {path} nie ma żadnego zadania. Utwórz je poleceniem `autograder init`.",
                    path=self.root,
                )
            )
        if name in names:
            return Assignment(self, str(name))
        if name is not None:
            raise CourseError(
                localize_text(
                    "The course has no assignment “{name}”. It has: {names}.",
                    "W kursie nie ma zadania „{name}”. Są za to: {names}.",
                    name=name,
                    names=", ".join(names),
                )
            )
        candidates = [Assignment(self, candidate_name) for candidate_name in names]
        if len(candidates) > 1:
            candidates = [candidate for candidate in candidates if candidate.exercises]
        if len(candidates) != 1:
            raise CourseError(
                localize_text(
                    "The course has several assignments. Choose one with --name: {names}.",
                    "W kursie jest kilka zadań. Wybierz jedno opcją --name: {names}.",
                    names=", ".join(names),
                )
            )
        return candidates[0]


@dataclass(frozen=True)
class Assignment:
    """Solutions and seeds are read lazily, on the first access to `notebooks`."""

    course: Course
    name: str

    def get_directory(self, step: str, student: str = ".") -> Path:
        return self.course.get_directory(step, self.name, student)

    @property
    def results_directory(self) -> Path:
        return self.course.root / "results" / self.name

    @property
    def exercises_file(self) -> Path:
        """The module of custom exercises. It is outside source/, because nbgrader releases all of that."""
        return self.course.root / "exercises" / f"{self.name}.py"

    @cached_property
    def notebooks(self) -> tuple[SourceNotebook, ...]:
        return tuple(
            read_source_notebook(path) for path in sorted(self.get_directory("source").glob("*.ipynb"))
        )

    @property
    def exercises(self) -> list[ExerciseSpec]:
        return [exercise for notebook in self.notebooks for exercise in notebook.exercises]

    @property
    def language(self) -> str:
        languages = (
            notebook.content.metadata.get("actlab", {}).get("language") for notebook in self.notebooks
        )
        return next(filter(None, languages), "en")

    @cached_property
    def custom_exercises(self) -> dict[str, Exercise]:
        return read_custom_exercises(self.exercises_file) if self.exercises_file.exists() else {}

    def read_due_date(self) -> datetime | None:
        """Return the gradebook's due date in the local time zone, or None if it has none."""
        with self.course.open_gradebook() as gradebook:
            due_date = next((row.duedate for row in gradebook.assignments if row.name == self.name), None)
        return due_date and due_date.replace(tzinfo=UTC).astimezone()

    def find_exercise(self, name: str) -> Exercise:
        """Return the custom exercise `name`, or else the built-in one."""
        from autograder.exercises import find_exercise

        return self.custom_exercises.get(name) or find_exercise(name)


def read_source_notebook(path: Path) -> SourceNotebook:
    try:
        # Unlike nbformat.reads, this skips the schema validation, which is slow and only logs.
        content = nbformat.convert(nbformat.reader.reads(path.read_text(encoding="utf-8-sig")), 4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise create_read_error(path, error) from error
    exercises, manual_points, other_tests = [], {}, {}
    for cell in content.cells:
        metadata = cell.metadata.get("nbgrader", {})
        if not (metadata.get("grade") or metadata.get("task")):
            continue
        try:
            grade_id, points = metadata["grade_id"], float(metadata.get("points", 0))
        except (KeyError, TypeError, ValueError) as error:
            raise create_read_error(path, error) from error
        if metadata.get("solution") or metadata.get("task"):
            manual_points[grade_id] = points
        elif call := CHECK_CALL.search(cell.source):
            seed = HIDDEN_SEED.search(cell.source)
            exercises.append(ExerciseSpec(call[1], grade_id, points, int(seed[0]) if seed else None))
        else:
            other_tests[grade_id] = points
    return SourceNotebook(path.stem, path, content, tuple(exercises), manual_points, other_tests)


def read_custom_exercises(path: Path) -> dict[str, Exercise]:
    from autograder.recorded import load_exercises

    try:
        return {exercise.name: exercise for exercise in load_exercises(path)}
    except Exception as error:
        raise create_read_error(path, error) from error
