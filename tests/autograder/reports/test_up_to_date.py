from functools import partial

import pytest

from autograder.reports import results
from tests.support.courses import create_course, edit_source
from tests.support.submissions import (
    SIGMOID_FILENAME,
    enter_manual_score,
    linux_only,
    read_feedback_page,
    run_grade,
    write_submission,
)

pytestmark = [linux_only, pytest.mark.integration]


def test_grade_renders_results_only_after_an_input_or_output_changes(tmp_path, monkeypatch):
    assignment = create_course(tmp_path / "course", "--lang", "en", "--chapters", "2")
    write_submission(assignment, "ala")
    run_grade(assignment)
    with monkeypatch.context() as patch:
        for name in ("write_feedback_page", "_write_notebooks"):
            patch.setattr(results, name, None)
        assert "1 unchanged" in run_grade(assignment)

    page_path = assignment.get_directory("feedback", "ala") / "feedback.html"
    notebook_path = assignment.get_directory("autograded", "ala") / SIGMOID_FILENAME
    for path in (page_path, notebook_path, assignment.results_directory / "feedback.zip"):
        expected = path.read_bytes()
        for change in (path.unlink, partial(path.write_bytes, bytes(len(expected)))):
            change()
            run_grade(assignment)
            assert path.read_bytes() == expected

    enter_manual_score(assignment, "ala", "sigmoid_check", 1.25)
    run_grade(assignment)
    assert "1.25" in read_feedback_page(assignment, "ala")
    with edit_source(assignment) as source:
        source["metadata"]["title"] = "A new title"
    run_grade(assignment)
    assert "A new title" in notebook_path.read_text(encoding="utf-8")
