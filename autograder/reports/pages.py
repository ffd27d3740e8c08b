"""HTML pages: each student's feedback, and the class report."""

from collections.abc import Sequence
from functools import cache, lru_cache

from jinja2 import Environment
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from actlab.files.atomic import write_atomically
from actlab.language import format_number
from autograder.course.model import Assignment
from autograder.course.templating import create_template_environment
from autograder.grading.final_grades import FinalGrade
from autograder.grading.submissions import EXCHANGE_FILENAMES
from autograder.reports.overview import FEEDBACK_FILENAME, MARKING_PAGE_PATH, ClassOverview

REPORT_FILENAME = "report.html"
_CODE_FORMATTER = HtmlFormatter(style="xcode", nobackground=True)


def write_feedback_page(assignment: Assignment, grade: FinalGrade) -> None:
    page = render_template(FEEDBACK_FILENAME, assignment=assignment.name, grade=grade)
    directory, submission = assignment.get_directory("feedback", grade.student_id), grade.submission
    write_atomically(directory / FEEDBACK_FILENAME, page)
    # The exchange returns feedback under the name of each submitted notebook.
    if set(submission.exchange_files) == set(EXCHANGE_FILENAMES):
        for name, text in submission.exchange_files.items():
            write_atomically(directory / name, text)
        for file in submission.files:
            if len(file.parts) == 1 and file.name.endswith(".ipynb"):
                write_atomically((directory / file.name).with_suffix(".html"), page)


def write_class_report(assignment: Assignment, grades: Sequence[FinalGrade]) -> None:
    page = render_template(
        REPORT_FILENAME,
        assignment=assignment.name,
        overview=ClassOverview(assignment, grades),
        marking_url=MARKING_PAGE_PATH,
    )
    write_atomically(assignment.results_directory / REPORT_FILENAME, page)


@lru_cache(maxsize=512)
def _highlight_code(code: str) -> Markup:
    return Markup(highlight(code, PythonLexer(), _CODE_FORMATTER))


@cache
def _create_environment() -> Environment:
    from autograder.reports.markup import render_untrusted_markdown

    environment = create_template_environment(__package__)
    environment.globals.update(code_styles=_CODE_FORMATTER.get_style_defs())
    environment.filters.update(
        python=_highlight_code,
        markdown=render_untrusted_markdown,
        image_url=lambda image: f"data:{image.media_type};base64,{image.base64}",
        points=lambda points: "–" if points is None else format_number(round(points, 2), "g"),
    )
    return environment


def render_template(name: str, **values: object) -> str:
    return _create_environment().get_template(name).render(values)
