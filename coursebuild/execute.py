"""Executes a solution notebook, raising `LessonError` for any error, warning or failed check."""

import os
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from nbclient import NotebookClient
from nbformat import NotebookNode

from actlab.live.panel import SNAPSHOTS_VARIABLE
from coursebuild.prose import LessonError


def execute_solution_notebook(notebook: NotebookNode) -> None:
    metadata = dict(notebook.metadata)
    with TemporaryDirectory() as working_directory:
        client = NotebookClient(
            notebook, allow_errors=True, record_timing=False, store_widget_state=False, coalesce_streams=True
        )
        client.execute(cwd=working_directory, env=os.environ | {SNAPSHOTS_VARIABLE: "1"}, stderr=DEVNULL)
    # The kernel adds its exact version, which differs between machines.
    notebook.metadata = metadata
    for cell in notebook.cells:
        if cell.cell_type == "code" and (error := _find_cell_error(cell)):
            raise LessonError(f"{error}, in the cell:\n{cell.source}")


def _find_cell_error(cell: NotebookNode) -> str | None:
    if cell.metadata.get("nbgrader", {}).get("grade"):
        verdicts = [output.get("metadata", {}).get("actlab", {}).get("verdict") for output in cell.outputs]
        if [verdict for verdict in verdicts if verdict] != ["right"]:
            return f"The verdict is {next(filter(None, verdicts), 'absent')}, not right"
    for output in cell.outputs:
        if output.output_type == "error":
            return "\n".join(output.traceback) or output.ename
        if output.get("name") == "stderr":
            return f"Output on stderr: {output.text}"
        if output.get("metadata", {}).get("actlab", {}).get("fault"):
            return f"An explorer failed: {output.data['text/plain']}"
    return None
