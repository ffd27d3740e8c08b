"""The student's edition of a solution notebook, made by nbgrader's own preprocessors."""

from copy import deepcopy

from nbformat import NotebookNode
from nbgrader import preprocessors

from actlab.language import override_language
from autograder.course.cells import CODE_STUB, TEXT_STUB, copy_static_figures, has_tag


def create_student_notebook(solution: NotebookNode) -> NotebookNode:
    notebook = deepcopy(solution)
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "worked")]
    with override_language(solution.metadata.actlab.language):
        for preprocessor in (
            preprocessors.LockCells(),
            preprocessors.ClearSolutions(code_stub={"python": CODE_STUB()}, text_stub=TEXT_STUB()),
            preprocessors.ClearOutput(),
            preprocessors.ClearHiddenTests(),
            preprocessors.ComputeChecksums(),
            preprocessors.CheckCellMetadata(),
        ):
            notebook, _ = preprocessor.preprocess(notebook, {})
        copy_static_figures(solution, notebook, all_cells=True)
    return notebook
