"""The lecture, its notes and the lab plans."""

import re

import nbformat
import pytest

from actlab.language import LANGUAGES
from actlab.paths import get_notebook_directory
from coursebuild.execute import execute_solution_notebook
from coursebuild.prose import LessonError
from coursebuild.source import list_chapters
from coursebuild.teaching.lab_plan import format_mistakes
from coursebuild.teaching.notebooks import create_teaching_notebooks
from coursebuild.teaching.steps import Step, read_steps
from coursebuild.timing import estimate_chapter_time
from tests.support.commands import run_autograder


def read_built_notebook(name, language):
    return nbformat.read(get_notebook_directory("teaching", language) / f"{name}.ipynb", 4)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", ["lecture_notes", "lab_1", "lab_2"])
def test_intervals_cover_ninety_minutes(name, language):
    headings = (
        re.match(r"## \w+ (\d+)–(\d+):", cell.source)
        for cell in read_built_notebook(name, language).cells[1:]
    )
    starts, ends = zip(*((int(heading[1]), int(heading[2])) for heading in headings), strict=True)
    assert (*starts, 90) == (0, *ends) and len(set(starts)) == len(starts)


@pytest.mark.integration
@pytest.mark.parametrize("language", LANGUAGES)
def test_built_notebooks_match_lessons(language):
    for name, notebook in create_teaching_notebooks(language).items():
        assert read_built_notebook(name, language) == notebook, "Run `python -m coursebuild teaching`."


@pytest.mark.integration
def test_labs_cover_core_path_with_enough_time():
    steps = [step for name in ("lab_1", "lab_2") for step in read_steps(name) if "chapter" in step.metadata]
    assert [step.metadata["chapter"] for step in steps] == list_chapters()[1:8]
    for step in steps:
        assert step.minutes >= 0.8 * estimate_chapter_time(step.metadata["chapter"]).core_minutes


def test_slides_contain_no_notes():
    slides = "\n".join(cell.source for cell in read_built_notebook("lecture", "en").cells)
    for step in read_steps("lecture"):
        assert step.text.rpartition("???\n")[2] not in slides


@pytest.mark.parametrize(
    ("mistakes", "message"),
    [({"softmax": ["renamed"]}, "no mistake 'renamed'"), ({}, r"expected \['softmax'\]")],
)
def test_format_mistakes_rejects_stale_reference(mistakes, message):
    with pytest.raises(LessonError, match=message):
        format_mistakes(Step(0, 1, "", {"chapter": "07_softmax", "mistakes": mistakes}))


@pytest.mark.slow
@pytest.mark.integration
@pytest.mark.parametrize("language", LANGUAGES)
def test_lecture_runs_and_draws_every_explorer(language):
    execute_solution_notebook(lecture := read_built_notebook("lecture", language))
    explorers = [cell for cell in lecture.cells if "explorer" in cell.metadata.get("tags", ())]
    assert len(explorers) == 9 and all("image/png" in cell.outputs[-1].data for cell in explorers)


def test_teach_copies_material_and_keeps_edited_file(tmp_path):
    (tmp_path / "lab_1.ipynb").write_text("edited")
    run_autograder("teach", tmp_path, "--lang", "pl")
    assert (tmp_path / "lab_1.ipynb").read_text() == "edited" and len(list(tmp_path.iterdir())) == 4
    assert nbformat.read(tmp_path / "lecture.ipynb", 4) == read_built_notebook("lecture", "pl")
