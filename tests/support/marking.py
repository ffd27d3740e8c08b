"""Reading marking pages, and writing the marks file that one would save."""

import json
from uuid import uuid4

from bs4 import BeautifulSoup

from tests.support.commands import run_autograder


def get_marking_page_path(assignment, name="marking"):
    return assignment.results_directory / "marking" / f"{name}.html"


def read_marking_page(assignment, name="marking"):
    return BeautifulSoup(get_marking_page_path(assignment, name).read_text(encoding="utf-8"), "html.parser")


def write_marks_file(assignment, filename, marks_by_student, page_name="marking", **overrides):
    """Give each answer of a student on the page their (score, comment). The file is beside the course."""
    page = read_marking_page(assignment, page_name)
    marks = []
    for element in page.select(".answer"):
        if mark := marks_by_student.get(element["data-student"]):
            values = {"id": uuid4().hex, "revision": 1, "score": mark[0], "comment": mark[1]}
            marks.append(json.loads(element["data-fields"]) | values | overrides)
    path = assignment.course.root.parent / filename
    path.write_text(json.dumps(json.loads(page.header["data-header"]) | {"marks": marks}), encoding="utf-8")
    return path


def run_merge(assignment, *paths, fails=False):
    root = assignment.course.root
    return run_autograder("mark", root, "--name", assignment.name, "--merge", *paths, fails=fails)
