"""Installing and updating a course's copies of actlab_config.py and actlab_safeguards.py."""

from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from actlab.files.atomic import write_atomically
from autograder.course.config import CONFIG_FILENAME
from autograder.course.model import Course

SETTINGS_FILENAME = "actlab_config.py"
SAFEGUARDS_FILENAME = "actlab_safeguards.py"
# The earlier versions of both files. Add a file's digest when it changes after a release.
_RELEASED_DIGESTS = {
    "d207cb4cc09b7827b288723617671835edc88aa525ba6b2b88411a69adb57390",
    "2649d454b68123b26fa1b157793b2ccb8ba6d8c57d3ec609a41a90624f233b29",
    "e1b34be05c710bc972856c1c7c6f89326020ea6baa99613deb8d3e510f582e04",
}


def update_course_settings(course: Course) -> None:
    """Make stock nbgrader load the current settings in `course`.

    An edited actlab_config.py stays in effect, and gains only the statement that loads the safeguards.
    An edited actlab_safeguards.py is copied to a .bak file and replaced.
    """
    settings_path = course.config_directory / SETTINGS_FILENAME
    safeguards_path = course.config_directory / SAFEGUARDS_FILENAME
    if _is_edited(safeguards_path):
        content = safeguards_path.read_bytes()
        write_atomically(safeguards_path.with_suffix(f".{_compute_digest(content)[:8]}.bak"), content)
    write_atomically(safeguards_path, _read_template(SAFEGUARDS_FILENAME))
    if _is_edited(settings_path):
        _append_load_statement(settings_path, SAFEGUARDS_FILENAME)
    else:
        write_atomically(settings_path, _read_template(SETTINGS_FILENAME))
    _append_load_statement(course.config_directory / CONFIG_FILENAME, SETTINGS_FILENAME)


def _is_edited(path: Path) -> bool:
    known_digests = {*_RELEASED_DIGESTS, _compute_digest(_read_template(path.name))}
    return path.exists() and _compute_digest(path.read_bytes()) not in known_digests


def _read_template(filename: str) -> bytes:
    return files("autograder.course").joinpath(filename).read_bytes()


def _compute_digest(content: bytes) -> str:
    # Git on Windows converts line endings, which is not an edit.
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _append_load_statement(path: Path, filename: str) -> None:
    """Make the configuration file `path` load `filename`, unless it already names that file."""
    content = path.read_bytes() if path.exists() else b""
    if filename.encode() not in content:
        statement = f'\n# Affects only notebooks that call autograder.check.\nload_subconfig("{filename}")\n'
        write_atomically(path.resolve(), content + statement.encode())
