"""Released courses for tests, and the edits that an instructor makes to them."""

import shutil
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.course.model import Course
from tests.support.commands import run_autograder
from tests.support.submissions import SIGMOID_FILENAME, NotebookBuilder

_TEMPLATES = TemporaryDirectory()


def create_course(directory, *init_options):
    """Return the assignment of a new course at `directory`. `init` runs once for each set of options."""
    return Course(shutil.copytree(_create_template(init_options), directory)).find_assignment()


def copy_course(assignment, directory):
    return Course(shutil.copytree(assignment.course.root, directory)).find_assignment(assignment.name)


@contextmanager
def edit_source(assignment, filename=SIGMOID_FILENAME, release=True):
    """Yield the source notebook, then save and release it."""
    path = assignment.get_directory("source") / filename
    notebook = NotebookBuilder.read(path)
    yield notebook
    path.write_bytes(notebook.to_bytes())
    if release:
        run_autograder("release", assignment.course.root)


def set_points(assignment, grade_id, points, release=True):
    with edit_source(assignment, release=release) as notebook:
        notebook["cells"][notebook.find_index(grade_id)]["metadata"]["nbgrader"]["points"] = points


def enable_late_penalty(assignment):
    with (assignment.course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("\nc.LateSubmissionPlugin.penalty_method = 'zero'\n")


@cache
def _create_template(init_options):
    directory = Path(_TEMPLATES.name, str(_create_template.cache_info().misses), "course")
    run_autograder("init", directory, *init_options)
    return directory
