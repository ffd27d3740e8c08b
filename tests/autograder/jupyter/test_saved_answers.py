"""Answers carried between real kernels through my_answers.py."""

import os
import runpy
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest

from actlab.files.archive import list_zip_files
from autograder.grading.contents import read_contents
from tests.support.kernels import start_kernel
from tests.support.learners import RIGHT_SIGMOID

pytestmark = pytest.mark.integration

HELPER_CELL = """
from math import e, pi
from numpy import *
open("runs.txt", "a").write("run")
for ONE in range(2):
    pass
def decay(z):
    return exp(-z * np.log(e))  # the learner's comment
"""
SIGMOID = "%time 0\ndef sigmoid(z):\n    return ONE / (ONE + decay(z))"
DERIVATIVE = "def sigmoid_derivative(z):\n    return sigmoid(z) * (1 - sigmoid(z))"
RELU = "def relu(z):\n    return z if z > 0 else 0\nrelu = np.vectorize(relu, otypes=[float])"


def test_your_uses_answers_saved_by_another_kernel(tmp_path):
    path = tmp_path / "my_answers.py"
    with start_kernel(tmp_path) as first, start_kernel(tmp_path) as second:
        second.run_cell("early", "early = your('relu')\nfrom actlab.activations import sigmoid")
        assert second.evaluate("early.origin") == "library"
        first.run_cell("helpers", HELPER_CELL)
        for name, source in (("sigmoid", SIGMOID), ("sigmoid_derivative", DERIVATIVE), ("relu", RELU)):
            assert first.check_answer(name, source).endswith("every input tried.")
        assert "not right" in first.check_answer("relu", "relu = np.abs")
        assert second.check_answer("linear", "linear = lambda z: z + 0.0").endswith("every input tried.")

        origins = "[your(name).origin for name in ('sigmoid', 'sigmoid_derivative')] + [early.origin]"
        assert second.evaluate(origins) == ["student"] * 3
        assert first.evaluate("your('relu').origin, your('linear').origin") == ("stand-in", "student")
        assert runpy.run_path(path)["sigmoid_derivative"](np.zeros(1)) == 0.25
        assert path.read_text().count("the learner's comment") == 1 and "import pi" not in path.read_text()
        assert (tmp_path / "runs.txt").read_text() == "run"

        assert "only notebooks are graded" in second.check_answer(
            "tanh", "from my_answers import sigmoid as s\ndef tanh(z):\n    return 2 * s(2 * z) - 1"
        )
        assert first.evaluate("your('tanh').origin") == "student"

        path.write_text(path.read_text().replace("else 0", "else 1") + "def unfinished(:\n")
        assert second.evaluate(origins) == ["student", "student", "stand-in"]
        assert "you edited" in first.check_answer("relu", "def relu(z):\n    return np.maximum(z, 0)")
        assert "else 1" in path.read_text()


def test_check_saves_answer_defined_in_its_own_cell(tmp_path):
    with start_kernel(tmp_path) as kernel:
        for expression in ("-z", "z + 0.0"):
            kernel.run_cell(
                "both", f"def linear(z):\n    return {expression}\nautograder.check('linear', linear)"
            )
    assert runpy.run_path(tmp_path / "my_answers.py")["linear"](2) == 2


@pytest.mark.parametrize(("cell_id", "variables"), [(None, {}), ("cell", {"NBGRADER_EXECUTION": "validate"})])
def test_batch_run_neither_reads_nor_writes_answers(tmp_path, cell_id, variables):
    (tmp_path / "my_answers.py").write_text(source := "def linear(z):\n    return z + 0.0\n")
    with start_kernel(tmp_path, cell_id, env=os.environ | variables) as kernel:
        (output,) = kernel.run_for_outputs(cell_id, f"{RIGHT_SIGMOID}\nautograder.check('sigmoid', sigmoid)")
        assert output["metadata"]["actlab"]["verdict"] == "right"
        assert kernel.evaluate("your('linear').origin", cell_id) == "library"
    assert [path.read_text() for path in tmp_path.iterdir()] == [source]


def test_read_contents_does_not_count_answer_module_as_document():
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name in ("my_answers.py", "kowalski_12_34_my_answers-1.py", "homework.py"):
            archive.writestr(name, RIGHT_SIGMOID)
    assert list(read_contents(list_zip_files(buffer), {}).documents) == ["homework.py"]
