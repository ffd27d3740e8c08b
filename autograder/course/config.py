"""Loading a course's nbgrader configuration."""

from contextlib import chdir
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config, PyFileConfigLoader

from autograder.course.errors import create_read_error

CONFIG_FILENAME = "nbgrader_config.py"


def load_course_config(course_directory: Path) -> Config:
    """Load what `nbgrader` would in `course_directory`, except that no shared file sets the course root."""
    config = Config()
    for directory in [*map(Path, reversed(jupyter_config_path())), course_directory]:
        if directory == course_directory:
            config.CourseDirectory.root = str(course_directory)
        if (directory / CONFIG_FILENAME).is_file():
            try:
                with chdir(course_directory):
                    config.merge(PyFileConfigLoader(CONFIG_FILENAME, str(directory)).load_config())
            except Exception as error:
                raise create_read_error(directory / CONFIG_FILENAME, error) from error
    config.CourseDirectory.root = str(course_directory / config.CourseDirectory.root)
    if "course_id" in config.Exchange:  # A deprecated key that nbgrader still accepts.
        config.CourseDirectory.course_id = config.Exchange.pop("course_id")
    return config
