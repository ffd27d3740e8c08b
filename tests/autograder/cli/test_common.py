import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import typer

from autograder.cli.common import handle_command_errors
from autograder.course.model import Course
from autograder.errors import FormatError
from tests.support.commands import run_autograder


def run_autograder_process(*arguments, **environment):
    command = [sys.executable, "-c", "from autograder.cli import app; app()", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, env=os.environ | environment)


@pytest.fixture(scope="module")
def course_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    run_autograder("sample", directory, "--lang", "en", "--chapters", "2", "--size", "1")
    return directory


def test_handle_command_errors_prints_any_user_error(tmp_path, capsys):
    with pytest.raises(typer.Exit), handle_command_errors(tmp_path):
        raise FormatError("The cause.")
    assert capsys.readouterr().err == "The cause.\n"


def test_handle_command_errors_propagates_internal_error(tmp_path):
    with pytest.raises(ZeroDivisionError), handle_command_errors(tmp_path):
        raise ZeroDivisionError


@pytest.mark.integration
def test_handle_command_errors_reports_read_only_gradebook_on_commit(course_directory, capsys):
    course = Course(course_directory)
    course.directory.db_url = f"sqlite:///file:{course_directory / 'gradebook.db'}?mode=ro&uri=true"
    with (
        pytest.raises(typer.Exit),
        handle_command_errors(course_directory),
        course.open_gradebook() as gradebook,
    ):
        gradebook.add_student("new")
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("The gradebook cannot be written")


@pytest.mark.integration
@pytest.mark.parametrize("command", ["init", "release", "grade", "export"])
def test_command_reports_corrupt_gradebook_in_one_sentence(course_directory, command):
    options = {
        "init": ["--name", "second", "--chapters", "2"],
        "grade": [course_directory / "hand-ins.zip", "--unconfined"],
        "export": ["--into", course_directory / "grade-sheet.csv"],
    }
    path = course_directory / "gradebook.db"
    content = path.read_bytes()
    path.write_bytes(b"Not a database. " * 100)
    try:
        [line] = run_autograder(command, course_directory, *options.get(command, ()), fails=True).splitlines()
    finally:
        path.write_bytes(content)
    assert line.startswith("The gradebook is corrupt")


@pytest.mark.integration
@pytest.mark.slow
def test_handle_command_errors_reports_locked_gradebook_without_logged_traceback(tmp_path):
    # With a new course_id, nbgrader commits as it opens the gradebook, and logs the failure.
    run_autograder("init", tmp_path, "--lang", "en", "--chapters", "2")
    with (tmp_path / "nbgrader_config.py").open("a") as config:
        config.write('c.CourseDirectory.course_id = "renamed"\n')
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as connection:
        connection.execute("BEGIN IMMEDIATE")
        process = run_autograder_process("release", tmp_path)
    [line] = process.stderr.splitlines()
    assert process.returncode == 1 and line.startswith(b"The gradebook is locked")


@pytest.mark.integration
def test_sample_prints_polish_to_narrow_code_page(tmp_path):
    options = ["--lang", "pl", "--chapters", "2", "--size", "1"]
    process = run_autograder_process("sample", tmp_path, *options, PYTHONIOENCODING="cp1252")
    assert process.returncode == 0 and b"grupa jest gotowa" in process.stdout
