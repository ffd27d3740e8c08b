"""Worked solutions and model answers."""

import pytest

import autograder
from actlab.paths import get_notebook_directory
from actlab.workspace.install import install_chapters
from tests.support.learners import (
    CHAPTER_FILENAME,
    RIGHT_SIGMOID,
    WRONG_DERIVATIVE,
    read_sources,
    write_sources,
)


@pytest.mark.parametrize("attempt", [WRONG_DERIVATIVE, "def sigmoid_derivative(z)\n    return"])
def test_worked_solution_requires_attempt_and_click(workspace, attempt):
    panel = autograder.worked_solution("sigmoid_derivative")
    write_sources(workspace / CHAPTER_FILENAME, sigmoid=RIGHT_SIGMOID)
    panel.button.click()
    assert panel.output.text.startswith("Try first")
    write_sources(workspace / CHAPTER_FILENAME, sigmoid_derivative=attempt)
    assert not autograder.worked_solution("sigmoid_derivative").output.text
    panel.button.click()
    assert "def sigmoid_derivative(z):" in panel.output.text and "SOLUTION" not in panel.output.text
    assert (
        read_sources(get_notebook_directory("solutions", "en") / CHAPTER_FILENAME)[
            "sigmoid_derivative_worked"
        ]
        in panel.output.text
    )


def test_model_answer_requires_attempt_and_uses_notebook_language(tmp_path, monkeypatch, language):
    install_chapters(tmp_path, language)
    monkeypatch.chdir(tmp_path)
    model = read_sources(get_notebook_directory("solutions", language) / CHAPTER_FILENAME)["written"]
    panel = autograder.model_answer("02_sigmoid")
    panel.button.click()
    assert model not in panel.output.text
    write_sources(tmp_path / CHAPTER_FILENAME, written="Because.")
    panel.button.click()
    assert panel.output.text == model
