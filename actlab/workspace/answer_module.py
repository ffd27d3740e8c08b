"""my_answers.py: a learner's accepted answers, as one importable module.

Each answer is a section between two marker comments, with the imports and helpers that it needs. The first
marker holds a digest of the section. A section that no longer matches its digest was edited by the learner,
and is never replaced; neither is any text outside the sections.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock

from actlab.files.atomic import write_atomically
from actlab.files.notebook import compute_source_digest
from actlab.language import Text
from actlab.workspace.source_names import list_bindings, list_used_globals, rename_global

ANSWER_MODULE_NAME = "my_answers"
ANSWER_MODULE_FILENAME = f"{ANSWER_MODULE_NAME}.py"
_LOCK_TIMEOUT_SECONDS = 5
_NUMPY_IMPORT = "import numpy as np"
_DOCSTRING = Text(
    '''"""Your accepted answers. A check saves each one here, and your("name") finds it in later chapters.

You may import this file and edit it: a section that you have changed is never overwritten.
Only your notebooks are graded.
"""''',
    '''"""Twoje zaliczone odpowiedzi. Sprawdzenie zapisuje je tutaj, a your("nazwa") później ich używa.

Ten plik możesz importować i edytować: zmieniona przez ciebie sekcja nigdy nie zostanie nadpisana.
Oceniane są tylko notatniki.
"""''',
)
_SECTION = re.compile(r"^# --- (\w+) \[(\w+)\]\n((?:(?!# --- \w+ \[).*\n)*?)# --- end$", re.MULTILINE)


class EditedAnswerError(Exception):
    """The learner wrote or edited the module's definition of this answer."""


@dataclass(frozen=True)
class Section:
    # The answer's name, or "" for text outside the markers.
    name: str
    source: str
    digest: str = ""

    @classmethod
    def create(cls, name: str, source: str) -> Self:
        return cls(name, source, compute_source_digest(source))

    @property
    def is_edited(self) -> bool:
        return self.digest != compute_source_digest(self.source)

    def format(self) -> str:
        return f"# --- {self.name} [{self.digest}]\n{self.source}# --- end" if self.name else self.source


@lru_cache(maxsize=2)
def parse_sections(text: str) -> tuple[Section, ...]:
    """Split `text`. Joining the `format()` of the sections gives `text` again."""
    sections, position = [], 0
    for match in _SECTION.finditer(text):
        sections += [Section("", text[position : match.start()]), Section(match[1], match[3], match[2])]
        position = match.end()
    return (*sections, Section("", text[position:]))


def read_module(directory: Path) -> str:
    """Return the text of the module in `directory`, or "" if there is none."""
    try:
        return decode_module((directory / ANSWER_MODULE_FILENAME).read_bytes())
    except FileNotFoundError:
        return ""


def decode_module(content: bytes) -> str:
    return content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")


def update_module(directory: Path, update: Callable[[str], str]) -> bool:
    """Replace the module's text with `update(text)`, under a lock. Return whether it changed."""
    if update(text := read_module(directory)) == text:
        return False
    with FileLock(directory / f".{ANSWER_MODULE_FILENAME}.lock", timeout=_LOCK_TIMEOUT_SECONDS):
        content = update(read_module(directory)).encode("utf-8", "surrogateescape")
        write_atomically(directory / ANSWER_MODULE_FILENAME, content)
    return True


@lru_cache(maxsize=32)
def add_answer(text: str, name: str, source: str) -> str:
    """Return the module `text` with `source` as the section of answer `name`.

    A helper is renamed if the module already defines its name differently.
    """
    sections = list(parse_sections(text if text.strip() else f"{_DOCSTRING}\n\n{_NUMPY_IMPORT}\n"))
    for section in sections:
        if section.name in ("", name) and section.is_edited and name in list_bindings(section.source):
            raise EditedAnswerError(name)
    index = next((i for i, section in enumerate(sections) if section.name == name), None)
    if index is not None and sections[index].is_edited:
        raise EditedAnswerError(name)
    if index is None:
        sections[-1] = Section("", sections[-1].source.rstrip("\n") + "\n\n\n")
        index = len(sections)
        sections += [Section(name, ""), Section("", "\n")]
    sections[index] = Section(name, "")
    if _NUMPY_IMPORT in list_bindings(sections[0].source).get("np", ()):
        source = _remove_statement(source, _NUMPY_IMPORT)
    source = _remove_saved_answers(source, sections[:index])
    for other_index, section in enumerate(sections):
        if name in list_bindings(section.source):
            renamed = rename_global(section.source, name, _create_unused_name(name, text + source))
            sections[other_index] = (
                replace(section, source=renamed)
                if section.is_edited
                else Section.create(section.name, renamed)
            )
    while helper := next(_find_conflicting_names(source, sections), None):
        used_text = "".join(section.source for section in sections) + source
        source = rename_global(source, helper, _create_unused_name(helper, used_text))
    sections[index] = Section.create(name, source)
    return "".join(section.format() for section in sections)


def merge_modules(local_text: str, backup_text: str) -> str | None:
    """Return a module with the answers and edits of both, or None if each has edits that the other lacks."""
    for base_text, other_text in ((local_text, backup_text), (backup_text, local_text)):
        if base_text and _collect_edits(other_text) <= _collect_edits(base_text):
            for section in parse_sections(other_text):
                if section.name and not any(
                    base.name in ("", section.name) and section.name in list_bindings(base.source)
                    for base in parse_sections(base_text)
                ):
                    try:
                        base_text = add_answer(base_text, section.name, section.source)
                    except EditedAnswerError:
                        continue
            return base_text
    return None if local_text else ""


def _collect_edits(text: str) -> set[str]:
    for docstring in (_DOCSTRING.en, _DOCSTRING.pl):
        text = text.replace(f"{docstring}\n\n{_NUMPY_IMPORT}\n", "")
    return {section.source.strip() for section in parse_sections(text) if section.is_edited} - {""}


def _remove_saved_answers(source: str, earlier_sections: list[Section]) -> str:
    """Remove from `source` each helper that repeats the answer of an earlier section, with its helpers."""
    bindings = list_bindings(source)
    for section in earlier_sections:
        if section.name in bindings and list_bindings(section.source).items() <= bindings.items():
            for statement in bindings[section.name]:
                source = _remove_statement(source, statement)
            # Callers follow their helpers, so the reverse order removes a caller first.
            for helper, statements in reversed(list_bindings(section.source).items()):
                if helper not in list_used_globals(source):
                    source = reduce(_remove_statement, statements, source)
    return source


def _remove_statement(source: str, statement: str) -> str:
    remainder = f"\n{source}".replace(f"\n{statement}\n", "\n", 1)
    return re.sub(r"\n{4,}(?=\S)", "\n\n\n", remainder).lstrip("\n")


def _find_conflicting_names(source: str, sections: list[Section]) -> Iterator[str]:
    """Yield the names that `source` and one of `sections` define differently."""
    bindings = list_bindings(source)
    for section in sections:
        other_bindings = list_bindings(section.source)
        for name in bindings.keys() & other_bindings.keys():
            # An answer may be replaced later, so no helper shares its name.
            if name == section.name or _normalize(bindings[name]) != _normalize(other_bindings[name]):
                yield name


def _normalize(statements: tuple[str, ...]) -> set[str]:
    """`import a.b` and `import a.c` bind the same package."""
    return {re.sub(r"^(import \w+)[\w.]*$", r"\1", statement) for statement in statements}


def _create_unused_name(name: str, text: str) -> str:
    return next(candidate for index in count(2) if (candidate := f"{name}_{index}") not in text)
