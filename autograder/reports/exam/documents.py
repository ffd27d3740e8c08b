"""An exam's files as text: a page per version, the key, and the Moodle XML bank."""

import hashlib
from functools import cache

from jinja2 import Environment

from actlab import paths
from actlab.files.notebook import read_notebook
from actlab.language import format_number, get_language
from autograder.course.templating import create_template_environment
from autograder.questions.question import ChoiceQuestion
from autograder.reports.exam.composition import Exam
from autograder.reports.exam.plots import describe_plot, encode_plot
from autograder.reports.markup import render_for_moodle, render_with_mathml

KEY_FILENAME = "key.html"
BANK_FILENAME = "moodle.xml"
VERSION_FILENAME = "version-{}.html"


def render_documents(exam: Exam) -> dict[str, str]:
    """Return each file's text by its name."""
    environment = _create_environment()
    values = {"exam": exam, "exam_code": _compute_exam_code(exam)}
    digit_count = len(str(len(exam.versions)))
    documents = {
        VERSION_FILENAME.format(f"{number:0{digit_count}}"): environment.get_template("version.html").render(
            values, number=number, questions=questions
        )
        for number, questions in enumerate(exam.versions, 1)
    }
    documents[KEY_FILENAME] = environment.get_template(KEY_FILENAME).render(values)
    documents[BANK_FILENAME] = environment.get_template(BANK_FILENAME).render(
        values, chapter_titles={number: _read_chapter_title(number) for number in exam.chapter_numbers}
    )
    return documents


def _compute_exam_code(exam: Exam) -> str:
    """Return a label that matches a sheet to its key. Unlike the seed, it cannot regenerate the key."""
    prompts = "".join(question.prompt for question in exam.versions[0])
    return hashlib.sha256(prompts.encode()).hexdigest()[:4].upper()


def _read_chapter_title(chapter_number: int) -> str:
    directory = paths.get_notebook_directory("solutions", get_language())
    notebook = read_notebook(next(directory.glob(f"{chapter_number:02}_*.ipynb")).read_bytes())
    return notebook.cells[0].source.partition("\n")[0].removeprefix("# ")


@cache
def _create_environment() -> Environment:
    # The parent package has the base template, document.html.
    environment = create_template_environment(__package__, "autograder.reports")
    environment.tests.update(choice=lambda question: isinstance(question, ChoiceQuestion))
    environment.filters.update(
        mathml=render_with_mathml,
        moodle=render_for_moodle,
        png=encode_plot,
        description=describe_plot,
        letter=lambda index: chr(ord("A") + index),
        number=lambda value: format_number(round(float(value), 4), ".10g"),
        xml_number=lambda value: f"{round(float(value), 6) + 0:.12g}",
    )
    return environment
