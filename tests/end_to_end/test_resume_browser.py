"""The JupyterLab extension and the layout, with the settings that `actlab` and Binder really use."""

import shutil
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from actlab.language import localize_text, override_language
from actlab.workspace.backup import create_backup
from actlab.workspace.install import install_chapters
from coursebuild.source import ROOT
from tests.support.jupyterlab import ACTIVE_NOTEBOOK_SELECTOR, CHROMIUM, open_browser
from tests.support.learners import (
    ACTLAB_COMMAND,
    CHAPTER_FILENAME,
    RIGHT_SIGMOID,
    WRONG_DERIVATIVE,
    get_states,
    read_json,
    read_sources,
    run_server_command,
    write_sources,
)

pytestmark = [
    pytest.mark.slow,
    pytest.mark.integration,
    pytest.mark.skipif(CHROMIUM is None, reason="no Chromium on PATH"),
]


@contextmanager
def open_course(home, launcher, language):
    directory = home / "course"
    install_chapters(directory, language)
    if launcher == "actlab":
        command = [*ACTLAB_COMMAND, directory, "--lang", language, "--"]
    else:
        # As in postBuild.
        shutil.copytree(ROOT / "actlab/workspace/jupyter/common", home / "config")
        command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={directory}"]
    with (
        override_language(language),
        run_server_command(home, command) as (server, url, token),
        open_browser(url, token, directory, width=1280, height=720) as lab,
    ):
        lab.server, lab.language = server, language
        yield lab


@pytest.fixture(params=[("actlab", "pl"), ("binder", "en")], ids="-".join)
def lab(request, tmp_path):
    with open_course(tmp_path, *request.param) as running_lab:
        yield running_lab


def get_continue_button(lab):
    name = localize_text("Continue where I stopped", "Kontynuuj pracę")
    return lab.page.locator(ACTIVE_NOTEBOOK_SELECTOR).get_by_role("button", name=name)


def get_notices(lab):
    return lab.page.locator(f"{ACTIVE_NOTEBOOK_SELECTOR} [data-actlab-notice]")


def find_figure_id(lab):
    sources = read_sources(lab.directory / CHAPTER_FILENAME)
    return next(id for id, source in sources.items() if "explore.tangent(" in source)


def show_cell(lab, id):
    cell = lab.get_cell(id)
    lab.page.evaluate(
        """() => {
            const notebook = window.jupyterapp.shell.currentWidget.content;
            return notebook.scrollToItem(notebook.activeCellIndex, "center");
        }"""
    )
    return cell


def answer_and_check(lab, name, source):
    """Type the answer and press Shift+Enter twice. Return the verdict's element."""
    check_cell = lab.get_cell(f"{name}_check")
    show_cell(lab, name)
    lab.type_into(name, source)
    lab.page.keyboard.press("Shift+Enter")
    expect(check_cell).to_be_focused()
    lab.page.keyboard.press("Shift+Enter")
    return check_cell.locator(".actlab-check")


def continue_work(lab):
    get_continue_button(lab).click()
    expect(get_continue_button(lab)).to_have_count(0)
    expect(get_notices(lab)).to_have_count(0)


def evaluate_in_kernel(lab, expression):
    return lab.page.evaluate(
        """async value => {
            const kernel = window.jupyterapp.shell.currentWidget.sessionContext.session.kernel;
            const request = { code: "", silent: true, user_expressions: { value } };
            const reply = await kernel.requestExecute(request).done;
            return reply.content.user_expressions.value.data["text/plain"];
        }""",
        expression,
    )


def reopen_with_new_kernel(lab):
    lab.execute_command("docmanager:save")
    lab.page.evaluate("window.jupyterapp.serviceManager.sessions.shutdownAll()")
    lab.open(CHAPTER_FILENAME)


def test_half_run_chapter_continues_with_one_click(lab):
    figure_id = find_figure_id(lab)
    write_sources(lab.directory / CHAPTER_FILENAME, sigmoid=RIGHT_SIGMOID, unfinished="def f(:")
    lab.open(CHAPTER_FILENAME)
    for id in ("setup", "sigmoid", "sigmoid_check", "sigmoid_solution", figure_id):
        lab.run_cell(id)
    expect(get_continue_button(lab)).to_have_count(0)

    reopen_with_new_kernel(lab)
    expect(get_continue_button(lab)).to_be_in_viewport()
    expect(get_notices(lab)).to_have_count(2)
    assert evaluate_in_kernel(lab, "'sigmoid' in globals()") == "False"
    continue_work(lab)
    figure = lab.page.locator(".actlab:has(.actlab-layers)")
    # The syntax error in the added cell did not stop the later ones.
    expect(figure.get_by_role("slider").first).to_be_in_viewport()
    assert evaluate_in_kernel(lab, "your('sigmoid').origin") == "'student'"
    lab.execute_command("docmanager:save")
    cells = {cell["id"]: cell for cell in read_json(lab.directory / CHAPTER_FILENAME)["cells"]}
    assert cells[figure_id]["execution_count"] and cells["download"]["execution_count"] is None

    lab.page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    continue_work(lab)
    assert evaluate_in_kernel(lab, "'sigmoid' in globals()") == "True"


def test_figure_runs_in_new_kernel_without_learner_code(lab):
    path = lab.directory / CHAPTER_FILENAME
    write_sources(path, sigmoid=RIGHT_SIGMOID, setup=read_sources(path)["setup"] + "\nown_value = 1")
    lab.open(CHAPTER_FILENAME)
    lab.run_cell(find_figure_id(lab))
    expect(show_cell(lab, find_figure_id(lab)).get_by_role("slider").first).to_be_visible()
    assert evaluate_in_kernel(lab, "{'sigmoid', 'own_value'} & globals().keys()") == "set()"
    assert evaluate_in_kernel(lab, "actlab.language.get_language()") == repr(lab.language)
    expect(get_continue_button(lab)).to_be_visible()


