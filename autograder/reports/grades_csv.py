"""grades.csv: one row per student, one column per answer that has points."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from actlab.files.atomic import write_atomically
from autograder.course.model import Assignment
from autograder.grading.final_grades import FinalGrade

GRADES_FILENAME = "grades.csv"
# A spreadsheet may also split cells at a semicolon or a tab, depending on its locale.
_FORMULA_START = re.compile(r'(?:^|(?<=[;\t]))(?=[\s"]*[=+@-])')


def write_grades_csv(assignment: Assignment, grades: Sequence[FinalGrade]) -> None:
    titles = {
        final.answer.key: final.answer.title for g in grades for final in g.answers if final.answer.points
    }
    rows = [["student_id", "score", "max_score", "status", "note", *map(escape_formulas, titles.values())]]
    for grade in grades:
        scores = {final.answer.key: final.score for final in grade.answers}
        rows.append(
            [
                escape_formulas(grade.student_id),
                format_points(grade.score),
                format_points(grade.max_score),
                grade.status,
                escape_formulas(grade.note),
                *(format_points(scores.get(key)) for key in titles),
            ]
        )
    write_csv(assignment.results_directory / GRADES_FILENAME, rows)


def write_csv(path: Path, rows: Sequence[Sequence[str]]) -> None:
    output = io.StringIO()
    csv.writer(output).writerows(rows)
    write_atomically(path, output.getvalue())


def escape_formulas(text: str) -> str:
    """Return `text` on one line, with an apostrophe wherever a spreadsheet could start a formula."""
    return _FORMULA_START.sub("'", " ".join(text.splitlines()))


def format_points(points: float | None) -> str:
    return "" if points is None else f"{round(points, 6):.10g}"
