"""The lecture's slides, and the speaker's notes as a separate notebook."""

import re
from importlib.resources import files

from nbformat import NotebookNode

from actlab.language import Text, localize_text
from coursebuild.cells import create_code_cell, create_markdown_cell
from coursebuild.generated_cells import create_setup_cell
from coursebuild.prose import LessonError, render_question
from coursebuild.sections import read_tagged_cells
from coursebuild.source import list_chapters
from coursebuild.teaching.steps import Step, read_core_cells, read_steps, split_heading

_NOTES_SEPARATOR = "\n???\n"
_EQUATION_FIELD = re.compile(r"\{equation (\d+)\}")
_CORRECT_CHOICE = re.compile(r"^- \[x\] (.*)\n(.*)", re.MULTILINE)
_NOTES_INTRODUCTION = Text(
    "# Speaker's notes\n\n"
    "Print this page, or keep it on a screen that the room does not see.\n\n"
    "1. Before the lecture, open `lecture.ipynb` and choose **Run ▸ Run All Cells**. Each cell becomes a "
    "slide. Wait until the last figure appears.\n"
    "2. Turn on **Simple** in the status bar, close the sidebar (Ctrl+B) and go full screen (F11).\n"
    "3. Click the first slide. **Page Down** and **Page Up** change slides. After moving a slider, click "
    "beside the figure first.\n"
    "4. Take a vote on each question, show the experiment on the next slide, and then go back and click a "
    "choice to reveal its explanation.",
    "# Notatki do wykładu\n\n"
    "Wydrukuj tę stronę albo otwórz ją na ekranie, którego sala nie widzi.\n\n"
    "1. Przed wykładem otwórz `lecture.ipynb` i wybierz **Uruchom ▸ Uruchom wszystkie komórki**. Każda "
    "komórka stanie się slajdem. Poczekaj na ostatni wykres.\n"
    "2. Włącz prosty interfejs przełącznikiem na pasku stanu, zamknij panel boczny (Ctrl+B) i przejdź na "
    "pełny ekran (F11).\n"
    "3. Kliknij pierwszy slajd. Slajdy zmieniasz klawiszami **Page Down** i **Page Up**. Po użyciu "
    "suwaka kliknij najpierw obok wykresu.\n"
    "4. Przy każdym pytaniu przeprowadź głosowanie, pokaż doświadczenie z następnego slajdu, a potem wróć i "
    "kliknij odpowiedź, aby odsłonić wyjaśnienie.",
)


def create_lecture_cells() -> tuple[list[NotebookNode], list[NotebookNode]]:
    """Return the cells of the slides and those of the notes."""
    slides, notes = [], [create_markdown_cell("introduction", _NOTES_INTRODUCTION())]
    for step in read_steps("lecture"):
        cell_id = f"minute_{step.start_minute}"
        if "explorer" in step.metadata:
            step_slides, step_notes = _create_experiment(step)
        else:
            text, separator, remarks = step.text.partition(_NOTES_SEPARATOR)
            if not separator:
                raise LessonError(f"This slide has no notes: {text[:70]!r}")
            step_slides = [create_markdown_cell(cell_id, _EQUATION_FIELD.sub(_find_equation, text))]
            step_notes = f"{step.format_heading(split_heading(text)[0])}\n\n{remarks}"
        slides += step_slides
        notes.append(create_markdown_cell(cell_id, step_notes))
    return [_create_style_cell(), *slides], notes


def _create_style_cell() -> NotebookNode:
    css = files("coursebuild.teaching").joinpath("slides.css").read_text(encoding="utf-8")
    cell = create_setup_cell()
    cell.source = (
        f"from IPython.display import HTML\n{cell.source}\n"
        f'HTML("""<style class="actlab-slides">\n{css}</style>""")'
    )
    cell.metadata.jupyter = {"source_hidden": True}
    return cell


def _find_equation(field: re.Match[str]) -> str:
    for chapter in list_chapters():
        for cell in read_tagged_cells(chapter):
            for equation in re.findall(r"\$\$.*?\$\$", str(cell.content), re.DOTALL):
                if rf"\tag{{{field[1]}}}" in equation:
                    return equation
    raise LessonError(f"No lesson has equation ({field[1]})")


def _create_experiment(step: Step) -> tuple[list[NotebookNode], str]:
    """Take the explorer from its lesson, with the prediction above it and the commentary below it."""
    chapter, name = step.metadata["chapter"], step.metadata["explorer"]
    cells = read_core_cells(chapter)
    for question, explorer, commentary in zip(cells, cells[1:], cells[2:], strict=False):
        is_explorer = isinstance(explorer.content, str) and f"explore.{name}(" in explorer.content
        if is_explorer and question.metadata.get("kind") == "predict":
            commentary_text = re.split(r"(?m)^#+ ", str(commentary.content))[0].strip()
            break
    else:
        raise LessonError(f"The core path of {chapter} has no prediction followed by explore.{name}")
    question_text = str(question.content)
    slides = [
        create_markdown_cell(
            f"{name}_question", render_question(question_text, localize_text("Vote.", "Głosujemy."))
        ),
        create_code_cell(name, str(explorer.content), "explorer"),
    ]
    choice, explanation = _CORRECT_CHOICE.findall(question_text)[0]
    notes = localize_text(
        "{heading}\n\n**Question.** {prompt}\n\n**Answer:** {choice}. {explanation}\n\n{remarks}\n\n"
        "**From the lesson:**\n\n{commentary}",
        "{heading}\n\n**Pytanie.** {prompt}\n\n**Odpowiedź:** {choice}. {explanation}\n\n{remarks}\n\n"
        "**Z rozdziału:**\n\n{commentary}",
        heading=step.format_heading(localize_text("Vote and experiment", "Głosowanie i doświadczenie")),
        prompt=question_text.partition("\n- [")[0],
        choice=choice,
        explanation=explanation.strip(),
        remarks=step.text,
        commentary=commentary_text,
    )
    return slides, notes
