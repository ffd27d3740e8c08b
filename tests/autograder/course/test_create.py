import re
from datetime import datetime

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell, new_notebook

from autograder import exercises
from autograder.course import release
from autograder.course.cells import has_tag
from autograder.course.chapters import parse_chapter_numbers, read_chapters, strip_self_study_cells
from autograder.course.model import Course
from autograder.errors import CourseError
from tests.support.commands import run_autograder, snapshot_directory

CUSTOM_CONFIG = """\
c = get_config()
c.CourseDirectory.course_id = "ml"
c.CourseDirectory.source_directory = "master"
c.CourseDirectory.db_url = "sqlite:///marks.db"
c.ClearSolutions.begin_solution_delimeter = "OD TĄD"
c.ClearHiddenTests.begin_test_delimeter = "SECRET STARTS"
c.GenerateAssignment.create_assignment = False"""


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    """In a course that had its own configuration and an ordinary assignment."""
    directory = tmp_path_factory.mktemp("kurs żółty")
    (directory / "nbgrader_config.py").write_text(CUSTOM_CONFIG, encoding="utf-8")
    (directory / "master" / "older").mkdir(parents=True)
    nbformat.write(new_notebook(), directory / "master" / "older" / "task.ipynb")
    options = ["--lang", "pl", "--chapters", "2", "--written", "--due", "2030-01-31 18:00+01:00"]
    assert "jest gotowe" in run_autograder("init", directory, *options)
    return Course(directory).find_assignment()


@pytest.mark.integration
def test_init_keeps_existing_configuration_and_layout(assignment):
    root = assignment.course.root
    assert (root / "nbgrader_config.py").read_text(encoding="utf-8").startswith(CUSTOM_CONFIG + "\n")
    assert assignment.course.list_assignment_names() == ["activations", "older"]
    assert (root / "marks.db").exists() and not (root / "gradebook.db").exists()
    with assignment.course.open_gradebook() as gradebook:
        stored = gradebook.find_assignment("activations")
        assert (stored.course_id, stored.duedate) == ("ml", datetime(2030, 1, 31, 17))
        assert stored.max_score == 4 * len(assignment.exercises) + 2


@pytest.mark.integration
def test_release_has_stubs_and_static_figures_but_no_solution_or_seed(assignment):
    [source] = assignment.notebooks
    text = (assignment.get_directory("release") / source.path.name).read_text(encoding="utf-8")
    seeds = {exercise.seed for exercise in source.exercises}
    assert len(seeds) == len(source.exercises) and min(seeds) > 2**60
    assert not re.search("|".join(["hidden_inputs", "SOLUTION", "OD TĄD", *map(str, seeds)]), text)
    cells = {cell.id: cell for cell in nbformat.reads(text, 4).cells}
    assert (
        cells["sigmoid"].source == "def sigmoid(z):\n    # TU WPISZ SWÓJ KOD\n    raise NotImplementedError()"
    )
    assert "wpisz swoją odpowiedź" in cells["written"].source
    cells_with_output = [cell for cell in cells.values() if cell.get("outputs")]
    assert cells_with_output and all(has_tag(cell, "explorer") for cell in cells_with_output)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--chapters", "2"], "jest już zadanie „activations”"),
        (["--chapters", "2", "--name", "older"], "jest już zadanie „older”"),
        (["--name", "../up"], "nie może być nazwą"),
        (["--name", "b", "--chapters", "2,77"], "Nie ma rozdziału 77"),
        (["--name", "b", "--chapters", "5-2"], "rosnące zakresy"),
        (["--name", "b", "--due", "01/02/2030"], "01/02/2030"),
        (["--name", "b", "--exercises", "none.py"], "podaje się razem"),
    ],
)
@pytest.mark.integration
def test_init_rejects_invalid_options_without_changes(assignment, options, cause):
    before = snapshot_directory(assignment.course.root)
    assert cause in run_autograder("init", assignment.course.root, *options, fails=True)
    assert snapshot_directory(assignment.course.root) == before


