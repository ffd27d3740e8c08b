"""Saving accepted answers to my_answers.py, and loading them in later chapters."""

import linecache
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from actlab.language import localize_text
from actlab.live.notebook_state import NotebookState
from actlab.workspace.answer_module import (
    ANSWER_MODULE_FILENAME,
    ANSWER_MODULE_NAME,
    EditedAnswerError,
    add_answer,
    parse_sections,
    read_module,
    update_module,
)
from autograder.execution.isolation import isolate_student_code
from autograder.jupyter.answer_source import SourceNotFoundError, extract_answer_source

# Set by nbgrader and by the build.
_BATCH_VARIABLES = ("NBGRADER_EXECUTION", "ACTLAB_STILLS")


class SavedAnswers:
    """Inactive unless a learner runs the notebook: nbgrader, nbval and the build send no cell ids."""

    def __init__(self, state: NotebookState) -> None:
        self._state = state
        self._directory = Path(state.shell.starting_dir)
        self._path = str(self._directory / ANSWER_MODULE_FILENAME)
        self._has_cell_ids = False
        self._is_batch_run = any(map(os.environ.get, _BATCH_VARIABLES))
        self._is_loaded = False
        self._namespace: dict[str, Any] = {}
        self._file_status: tuple[int, ...] = ()
        self._names_saved_since_load: set[str] = set()
        state.shell.events.register("pre_run_cell", lambda _: self._unload_if_modified())

    @property
    def is_active(self) -> bool:
        self._has_cell_ids = self._has_cell_ids or self._state.current_cell_id is not None
        return self._has_cell_ids and not self._is_batch_run

    def save_answer(self, name: str) -> str:
        """Save the notebook's `name`. Return a message on why it was not saved, or ""."""
        if not self.is_active:
            return ""
        try:
            if (source := extract_answer_source(name, self._state)).strip():
                self._write_answer(name, source)
        except EditedAnswerError:
            return localize_text(
                "Later chapters use the `{name}` that you edited in `{file}`. To save this one instead, "
                "delete that one and run this cell again.",
                "Dalsze rozdziały używają funkcji `{name}` zmienionej przez ciebie w `{file}`. Aby zapisać "
                "tam tę wersję, usuń tamtą i ponownie uruchom tę komórkę.",
                name=name,
                file=ANSWER_MODULE_FILENAME,
            )
        except SourceNotFoundError as error:
            cause = localize_text(
                "define `{name}` with an unindented `def`, `=` or `import`, in a cell above this one",
                "zdefiniuj `{name}` przez `def`, `=` lub `import` bez wcięcia, w komórce powyżej",
                name=error.args[0],
            )
        except OSError as error:
            cause = str(error)
        else:
            return ""
        return localize_text(
            "It was not saved in `{file}` for later chapters: {cause}.",
            "Nie zapisano jej w `{file}` do użytku w dalszych rozdziałach: {cause}.",
            file=ANSWER_MODULE_FILENAME,
            cause=cause,
        )

    def _write_answer(self, name: str, source: str) -> None:
        self._unload_if_modified()
        if update_module(self._directory, lambda text: add_answer(text, name, source)):
            # The notebook's own definition has priority, so the other answers need not be loaded again.
            self._file_status = self._read_file_status()
            self._names_saved_since_load.add(name)

    def load_namespace(self, name: str) -> dict[str, Any]:
        """Return the module's globals, up to date for `name`. They are the same object until it changes."""
        if (not self._is_loaded or name in self._names_saved_since_load) and self.is_active:
            self._names_saved_since_load.clear()
            self._file_status, self._is_loaded = self._read_file_status(), True
            self._namespace = {"__name__": ANSWER_MODULE_NAME}
            with suppress(OSError):
                self._execute_sections(read_module(self._directory))
        return self._namespace

    def _execute_sections(self, text: str) -> None:
        """Run each section on its own, so that an error in one leaves the others usable."""
        linecache.checkcache(self._path)
        namespace, line_count = self._namespace, 0
        with isolate_student_code({}, {}):
            for section in parse_sections(text):
                source = section.format()
                with suppress(Exception, SystemExit):
                    if source.strip():
                        exec(compile("\n" * line_count + source, self._path, "exec"), namespace)
                line_count += source.count("\n")

    def _read_file_status(self) -> tuple[int, ...]:
        try:
            status = os.stat(self._path)
        except OSError:
            return ()
        return status.st_mtime_ns, status.st_size, status.st_ino

    def _unload_if_modified(self) -> None:
        """Another kernel, or an editor, may have written the file."""
        if self._is_loaded and self._read_file_status() != self._file_status:
            self._is_loaded, self._state.has_changes = False, True
