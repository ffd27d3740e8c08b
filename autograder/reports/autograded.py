"""The notebooks that formgrader opens: each question, the student's answer and its result.

formgrader sanitises nothing, so none of a student's outputs or metadata is copied, and their
Markdown is shown as plain text.
"""

import json
from collections.abc import Sequence
from html import escape
from itertools import pairwise
from typing import Any

from actlab.files.atomic import write_atomically
from autograder.course.cells import has_role
from autograder.course.model import Assignment, SourceNotebook
from autograder.grading.final_grades import FinalGrade
from autograder.grading.record import AnswerGrade
from autograder.grading.submissions import TIMESTAMP_FILENAME

_ROLES = ("solution", "grade", "task")


def write_autograded_notebooks(assignment: Assignment, grade: FinalGrade) -> None:
    directory = assignment.get_directory("autograded", grade.student_id)
    for source in assignment.notebooks:
        answers = [final.answer for final in grade.answers if final.answer.notebook_name == source.name]
        notebook = _build_notebook(source, answers, grade.notes)
        write_atomically(directory / source.path.name, json.dumps(notebook, ensure_ascii=False))
    if timestamp_text := grade.submission.exchange_files.get(TIMESTAMP_FILENAME):
        write_atomically(directory / TIMESTAMP_FILENAME, timestamp_text)
    else:
        (directory / TIMESTAMP_FILENAME).unlink(missing_ok=True)


def _build_notebook(
    source: SourceNotebook, answers: list[AnswerGrade], notes: Sequence[str]
) -> dict[str, Any]:
    answers_by_cell_id = {answer.cell_id: answer for answer in answers}
    answers_by_grade_id = {answer.grade_id: answer for answer in answers}
    reasons = dict.fromkeys(
        text for answer in answers for text in answer.review_reasons + answer.change_reasons
    )
    cells: list[dict[str, Any]] = []
    if text := "\n".join([*reasons, *notes]):
        cells.append({"cell_type": "markdown", "metadata": {}, "source": _render_plain_text(text)})
    for previous_cell, cell in pairwise([None, *source.content.cells]):
        if cell is None or not has_role(cell, *_ROLES):
            continue
        metadata = cell.metadata.nbgrader
        new_cell = {"cell_type": cell.cell_type, "metadata": {"nbgrader": metadata}, "source": cell.source}
        if metadata.get("solution"):
            if (
                previous_cell
                and previous_cell.cell_type == "markdown"
                and not has_role(previous_cell, *_ROLES)
            ):
                cells.append(dict(previous_cell))
            answer = answers_by_cell_id[metadata["grade_id"]]
            images = "".join(f'<p><img src="{url}" style="max-width: 100%"></p>' for url in answer.image_urls)
            new_cell["source"] = (
                answer.text if cell.cell_type == "code" else _render_plain_text(answer.text) + images
            )
        if cell.cell_type == "code":
            outputs = _build_outputs(answers_by_grade_id.get(metadata["grade_id"]))
            new_cell |= {"execution_count": None, "outputs": outputs}
        cells.append(new_cell)
    return {
        "cells": [cell | {"id": f"cell-{index}"} for index, cell in enumerate(cells)],
        "metadata": source.content.metadata,
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _build_outputs(answer: AnswerGrade | None) -> list[dict[str, Any]]:
    if answer is None or not answer.message:
        return []
    data = {"text/plain": answer.message} | ({"text/html": answer.html} if answer.html else {})
    return [{"output_type": "display_data", "data": data, "metadata": {}}]


def _render_plain_text(text: str) -> str:
    return f'<pre style="white-space: pre-wrap; word-break: normal">{escape(text, quote=False)}</pre>'
