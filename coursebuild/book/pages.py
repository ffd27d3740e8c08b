"""The student notebooks, adapted for reading without a kernel. Nothing is read from solutions/."""

import re
from base64 import b64decode
from hashlib import sha1
from html import escape
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from actlab.files.atomic import write_atomically
from actlab.language import get_language, localize_text
from actlab.paths import get_notebook_directory
from autograder.course.cells import has_role, has_tag

_INLINE_IMAGE = re.compile(r'<img (alt="[^"]*") src="data:image/png;base64,([^"]+)">')


def write_pages(source_directory: Path, html_directory: Path) -> None:
    """Write Sphinx's sources in the current language, and the figures directly to `html_directory`."""
    paths = sorted(get_notebook_directory("chapters", get_language()).glob("*.ipynb"))
    notebooks = {path.stem: nbformat.read(path, 4) for path in paths}
    start_page = notebooks.pop("index")
    write_atomically(source_directory / "index.md", _format_start_page(start_page, list(notebooks)))
    for name, notebook in notebooks.items():
        notebook.cells = list(filter(_is_readable_without_kernel, notebook.cells))
        if [cell.id for cell in notebook.cells if cell.cell_type == "code"] == ["setup"]:
            notebook.cells = [cell for cell in notebook.cells if cell.id != "setup"]
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                _convert_markdown(cell)
            for output in cell.get("outputs", ()):
                if "text/html" in output.data:
                    output.data["text/html"] = _extract_images(output.data["text/html"], html_directory)
        write_atomically(source_directory / f"{name}.ipynb", nbformat.writes(notebook))


def _format_start_page(notebook: NotebookNode, page_names: list[str]) -> str:
    # The remaining paragraphs are instructions for JupyterLab.
    title, introduction, *_ = notebook.cells[0].source.split("\n\n")
    note = localize_text(
        "This edition is for reading. Select an answer to a question to see whether it is right, and select "
        "a figure to enlarge it. To move the sliders, run the code and have your exercises checked, open "
        "the same chapters as notebooks with `actlab`.",
        "To wydanie służy do czytania. Wybierz odpowiedź na pytanie, aby sprawdzić, czy jest poprawna, "
        "albo wykres, aby go powiększyć. Suwaki, uruchamianie kodu i sprawdzanie ćwiczeń działają "
        "w notatnikach z tymi samymi rozdziałami, które otworzysz poleceniem `actlab`.",
    )
    contents = next(cell.source for cell in notebook.cells if cell.id == "contents")
    toctree = "\n".join(["```{toctree}", ":hidden:", *page_names, "```"])
    return "\n\n".join([title, introduction, note, contents, toctree])


def _is_readable_without_kernel(cell: NotebookNode) -> bool:
    # Checks and written answers are the graded cells.
    is_graded = has_role(cell, "grade")
    is_panel = cell.cell_type == "code" and cell.source.startswith("autograder.") and not cell.outputs
    return not (is_graded or is_panel or has_tag(cell, "self-study") or has_tag(cell, "navigation"))


def _convert_markdown(cell: NotebookNode) -> None:
    """Rewrite what Jupyter renders and MyST does not: attachments, and formulas inside <summary>."""
    for name, bundle in cell.pop("attachments", {}).items():
        [(media_type, data)] = bundle.items()
        cell.source = cell.source.replace(f"attachment:{name}", f"data:{media_type};base64,{data}")
    cell.source = re.sub(r"<summary.*</summary>", lambda summary: _mark_formulas(summary[0]), cell.source)


def _mark_formulas(html: str) -> str:
    return re.sub(r"\$([^$]+)\$", lambda tex: rf'<span class="math">\({escape(tex[1])}\)</span>', html)


def _extract_images(html: str, html_directory: Path) -> str:
    def write_image(image: re.Match[str]) -> str:
        png = b64decode(image[2])
        path = f"figures/{sha1(png).hexdigest()[:12]}.png"
        write_atomically(html_directory / path, png)
        return f'<a href="{path}"><img {image[1]} src="{path}"></a>'

    return _INLINE_IMAGE.sub(write_image, html)
