"""Answer and test cells, and the stubs and static figures of the student edition."""

import re
from html import escape
from typing import Any

from nbformat import NotebookNode, writes
from nbformat.v4 import new_code_cell, new_output

from actlab.language import Text, localize_text
from autograder.exercise import POINTS

_CHECK_CALL = re.compile(
    r"""^(autograder\.check\(["']\w+["'], *\w+)(?:, *(?:points=)?[0-9.]+)?\)""", re.MULTILINE
)
CODE_STUB = Text(
    "# YOUR CODE HERE\nraise NotImplementedError()", "# TU WPISZ SWÓJ KOD\nraise NotImplementedError()"
)
TEXT_STUB = Text(
    "*Double-click here and write your answer.*", "*Kliknij tu dwukrotnie i wpisz swoją odpowiedź.*"
)
# Tags each cell outside the core path, except the setup and navigation cells.
OPTIONAL_TAG = "optional"
# Tags the section of a written question that needs only the core path.
WRITTEN_QUESTION_TAG = "written-question"
# Ends the heading of an optional section or chapter.
OPTIONAL_LABEL = Text(" (optional)", " (materiał dodatkowy)")


KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}


def create_nbgrader_metadata(grade_id: str, **fields: Any) -> dict[str, Any]:
    flags = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"nbgrader": {"schema_version": 3, "grade_id": grade_id} | flags | fields}


def create_answer_cell(name: str, source: str) -> NotebookNode:
    return new_code_cell(source, id=name, metadata=create_nbgrader_metadata(name, solution=True))


def create_test_cell(name: str, hidden_seed: int, exercises_file: str | None = None) -> NotebookNode:
    """Create the cell that checks exercise `name`.

    For a custom exercise, `exercises_file` is the instructor's module, relative to the course directory.
    """
    if exercises_file is None:
        visible_setup, hidden_setup = "", "import autograder"
    else:
        visible_setup = "import autograder.recorded\n\nautograder.recorded.use_recorded_exercises()\n"
        hidden_setup = f'autograder.recorded.use_course_exercises("{exercises_file}")'
    source = (
        f"{visible_setup}### BEGIN HIDDEN TESTS\n"
        f"{hidden_setup}\n"
        f"autograder.use_hidden_inputs({hidden_seed})\n"
        "### END HIDDEN TESTS\n"
        f'autograder.check("{name}", {name})'
    )
    grade_id = f"{name}_check"
    metadata = create_nbgrader_metadata(grade_id, grade=True, locked=True, points=POINTS)
    return new_code_cell(source, id=grade_id, metadata=metadata)


def set_check_points(cell: NotebookNode) -> None:
    """Make the cell's `autograder.check` call, if it has one, give partial credit out of its points."""
    points = float(cell.metadata.nbgrader.get("points", 0))
    argument = "" if points == POINTS else f", points={points:g}"
    cell.source = _CHECK_CALL.sub(rf"\1{argument})", cell.source)


def has_role(cell: NotebookNode, *roles: str) -> bool:
    """Whether `cell` has any of nbgrader's `roles`: "solution", "grade" or "task"."""
    return any(cell.metadata.get("nbgrader", {}).get(role) for role in roles)


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", ())


def copy_static_figures(solution: NotebookNode, student: NotebookNode, all_cells: bool = False) -> None:
    """Copy the explorers' images from `solution` to `student`, collapsed where they follow a prediction.

    With `all_cells`, also copy the text and images of the other lesson cells. The outputs of answers and
    checks are never copied, nor is output metadata, which holds the verdicts.
    """
    solution_cells = {cell.id: cell for cell in solution.cells if "id" in cell}
    follows_prediction = has_copied_output = False
    for cell in student.cells:
        if has_tag(cell, "predict"):
            follows_prediction, has_copied_output = True, False
        elif cell.cell_type == "markdown" and has_copied_output:
            follows_prediction = False
        source_cell = solution_cells.get(cell.get("id"))
        if source_cell is None or cell.cell_type != "code":
            continue
        if has_role(source_cell, "solution", "grade"):
            continue
        is_explorer = has_tag(source_cell, "explorer")
        include_text = all_cells and not has_tag(source_cell, "self-study")
        for output in source_cell.get("outputs", ()) if is_explorer or include_text else ():
            if data := _extract_static_data(output, include_text):
                cell.outputs.append(
                    new_output("display_data", _wrap_output_in_details(data) if follows_prediction else data)
                )
                has_copied_output = True


def _extract_static_data(output: NotebookNode, include_text: bool) -> dict[str, str]:
    data = output.get("data", {})
    if png := data.get("image/png"):
        # JupyterLab ignores a PNG's own alt text, but keeps an <img>'s.
        description = output.metadata.get("image/png", {}).get("alt") or localize_text(
            "The plot that the code above draws", "Wykres, który rysuje powyższy kod"
        )
        image = f'<img alt="{escape(description)}" src="data:image/png;base64,{png.strip()}">'
        return {"text/html": image, "text/plain": description}
    # Of a rich output, "text/plain" is only a placeholder.
    text = data["text/plain"] if list(data) == ["text/plain"] else output.get("text", "")
    return {"text/plain": text.rstrip("\n")} if include_text and text.strip() else {}


def _wrap_output_in_details(data: dict[str, str]) -> dict[str, str]:
    summary = localize_text("Predict first, then show the result", "Najpierw przewidź, potem pokaż wynik")
    body = data.get("text/html") or f"<pre>{escape(data['text/plain'])}</pre>"
    html = f'<details><summary style="cursor: pointer; padding: 3px">{summary}</summary>{body}</details>'
    return {"text/html": html, "text/plain": summary}


def serialize_notebook(notebook: NotebookNode) -> str:
    return writes(notebook) + "\n"
