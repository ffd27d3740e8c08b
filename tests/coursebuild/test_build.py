"""The build's parsers, and rejection of invalid lessons by the build and by nbval."""

import subprocess
import sys

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actlab.paths import get_notebook_directory
from coursebuild import prose
from coursebuild.execute import execute_solution_notebook
from coursebuild.prose import LessonError

RIGHT_BODY = "return 1 / (1 + np.exp(-z))"


def create_sigmoid_notebook(body):
    notebook = nbformat.read(get_notebook_directory("solutions", "en") / "02_sigmoid.ipynb", 4)
    notebook.cells = [cell for cell in notebook.cells if cell.id in ("setup", "sigmoid", "sigmoid_check")]
    assert RIGHT_BODY in notebook.cells[1].source
    notebook.cells[1].source = notebook.cells[1].source.replace(RIGHT_BODY, body)
    return notebook


@pytest.mark.parametrize(
    ("body", "verdict"), [("return np.exp(z) / (1 + np.exp(z))", "fragile"), ("return z", "wrong")]
)
@pytest.mark.integration
def test_execute_rejects_solution_that_is_not_right(body, verdict):
    with pytest.raises(LessonError, match=f"verdict is {verdict}"):
        execute_solution_notebook(create_sigmoid_notebook(body))


@pytest.mark.integration
def test_nbval_fails_broken_solution(tmp_path):
    nbformat.write(create_sigmoid_notebook("return 1 / (1 + np.exp(z))"), tmp_path / "broken.ipynb")
    process = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "1 failed, 2 passed" in process.stdout


@pytest.mark.parametrize(
    "source",
    [
        "[en]\nOnly English",
        "[en]\nText\n[pl]\n",
        "[pl]\nTekst\n[en]\nText",
        "[en]\nOne\n[pl]\nJeden\n[en]\nTwo\n[pl]\nDwa",
        "[en]\n1. a\n2. b\n[pl]\n1. a",
        "[en]\n- [x] a\n- [ ] b\n[pl]\n- [ ] a\n- [x] b",
    ],
)
def test_parse_bilingual_text_rejects_mismatched_languages(source):
    with pytest.raises(LessonError):
        prose.parse_bilingual_text(source)


@pytest.mark.parametrize(
    "choices", ["- [ ] a\n  no\n- [ ] b\n  no", "- [x] a\n  yes\n- [ ] b", "- [x] a\n  yes"]
)
def test_render_question_requires_one_right_choice_and_explanations(choices):
    with pytest.raises(LessonError):
        prose.render_question(f"Which?\n{choices}", "Question.")


WORDS = st.text("abcżó$*_<{} ", min_size=1).filter(lambda text: text == text.strip())


@settings(derandomize=True, max_examples=50)
@given(st.lists(WORDS, min_size=1, max_size=4), st.lists(WORDS, min_size=1, max_size=4))
def test_parse_bilingual_text_round_trips(english, polish):
    en, pl = "\n\n".join(english), "\n\n".join(polish)
    text = prose.parse_bilingual_text(f"[en]\n{en}\n[pl]\n{pl}\n")
    assert (text.en, text.pl) == (en, pl)


@settings(derandomize=True, max_examples=50)
@given(st.lists(WORDS, min_size=1, max_size=5))
def test_render_hints_nests_each_hint_in_previous(hints):
    html = prose.render_hints("\n".join(f"{index}. {hint}" for index, hint in enumerate(hints, 1)))
    hint_bodies = html.partition("</details>")[0].split("</summary>")[1:]
    assert [part.split("\n\n")[1] for part in hint_bodies] == hints
