"""The notebooks in teaching/. They have no outputs, and no `actlab` metadata, since they are not chapters."""

from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from actlab.files.atomic import write_atomically
from actlab.language import override_language
from autograder.course.cells import KERNELSPEC, serialize_notebook
from coursebuild.execute import execute_solution_notebook
from coursebuild.source import ROOT
from coursebuild.teaching.lab_plan import create_lab_cells
from coursebuild.teaching.lecture import create_lecture_cells

_METADATA = {
    "kernelspec": KERNELSPEC,
    "language_info": {"name": "python"},
}


def create_teaching_notebooks(language: str) -> dict[str, NotebookNode]:
    with override_language(language):
        slides, notes = create_lecture_cells()
        labs = {name: create_lab_cells(name) for name in ("lab_1", "lab_2")}
    cells_by_name = {"lecture": slides, "lecture_notes": notes} | labs
    return {name: new_notebook(cells=cells, metadata=_METADATA) for name, cells in cells_by_name.items()}


def build_teaching_material(language: str) -> None:
    notebooks = create_teaching_notebooks(language)
    execute_solution_notebook(deepcopy(notebooks["lecture"]))
    for name, notebook in notebooks.items():
        write_atomically(ROOT / "teaching" / language / f"{name}.ipynb", serialize_notebook(notebook))
