"""The files in lessons/."""

from functools import cache
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from coursebuild.prose import parse_bilingual_text

ROOT = Path(__file__).resolve().parent.parent
LESSONS_DIRECTORY = ROOT / "lessons"


def list_lessons() -> list[str]:
    return sorted(path.stem for path in LESSONS_DIRECTORY.glob("*.md"))


def list_chapters() -> list[str]:
    """The numbered lessons: all but the start page and the summary."""
    return [name for name in list_lessons() if name[0].isdigit()]


@cache
def read_lesson_cells(name: str) -> list[NotebookNode]:
    return jupytext.reads((LESSONS_DIRECTORY / f"{name}.md").read_text(encoding="utf-8"), "md:myst").cells


def read_title(name: str) -> str:
    return parse_bilingual_text(read_lesson_cells(name)[0].source)().splitlines()[0].removeprefix("# ")
