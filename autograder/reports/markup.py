"""Markdown as HTML, with formulas for a browser or for Moodle."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

# The converter recurses in native code, so deeper nesting could overflow the stack.
MAX_FORMULA_LENGTH = 1500
# `id_prefix` keeps a \label from taking the id of one of the page's elements. Macros are off,
# because a few nested ones expand exponentially.
_CONVERTER = LatexToMathML(id_prefix="formula-", max_expansions=0)


def _convert_to_mathml(latex: str, options: dict[str, Any]) -> str:
    return _CONVERTER.convert_with_local_state(latex, displaystyle=options["display_mode"])


def _delimit_for_mathjax(latex: str, options: dict[str, Any]) -> str:
    return (r"\[{}\]" if options["display_mode"] else r"\({}\)").format(escape(latex, quote=False))


def _create_renderer(render_formula: Callable[[str, dict[str, Any]], str]) -> Callable[[str], Markup]:
    parser = MarkdownIt(options_update={"html": False}).use(dollarmath_plugin, renderer=render_formula)
    # The mistakes' descriptions repeat in every instance.
    return lru_cache(maxsize=512)(lambda markdown: Markup(parser.render(markdown).strip()))


def _convert_untrusted_formula(latex: str, options: dict[str, Any]) -> str:
    """Return MathML, or `latex` as code if it is invalid or longer than `MAX_FORMULA_LENGTH`."""
    if len(latex) <= MAX_FORMULA_LENGTH:
        with suppress(LatexError):
            return _convert_to_mathml(latex, options)
    return f"<code>{escape(latex)}</code>"


def _create_untrusted_parser() -> MarkdownIt:
    parser = (
        MarkdownIt(options_update={"html": False, "breaks": True})
        .enable("table")
        .disable(["link", "autolink", "reference"])
        .use(dollarmath_plugin, renderer=_convert_untrusted_formula, allow_labels=False, double_inline=True)
        .use(amsmath_plugin, renderer=lambda latex: _convert_untrusted_formula(latex, {"display_mode": True}))
    )
    parser.add_render_rule("image", lambda _, tokens, index, *__: f"[{escape(tokens[index].content)}]")
    return parser


def render_untrusted_markdown(markdown: str) -> Markup:
    """Render a student's or a marker's text. HTML and links stay text, and an image becomes its alt text."""
    return Markup(_UNTRUSTED_PARSER.render(markdown).strip())


_UNTRUSTED_PARSER = _create_untrusted_parser()
render_with_mathml = _create_renderer(_convert_to_mathml)
render_for_moodle = _create_renderer(_delimit_for_mathjax)
