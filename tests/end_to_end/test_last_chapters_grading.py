"""Chapters 11 and 12, whose exercises take lists of arrays, get the same points from both graders."""

import pytest

from tests.support.commands import read_gradebook_scores, run_nbgrader, submit_release
from tests.support.courses import create_course
from tests.support.submissions import run_grade

pytestmark = [
    pytest.mark.integration,
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning"),
]


@pytest.mark.parametrize("grader", ["autograder", "nbgrader"])
def test_grader_scores_solved_and_wrong_answers(tmp_path, grader):
    assignment = create_course(tmp_path / "course", "--lang", "en", "--chapters", "11-12")
    answers = {
        spec.name: cell.source
        for source in assignment.notebooks
        for spec in source.exercises
        for cell in source.content.cells
        if cell.id == spec.name
    }
    assert len(answers) == 7
    submit_release(assignment, "ala", answers | {"rms_norm": answers["rms_norm"].replace("axis=1", "axis=0")})
    if grader == "autograder":
        run_grade(assignment)
    else:
        run_nbgrader(assignment.course.root, "autograde", assignment.name)
    scores = read_gradebook_scores(assignment)["ala"]
    assert {name: scores[f"{name}_check"] for name in answers} == dict.fromkeys(answers, 4) | {"rms_norm": 0}