def test_page_reload_with_running_kernel_offers_nothing(lab):
    write_sources(lab.directory / CHAPTER_FILENAME, sigmoid=RIGHT_SIGMOID)
    lab.open(CHAPTER_FILENAME)
    continue_work(lab)
    lab.execute_command("docmanager:save")
    lab.open(CHAPTER_FILENAME)
    expect(lab.page.locator(".actlab-resume")).to_be_attached()
    expect(get_continue_button(lab)).to_have_count(0)


@pytest.mark.parametrize("backup_name", ["0.1.0", "current"])
def test_restored_chapter_continues_with_one_click(lab, tmp_path, backup_name):
    archive = ROOT / "tests/stored/0.1.0/work.zip"
    lab.open(CHAPTER_FILENAME)
    if backup_name == "current":
        answer_and_check(lab, "sigmoid", RIGHT_SIGMOID).wait_for()
        lab.run_cell(find_figure_id(lab))
        lab.execute_command("docmanager:save")
        archive = tmp_path / "work.zip"
        archive.write_bytes(create_backup(lab.directory).content)
        lab.page.evaluate("window.jupyterapp.serviceManager.sessions.shutdownAll()")
        (lab.directory / CHAPTER_FILENAME).unlink()
        install_chapters(lab.directory, lab.language)
        lab.open(CHAPTER_FILENAME)
    expect(get_continue_button(lab)).to_have_count(0)

    lab.execute_command("docmanager:open", path="index.ipynb")
    lab.page.wait_for_function("window.jupyterapp.shell.currentWidget.sessionContext.isReady")
    lab.run_all()
    name = localize_text("Restore from a zip", "Przywróć z pliku zip")
    button = lab.page.get_by_role("button", name=name, exact=True)
    expect(button).to_be_in_viewport()
    with lab.page.expect_file_chooser() as chooser:
        button.click()
    chooser.value.set_files(archive)
    expect(lab.page.locator(".actlab-resume:not(.lm-mod-hidden)")).to_be_attached()
    lab.execute_command("docmanager:open", path=CHAPTER_FILENAME)
    lab.page.locator(".actlab-resume button:visible").click()
    expect(lab.page.locator(".actlab-resume:not(.lm-mod-hidden)")).to_have_count(0)
    expect(get_notices(lab)).to_have_count(0)
    assert evaluate_in_kernel(lab, "your('sigmoid').origin") == "'student'"


def test_extension_is_not_cached_across_upgrades(lab):
    lab.open("index.ipynb")
    urls = lab.page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    extension_urls = [url for url in urls if "/extensions/actlab/" in url]
    assert {lab.page.request.get(url).headers["cache-control"] for url in extension_urls} == {"no-cache"}


def test_double_click_starts_written_answer(lab):
    sentence = "A dead neuron adds a bias, and does not learn"
    cell_ids = list(read_sources(lab.directory / CHAPTER_FILENAME))
    lab.open(CHAPTER_FILENAME)
    for text in (sentence, "."):
        show_cell(lab, "written").locator(".jp-RenderedMarkdown p").dblclick()
        lab.page.keyboard.type(text)
        lab.page.keyboard.press("Shift+Enter")
    lab.execute_command("docmanager:save")
    sources = read_sources(lab.directory / CHAPTER_FILENAME)
    assert sources["written"] == f"{sentence}." and list(sources) == cell_ids


def test_answer_survives_server_stop_after_passing_check(lab):
    lab.open(CHAPTER_FILENAME)
    expect(answer_and_check(lab, "sigmoid", RIGHT_SIGMOID)).to_contain_text("✓")
    lab.server.terminate()
    lab.server.wait()
    assert read_sources(lab.directory / CHAPTER_FILENAME)["sigmoid"] == RIGHT_SIGMOID


def test_verdict_is_saved_and_stays_in_view(lab):
    lab.open(CHAPTER_FILENAME)
    expect(answer_and_check(lab, "sigmoid", RIGHT_SIGMOID)).to_contain_text("✓")
    verdict = answer_and_check(lab, "sigmoid_derivative", WRONG_DERIVATIVE)
    expect(verdict.locator("img")).to_be_visible()
    while get_states(lab.directory)["sigmoid_derivative"] != "wrong":
        lab.page.wait_for_timeout(100)
    assert get_states(lab.directory)["sigmoid"] == "right"
    expect(verdict.locator("strong")).to_be_in_viewport(ratio=1)
    expect(verdict.locator("img")).to_be_in_viewport()


def assert_content_fits(container):
    overflow = container.evaluate(
        """node => Math.max(...[...node.querySelectorAll("td, mjx-c")].map(
            child => child.getBoundingClientRect().right)) - node.getBoundingClientRect().right"""
    )
    assert -1000 < overflow <= 1


def test_summary_and_working_fit_window(lab):
    lab.open("summary.ipynb")
    lab.run_all()
    expect(lab.page.get_by_role("button", name=localize_text("Print", "Drukuj"))).to_be_in_viewport()
    lab.page.set_viewport_size({"width": 820, "height": 720})
    table = show_cell(lab, "activations").locator(".jp-RenderedMarkdown")
    expect(table.locator("td mjx-container").first).to_be_visible()
    assert_content_fits(table)

    # This chapter's equations are wider than the panel.
    lab.open("06_linear.ipynb")
    lab.run_cell("on_paper")
    cell = show_cell(lab, "on_paper")
    cell.get_by_role("button", name=localize_text("Show the working", "Pokaż obliczenia")).click()
    expect(cell.locator("mjx-container[display]").last).to_be_visible()
    assert_content_fits(cell.locator(".actlab"))
