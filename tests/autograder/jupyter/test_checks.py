"""`check` and `your`, as a notebook uses them."""

import subprocess
import sys
from importlib.util import find_spec

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbgrader.utils import determine_grade

import autograder
from actlab import activations
from autograder.jupyter import checks

EXPECTED_RESULTS = {
    "1 / (1 + np.exp(-z))": ("right", 4),
    "logging.warning('hello') or 1 / (1 + np.exp(-z))": ("right", 4),
    "np.exp(z) / (1 + np.exp(z))": ("fragile", 3),
    "1 / (1 + np.exp(z))": ("wrong", 0),
    "exit()": ("wrong", 0),
    "input()": ("wrong", 0),
    "stub()": ("missing", 0),
}


@pytest.mark.integration
def test_check_gives_nbgrader_points_in_real_kernel():
    sources = [
        "import numpy as np, autograder, logging\nlogging.basicConfig()\n"
        "def stub(): raise NotImplementedError()\n'mine'"
    ]
    sources += [f"autograder.check('sigmoid', lambda z: {body})" for body in EXPECTED_RESULTS]
    sources += ["def relu(z): return z * (z > 0)\n_, autograder.your('relu').origin"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    NotebookClient(notebook).execute()

    for cell, (verdict, points) in zip(notebook.cells[1:-1], EXPECTED_RESULTS.values(), strict=True):
        cell.metadata.nbgrader = {"grade": True, "solution": False, "points": 4}
        assert cell.outputs[0].metadata.actlab.verdict == verdict
        assert determine_grade(cell) == (points, 4)
    assert notebook.cells[-1].outputs[0].data["text/plain"] == "('mine', 'student')"


def test_use_hidden_inputs_affects_only_next_check(monkeypatch, capsys):
    seeds, examine = [], autograder.examine
    monkeypatch.setattr(
        checks,
        "examine",
        lambda name, function, seed: seeds.append(seed) or examine(name, function),
    )
    autograder.use_hidden_inputs(7)
    autograder.check("linear", lambda z: z)
    autograder.check("linear", lambda z: z)
    assert seeds == [7, None]
    assert capsys.readouterr().out.count("linear is right") == 2


def test_your_resolves_current_definitions(monkeypatch):
    monkeypatch.setattr(checks, "get_shell", lambda: None)
    namespace = {"np": np, "your": autograder.your, "your_activation": autograder.your_activation}

    def get_origins(source):
        exec(source, namespace)
        activation = eval("your_activation('tanh')", namespace)
        return activation.function.origin, activation.derivative.origin

    assert get_origins("") == ("library", "library")
    assert get_origins("tanh = np.sin\ntanh_derivative = lambda z: 1 - tanh(z) ** 2") == (
        "stand-in",
        "stand-in",
    )
    assert eval("your('tanh')", namespace).function is activations.tanh
    assert get_origins("tanh = lambda z: np.sinh(z) / np.cosh(z)") == ("student", "student")
    assert get_origins("tanh = 3") == ("stand-in", "stand-in")
    assert eval("your_activation('softmax')", namespace).derivative.name == "softmax_jacobian"


@pytest.mark.parametrize(
    ("statement", "heavy_module"),
    [
        ("import autograder", "numpy"),
        ("from autograder import your", "anywidget"),
        ("import autograder.execution.calls", "autograder.exercises"),
    ],
)
@pytest.mark.integration
def test_import_does_not_load_heavy_module(statement, heavy_module):
    assert find_spec(heavy_module)
    subprocess.run(
        [sys.executable, "-c", f"{statement}; import sys; assert {heavy_module!r} not in sys.modules"],
        check=True,
    )
