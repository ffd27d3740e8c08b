"""The static site, read from disk in Chromium with every network request blocked."""

import re
from html import unescape

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from actlab.paths import get_notebook_directory
from autograder.course.cells import has_tag
from coursebuild.book.site import build_site
from coursebuild.source import list_chapters, list_lessons
from tests.support.jupyterlab import CHROMIUM, TIMEOUT_SECONDS

pytestmark = [pytest.mark.slow, pytest.mark.integration]
PHONE_WIDTH = 390


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("book")
    build_site(directory)
    return directory


@pytest.fixture
def page():
    if CHROMIUM is None:
        pytest.skip("no Chromium on PATH")
    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": PHONE_WIDTH, "height": 800}, offline=True)
        page.route(re.compile("^https?:"), lambda route: route.abort())
        page.on("requestfailed", lambda request: errors.append(request.url))
        page.on("pageerror", lambda error: errors.append(error.message))
        page.set_default_timeout(TIMEOUT_SECONDS * 1000)
        expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
        yield page
        browser.close()
    assert errors == []


def open_page(page, path):
    page.goto(path.as_uri())
    page.evaluate("async () => { await MathJax.startup.promise; await document.fonts.ready; }")


def test_pages_render_formulas_and_figures_within_phone_width(site_directory, page, language):
    for name in list_lessons():
        open_page(page, site_directory / language / f"{name}.html")
        page.evaluate("document.querySelectorAll('article details').forEach(details => details.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH, name
        assert page.locator("mjx-merror").count() == 0, name
        assert page.locator(".math").count() == page.locator(".math mjx-container").count(), name
        assert not re.search(r"\$|\\[(\[]|\{minutes\}", page.locator("article").inner_text()), name
        assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)"), name
        if name in list_chapters():
            assert page.locator("mjx-container").count() and page.locator(".cell_output img").count(), name


def test_choices_hints_and_predicted_figures_expand(site_directory, page):
    open_page(page, site_directory / "en" / "02_sigmoid.html")
    for label, selector in (("B. ", "blockquote"), ("Hint 1 of", "p"), ("Predict first", "img")):
        details = page.locator("details", has=page.locator("summary", has_text=label)).first
        expect(details.locator(selector).first).to_be_hidden()
        details.locator("summary").first.click()
        expect(details.locator(selector).first).to_be_visible()
    expect(page.get_by_text("Hint 2 of").first).to_be_visible()


@pytest.mark.parametrize(("language", "query"), [("en", "tumour thresholds"), ("pl", "guzami złośliwymi")])
def test_search_finds_inflected_words(site_directory, page, language, query):
    page.goto(f"{(site_directory / language / 'search.html').as_uri()}?q={query}")
    expect(page.locator('ul.search a[href^="02_sigmoid"]').first).to_be_visible()


def test_language_switch_keeps_chapter(site_directory, page):
    open_page(page, site_directory / "en" / "04_relu.html")
    page.get_by_role("link", name="Polski").click()
    expect(page).to_have_url((site_directory / "pl" / "04_relu.html").as_uri())
    page.wait_for_load_state("networkidle")
    expect(page.get_by_role("link", name="English")).to_be_visible()


def test_site_has_no_worked_solution(site_directory, language):
    assert not list(site_directory.rglob("*.ipynb"))
    for name in list_chapters():
        html = (site_directory / language / f"{name}.html").read_text(encoding="utf-8")
        text = unescape(re.sub(r"<[^>]+>", "", html))
        assert "SOLUTION" not in text and "raise NotImplementedError" in text
        for cell in nbformat.read(get_notebook_directory("solutions", language) / f"{name}.ipynb", 4).cells:
            if has_tag(cell, "worked") or cell.id == "written":
                longest_phrase = max(re.findall(r"[\w ,.]+", cell.source), key=len)
                assert len(longest_phrase) < 50 or longest_phrase not in text
