"""Markdown that a student or a marker wrote."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.reports.markup import render_untrusted_markdown

FRAGMENTS = [
    *(
        "$",
        "$$",
        "\n",
        "\n\n",
        "{",
        "}",
        "`",
        "|",
        '"',
        "x",
        "ż",
        "^",
        "&",
        r"\text{",
        r"\color{",
        r"\label{",
    ),
    *(r"\begin{align}", r"\end{align}", r"\eqref{", r"\operatorname{", "<script>", "<img src=x onerror=y>"),
    *("![a](https://example.com/a.png)", "[a](https://example.com)", "<https://example.com>"),
]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("**flat** at $z^2$", "<msup><mi>z</mi><mn>2</mn></msup>"),
        ("\\begin{align}a &= 1\\end{align}", "<mtable"),
        (r"$\unknown{<b>}$", r"<code>\unknown{&lt;b&gt;}</code>"),
        (r"$\def\a{x}\a$", "<code>"),
        ("$" + "{" * 9000 + "$", "<code>"),
        ("![my plot](attachment:plot.png)", "[my plot]"),
    ],
    ids=["formula", "environment", "invalid", "macro", "nested", "image"],
)
def test_render_untrusted_markdown_converts_or_quotes(markdown, expected):
    assert expected in render_untrusted_markdown(markdown)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_render_untrusted_markdown_emits_no_script_or_remote_resource(markdown):
    for element in BeautifulSoup(render_untrusted_markdown(markdown), "html.parser").find_all():
        assert element.name not in ("script", "img") and not {"src", "onerror"} & element.attrs.keys()
        assert element.get("href", "#").startswith("#")
