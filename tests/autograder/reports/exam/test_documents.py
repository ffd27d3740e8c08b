import re
from base64 import b64decode
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import sync_playwright

from actlab.language import LANGUAGES, override_language
from autograder.questions.question import ChoiceQuestion, Plot, parse_number
from autograder.questions.registry import EXAM_TEMPLATES
from autograder.questions.sampling import sample_question
from autograder.reports.exam import plots
from autograder.reports.exam.composition import compose_exam
from autograder.reports.exam.documents import render_documents
from autograder.reports.markup import render_for_moodle, render_with_mathml
from tests.support.jupyterlab import CHROMIUM

pytestmark = pytest.mark.integration
SEED = 987654321


@pytest.fixture(scope="module", params=LANGUAGES)
def rendered(request):
    """An exam on every chapter, and its documents."""
    chapter_numbers = sorted({template.chapter_number for template in EXAM_TEMPLATES})
    with override_language(request.param):
        exam = compose_exam(chapter_numbers, 2, SEED, instance_count=2)
        return exam, render_documents(exam)


def test_every_template_converts_to_mathml(language):
    for template in EXAM_TEMPLATES:
        for seed in range(5):
            question = sample_question(template, np.random.default_rng(seed))
            texts = [question.prompt, question.solution]
            if isinstance(question, ChoiceQuestion):
                texts += [f"{choice.text} {choice.mistake}" for choice in question.choices]
            else:
                texts += [wrong_answer.mistake for wrong_answer in question.wrong_answers]
            for text in texts:
                html = render_with_mathml(text)
                assert not re.search(r"[$\\]", html) and ("<math" in html) == ("$" in text), html


def test_render_for_moodle_delimits_and_escapes_formulas():
    html = render_for_moodle("<b> $a_1 <b_2$\n\n$$z > 0$$")
    assert "&lt;b&gt;" in html and r"\(a_1 &lt;b_2\)" in html and r"\[z &gt; 0\]" in html


def test_version_has_questions_and_no_part_of_key(rendered):
    exam, documents = rendered
    for number, questions in enumerate(exam.versions, 1):
        text = documents[f"version-{number}.html"]
        page = BeautifulSoup(text, "html.parser")
        assert len(page.select(".question .answer")) == len(questions)
        assert len(page.select("img[alt]")) == sum(question.plot is not None for question in questions)
        assert str(SEED) not in text + documents["moodle.xml"] and "✗" not in text
        for question in questions:
            assert render_with_mathml(question.prompt) in text
            assert render_with_mathml(question.solution) not in text


def test_key_has_seed_answers_and_working(rendered):
    exam, documents = rendered
    page = BeautifulSoup(documents["key.html"], "html.parser")
    assert f"--seed {SEED}" in page.text
    questions = [question for row in zip(*exam.versions, strict=True) for question in row]
    for cell, question in zip(page.select("td.value"), questions, strict=True):
        is_choice = isinstance(question, ChoiceQuestion)
        assert question.is_correct("ABCD".index(cell.text) if is_choice else parse_number(cell.text))
        assert render_with_mathml(question.solution) in documents["key.html"]


def test_bank_has_categories_answers_feedback_and_pictures(rendered):
    exam, documents = rendered
    elements = iter(ElementTree.fromstring(documents["moodle.xml"]))
    for template, questions in exam.bank.items():
        _, _, chapter, kind = next(elements).findtext("category/text").split("/")
        assert chapter.startswith(f"{template.chapter_number}. ") and kind.startswith(template.id)
        for question, element in zip(questions, elements, strict=False):
            answers = element.findall("answer")
            (right,) = (answer for answer in answers if answer.get("fraction") == "100")
            if isinstance(question, ChoiceQuestion):
                assert answers.index(right) == question.answer
                mistakes = [choice.mistake or "" for choice in question.choices]
            else:
                values = [question.answer, *(wrong_answer.value for wrong_answer in question.wrong_answers)]
                assert right is answers[0]
                assert [float(answer.findtext("text")) for answer in answers] == pytest.approx(
                    values, abs=1e-6
                )
                assert {float(answer.findtext("tolerance")) for answer in answers} == {question.tolerance}
                mistakes = ["", *(wrong_answer.mistake for wrong_answer in question.wrong_answers)]
            feedback = [answer.findtext("feedback/text") for answer in answers]
            assert feedback == list(map(render_for_moodle, mistakes))
            assert ("@@PLUGINFILE@@/plot.png" in element.findtext("questiontext/text")) == bool(question.plot)
            if question.plot:
                assert Image.open(BytesIO(b64decode(element.findtext("questiontext/file")))).format == "PNG"
    assert next(elements, None) is None


def test_encode_plot_depends_on_language_but_not_on_matplotlib_settings():
    plot = Plot("i", "p", (1, 2), (0, 0.5), ((1, 0.5),))
    expected = plots.encode_plot(plot)
    plots._encode_plot.cache_clear()
    plots._draw_background.cache_clear()
    with matplotlib.rc_context({"axes.facecolor": "black"}):
        assert plots.encode_plot(plot) == expected
    with override_language("pl"):
        assert plots.encode_plot(plot) != expected
        assert "i = 1, p = 0,5" in plots.describe_plot(plot)


def test_encode_plot_leaves_nothing_of_earlier_plot():
    first, second = (Plot("x", "a", (0, 2), (0, 2), ((1, y),), ((0, y), (2, y))) for y in (0.5, 1.5))
    expected = plots.encode_plot(first)
    plots._encode_plot.cache_clear()
    assert plots.encode_plot(second) != expected
    assert plots.encode_plot(first) == expected


@pytest.mark.skipif(CHROMIUM is None, reason="no Chromium on PATH")
def test_pages_fit_paper_width_without_network(rendered):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(offline=True)
        page.emulate_media(media="print")
        for name in ("version-1.html", "key.html"):
            page.set_content(rendered[1][name])
            assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
            overflowing = page.eval_on_selector_all(
                ".question > div",
                "divs => divs.filter(div => div.scrollWidth > div.clientWidth + 1).map(div => div.innerText)",
            )
            assert overflowing == []
