"""The grader evaluates an exercise without running its check cell, so that cell may hold no other test."""

import re

from actlab.language import Text
from autograder.course.model import Assignment
from autograder.errors import CourseError

_EXPECTED_LINE = (
    r"$|#|print\(|import autograder\b|autograder\.(?!check\()"
    r"""|autograder\.check\(\s*["']{0}["'],\s*{0}\b"""
)
_UNEXPECTED_LINE = Text(
    "{path}: the cell {id} has the line “{line}”, which would not be run. Move your own tests to a separate "
    "test cell, and run `autograder release`.",
    "{path}: komórka {id} zawiera wiersz „{line}”, który nie zostałby wykonany. Przenieś własne testy do "
    "osobnej komórki testowej i uruchom `autograder release`.",
)


def validate_check_cells(assignment: Assignment) -> None:
    for source in assignment.notebooks:
        names_by_id = {exercise.check_id: exercise.name for exercise in source.exercises}
        for cell in source.content.cells:
            if (grade_id := cell.metadata.get("nbgrader", {}).get("grade_id")) not in names_by_id:
                continue
            for line in map(str.strip, cell.source.splitlines()):
                if not re.match(_EXPECTED_LINE.format(names_by_id[grade_id]), line):
                    raise CourseError(_UNEXPECTED_LINE(path=source.path, id=grade_id, line=line))
