"""The marking pages: one question at a time for a share of the class, in one self-contained file."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from actlab.files.atomic import write_atomically
from actlab.files.notebook import Cell, read_notebook
from autograder.course.gradebook import CellKey
from autograder.course.model import Assignment
from autograder.grading.final_grades import FinalAnswerGrade, FinalGrade
from autograder.grading.marking import (
    count_pending_answers,
    get_marking_id,
    list_markable_answers,
    needs_mark,
    split_into_shares,
)
from autograder.grading.marks_file import MARKS_VERSION
from autograder.reports.overview import MARKING_PAGE_PATH
from autograder.reports.pages import render_template


@dataclass(frozen=True)
class _Question:
    key: CellKey
    points: float
    # The Markdown cell above the answer cell, if there is one.
    prompt: Cell | None
    model_answer: Cell
    answers: list[tuple[FinalGrade, FinalAnswerGrade]]


def refresh_marking_page(assignment: Assignment, grades: Sequence[FinalGrade]) -> None:
    """Write the whole class's page if answers await points, or if an earlier one would be stale."""
    if count_pending_answers(grades) or (assignment.results_directory / MARKING_PAGE_PATH).exists():
        write_marking_pages(assignment, grades, 1)


def write_marking_pages(
    assignment: Assignment, grades: Sequence[FinalGrade], share_count: int
) -> dict[Path, int]:
    """Return each page's number of pending answers. Several shares replace those of an earlier split."""
    class_path = assignment.results_directory / MARKING_PAGE_PATH
    shares = split_into_shares(grades, share_count)
    shares_by_path = {
        class_path.with_stem(f"share-{number}-of-{len(shares)}") if share_count > 1 else class_path: share
        for number, share in enumerate(shares, 1)
    }
    with assignment.course.open_gradebook() as gradebook:
        assignment_id = gradebook.find_assignment(assignment.name).id
    script = (files(__package__) / "templates" / "marking.js").read_text(encoding="utf-8")
    for path, share in shares_by_path.items():
        page = render_template(
            "marking.html",
            header={"version": MARKS_VERSION, "assignment": assignment.name, "assignment_id": assignment_id},
            share_name=path.stem,
            questions=_list_questions(assignment, share),
            describe_answer=_describe_answer,
            needs_mark=needs_mark,
            script=script,
            script_digest=b64encode(sha256(script.encode()).digest()).decode(),
        )
        write_atomically(path, page)
    for path in class_path.parent.glob("share-*-of-*.html" if share_count > 1 else class_path.name):
        if path not in shares_by_path:
            path.unlink()
    return {path: count_pending_answers(share) for path, share in shares_by_path.items()}


def _list_questions(assignment: Assignment, grades: Sequence[FinalGrade]) -> list[_Question]:
    all_answers = [
        (grade, final)
        for grade in sorted(grades, key=get_marking_id)
        for final in list_markable_answers(grade)
    ]
    questions = []
    for source in assignment.notebooks:
        for previous_cell, cell in pairwise([None, *read_notebook(source.path.read_bytes()).cells]):
            prompt = previous_cell if previous_cell and previous_cell.kind == "markdown" else None
            for cell_id, points in source.manual_points.items():
                key = source.name, cell_id
                if cell and cell_id in cell.ids:
                    answers = [(grade, final) for grade, final in all_answers if final.answer.key == key]
                    questions.append(_Question(key, points, prompt, cell, answers))
    return [question for question in questions if question.answers]


def _describe_answer(grade: FinalGrade, final: FinalAnswerGrade) -> dict[str, object]:
    """Return the fields that the page copies into a `Mark`, under their stored keys."""
    return {
        "student": get_marking_id(grade),
        "notebook": final.answer.notebook_name,
        "cell": final.answer.cell_id,
        "digest": final.answer.digest,
        "points": final.answer.points,
        "base_score": final.manual_score,
        "base_comment": final.comment,
    }
