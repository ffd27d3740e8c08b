"""Writing an exam's files without replacing another exam."""

from collections.abc import Mapping
from pathlib import Path

from actlab.files.atomic import write_atomically
from actlab.language import localize_text
from autograder.errors import CourseError
from autograder.reports.exam.documents import KEY_FILENAME, VERSION_FILENAME


def write_documents(directory: Path, documents: Mapping[str, str]) -> None:
    """Write `documents`, or raise `CourseError` and write nothing if `directory` holds a different exam."""
    candidates = {*directory.glob(VERSION_FILENAME.format("*")), *(directory / name for name in documents)}
    conflicting_names = [
        path.name
        for path in sorted(candidates)
        if path.exists()
        and (path.name not in documents or path.read_bytes() != documents[path.name].encode())
    ]
    if conflicting_names:
        raise CourseError(
            localize_text(
                "{directory} already holds a different exam ({name} differs), so nothing was written. "
                "Give another directory. To restore this exam's files, use the options printed in its key.",
                "Folder {directory} zawiera już inny test (różni się plik {name}), więc nic nie zapisano. "
                "Podaj inny folder. Aby odtworzyć pliki tamtego testu, użyj opcji podanych w jego kluczu.",
                directory=directory,
                name=conflicting_names[0],
            )
        )
    # The key holds the seed, so it goes first: an interrupted run can then be repeated.
    for name in sorted(documents, key=lambda name: name != KEY_FILENAME):
        write_atomically(directory / name, documents[name])
