"""Editing the notebooks of a course."""

from contextlib import contextmanager

import nbformat

SIGMOID, TANH = "02_sigmoid", "03_tanh"
RIGHT_ANSWERS = {
    "sigmoid": "def sigmoid(z):\n    return np.exp(-np.logaddexp(0, -z))",
    "sigmoid_derivative": "def sigmoid_derivative(z):\n    return sigmoid(z) * sigmoid(-z)",
}


@contextmanager
def edit_notebook(directory, name=SIGMOID):
    path = directory / f"{name}.ipynb"
    notebook = nbformat.read(path, 4)
    yield notebook
    nbformat.write(notebook, path)


def find_cell(notebook, cell_id):
    return next(cell for cell in notebook.cells if cell.id == cell_id)


def remove_cells(notebook, *cell_ids):
    notebook.cells = [cell for cell in notebook.cells if cell.id not in cell_ids]