def inject_postprocessing_error(monkeypatch):
    def raise_disk_full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(release, "copy_static_figures", raise_disk_full)


@pytest.mark.integration
def test_init_failure_leaves_no_new_course(tmp_path, monkeypatch):
    inject_postprocessing_error(monkeypatch)
    assert "No space" in run_autograder("init", tmp_path / "a" / "b", "--chapters", "2", fails=True)
    assert not snapshot_directory(tmp_path)


@pytest.mark.integration
def test_init_and_release_failures_leave_existing_course_unchanged(assignment, monkeypatch):
    inject_postprocessing_error(monkeypatch)
    root = assignment.course.root
    before = snapshot_directory(root)
    run_autograder("init", root, "--name", "second", "--chapters", "2", fails=True)
    run_autograder("release", root, fails=True)
    assert snapshot_directory(root) == before
    with assignment.course.open_gradebook() as gradebook:
        assert [row.name for row in gradebook.assignments] == ["activations"]


def test_init_reports_and_keeps_invalid_configuration(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("c.Execute.timeout = ", encoding="utf-8")
    before = snapshot_directory(tmp_path)
    assert "nbgrader_config.py. SyntaxError" in run_autograder(
        "init", tmp_path, "--chapters", "2", fails=True
    )
    assert snapshot_directory(tmp_path) == before


def test_parse_due_date_defaults_to_end_of_day():
    assert release.parse_due_date("2030-01-31") == datetime(2030, 1, 31, 23, 59, 59).astimezone()


@pytest.mark.integration
def test_read_chapters_defaults_to_all_exercises_without_self_study_cells(language):
    chapters = read_chapters(None, language)
    exercise_names = [exercise.name for chapter in chapters for exercise in chapter.exercises]
    assert sorted(exercise_names) == sorted(
        exercise.name
        for chapter in exercises.list_chapters()
        for exercise in exercises.list_chapter_exercises(chapter)
    )
    names = {chapter.name for chapter in chapters}
    for chapter in chapters:
        strip_self_study_cells(chapter.content, names)
        cells = chapter.content.cells
        assert not any(has_tag(cell, "worked") or has_tag(cell, "self-study") for cell in cells)
        assert {name for cell in cells for name in re.findall(r"(\w+)\.ipynb[)#\"]", cell.source)} <= names


def test_strip_self_study_cells_unlinks_excluded_notebooks():
    navigation = {"metadata": {"tags": ["navigation"]}}
    notebook = new_notebook(
        cells=[
            new_markdown_cell("See [tanh](03_tanh.ipynb#Slope) and [ReLU](04_relu.ipynb)."),
            new_markdown_cell("Next: [tanh](03_tanh.ipynb)", **navigation),
            new_markdown_cell("Next: [ReLU](04_relu.ipynb) · [Map](index.ipynb)", **navigation),
        ]
    )
    strip_self_study_cells(notebook, {"04_relu"})
    assert [cell.source for cell in notebook.cells] == [
        "See tanh and [ReLU](04_relu.ipynb).",
        "Next: [ReLU](04_relu.ipynb)",
    ]


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 3)), min_size=1), st.sampled_from([",", " , "]))
def test_parse_chapter_numbers_expands_ranges(ranges, separator):
    selection = separator.join(
        f"{start}-{start + extra_count}" if extra_count else f"{start:02}" for start, extra_count in ranges
    )
    assert parse_chapter_numbers(selection) == sorted(
        {start + step for start, extra_count in ranges for step in range(extra_count + 1)}
    )


@settings(derandomize=True, max_examples=50)
@given(st.text("019,-– x²", max_size=8))
def test_parse_chapter_numbers_rejects_invalid_text_with_example(selection):
    try:
        assert parse_chapter_numbers(selection)
    except CourseError as error:
        assert "such as 2-5" in str(error)
