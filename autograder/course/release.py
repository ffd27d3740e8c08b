"""Generating an assignment's student notebooks from its source, with nbgrader's converter."""

import logging
import re
from contextlib import ExitStack, chdir, suppress
from copy import copy, deepcopy
from datetime import date, datetime, time
from logging.handlers import BufferingHandler
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException

from actlab.files.atomic import write_atomically
from actlab.language import Text, localize_text, override_language
from actlab.paths import find_unused_subdirectory
from actlab.workspace.assignment import INSTRUCTIONS_FILENAME, record_assignment
from autograder.course.actlab_safeguards import remove_unreferenced_images
from autograder.course.cells import CODE_STUB, TEXT_STUB, copy_static_figures, serialize_notebook
from autograder.course.custom_exercises import record_custom_exercises
from autograder.course.database import stamp_empty_database
from autograder.course.model import Assignment, SourceNotebook, read_source_notebook
from autograder.course.rollback import restore_file_on_rollback, write_file
from autograder.course.settings import update_course_settings
from autograder.course.student_zip import get_student_zip_path, read_released_files, write_student_zip
from autograder.course.synchronization import GradebookChanges, synchronize_gradebook
from autograder.errors import CourseError
from autograder.recorded import RECORDING_FILENAME

_IMAGE_LINK = re.compile(r"""!\[[^\]]*\]\(\s*(?:<([^>]+)>|([^\s)]+))|<img\s[^>]*?src=["']([^"']+)""")
_ACTLAB_IMPORT = re.compile(r"^import actlab$", re.MULTILINE)
_IMPORT_GUARD = """\
import importlib.util

if not importlib.util.find_spec("actlab"):
    raise ModuleNotFoundError(
        "{cause} "
        "{remedy}"
    )

"""
_MISSING_PACKAGE_CAUSE = Text(
    "This notebook needs the actlab course, which is not installed here.",
    "Ten notatnik wymaga kursu actlab, który nie jest tu zainstalowany.",
)
_MISSING_PACKAGE_REMEDY = Text(
    "Install it or use Binder, as {name} in the assignment's zip describes.",
    "Zainstaluj go albo użyj Bindera: zob. {name} w pliku zip z zadaniem.",
)


def parse_due_date(text: str) -> datetime:
    """The time zone is the local one unless `text` has an offset. A date without a time means 23:59:59."""
    text = text.strip()
    try:
        if len(text) <= len("2030-01-31"):
            return datetime.combine(date.fromisoformat(text), time(23, 59, 59)).astimezone()
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError, OSError) as error:
        raise CourseError(
            localize_text(
                '--due takes a date such as 2030-01-31 or "2030-01-31 18:00", not “{text}”.',
                'Opcja --due przyjmuje datę w postaci 2030-01-31 lub "2030-01-31 18:00", a nie „{text}”.',
                text=text,
            )
        ) from error


def release_assignment(
    assignment: Assignment, due_date: datetime | None = None
) -> tuple[GradebookChanges, Path | None]:
    """Regenerate the release directory and its zip, and update the gradebook. On failure, none changes.

    The path, if any, holds the files that were added or edited in the release directory by hand.
    """
    update_course_settings(assignment.course)
    release_directory = assignment.get_directory("release")
    with (
        TemporaryDirectory(prefix=".", dir=assignment.course.root) as backup_directory,
        TemporaryDirectory() as database_directory,
        ExitStack() as rollback,
    ):
        restore_file_on_rollback(assignment.get_directory("source") / RECORDING_FILENAME, rollback)
        record_custom_exercises(assignment)
        previous_release = Path(backup_directory, "release")
        if release_directory.exists():
            release_directory.rename(previous_release)
            rollback.callback(previous_release.rename, release_directory)
        rollback.callback(rmtree, release_directory, ignore_errors=True)
        # nbgrader commits cell by cell, and refuses to add or remove one once there are submissions.
        database_url = f"sqlite:///{Path(database_directory, 'gradebook.db')}"
        stamp_empty_database(database_url)
        with Gradebook(database_url) as temporary_gradebook:
            generated = temporary_gradebook.add_assignment(assignment.name)
            _run_generate_assignment(assignment, database_url)
            for source in assignment.notebooks:
                _postprocess_released_notebook(assignment, source, release_directory / source.path.name)
            _remove_solution_image_files(assignment)
            edits_directory = _save_edited_files(assignment, previous_release, rollback)
            restore_file_on_rollback(get_student_zip_path(assignment), rollback)
            write_student_zip(assignment, due_date)
            changes = synchronize_gradebook(assignment, generated, due_date)
            rollback.pop_all()
    return changes, edits_directory


