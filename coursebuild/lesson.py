"""One lesson file as an unexecuted solution notebook, in one language."""

import re
from collections import Counter
from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from actlab.language import localize_text, override_language
from autograder.course.cells import KERNELSPEC, create_answer_cell, create_test_cell
from coursebuild import cells, generated_cells, prose
from coursebuild.prose import LessonError
from coursebuild.sections import LessonCell, read_tagged_cells
from coursebuild.source import list_chapters

# Public, like the solutions; `autograder init` generates a secret one for each assignment.
HIDDEN_SEED = 1234


def create_solution_notebook(name: str, language: str) -> NotebookNode:
    with override_language(language):
        notebook_cells = [
            cells.add_tags(built_cell, *cell.section_tags)
            for cell in read_tagged_cells(name)
            for built_cell in _build_cells(cell, name)
        ]
        if name in list_chapters():
            notebook_cells[0].source = generated_cells.insert_study_time(notebook_cells[0].source, name)
        notebook_cells.insert(1, generated_cells.create_setup_cell())
        notebook_cells += generated_cells.create_closing_cells(name)
    id_counts: Counter[str] = Counter()
    for cell in notebook_cells:
        id_counts[cell.id] += 1
        if id_counts[cell.id] > 1:
            cell.id += f"-{id_counts[cell.id]}"
    return new_notebook(
        cells=notebook_cells,
        metadata={
            "actlab": {"language": language, "chapter": name},
            "kernelspec": KERNELSPEC,
            "language_info": {"name": "python"},
        },
    )


def _build_cells(cell: LessonCell, chapter: str) -> Iterator[NotebookNode]:
    cell_id, exercise = cell.id, cell.metadata.get("exercise")
    if isinstance(source := cell.content, str):
        if exercise:
            yield create_answer_cell(exercise, source)
            yield create_test_cell(exercise, HIDDEN_SEED)
        else:
            explorer_tags = ["explorer"] if re.search(r"^explore\.", source, re.MULTILINE) else []
            yield cells.create_code_cell(cell_id, source, *explorer_tags, *cell.metadata.get("tags", ()))
        return
    text = source()
    match cell.metadata.get("kind"):
        case None:
            yield cells.create_markdown_cell(cell_id, text, *cell.metadata.get("tags", ()))
        case "predict":
            yield cells.create_markdown_cell(
                cell_id,
                prose.render_question(text, localize_text("Predict, then run.", "Najpierw przewidź wynik.")),
                "predict",
            )
        case "quiz":
            yield cells.create_markdown_cell(
                cell_id, prose.render_question(text, localize_text("Question.", "Pytanie.")), "quiz"
            )
        case "hints":
            yield cells.create_markdown_cell(cell_id, prose.render_hints(text), "hints")
        case "worked" if exercise:
            yield cells.create_markdown_cell(f"{exercise}_worked", text, "worked")
            yield generated_cells.create_solution_button_cell(exercise)
        case "written":
            yield cells.create_written_answer_cell(text)
            yield generated_cells.create_solution_button_cell(chapter)
        case kind:
            raise LessonError(f"Cell kind {kind!r} is unknown, or requires `exercise` metadata")
