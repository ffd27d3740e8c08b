"""Worked solutions and model answers, read from the solutions notebook and shown only after an attempt."""

import re
from contextlib import suppress
from pathlib import Path

import ipywidgets as widgets
from IPython import get_ipython

from actlab.files.notebook import Notebook, NotebookError, read_notebook
from actlab.language import Text, get_language, override_language
from actlab.live.components import MarkdownOutput, create_announcer, create_button
from actlab.live.panel import Panel, create_row
from actlab.paths import get_notebook_directory
from autograder import exercises
from autograder.jupyter.checks import examine
from autograder.jupyter.frontend_bridge import FrontendBridge
from autograder.jupyter.progress import is_answer_written, read_packaged_digests

_SOLUTION_MARKER = re.compile(r"^.*### (BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


def worked_solution(exercise: str) -> Panel:
    """A button that shows the solution of `exercise` and its reasoning, once you have tried."""
    return WorkedSolutionPanel(exercise)


def model_answer(chapter: str) -> Panel:
    """A button that shows the model answer to the written question of `chapter`, once you have tried."""
    return ModelAnswerPanel(chapter)


class _SolutionPanel(Panel):
    TITLE: Text
    BUTTON_LABEL: Text
    NO_ATTEMPT_MESSAGE: Text

    def __init__(self, cell_id: str) -> None:
        super().__init__(self.TITLE())
        self.cell_id, self.language, self.directory = cell_id, get_language(), Path.cwd()
        self.bridge, self.output = FrontendBridge(), MarkdownOutput()
        self.button = create_button(
            self.BUTTON_LABEL(), lambda: self.bridge.save_documents(self._show_solution)
        )

    def create_children(self) -> list[widgets.Widget]:
        return [create_row(self.button), self.output, self.bridge, create_announcer()]

    def get_chapter(self) -> str:
        raise NotImplementedError

    def format_solution(self, solutions: Notebook) -> str:
        return solutions.get_source(self.cell_id)

    def has_attempt(self) -> bool:
        """Return whether any saved notebook of the chapter has an edited answer."""
        chapter = self.get_chapter()
        for path in self.directory.glob("*.ipynb"):
            with suppress(NotebookError, OSError):
                notebook = read_notebook(path.read_bytes())
                if notebook.chapter == chapter and is_answer_written(
                    self.cell_id, notebook, read_packaged_digests(chapter)
                ):
                    return True
        return False

    def _show_solution(self) -> None:
        with override_language(self.language):
            if self.has_attempt():
                path = get_notebook_directory("solutions", self.language) / f"{self.get_chapter()}.ipynb"
                self.output.set_markdown(self.format_solution(read_notebook(path.read_bytes())))
            else:
                self.output.set_markdown(f"{self.NO_ATTEMPT_MESSAGE} {self.bridge.format_unsaved_warning()}")


class WorkedSolutionPanel(_SolutionPanel):
    TITLE = Text("Worked solution, once you have tried", "Rozwiązanie z objaśnieniem, po własnej próbie")
    BUTTON_LABEL = Text("Show the worked solution", "Pokaż rozwiązanie")
    NO_ATTEMPT_MESSAGE = Text(
        "Try first: write something in the answer cell and run it. A wrong attempt counts too.",
        "Najpierw spróbuj: wpisz coś w komórce odpowiedzi i ją uruchom. Błędna próba też się liczy.",
    )

    def get_chapter(self) -> str:
        exercise = exercises.find_exercise(self.cell_id)
        return next(
            chapter
            for chapter in exercises.list_chapters()
            if exercise in exercises.list_chapter_exercises(chapter)
        )

    def has_attempt(self) -> bool:
        function = getattr(get_ipython(), "user_ns", {}).get(self.cell_id)
        # An attempt with a syntax error defines nothing, so the saved cell counts too.
        return (
            callable(function) and examine(self.cell_id, function).verdict != "missing"
        ) or super().has_attempt()

    def format_solution(self, solutions: Notebook) -> str:
        code = _SOLUTION_MARKER.sub("", solutions.get_source(self.cell_id)).strip()
        return f"```python\n{code}\n```\n\n{solutions.get_source(f'{self.cell_id}_worked')}"


class ModelAnswerPanel(_SolutionPanel):
    TITLE = Text("Model answer, once you have tried", "Wzorcowa odpowiedź, po własnej próbie")
    BUTTON_LABEL = Text("Show the model answer", "Pokaż wzorcową odpowiedź")
    NO_ATTEMPT_MESSAGE = Text(
        "Write your own answer in the cell above first. One sentence is enough.",
        "Najpierw wpisz własną odpowiedź w komórce powyżej. Wystarczy jedno zdanie.",
    )

    def __init__(self, chapter: str) -> None:
        super().__init__("written")
        self._chapter = chapter

    def get_chapter(self) -> str:
        return self._chapter
