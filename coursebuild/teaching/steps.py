"""The timed steps of a file in lessons/teaching/."""

from dataclasses import dataclass
from typing import Any

from actlab.language import localize_text
from coursebuild.prose import LessonError, parse_bilingual_text
from coursebuild.sections import LessonCell, read_tagged_cells
from coursebuild.source import list_chapters, read_lesson_cells

SESSION_MINUTES = 90


@dataclass(frozen=True)
class Step:
    start_minute: int
    minutes: int
    # In the current language.
    text: str
    metadata: dict[str, Any]

    def format_interval(self) -> str:
        return f"{self.start_minute}–{self.start_minute + self.minutes}"

    def format_heading(self, title: str) -> str:
        return localize_text(
            "## Minutes {interval}: {title}",
            "## Minuty {interval}: {title}",
            interval=self.format_interval(),
            title=title,
        )


def read_steps(name: str) -> list[Step]:
    steps, total_minutes = [], 0
    for cell in read_lesson_cells(f"teaching/{name}"):
        minutes = cell.metadata.get("minutes", 0)
        steps.append(Step(total_minutes, minutes, parse_bilingual_text(cell.source)(), cell.metadata))
        total_minutes += minutes
    if total_minutes != SESSION_MINUTES:
        raise LessonError(f"The steps of {name}.md take {total_minutes} minutes; expected {SESSION_MINUTES}")
    return steps


def read_core_cells(chapter: str) -> list[LessonCell]:
    if chapter not in list_chapters():
        raise LessonError(f"There is no chapter {chapter!r}")
    return [cell for cell in read_tagged_cells(chapter) if not cell.section_tags]


def split_heading(text: str) -> tuple[str, str]:
    """Return the title in the first line of `text`, and the remaining lines."""
    heading, _, body = text.partition("\n")
    return heading.lstrip("# "), body.strip()
