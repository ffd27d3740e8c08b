"""Constructors for a built notebook's cells. Answer and test cells are in autograder.course.cells."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.course.cells import create_nbgrader_metadata


def create_markdown_cell(cell_id: str, source: str, *tags: str) -> NotebookNode:
    return new_markdown_cell(source, id=cell_id, metadata={"tags": list(tags)} if tags else {})


def create_code_cell(cell_id: str, source: str, *tags: str) -> NotebookNode:
    return new_code_cell(source, id=cell_id, metadata={"tags": list(tags)} if tags else {})


def create_written_answer_cell(source: str) -> NotebookNode:
    # nbgrader rejects a written answer that is not also a grade cell.
    metadata = create_nbgrader_metadata("written", solution=True, grade=True, points=0.0)
    return new_markdown_cell(source, id="written", metadata=metadata)


def add_tags(cell: NotebookNode, *tags: str) -> NotebookNode:
    if tags:
        cell.metadata.tags = list(dict.fromkeys([*cell.metadata.get("tags", ()), *tags]))
    return cell
