"""The generated cells that surround each lesson's own."""

import re

from nbformat import NotebookNode

from actlab.language import Text, get_language, localize_text
from autograder.course.cells import OPTIONAL_LABEL, OPTIONAL_TAG
from coursebuild import cells
from coursebuild.glossary import format_glossary
from coursebuild.sections import is_optional_chapter
from coursebuild.source import list_chapters, read_title
from coursebuild.summary import create_activation_table_cell
from coursebuild.timing import estimate_chapter_time

_MINUTES_FIELD = re.compile(r"(?:([Aa]bout|[Oo]koło) )?\{minutes\}(?: minut(?:es)?\b)?")


def insert_study_time(introduction: str, name: str) -> str:
    """Replace `{minutes}`, with any adjacent "about" and "minutes", by the estimates for chapter `name`."""
    time = estimate_chapter_time(name)
    template = (
        Text("{total} minutes", "{total} minut")
        if is_optional_chapter(name)
        else Text(
            "{core} minutes ({total} with the optional parts)",
            "{core} minut ({total} z częściami dodatkowymi)",
        )
    )
    duration = template(core=time.core_minutes, total=time.total_minutes)
    introduction = re.sub(
        r"(?m)^\{minutes\}$",
        localize_text("Estimated time: {minutes}.", "Szacowany czas: {minutes}."),
        introduction,
    )
    return _MINUTES_FIELD.sub(
        lambda match: f"{match[1] or localize_text('about', 'około')} {duration}", introduction
    )


def create_setup_cell() -> NotebookNode:
    return cells.create_code_cell(
        "setup",
        "import numpy as np\n\n"
        "import actlab\n"
        "import autograder\n"
        "from actlab import explore\n"
        "from autograder import your, your_activation\n\n"
        f'actlab.use_language("{get_language()}")',
    )


def create_solution_button_cell(name: str) -> NotebookNode:
    """Create the button for exercise `name`, or for the written question if `name` is a chapter."""
    if name in list_chapters():
        return _create_panel_cell("model_answer", "model_answer", name)
    return _create_panel_cell(f"{name}_solution", "worked_solution", name)


def create_closing_cells(name: str) -> list[NotebookNode]:
    if name == "index":
        return [_create_contents_cell()]
    links = localize_text("[Map of the course](index.ipynb)", "[Mapa kursu](index.ipynb)")
    if name == "summary":
        return [
            create_activation_table_cell(),
            cells.create_markdown_cell("glossary", format_glossary()),
            cells.create_markdown_cell("next", links, "navigation"),
        ]
    next_lesson = next((chapter for chapter in list_chapters() if chapter > name), "summary")
    next_link = (
        localize_text("**Next:**", "**Dalej:**") + f" [{read_title(next_lesson)}]({next_lesson}.ipynb)"
    )
    question_note = localize_text(
        "## On paper{label}\n\nOne calculation with no computer, as in an exam.",
        "## Na kartce{label}\n\nJeden rachunek bez komputera, jak na egzaminie.",
        label="" if is_optional_chapter(name) else OPTIONAL_LABEL(),
    )
    backup_note = localize_text(
        "**Keep your work.** Binder forgets everything after about ten idle minutes. Download a zip now, "
        "and restore it on the start page next time.",
        "**Zachowaj swoją pracę.** Binder kasuje wszystko po około dziesięciu minutach bezczynności. "
        "Pobierz teraz plik zip, a następnym razem przywróć z niego pracę na stronie startowej.",
    )
    return [
        cells.create_markdown_cell("on_paper_note", question_note, "self-study", OPTIONAL_TAG),
        cells.add_tags(_create_panel_cell("on_paper", "on_paper", name), OPTIONAL_TAG),
        cells.create_markdown_cell("download_note", backup_note, "self-study"),
        cells.create_code_cell("download", "autograder.download_work()", "self-study", "explorer"),
        cells.create_markdown_cell("next", f"{next_link} · {links}", "navigation"),
    ]


def _create_contents_cell() -> NotebookNode:
    times = {name: estimate_chapter_time(name) for name in list_chapters()}
    rows = [
        localize_text(
            "## Chapters\n\n"
            "The **core path** covers the textbook's section on activation functions in about {core} "
            "minutes. It is the chapters in bold, without the sections marked as optional. The times are "
            "estimates, made from the amount of text and the number of experiments and exercises.\n\n"
            "| Chapter | Core path, minutes | Everything, minutes |",
            "## Rozdziały\n\n"
            "**Ścieżka podstawowa** obejmuje cały podrozdział podręcznika o funkcjach aktywacji i zajmuje "
            "około {core} minut. Tworzą ją pogrubione rozdziały, bez części oznaczonych jako dodatkowe. "
            "Czasy oszacowano na podstawie długości tekstu oraz liczby doświadczeń i ćwiczeń.\n\n"
            "| Rozdział | Ścieżka podstawowa, minuty | Całość, minuty |",
            core=sum(time.core_minutes for time in times.values()),
        ),
        "|:--|--:|--:|",
    ]
    for name, time in times.items():
        link = f"[{read_title(name)}]({name}.ipynb)"
        columns = f"{link} | –" if is_optional_chapter(name) else f"**{link}** | {time.core_minutes}"
        rows.append(f"| {columns} | {time.total_minutes} |")
    rows.append(f"| [{read_title('summary')}](summary.ipynb) | | |")
    return cells.create_markdown_cell("contents", "\n".join(rows), "navigation")


def _create_panel_cell(cell_id: str, function_name: str, argument: str) -> NotebookNode:
    return cells.create_code_cell(
        cell_id, f'autograder.{function_name}("{argument}")', "self-study", "explorer"
    )
