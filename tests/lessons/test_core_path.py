"""The core path is complete and self-contained, and `autograder init --core` assigns it."""

import ast

import pytest

from autograder.course.cells import has_tag
from autograder.course.model import Assignment, Course
from coursebuild.lesson import create_solution_notebook
from coursebuild.sections import read_tagged_cells
from coursebuild.source import list_chapters
from coursebuild.timing import estimate_chapter_time
from tests.support.commands import run_autograder


def list_core_exercises(*chapters):
    cells = [cell for name in chapters for cell in read_tagged_cells(name) if not cell.section_tags]
    return [
        cell.metadata["exercise"]
        for cell in cells
        if cell.metadata.get("exercise") and isinstance(cell.content, str)
    ]


@pytest.mark.parametrize("name", list_chapters()[1:8])
def test_core_cells_use_no_function_from_optional_cells(name):
    core_names, optional_functions = set(), set()
    for cell in create_solution_notebook(name, "en").cells:
        if cell.cell_type == "code":
            tree = ast.parse(cell.source)
            if has_tag(cell, "optional"):
                optional_functions |= {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
            else:
                core_names |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert not core_names & optional_functions


@pytest.mark.integration
@pytest.mark.parametrize(
    ("options", "chapters"), [([], list_chapters()), (["--chapters", "3-4"], ["03_tanh", "04_relu"])]
)
def test_init_core_assigns_only_core_exercises(tmp_path, options, chapters):
    run_autograder("init", tmp_path, "--core", "--lang", "en", *options)
    assignment = Assignment(Course(tmp_path), "activations")
    assert [exercise.name for exercise in assignment.exercises] == list_core_exercises(*chapters)
    for path in assignment.get_directory("release").glob("*.ipynb"):
        assert '"optional"' not in (text := path.read_text(encoding="utf-8")) and "(optional)" not in text


def test_init_core_rejects_optional_chapter(tmp_path):
    output = run_autograder(
        "init", tmp_path / "new", "--core", "--chapters", "7-8", "--lang", "en", fails=True
    )
    assert "Chapter 8 is not on the core path" in output and not (tmp_path / "new").exists()


def test_core_path_fits_three_hours():
    assert sum(estimate_chapter_time(name).core_minutes for name in list_chapters()) <= 180


def test_core_path_has_every_textbook_equation_and_an_exercise_per_chapter():
    chapters = list_chapters()[1:8]
    cells = [cell for name in chapters for cell in create_solution_notebook(name, "en").cells]
    core_text = " ".join(cell.source for cell in cells if not has_tag(cell, "optional"))
    assert [number for number in range(1, 14) if f"\\tag{{{number}}}" not in core_text] == []
    assert all(map(list_core_exercises, chapters))
