"""A learner's progress, in `autograder status` and the course map."""

import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import autograder
from actlab.paths import get_notebook_directory
from actlab.workspace.install import install_chapters
from autograder import exercises
from autograder.cli import app
from autograder.jupyter.progress import ChapterProgress, ExerciseProgress, format_next_step
from tests.support.learners import (
    CHAPTER_FILENAME,
    FRAGILE_SIGMOID,
    RIGHT_SIGMOID,
    WRONG_DERIVATIVE,
    get_states,
    read_files,
    save_verdict,
    write_sources,
)


def run_status(*arguments):
    return CliRunner().invoke(app, ["status", *map(str, arguments)], catch_exceptions=False)


def test_status_shows_saved_verdicts(workspace):
    write_sources(workspace / CHAPTER_FILENAME, sigmoid=FRAGILE_SIGMOID, sigmoid_derivative=WRONG_DERIVATIVE)
    save_verdict(workspace / CHAPTER_FILENAME, "sigmoid", "fragile")
    save_verdict(workspace / CHAPTER_FILENAME, "sigmoid_derivative", "wrong")
    (workspace / "04_relu.ipynb").write_bytes(b'{"cells": [')
    output = run_status().output
    for line in (
        "fragile +sigmoid\n",
        "wrong +sigmoid_derivative\n",
        "untried +softmax\n",
        "04_relu.ipynb: .*truncated",
    ):
        assert re.search(line, output), output
    assert f"Next: Make `sigmoid` right for extreme inputs too, in {CHAPTER_FILENAME}." in output


def test_status_prints_saved_message_without_control_characters(workspace):
    write_sources(workspace / CHAPTER_FILENAME, sigmoid=RIGHT_SIGMOID.replace("-", "\N{EN DASH}"))
    save_verdict(workspace / CHAPTER_FILENAME, "sigmoid", "wrong", message="A syntax\a error")
    assert re.search("wrong +sigmoid\n +A syntax error\n", run_status().output)


@pytest.mark.parametrize(
    ("checked_source", "verdict", "metadata", "final_cells", "expected_state"),
    [
        pytest.param(None, None, {}, {"sigmoid": RIGHT_SIGMOID}, "unchecked", id="never checked"),
        pytest.param(None, None, {}, {"scratch": RIGHT_SIGMOID}, "unchecked", id="defined in another cell"),
        pytest.param(RIGHT_SIGMOID, "right", {}, {"sigmoid": FRAGILE_SIGMOID}, "unchecked", id="edited"),
        pytest.param(
            RIGHT_SIGMOID, "right", {}, {"sigmoid": RIGHT_SIGMOID + "\n"}, "right", id="trailing newline"
        ),
        pytest.param(RIGHT_SIGMOID, "right", {}, {"sigmoid": ""}, "missing", id="emptied"),
        pytest.param(RIGHT_SIGMOID, "right", {"answer_digest": None}, {}, "right", id="no digest"),
        pytest.param(RIGHT_SIGMOID, "missing", {"answer_digest": None}, {}, "unchecked", id="stub checked"),
        pytest.param(RIGHT_SIGMOID, "excellent", {}, {}, "unchecked", id="unknown verdict"),
    ],
)
def test_read_progress_uses_only_current_verdicts(
    workspace, checked_source, verdict, metadata, final_cells, expected_state
):
    if checked_source:
        write_sources(workspace / CHAPTER_FILENAME, sigmoid=checked_source)
        save_verdict(workspace / CHAPTER_FILENAME, "sigmoid", verdict, **metadata)
    write_sources(workspace / CHAPTER_FILENAME, **final_cells)
    assert get_states(workspace)["sigmoid"] == expected_state


def test_read_progress_recognises_stubs_of_other_language(language):
    assert set(get_states(get_notebook_directory("chapters", "pl")).values()) == {"missing"}


@pytest.mark.integration
def test_status_imports_neither_numpy_nor_exercises(workspace):
    script = (
        "import sys; from importlib.util import find_spec; from autograder.cli import app\n"
        "app(['status'], standalone_mode=False)\n"
        "for name in ('numpy', 'autograder.exercises'): assert name not in sys.modules and find_spec(name)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_read_progress_reports_unedited_course_as_missing(workspace):
    names = [
        exercise.name
        for chapter in exercises.list_chapters()
        for exercise in exercises.list_chapter_exercises(chapter)
    ]
    assert get_states(workspace) == dict.fromkeys(names, "missing")


def test_status_and_course_map_run_no_code(workspace):
    (workspace / "notes.txt").write_text("notes")
    write_sources(
        workspace / CHAPTER_FILENAME,
        sigmoid=f"open('notes.txt', 'w')\n{RIGHT_SIGMOID}",
        scratch="while True: pass",
    )
    expected_files = read_files(workspace)
    assert re.search("not checked +sigmoid\n", run_status().output)
    assert "sigmoid: not checked" in autograder.course_map().table.text
    assert read_files(workspace) == expected_files


def test_course_map_uses_renamed_notebook(workspace):
    write_sources(workspace / CHAPTER_FILENAME, sigmoid=RIGHT_SIGMOID)
    save_verdict(workspace / CHAPTER_FILENAME, "sigmoid", "right")
    (workspace / CHAPTER_FILENAME).rename(workspace / "my (own) copy.ipynb")
    install_chapters(workspace, "en")
    table = autograder.course_map().table.text
    assert "sigmoid: right" in table and "(my%20%28own%29%20copy.ipynb)" in table


def test_status_without_chapters_exits_with_instructions(tmp_path):
    result = run_status(tmp_path / "nothing", "--lang", "en")
    assert result.exit_code == 1 and "no chapters" in result.output


@pytest.mark.parametrize(
    ("states", "expected_step"),
    [
        (("missing", "missing", "missing"), "Begin 0."),
        (("missing", "right", "missing"), "Begin 2."),
        (("missing", "right", "right"), "Begin 0."),
        (("wrong", "right", "missing"), "Correct `f` in 0."),
        (("right", "unchecked", "missing"), "Run `f` and the check below it in 1, then save"),
        (("right", "right", "right"), "Every exercise is right."),
    ],
)
def test_format_next_step_selects_first_unfinished_exercise(states, expected_step):
    chapters = [
        ChapterProgress(str(index), "", (ExerciseProgress("f", state),)) for index, state in enumerate(states)
    ]
    assert format_next_step(chapters, lambda chapter: chapter.title).startswith(expected_step)


@pytest.mark.parametrize(
    ("core_state", "expected_step"),
    [
        ("missing", "Begin 2."),
        ("right", "You have finished the core path, and the rest is optional. Correct"),
    ],
)
def test_format_next_step_prefers_core_path(core_state, expected_step):
    optional = ExerciseProgress("g", "wrong", is_optional=True)
    chapters = [
        ChapterProgress("0", "", (optional,)),
        ChapterProgress("1", "", (optional, ExerciseProgress("f", "right"))),
        ChapterProgress("2", "", (ExerciseProgress("h", core_state),)),
    ]
    assert format_next_step(chapters, lambda chapter: chapter.title).startswith(expected_step)


def test_status_and_map_show_core_path(workspace):
    output = run_status().output
    assert "Next: Begin 01_neuron.ipynb." in output and "Core path: 0 of" in output
    assert re.search(r"(?m)^9\. .* \(optional\)$", output)
    table = autograder.course_map().table.text
    assert "| **[2. " in table and "| [9. " in table
