"""`autograder init`: a new assignment, in a new course directory or an existing one."""

import glob
import re
import secrets
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions
from sqlalchemy import make_url

from actlab.files.atomic import write_atomically
from actlab.language import get_language, localize_text
from autograder.course.cells import serialize_notebook
from autograder.course.chapters import (
    assign_written_points,
    read_chapters,
    resolve_optional_sections,
    select_core_chapters,
    strip_self_study_cells,
)
from autograder.course.config import CONFIG_FILENAME
from autograder.course.custom_exercises import read_custom_notebook
from autograder.course.model import HIDDEN_SEED, Assignment, Course, read_custom_exercises
from autograder.course.release import release_assignment
from autograder.course.rollback import create_directory, restore_file_on_rollback, write_file
from autograder.course.settings import SAFEGUARDS_FILENAME, SETTINGS_FILENAME, update_course_settings
from autograder.course.variants import NOTEBOOK_NAME, create_variant_notebook
from autograder.errors import CourseError

DEFAULT_NAME = "activations"
CONFIG_TEMPLATE = """\
from pathlib import Path

c = get_config()
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = {course_id!r}

# To give late submissions no points:
# c.LateSubmissionPlugin.penalty_method = "zero"
"""


def create_assignment(
    course_directory: Path,
    name: str = DEFAULT_NAME,
    chapters: str | None = None,
    written: bool = False,
    due: datetime | None = None,
    exercises: Path | None = None,
    notebooks: Sequence[Path] = (),
    core: bool = False,
    variants: bool = False,
) -> Assignment:
    """Create and release an assignment in the current language. On failure, nothing changes."""
    course_directory = course_directory.resolve()
    _validate_path_and_name(course_directory, name)
    sources = _read_sources(name, chapters, written, exercises, notebooks, core, variants)
    with ExitStack() as rollback:
        create_directory(course_directory, rollback)
        _configure_course(course_directory, rollback)
        assignment = Assignment(Course(course_directory), name)
        _create_assignment_directories(assignment, rollback)
        if exercises:
            write_file(assignment.exercises_file, exercises.read_bytes(), rollback)
        write_sources(assignment, sources)
        validate_exercise_names(assignment)
        release_assignment(assignment, due)
        rollback.pop_all()
    return assignment


def _validate_path_and_name(course_directory: Path, name: str) -> None:
    if not re.fullmatch(r"\w([\w .-]{0,78}\w)?", name):
        raise CourseError(
            localize_text(
                "“{name}” cannot name an assignment. Use up to 80 letters, digits, hyphens and underscores.",
                "„{name}” nie może być nazwą zadania. Użyj najwyżej 80 liter, cyfr, łączników i podkreśleń.",
                name=name,
            )
        )
    if glob.has_magic(str(course_directory)):
        raise CourseError(
            localize_text(
                "nbgrader cannot work in {path}, because the path has one of the characters [ * ?",
                "Program nbgrader nie zadziała w folderze {path}, bo ścieżka zawiera jeden ze znaków [ * ?",
                path=course_directory,
            )
        )


def _read_sources(
    name: str,
    chapters: str | None,
    written: bool,
    exercises: Path | None,
    notebooks: Sequence[Path],
    core: bool,
    variants: bool,
) -> dict[str, NotebookNode]:
    if bool(exercises) != bool(notebooks):
        raise CourseError(
            localize_text(
                "--exercises and --notebook go together.", "Opcje --exercises i --notebook podaje się razem."
            )
        )
    if variants and written and not notebooks:
        raise CourseError(
            localize_text(
                "--variants has no written answers, so omit --written.",
                "Zadania z opcją --variants nie mają odpowiedzi opisowych, więc pomiń --written.",
            )
        )
    has_chapters = not variants and (core or chapters is not None or not notebooks)
    chapter_notebooks = read_chapters(chapters, get_language()) if has_chapters else []
    if core:
        chapter_notebooks = select_core_chapters(chapter_notebooks, is_explicit=chapters is not None)
    for chapter in chapter_notebooks:
        resolve_optional_sections(chapter.content, core, written)
    sources = [(chapter.name, chapter.content) for chapter in chapter_notebooks]
    if variants:
        sources.append((NOTEBOOK_NAME, create_variant_notebook(chapters, core)))
    custom_exercises = read_custom_exercises(exercises) if exercises else {}
    sources += [(path.stem, read_custom_notebook(path, custom_exercises, name)) for path in notebooks]
    _require_unique_names([stem for stem, _ in sources])
    for _, notebook in sources:
        strip_self_study_cells(notebook, dict(sources))
        if written:
            assign_written_points(notebook)
    return dict(sources)


