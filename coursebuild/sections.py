"""A lesson's cells, divided into the core path and the optional sections."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha1
from typing import Any

from actlab.language import Text
from autograder.course.cells import OPTIONAL_LABEL, OPTIONAL_TAG, WRITTEN_QUESTION_TAG
from coursebuild.prose import LessonError, parse_bilingual_text
from coursebuild.source import read_lesson_cells

CORE_CHAPTER_NUMBERS = range(1, 8)
_SECTION_START = re.compile(r"^(?=## )", re.MULTILINE)


@dataclass(frozen=True)
class LessonCell:
    # Hashed from the bilingual source, so it is the same in both languages and independent of other cells.
    id: str
    # A `str` for code.
    content: Text | str
    metadata: dict[str, Any]
    section_tags: tuple[str, ...] = ()


def is_optional_chapter(name: str) -> bool:
    return name[0].isdigit() and int(name[:2]) not in CORE_CHAPTER_NUMBERS


def read_tagged_cells(name: str) -> list[LessonCell]:
    """Return the cells of lesson `name`. A prose cell is split only where `section_tags` changes in it."""
    cells: list[LessonCell] = []
    for section in _split_sections(name):
        tags = _get_section_tags(name, section)
        if tags and (not is_optional_chapter(name) or not cells):
            section[0] = _label_heading(section[0])
        for cell in section:
            previous = cells[-1] if cells else None
            if cell is section[0] and previous and (previous.id, previous.section_tags) == (cell.id, tags):
                cells[-1] = _join_prose(previous, cell)
            else:
                cells.append(replace(cell, section_tags=tags))
    return cells


def _split_sections(name: str) -> list[list[LessonCell]]:
    sections: list[list[LessonCell]] = [[]]
    for cell in _parse_cells(name):
        if isinstance(cell.content, str) or "kind" in cell.metadata:
            parts: list[Text | str] = [cell.content]
        else:
            english, polish = (_SECTION_START.split(text) for text in (cell.content.en, cell.content.pl))
            if len(english) != len(polish) or bool(english[0]) != bool(polish[0]):
                raise LessonError(f"The languages differ in their ## headings: {cell.content.en[:70]!r}")
            parts = [Text(en.strip(), pl.strip()) for en, pl in zip(english, polish, strict=True)]
        if cell.metadata.get("optional") and len(parts) == 1:
            raise LessonError(f'"optional" requires a prose cell with a ## heading: {str(parts[0])[:70]!r}')
        for index, part in enumerate(parts):
            if index:
                sections.append([])
            # "optional" applies to the cell's first heading.
            metadata = cell.metadata | {"optional": index == 1 and cell.metadata.get("optional")}
            if part != Text("", ""):
                sections[-1].append(replace(cell, content=part, metadata=metadata))
    return sections


def _parse_cells(name: str) -> Iterator[LessonCell]:
    for cell in read_lesson_cells(name):
        content = cell.source if cell.cell_type == "code" else parse_bilingual_text(cell.source)
        yield LessonCell(sha1(cell.source.encode()).hexdigest()[:8], content, dict(cell.metadata))


def _get_section_tags(name: str, section: list[LessonCell]) -> tuple[str, ...]:
    if is_optional_chapter(name) or section[0].metadata["optional"]:
        return (OPTIONAL_TAG,)
    if any(cell.metadata.get("kind") == "written" for cell in section):
        return (OPTIONAL_TAG, WRITTEN_QUESTION_TAG)
    return ()


def _label_heading(cell: LessonCell) -> LessonCell:
    assert isinstance(cell.content, Text)
    en, pl = (
        re.sub(r"\A.*", rf"\g<0>{label}", text)
        for text, label in ((cell.content.en, OPTIONAL_LABEL.en), (cell.content.pl, OPTIONAL_LABEL.pl))
    )
    return replace(cell, content=Text(en, pl))


def _join_prose(first: LessonCell, second: LessonCell) -> LessonCell:
    assert isinstance(first.content, Text) and isinstance(second.content, Text)
    text = Text(f"{first.content.en}\n\n{second.content.en}", f"{first.content.pl}\n\n{second.content.pl}")
    return replace(first, content=text)
