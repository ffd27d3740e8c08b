"""Builders of submissions, made from an assignment's release, and readers of their grades."""

import copy
import csv
import io
import json
import sys
import zipfile

import pytest

from tests.support.commands import run_autograder

SIGMOID_FILENAME, TANH_FILENAME = "02_sigmoid.ipynb", "03_tanh.ipynb"
RIGHT_ANSWERS = {
    "sigmoid": "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))",
    "sigmoid_derivative": "def sigmoid_derivative(z):\n    return sigmoid(z) * (1 - sigmoid(z))",
    "tanh": "def tanh(z):\n    return 2 / (1 + np.exp(-2 * z)) - 1",
    "tanh_derivative": "def tanh_derivative(z):\n    return 1 - tanh(z) ** 2",
}
FRAGILE_SIGMOID = "def sigmoid(z):\n    return np.exp(z) / (1 + np.exp(z))"
WRONG_SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(z))"
WRONG_DERIVATIVE = "def sigmoid_derivative(z):\n    return z * (1 - z)"
# It does not call sigmoid, so its points show that only the answers that depend on a fault are lost.
INDEPENDENT_DERIVATIVE = "def sigmoid_derivative(z):\n    return 0.5 / (1 + np.cosh(z))"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="workers are confined only on Linux")


def build_function(name, *lines):
    return "\n    ".join([f"def {name}(z):", *lines])


def create_code_cell(source):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None}


def create_markdown_cell(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


class NotebookBuilder(dict):
    """A notebook's JSON document. The methods that change it return it."""

    @classmethod
    def read(cls, path):
        return cls(json.loads(path.read_bytes()))

    def copy(self):
        return copy.deepcopy(self)

    def find_index(self, cell_id):
        return next(index for index, cell in enumerate(self["cells"]) if cell.get("id") == cell_id)

    def copy_cell(self, cell_id):
        return copy.deepcopy(self["cells"][self.find_index(cell_id)])

    def update_cell(self, cell_id, **fields):
        self["cells"][self.find_index(cell_id)].update(fields)
        return self

    def set_sources(self, **sources):
        for cell_id, source in sources.items():
            self.update_cell(cell_id, source=source)
        return self

    def solve(self, **sources):
        ids = {cell.get("id") for cell in self["cells"]}
        return self.set_sources(
            **{name: RIGHT_ANSWERS[name] for name in RIGHT_ANSWERS.keys() & ids} | sources
        )

    def add_cells(self, *cells, before=None, after=None):
        """A cell given as text is a code cell."""
        index = (
            self.find_index(after) + 1 if after else self.find_index(before) if before else len(self["cells"])
        )
        self["cells"][index:index] = [
            create_code_cell(cell) if isinstance(cell, str) else cell for cell in cells
        ]
        return self

    def remove_cell(self, cell_id):
        del self["cells"][self.find_index(cell_id)]
        return self

    def strip_metadata(self):
        self["metadata"] = {}
        self["cells"] = [
            {key: value for key, value in cell.items() if key != "id"} | {"metadata": {}}
            for cell in self["cells"]
        ]
        return self

    def to_bytes(self):
        return json.dumps(self, ensure_ascii=False, indent=1).encode()


def read_released_notebook(assignment, filename=SIGMOID_FILENAME):
    return NotebookBuilder.read(assignment.get_directory("release") / filename)


def build_submission_files(assignment, directory, **sigmoid_sources):
    """Return every notebook of `assignment`, solved, by its path under `directory`."""
    return {
        f"{directory}/{source.path.name}": read_released_notebook(assignment, source.path.name).solve(
            **(sigmoid_sources if source.path.name == SIGMOID_FILENAME else {})
        )
        for source in assignment.notebooks
    }


def write_submission(assignment, student_id, extra_files=(), **sigmoid_sources):
    directory = assignment.get_directory("submitted", student_id)
    directory.mkdir(parents=True, exist_ok=True)
    for name, notebook in build_submission_files(assignment, directory, **sigmoid_sources).items():
        (directory / name).write_bytes(notebook.to_bytes())
    for name, text in dict(extra_files).items():
        (directory / name).write_text(text, encoding="utf-8")
    return directory


def create_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content.to_bytes() if isinstance(content, NotebookBuilder) else content)
    return buffer.getvalue()


def write_download(directory, files, name="submissions.zip"):
    (directory / name).write_bytes(create_zip(files))
    return directory / name


def run_grade(assignment, files=None, *options, name="submissions.zip", fails=False):
    """Run `autograder grade`, on a zip of `files` if there are any, and return its output."""
    download = [write_download(assignment.course.root.parent, files, name)] if files else []
    return run_autograder(
        "grade", assignment.course.root, *download, "--name", assignment.name, *options, fails=fails
    )


def enter_manual_score(assignment, student_id, grade_id, score, comment=None, notebook_name="02_sigmoid"):
    """Do what formgrader's handlers do when points are entered, or Resolve is pressed."""
    with assignment.course.open_gradebook() as gradebook:
        grade = gradebook.find_grade(grade_id, notebook_name, assignment.name, student_id)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            cell_id = grade_id.removesuffix("_check")
            gradebook.find_comment(
                cell_id, notebook_name, assignment.name, student_id
            ).manual_comment = comment
        gradebook.db.commit()


def read_grades_csv(assignment):
    with (assignment.results_directory / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def read_score_and_status(assignment, student_id):
    row = read_grades_csv(assignment)[student_id]
    return row["score"], row["status"]


def read_feedback_page(assignment, student_id):
    return (assignment.get_directory("feedback", student_id) / "feedback.html").read_text(encoding="utf-8")


class GradeSheetFile:
    """A Moodle-like worksheet for `student_ids`, out of 100, beside `assignment`'s course."""

    def __init__(self, assignment, *student_ids):
        self.assignment, self.path = assignment, assignment.course.root.parent / "sheet.csv"
        self.write_grades(dict.fromkeys(student_ids, ""))

    def write_grades(self, grades):
        rows = [f"{student_id},{grade},100\n" for student_id, grade in grades.items()]
        self.path.write_text("".join(["Identifier,Grade,Maximum Grade\n", *rows]), encoding="utf-8")

    def read_grades(self):
        rows = csv.DictReader(self.path.read_text(encoding="utf-8").splitlines())
        return {row["Identifier"]: row["Grade"] for row in rows}

    def export_grades(self, *options, fails=False):
        """Return the sheet's grades after `autograder export`, whose output is kept in `output`."""
        root = self.assignment.course.root
        self.output = run_autograder("export", root, "--into", self.path, *options, fails=fails)
        return self.read_grades()
