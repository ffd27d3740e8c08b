"""Figures that follow a learner's edits, in real JupyterLab."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from actlab.paths import get_notebook_directory
from tests.support.learners import CHAPTER_FILENAME, FRAGILE_SIGMOID, RIGHT_SIGMOID, get_states, read_sources

pytestmark = [pytest.mark.slow, pytest.mark.integration]


def open_chapter(lab, filename):
    shutil.copy(get_notebook_directory("chapters", "en") / filename, lab.directory)
    lab.open(filename)
    lab.run_all()


def run_source(lab, cell_id, source):
    lab.type_into(cell_id, source)
    lab.run_cell(cell_id)


def solve_exercise(lab, filename, name):
    run_source(lab, name, read_sources(get_notebook_directory("solutions", "en") / filename)[name])
    lab.run_cell(f"{name}_check")
    expect(lab.get_cell(f"{name}_check")).to_contain_text(f"{name} is right")


def find_cell_id(lab, filename, text):
    return next(id for id, source in read_sources(lab.directory / filename).items() if text in source)


def update_outdated_figure(figure):
    expect(figure).to_contain_text("Outdated: your code has changed")
    expect(figure).not_to_contain_text("Running your code")
    figure.get_by_role("button", name="Run with the current code").click()
    expect(figure).not_to_contain_text("Outdated")


def test_figure_and_check_follow_edited_answer(lab):
    open_chapter(lab, CHAPTER_FILENAME)
    figure = lab.get_cell(find_cell_id(lab, CHAPTER_FILENAME, "explore.tangent("))
    check = lab.get_cell("sigmoid_check")
    figure.get_by_role("slider", name="z").press("ArrowLeft")
    expect(figure).to_contain_text("z = 0.9 ")
    for name in ("sigmoid", "sigmoid_derivative"):
        solve_exercise(lab, CHAPTER_FILENAME, name)
    expect(figure).to_contain_text("Running your code: sigmoid, sigmoid_derivative.")
    figure.get_by_role("slider", name="z").press("ArrowLeft")
    expect(figure).to_contain_text("z = 0.8 ")

    run_source(lab, "sigmoid", FRAGILE_SIGMOID)
    expect(check).to_contain_text("The code has changed since this check.")
    lab.run_cell("sigmoid_check")
    expect(check.get_by_text("is right, but fragile")).to_be_visible()
    run_source(lab, "sigmoid", RIGHT_SIGMOID.replace(":", ""))
    expect(figure).to_contain_text("The library's code stands in for sigmoid, sigmoid_derivative.")
    expect(check.get_by_text("is right, but fragile")).to_be_hidden()
    lab.execute_command("docmanager:save")
    states = get_states(lab.directory)
    assert states["sigmoid"] == states["sigmoid_derivative"] == "unchecked"


@pytest.mark.parametrize(
    ("filename", "name", "call"),
    [
        ("08_network.ipynb", "layer_forward", "explore.playground("),
        ("09_depth.ipynb", "he_std", "explore.deep_training("),
        ("10_modern.ipynb", "elu", "explore.race("),
    ],
)
def test_training_figure_takes_answer_solved_after_run_all(lab, filename, name, call):
    open_chapter(lab, filename)
    figure = lab.get_cell(find_cell_id(lab, filename, call)).locator(".actlab")
    expect(figure).to_contain_text(re.compile(rf"stands in for [^.]*\b{name}\b"))
    solve_exercise(lab, filename, name)
    update_outdated_figure(figure)
    expect(figure).to_contain_text(re.compile(rf"Running your code: [^.]*\b{name}\b"))
    assert f"def {name}(" in (lab.directory / "my_answers.py").read_text()
    if name == "elu":
        source = "def f(z):\n    return max(0, z)**2\ndef df(z):\n    return 2 * np.maximum(0, z)"
        run_source(lab, find_cell_id(lab, filename, "def f(z):"), source)
        update_outdated_figure(figure)
        expect(figure).to_contain_text("Line 2, in f: return max(0, z)**2")
