"""Rendering a `CheckResult` as self-contained HTML or as plain text."""

import re
from base64 import b64encode
from html import escape
from typing import Any

import numpy as np

from actlab.language import Text, get_language, localize_text
from autograder.checking.plotting import render_picture
from autograder.checking.result import CheckResult, Counterexample
from autograder.execution.calls import UnsupportedValue
from autograder.exercise import POINTS

# (symbol, RGB colour, label). The colour is only a border or a tint, so text contrast suits any theme.
VERDICT_STYLES = {
    "right": ("✓", "0, 158, 115", Text("is right", "– poprawnie")),
    "fragile": (
        "△",
        "217, 142, 0",
        Text("is right, but fragile", "– poprawnie, ale niestabilnie"),
    ),
    "wrong": ("✗", "213, 94, 0", Text("is not right yet", "– jeszcze niepoprawnie")),
    "missing": ("○", "138, 138, 138", Text("awaits your answer", "czeka na twoją odpowiedź")),
}
CODE_STYLE = "background-color: transparent; color: inherit; padding: 0"


def _format_headline(result: CheckResult, points: float = POINTS) -> str:
    title = f"`{result.exercise}` {VERDICT_STYLES[result.verdict][2]}"
    if result.verdict != "fragile":
        return title
    return title + localize_text(
        " ({earned} of {points} points)",
        " ({earned} z {points} pkt)",
        earned=result.share * points,
        points=points,
    )


def _format_value(value: Any, digit_count: int = 4) -> str:
    """Format `value` as Python source, so with a decimal point in either language."""
    if isinstance(value, UnsupportedValue):
        return f"<{value.type}>"
    if isinstance(value, tuple | list):
        items = [_format_value(item, digit_count) for item in value[:8]] + ["..."] * (len(value) > 8)
        separator = ",\n " if any(isinstance(item, np.ndarray) for item in value) else ", "
        return "(" + separator.join(item.replace("\n", "\n ") for item in items) + ")"
    if isinstance(value, np.ndarray):
        formatter: Any = {"float_kind": lambda item: _format_value(float(item), digit_count)}
        return np.array2string(value, 72, separator=", ", threshold=40, edgeitems=3, formatter=formatter)
    if isinstance(value, float):
        return repr(float(f"{value:.{digit_count}g}") + 0.0)
    return getattr(value, "__name__", None) or repr(value)


def _format_counterexample_rows(counterexample: Counterexample) -> list[tuple[str, str]]:
    # The fewest digits at which the expected and the actual value differ.
    digit_count = next((count for count in (4, 8, 12) if _is_difference_visible(counterexample, count)), 17)
    rows = [(f"`{name}`", _format_value(value, 10)) for name, value in counterexample.arguments.items()]
    rows.append(
        (localize_text("expected", "oczekiwany wynik"), _format_value(counterexample.expected, digit_count))
    )
    actual_text = (
        counterexample.raised.type
        if counterexample.raised
        else _format_value(counterexample.actual, digit_count)
    )
    rows.append((localize_text("got", "twój wynik"), actual_text))
    rows += [
        (localize_text("`{name}` afterwards", "`{name}` po wywołaniu", name=name), _format_value(value, 10))
        for name, value in (counterexample.mutated_arguments or {}).items()
    ]
    return rows


def _is_difference_visible(counterexample: Counterexample, digit_count: int) -> bool:
    if counterexample.mismatch_mask is None or not counterexample.mismatch_mask.any():
        return True
    return _format_value(counterexample.expected, digit_count) != _format_value(
        counterexample.actual, digit_count
    )


def render_text(result: CheckResult, points: float = POINTS) -> str:
    lines = [_format_headline(result, points), result.message]
    if result.counterexample:
        lines += [f"{label}: {value}" for label, value in _format_counterexample_rows(result.counterexample)]
    return "\n".join(lines).replace("`", "")


def _render_inline_code(text: str) -> str:
    """Escape `text` as HTML, and turn each span in backticks into a `<code>` element."""
    return re.sub("`([^`]*)`", rf'<code style="{CODE_STYLE}">\1</code>', escape(text))


def _render_image_tag(result: CheckResult) -> str:
    if not (picture := render_picture(result)):
        return ""
    source = f"data:image/svg+xml;base64,{b64encode(picture[0].encode()).decode()}"
    return f'<img src="{source}" alt="{escape(picture[1])}" style="max-width: 100%; margin-top: 6px">'


def render_html(result: CheckResult, points: float = POINTS) -> str:
    """Render `result` with only inline styles and an embedded image, which an untrusted notebook keeps."""
    symbol, color, _ = VERDICT_STYLES[result.verdict]
    headline = _render_inline_code(_format_headline(result, points))
    paragraphs = [
        f'<strong><span aria-hidden="true">{symbol}</span> {headline}</strong>',
        *map(_render_inline_code, result.message.splitlines()),
    ]
    parts = [f'<p style="margin: 4px 0">{paragraph}</p>' for paragraph in paragraphs]
    if result.counterexample:
        parts += [
            '<div style="display: flex; margin: 2px 0">'
            f'<span style="min-width: 10em; font-style: italic">{_render_inline_code(label)}</span> '
            f'<code style="{CODE_STYLE}; white-space: pre-wrap">{escape(value)}</code></div>'
            for label, value in _format_counterexample_rows(result.counterexample)
        ]
        parts.append(_render_image_tag(result))
    return (
        f'<div class="actlab-check tex2jax_ignore mathjax_ignore" lang="{get_language()}" '
        f'style="border-left: 4px solid rgb({color}); background-color: rgba({color}, 0.08); '
        f'padding: 6px 12px; max-width: 52em; line-height: 1.5">{"".join(parts)}</div>'
    )
