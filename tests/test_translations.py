"""Rules for all the source: every text has both languages, and public signatures can be inspected."""

import ast
import inspect
import re
from string import Formatter

import pytest

import autograder
from autograder.exercise import Case, Exercise, Mistake
from coursebuild.source import ROOT

PACKAGES = ("actlab", "autograder", "coursebuild")
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for package in PACKAGES
    for path in (ROOT / package).rglob("*.py")
}


def list_text_pairs(tree):
    """Each English text and the Polish one after it, wherever both are arguments of one call."""
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in (
            "localize_text",
            "Text",
            "create_finding",
        ):
            texts = call.args[-2:]
            if texts and all(isinstance(text, ast.Constant) for text in texts):
                yield [text.value for text in texts]


def find_format_fields(text):
    return {re.split(r"\W", name)[0] for _, name, _, _ in Formatter().parse(text) if name}


def find_untranslated_texts(tree):
    def is_untranslated(en, pl=""):
        is_sentence = len(re.findall(r"\b[a-z]{2,} (?=[a-z]{2,}\b)", en)) >= 2
        untranslated = re.search(r"\b(the|your|with|and|is) [a-z]{2,}", re.sub("`.*?`|„.*?”", "", pl))
        takes_fields = "$" not in en and "\\" not in en
        return (
            bool(en) != bool(pl)
            or (is_sentence and en == pl)
            or untranslated
            or (takes_fields and find_format_fields(en) != find_format_fields(pl))
        )

    return [texts for texts in list_text_pairs(tree) if is_untranslated(*texts)]


def test_source_texts_have_both_languages():
    assert sum(1 for tree in MODULES.values() for _ in list_text_pairs(tree)) > 500
    assert {name: faults for name, tree in MODULES.items() if (faults := find_untranslated_texts(tree))} == {}


@pytest.mark.parametrize(
    "call",
    [
        'localize_text("Only one")',
        'Text("Text", "")',
        'localize_text("no more data here", "no more data here")',
        'localize_text("{n}", "n")',
    ],
)
def test_find_untranslated_texts_detects_omission(call):
    assert find_untranslated_texts(ast.parse(call))


def test_public_signatures_are_readable_by_jupyter_help():
    """It evaluates their annotations, so a name that only the type checker imports would hide them."""
    public_functions = [getattr(autograder, name) for name in autograder.__all__]
    for public_object in (*public_functions, Case, Exercise, Mistake):
        assert str(inspect.signature(public_object)).startswith("(")
