"""Settings with which stock nbgrader grades this project's notebooks.

`autograder init` copies this file into a course, whose nbgrader_config.py loads it. It needs only
nbgrader and affects no other notebook. You may edit the copy: only an unmodified one is replaced.
"""

import ast
import re
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, NbGraderPreprocessor
from nbgrader.utils import is_solution


def has_checks(notebook: NotebookNode) -> bool:
    return any("autograder.check(" in cell.source for cell in notebook.cells)


class RunChecksOnly(NbGraderPreprocessor):
    """Remove explorer calls, and all tags: a test cell tagged skip-execution would earn full points."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        if has_checks(nb):
            for cell in nb.cells:
                tags = cell.metadata.pop("tags", ())
                if "explorer" in tags and cell.cell_type == "code" and "nbgrader" not in cell.metadata:
                    cell.source = remove_explorer_calls(cell.source)
            nb.cells = [cell for cell in nb.cells if cell.source or "nbgrader" in cell.metadata]
        return nb, resources


def remove_explorer_calls(source: str) -> str:
    """The other statements of `source` stay, because an answer may depend on them."""
    try:
        statements = [ast.unparse(statement) for statement in ast.parse(source).body]
    except SyntaxError, ValueError, RecursionError:
        return source
    return "\n".join(statement for statement in statements if not statement.startswith("explore."))


class ShortFeedback(NbGraderPreprocessor):
    """Keep each question, answer and verdict, and remove the lesson text and the hidden tests."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        if not has_checks(nb):
            return nb, resources
        nb.cells = [
            cell
            for cell, next_cell in zip(nb.cells, [*nb.cells[1:], nb.cells[-1]], strict=True)
            if "nbgrader" in cell.metadata
            or (is_solution(next_cell) if cell.cell_type == "markdown" else "def " in cell.source)
        ]
        clear_hidden_tests = ClearHiddenTests(parent=self)
        for index, cell in enumerate(nb.cells):
            if cell.cell_type == "markdown" and "nbgrader" not in cell.metadata:
                cell.source = re.split(r"\n(?=##+ )", cell.source)[-1]
            elif cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("grade"):
                clear_hidden_tests.preprocess_cell(cell, resources, index)
                # NoPoints only makes nbgrader score the cell 0; the verdict output gives the cause.
                cell.outputs = [output for output in cell.outputs if output.get("ename") != "NoPoints"]
        return nb, resources


# nbgrader defines `c` and `load_subconfig` when it loads this file as configuration.
if (c := globals().get("c")) is not None:
    c.Autograde.sanitize_preprocessors.append(RunChecksOnly)
    c.GenerateFeedback.preprocessors.append(ShortFeedback)
    globals()["load_subconfig"]("actlab_safeguards.py")
