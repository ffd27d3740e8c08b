import zipfile
from pathlib import Path

import pytest

from autograder import course as course_package
from autograder.course.model import Course
from autograder.course.settings import update_course_settings
from tests.support.commands import run_autograder, snapshot_directory

TEMPLATES = Path(course_package.__file__).parent
STORED_COURSE = Path(__file__).parents[2] / "stored" / "0.1.0" / "course.zip"
EDIT = b"\nc.Execute.timeout = 77\n"


@pytest.fixture
def stored_course(tmp_path):
    with zipfile.ZipFile(STORED_COURSE) as archive:
        archive.extractall(tmp_path)
    return tmp_path / "kurs"


def list_feedback_preprocessors(directory):
    return [item.__name__ for item in Course(directory).config.GenerateFeedback.preprocessors.get_value([])]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_update_course_settings_replaces_released_copy(stored_course, newline):
    path = stored_course / "actlab_config.py"
    path.write_bytes(path.read_bytes().replace(b"\n", newline))
    config = (stored_course / "nbgrader_config.py").read_bytes()
    update_course_settings(Course(stored_course))
    assert path.read_bytes() == (TEMPLATES / path.name).read_bytes()
    assert (stored_course / "nbgrader_config.py").read_bytes() == config
    assert list_feedback_preprocessors(stored_course) == ["ShortFeedback", "RedactSeeds"]


def test_update_course_settings_keeps_edits_in_effect_and_is_idempotent(stored_course):
    path = stored_course / "actlab_config.py"
    path.write_bytes(edited := path.read_bytes() + EDIT)
    update_course_settings(Course(stored_course))
    assert path.read_bytes().startswith(edited)
    assert Course(stored_course).config.Execute.timeout == 77
    assert list_feedback_preprocessors(stored_course) == ["ShortFeedback", "RedactSeeds"]
    before = snapshot_directory(stored_course)
    update_course_settings(Course(stored_course))
    assert snapshot_directory(stored_course) == before


def test_update_course_settings_backs_up_edited_safeguards(stored_course):
    path = stored_course / "actlab_safeguards.py"
    path.write_bytes(EDIT)
    update_course_settings(Course(stored_course))
    assert path.read_bytes() == (TEMPLATES / path.name).read_bytes()
    assert [backup.read_bytes() for backup in stored_course.glob("*.bak")] == [EDIT]


@pytest.mark.integration
@pytest.mark.parametrize("command", [["release"], ["init", "--name", "second", "--chapters", "2"]])
def test_commands_update_settings_of_stored_course(stored_course, command):
    run_autograder(*command, stored_course)
    assert "RedactSeeds" in list_feedback_preprocessors(stored_course)