def _require_unique_names(names: list[str]) -> None:
    if duplicates := [name for name, count in Counter(names).items() if count > 1]:
        raise CourseError(
            localize_text(
                "The assignment would have two notebooks or exercises named `{name}`.",
                "Zadanie miałoby dwa notatniki lub dwa ćwiczenia o nazwie `{name}`.",
                name=duplicates[0],
            )
        )


def validate_exercise_names(assignment: Assignment) -> None:
    names = [exercise.name for exercise in assignment.exercises]
    _require_unique_names(names)
    if unused_names := [name for name in assignment.custom_exercises if name not in names]:
        raise CourseError(
            localize_text(
                "No notebook has a cell with `def {name}`, so that exercise would never be asked.",
                "W żadnym notatniku nie ma komórki z `def {name}`, więc tego ćwiczenia nie byłoby w zadaniu.",
                name=unused_names[0],
            )
        )
    if not names:
        raise CourseError(
            localize_text("These notebooks have no exercises.", "W tych notatnikach nie ma ćwiczeń.")
        )


def _configure_course(course_directory: Path, rollback: ExitStack) -> None:
    """An existing configuration gains only the statement that loads actlab_config.py."""
    course = Course(course_directory)
    for filename in (CONFIG_FILENAME, SETTINGS_FILENAME, SAFEGUARDS_FILENAME):
        restore_file_on_rollback(course_directory / filename, rollback)
    if not (course_directory / CONFIG_FILENAME).exists():
        course_id = course.directory.course_id or re.sub(r"[^\w-]", "_", course_directory.name)
        write_atomically(course_directory / CONFIG_FILENAME, CONFIG_TEMPLATE.format(course_id=course_id))
    update_course_settings(course)


def _create_assignment_directories(assignment: Assignment, rollback: ExitStack) -> None:
    """Raise CourseError if the course already has a file or a gradebook row of `assignment`."""
    course = assignment.course
    paths = [
        assignment.get_directory("source"),
        assignment.get_directory("release"),
        assignment.exercises_file,
    ]
    name_exists = any(path.exists() for path in paths)
    url = make_url(course.directory.db_url)
    if url.get_backend_name() == "sqlite" and not (database := Path(str(url.database))).exists():
        create_directory(database.parent, rollback)
        rollback.callback(database.unlink, missing_ok=True)
    with course.open_gradebook() as gradebook:
        name_exists |= any(other.name == assignment.name for other in gradebook.assignments)
    if name_exists:
        raise CourseError(
            localize_text(
                "The course already has an assignment “{name}”, and it was left as it is. Name a new one "
                "with --name, or release this one again with `autograder release`.",
                "W kursie jest już zadanie „{name}” i nic w nim nie zmieniono. Nowe zadanie nazwij opcją "
                "--name, a to możesz wydać ponownie poleceniem `autograder release`.",
                name=assignment.name,
            )
        )
    for step in ("source", "release"):
        create_directory(assignment.get_directory(step), rollback)


def write_sources(assignment: Assignment, sources: dict[str, NotebookNode]) -> None:
    # A course may have its own delimiters, and nbgrader would release whatever lies between ours.
    clear_solutions = ClearSolutions(config=assignment.course.config)
    clear_tests = ClearHiddenTests(config=assignment.course.config)
    delimiters = {
        "BEGIN SOLUTION": clear_solutions.begin_solution_delimeter,
        "END SOLUTION": clear_solutions.end_solution_delimeter,
        "BEGIN HIDDEN TESTS": clear_tests.begin_test_delimeter,
        "END HIDDEN TESTS": clear_tests.end_test_delimeter,
    }
    for name, notebook in sources.items():
        for cell in notebook.cells:
            # One seed per exercise, too large for a brute-force search.
            cell.source = HIDDEN_SEED.sub(str(2**62 + secrets.randbits(62)), cell.source)
            cell.source = re.sub("|".join(delimiters), lambda match: delimiters[match[0]], cell.source)
        write_atomically(assignment.get_directory("source") / f"{name}.ipynb", serialize_notebook(notebook))
