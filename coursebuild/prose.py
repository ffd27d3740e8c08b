"""Parsing a lesson's bilingual Markdown cells, and rendering questions and hints as <details> elements."""

import re
from html import escape
from string import ascii_uppercase
from textwrap import dedent

from actlab.language import Text, localize_text

_BILINGUAL_TEXT = re.compile(r"\[en\]\n(.*?\S.*?)\n\[pl\]\n(.*?\S.*)", re.DOTALL)
_CHOICE = re.compile(r"^- \[([ x])\] ", re.MULTILINE)
_HINT = re.compile(r"^\d+\. ", re.MULTILINE)


class LessonError(Exception):
    """An error in a lesson's source or in its outputs."""


def parse_bilingual_text(source: str) -> Text:
    match = _BILINGUAL_TEXT.fullmatch(source.strip())
    if match is None or any(re.search(r"^\[(en|pl)\]$", part, re.MULTILINE) for part in match.groups()):
        raise LessonError(f"A prose cell needs one [en] part, then one [pl] part: {source.strip()[:70]!r}")
    text = Text(match[1].strip(), match[2].strip())
    if _CHOICE.findall(text.en) != _CHOICE.findall(text.pl) or _HINT.findall(text.en) != _HINT.findall(
        text.pl
    ):
        raise LessonError(f"The languages differ in their choices or numbered items: {text.en[:70]!r}")
    return text


def render_question(source: str, label: str) -> str:
    """Render choices that expand to a verdict and an explanation. The result is HTML, so needs no kernel."""
    prompt, *parts = _CHOICE.split(source)
    checkboxes, bodies = parts[::2], parts[1::2]
    if len(checkboxes) < 2 or checkboxes.count("x") != 1:
        raise LessonError(f"A question needs several choices, exactly one of them [x]: {prompt[:70]!r}")
    choices = []
    for letter, checkbox, body in zip(ascii_uppercase, checkboxes, bodies, strict=False):
        choice, _, explanation = body.partition("\n")
        if not explanation.strip():
            raise LessonError(f"This choice needs its explanation on the next line: {choice!r}")
        verdict = localize_text("✓ Yes.", "✓ Tak.") if checkbox == "x" else localize_text("✗ No.", "✗ Nie.")
        choices.append(
            _render_details(f"{letter}. {choice}", f"> **{verdict}** {' '.join(explanation.split())}")
        )
    return f"**{label}** {prompt.strip()}\n\n" + "\n".join(choices)


def render_hints(source: str) -> str:
    """Nest each hint inside the previous one, so that they expand one at a time."""
    preamble, *items = _HINT.split(source)
    if preamble.strip() or not items:
        raise LessonError(f"A hints cell must contain only a numbered list: {source[:70]!r}")
    nested_html = ""
    for index, item in reversed(list(enumerate(items, 1))):
        title = localize_text(
            "Hint {index} of {count}", "Wskazówka {index} z {count}", index=index, count=len(items)
        )
        nested_html = _render_details(title, f"{dedent('   ' + item).strip()}\n\n{nested_html}".strip())
    return nested_html


def _render_details(summary: str, body: str) -> str:
    # Markdown is not rendered inside <summary>.
    summary = re.sub(r"`([^`]+)`", lambda code: f"<code>{escape(code[1])}</code>", summary)
    heading = f'<summary style="cursor: pointer; padding: 3px">{summary}</summary>'
    return f"<details>\n{heading}\n\n{body}\n\n</details>"