def _save_edited_files(assignment: Assignment, previous_release: Path, rollback: ExitStack) -> Path | None:
    """Copy each file of `previous_release` that is in neither the previous zip nor the new release."""
    zip_path, archive_directory = (
        get_student_zip_path(assignment),
        assignment.results_directory / "release-edits",
    )
    generated_files = {}
    with suppress(OSError, BadZipFile), ZipFile(zip_path) as archive:
        generated_files = {name: archive.read(name) for name in archive.namelist()}
    new_files = read_released_files(assignment.get_directory("release"))
    directory = find_unused_subdirectory(archive_directory)
    for name, content in read_released_files(previous_release).items():
        if content not in (generated_files.get(name), new_files.get(name)):
            write_file(directory / name, content, rollback)
    return directory if directory.exists() else None


def _run_generate_assignment(assignment: Assignment, database_url: str) -> None:
    config, directory = deepcopy(assignment.course.config), copy(assignment.course.directory)
    config.ClearSolutions.code_stub = {"python": CODE_STUB()}
    config.ClearSolutions.text_stub = TEXT_STUB()
    directory.assignment_id, directory.notebook_id, directory.db_url = assignment.name, "*", database_url
    # NbGraderException omits the cause, which is only logged.
    logger, error_log = logging.Logger(__name__, logging.ERROR), BufferingHandler(capacity=1000)
    logger.addHandler(error_log)
    try:
        with chdir(assignment.course.root):
            GenerateAssignment(coursedir=directory, config=config, log=logger).start()
    except NbGraderException as error:
        messages = [record.getMessage().strip() for record in error_log.buffer]
        cause = next((text.splitlines()[-1] for text in messages if text.startswith("Traceback")), error)
        raise CourseError(
            localize_text(
                "nbgrader could not generate the students' notebooks. {cause}",
                "Programowi nbgrader nie udało się utworzyć notatników dla studentów. {cause}",
                cause=cause,
            )
        ) from error


def _postprocess_released_notebook(
    assignment: Assignment, source: SourceNotebook, released_path: Path
) -> None:
    """Reject a remaining seed, remove the solutions' images and restore the explorers' static figures."""
    released = read_source_notebook(released_path)
    if any(exercise.seed is not None for exercise in released.exercises):
        raise CourseError(
            localize_text(
                "{path} would show students its hidden tests, so it was not released. "
                "Check their delimiters against the course's nbgrader configuration.",
                "Notatnik {path} ujawniłby studentom ukryte testy, więc nie został wydany. "
                "Porównaj ich znaczniki z konfiguracją programu nbgrader w tym kursie.",
                path=source.path,
            )
        )
    remove_unreferenced_images(released.content)
    copy_static_figures(source.content, released.content)
    with override_language(assignment.language):
        _add_import_guard(released.content)
    record_assignment(released.content, assignment.name)
    write_atomically(released_path, serialize_notebook(released.content))


def _add_import_guard(notebook: NotebookNode) -> None:
    """The guard is part of the setup cell, because the grader restores only the first code cell."""
    cell = next((cell for cell in notebook.cells if cell.cell_type == "code"), None)
    # An nbgrader cell has a checksum, and a cell magic must stay on the first line.
    if not cell or "nbgrader" in cell.metadata or cell.source.lstrip().startswith("%%"):
        return
    if _ACTLAB_IMPORT.search(cell.source):
        remedy = _MISSING_PACKAGE_REMEDY(name=INSTRUCTIONS_FILENAME)
        cell.source = _IMPORT_GUARD.format(cause=_MISSING_PACKAGE_CAUSE(), remedy=remedy) + cell.source


def _remove_solution_image_files(assignment: Assignment) -> None:
    """Delete from the release each image file that the source displays and no released cell names."""
    release_directory = assignment.get_directory("release").resolve()
    image_paths = {
        (release_directory / unquote("".join(link))).resolve()
        for source in assignment.notebooks
        for cell in source.content.cells
        if cell.cell_type == "markdown"
        for link in _IMAGE_LINK.findall(cell.source)
        if ":" not in "".join(link)  # A URL, an attachment or inline data.
    }
    if not image_paths:
        return
    released_text = "\n".join(
        unquote(cell.source)
        for source in assignment.notebooks
        for cell in read_source_notebook(release_directory / source.path.name).content.cells
    )
    for path in image_paths:
        if path.is_relative_to(release_directory) and path.is_file() and path.name not in released_text:
            path.unlink()
