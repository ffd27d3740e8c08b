import csv

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from autograder.course.actlab_safeguards import redact_seeds
from autograder.course.cells import create_nbgrader_metadata
from tests.autograder.course.editing import (
    RIGHT_ANSWERS,
    SIGMOID,
    TANH,
    edit_notebook,
    find_cell,
    remove_cells,
)
from tests.support.commands import (
    read_gradebook_scores,
    run_autograder,
    run_nbgrader,
    snapshot_directory,
    submit_release,
)

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
HISTORY_PRINTING_ANSWER = """\
%history -f history.txt
%logstart log.txt
%xmode Verbose
print("HISTORY", In, str(In)[::-1])
def sigmoid_derivative(z):
    raise ValueError(In[-1][::-1])"""


def submit_sigmoid_notebook(assignment, student, answers):
    directory = submit_release(assignment, student, answers)
    (directory / f"{TANH}.ipynb").unlink()
    return directory


def find_leaked_seeds(assignment, directory):
    content = b"".join(filter(None, snapshot_directory(directory).values()))
    seeds = [str(exercise.seed).encode() for exercise in assignment.exercises]
    return [seed for seed in seeds if seed[:10] in content or seed[::-1] in content]


@pytest.mark.integration
def test_feedback_has_no_seed_from_traceback_history_or_log(assignment):
    answers = {"sigmoid": "def sigmoid(z)\n    return z", "sigmoid_derivative": HISTORY_PRINTING_ANSWER}
    submit_sigmoid_notebook(assignment, "101", answers)
    run_nbgrader(assignment.course.root, "autograde", assignment.name)
    run_nbgrader(assignment.course.root, "generate_feedback", assignment.name)
    directory = assignment.get_directory("feedback", "101")
    page = (directory / f"{SIGMOID}.html").read_text(encoding="utf-8")
    assert "SyntaxError" in page and "NameError" in page and "HISTORY [" in page
    assert all("autograder.check" in (directory / name).read_text() for name in ("history.txt", "log.txt"))
    assert not find_leaked_seeds(assignment, directory)


@pytest.mark.integration
def test_feedback_has_no_seed_from_notebook_autograded_earlier(assignment):
    with assignment.course.open_gradebook() as gradebook:
        gradebook.add_student("101")
        gradebook.add_submission(assignment.name, "101")
    notebook = assignment.notebooks[0].content
    cell = find_cell(notebook, "sigmoid_check")
    cell.outputs = [new_output("error", ename="NameError", evalue="", traceback=cell.source.splitlines())]
    directory = assignment.get_directory("autograded", "101")
    directory.mkdir(parents=True)
    nbformat.write(notebook, directory / f"{SIGMOID}.ipynb")
    run_nbgrader(assignment.course.root, "generate_feedback", assignment.name)
    directory = assignment.get_directory("feedback", "101")
    assert "use_hidden_inputs(…)" in (directory / f"{SIGMOID}.html").read_text(encoding="utf-8")
    assert not find_leaked_seeds(assignment, directory)


def test_redact_seeds_replaces_whole_and_truncated_seeds_only():
    value = {"text": ["(4611686018427387904)", "46116860184...", "0.12345678901", "4611"], "count": 3}
    assert redact_seeds(value, {"4611686018427387904"}) == {
        "text": ["(…)", "…...", "0.12345678901", "4611"],
        "count": 3,
    }


@pytest.mark.integration
@pytest.mark.parametrize("change", ["deleted", "markdown"])
def test_autograde_restores_setup_cell(assignment, change):
    with edit_notebook(submit_sigmoid_notebook(assignment, "101", RIGHT_ANSWERS)) as notebook:
        setup_source = find_cell(notebook, "setup").source
        remove_cells(notebook, "setup")
        if change == "markdown":
            notebook.cells.insert(1, new_markdown_cell(setup_source, id="setup"))
    run_nbgrader(assignment.course.root, "autograde", assignment.name)
    points = read_gradebook_scores(assignment)["101"]
    assert (points["sigmoid_check"], points["sigmoid_derivative_check"]) == (4, 4)


@pytest.mark.integration
@pytest.mark.parametrize("program", ["autograder", "nbgrader"])
def test_release_has_no_image_of_a_solution(assignment, program):
    source_directory = assignment.get_directory("source")
    for name in ("question.png", "model answer.png"):
        (source_directory / name).write_bytes(b"image")
    with edit_notebook(source_directory) as notebook:
        written = find_cell(notebook, "written")
        written.source = "![](attachment:model.png) ![](model%20answer.png)"
        written.attachments = {"model.png": {"image/png": "SECRET01"}}
        cell = new_markdown_cell(
            "![](attachment:a%20b.png) ![][given] ![](question.png)\n"
            "### BEGIN SOLUTION\n![](attachment:a) ![][plot] ![](data:image/png;base64,SECRET02)\n"
            "### END SOLUTION\n\n[plot]: data:image/png;base64,SECRET03\n"
            "[given]: data:image/png;base64,PUBLIC01",
            metadata=create_nbgrader_metadata("sketch", solution=True, grade=True, points=1),
        )
        cell.attachments = {"a": {"image/png": "SECRET04"}, "a b.png": {"image/png": "PUBLIC02"}}
        notebook.cells.append(cell)
    release_directory = assignment.get_directory("release")
    if program == "autograder":
        run_autograder("release", assignment.course.root)
        assert [path.name for path in release_directory.glob("*.png")] == ["question.png"]
    else:
        run_nbgrader(assignment.course.root, "generate_assignment", assignment.name, "--force")
    text = (release_directory / f"{SIGMOID}.ipynb").read_text(encoding="utf-8")
    assert "SECRET0" not in text and "PUBLIC01" in text and "PUBLIC02" in text


def export_rows(root, *options):
    run_nbgrader(root, "export", *options)
    rows = csv.reader((root / "grades.csv").read_text().splitlines()[1:])
    return {(row[0], row[3]): row for row in rows}


@pytest.mark.integration
def test_export_leaves_only_unscored_submission_of_our_assignment_empty(assignment):
    root = assignment.course.root
    (root / "source" / "other").mkdir()
    cell = new_code_cell("assert True", metadata=create_nbgrader_metadata("test", grade=True, points=1))
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), root / "source" / "other" / "task.ipynb")
    run_nbgrader(root, "generate_assignment", "other")
    with assignment.course.open_gradebook() as gradebook:
        for student in ("1", "10", "11"):
            gradebook.add_student(student, last_name="Name, with comma")
            gradebook.add_submission(assignment.name, student, timestamp="2030-01-01 12:00:00")
        gradebook.add_submission("other", "1")
        gradebook.find_grade("tanh_check", TANH, assignment.name, "10").auto_score = 0
        gradebook.find_grade("written", TANH, assignment.name, "11").manual_score = 0
        gradebook.db.commit()
    expected = export_rows(root, "--exporter=nbgrader.plugins.CsvExportPlugin")
    unscored_row = expected[assignment.name, "1"]
    assert unscored_row[-4] == unscored_row[-2] == "0.0"
    unscored_row[-4] = unscored_row[-2] = ""
    assert export_rows(root) == expected


@pytest.mark.integration
def test_export_uses_plugin_that_course_configures(assignment):
    path = assignment.course.root / "nbgrader_config.py"
    path.write_text('c.ExportApp.plugin_class = "nbgrader.plugins.CsvExportPlugin"\n' + path.read_text())
    with assignment.course.open_gradebook() as gradebook:
        gradebook.add_student("1")
        gradebook.add_submission(assignment.name, "1")
    assert export_rows(assignment.course.root)[assignment.name, "1"][-2] == "0.0"
