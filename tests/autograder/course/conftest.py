import shutil

import pytest

from autograder.course.model import Course
from tests.support.commands import run_autograder


@pytest.fixture(scope="package")
def template_course(tmp_path_factory):
    directory = tmp_path_factory.mktemp("template")
    run_autograder("init", directory, "--lang", "en", "--chapters", "2,3", "--written", "--due", "2030-01-31")
    return directory


@pytest.fixture
def assignment(template_course, tmp_path):
    """A released assignment of two chapters, which the test may change."""
    return Course(shutil.copytree(template_course, tmp_path / "course")).find_assignment()
