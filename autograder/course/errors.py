"""The errors for a course file that cannot be read."""

from pathlib import Path

from actlab.language import localize_text
from autograder.errors import CourseError


def create_read_error(path: Path, cause: Exception) -> CourseError:
    return CourseError(
        localize_text(
            "Cannot read {path}. {cause}",
            "Nie można odczytać {path}. {cause}",
            path=path,
            cause=f"{type(cause).__name__}: {cause}",
        )
    )


def create_version_error(path: Path, version: int) -> CourseError:
    return CourseError(
        localize_text(
            "{path} has format version {version}. Upgrade actlab to read it.",
            "Plik {path} ma format w wersji {version}. Aby go odczytać, zaktualizuj actlab.",
            path=path,
            version=version,
        )
    )
