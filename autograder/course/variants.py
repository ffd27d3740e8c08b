"""The notebook of a personal assignment: its source, and its solution for one student."""

from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from actlab.files.atomic import write_atomically
from actlab.language import Text, get_language, localize_text
from autograder.course.cells import KERNELSPEC, create_answer_cell, create_test_cell, serialize_notebook
from autograder.course.chapters import parse_chapter_numbers
from autograder.course.model import Assignment, read_source_notebook
from autograder.errors import CourseError
from autograder.exercises.variants.seeding import VARIANT_CHAPTERS, create_assignment_key

NOTEBOOK_NAME = "personal"
STUDENT_NUMBER_ID = "student_number"
_TOPICS = {
    2: Text("Sigmoid", "Sigmoida"),
    3: Text("Tanh", "Tangens hiperboliczny"),
    4: Text("ReLU", "ReLU"),
    5: Text("Leaky ReLU", "Leaky ReLU"),
    6: Text("Linear pieces", "Funkcje kawałkami liniowe"),
    7: Text("Softmax", "Softmax"),
    9: Text("Depth", "Głębokość sieci"),
    10: Text("Modern activations", "Nowsze funkcje aktywacji"),
}
_INTRODUCTION = Text(
    "# Your own tasks\n\nEvery student gets other functions. Type your student number between the quotation "
    "marks below, then choose **Run ▸ Run All Cells**: each task appears above its answer cell. Use the "
    "same number throughout, and submit this notebook. All of NumPy is allowed, and no answer may change "
    "its arguments.",
    "# Twoje własne zadania\n\nKażda osoba dostaje inne funkcje. Wpisz poniżej, w cudzysłowie, swój numer "
    "albumu i uruchom wszystkie komórki: treść każdego zadania pojawi się nad komórką odpowiedzi. Używaj "
    "wszędzie tego samego numeru i oddaj ten notatnik. Możesz korzystać z całego NumPy; żadna odpowiedź nie "
    "może zmieniać swoich argumentów.",
)


def create_variant_notebook(selection: str | None, core: bool) -> NotebookNode:
    """Return the source notebook for the chapters in `selection`. It holds no student's solution."""
    from autograder.exercises.variants.questions import QUESTION_PARAMETERS

    available = [chapter for chapter in VARIANT_CHAPTERS if not core or chapter <= 7]
    chapters = available if selection is None else parse_chapter_numbers(selection)
    # A range such as 2-10 may span a chapter that has no variants.
    selected = [chapter for chapter in chapters if chapter in available]
    if not selected or (selected != chapters and "-" not in str(selection)):
        raise CourseError(
            localize_text(
                "--variants has tasks only on the chapters {known}, not on {number}.",
                "Opcja --variants ma zadania tylko do rozdziałów {known}, a nie do rozdziału {number}.",
                known=", ".join(map(str, available)),
                number=next(chapter for chapter in chapters if chapter not in available),
            )
        )
    key = create_assignment_key()
    arguments = f'student_number, key="{key}"'
    setup_source = (
        f'import numpy as np\n\nimport actlab\nimport autograder\n\nactlab.use_language("{get_language()}")'
    )
    cells = [
        new_markdown_cell(_INTRODUCTION(), id="introduction"),
        new_code_cell(setup_source, id="setup"),
        new_code_cell('student_number = ""', id=STUDENT_NUMBER_ID, metadata={"deletable": False}),
    ]

    def add_display_cell(cell_id: str, call: str) -> None:
        cells.append(new_code_cell(f"autograder.{call}", id=cell_id, metadata={"tags": ["explorer"]}))

    for chapter in selected:
        cells.append(new_markdown_cell(f"## {chapter}. {_TOPICS[chapter]}", id=f"chapter_{chapter}"))
        for kind, parameters in (
            ("activation", "z"),
            ("derivative", "z"),
            ("question", QUESTION_PARAMETERS[chapter]),
        ):
            name = f"{kind}_{chapter}"
            add_display_cell(f"{name}_statement", f'show_task("{name}", {arguments})')
            if kind == "activation":
                add_display_cell(f"plot_{chapter}", f"plot_task({chapter}, {arguments})")
            body = "    ### BEGIN SOLUTION\n    raise NotImplementedError()\n    ### END SOLUTION"
            test_cell = create_test_cell(name, 0)
            test_cell.source = (
                f'import autograder\n\nautograder.load_task("{name}", {arguments})\n{test_cell.source}'
            )
            cells += [create_answer_cell(name, f"def {name}({', '.join(parameters)}):\n{body}"), test_cell]
    metadata = {
        "actlab": {"language": get_language(), "chapter": NOTEBOOK_NAME, "variant_key": key},
        "kernelspec": KERNELSPEC,
    }
    return new_notebook(cells=cells, metadata=metadata)


def write_solved_notebooks(assignment: Assignment, student_number: str, output_directory: Path) -> list[Path]:
    """Write the released notebooks with the statements, solutions and working of `student_number`."""
    from autograder.exercises.variants.generator import generate_task

    sources = [source for source in assignment.notebooks if source.variant_key]
    if not sources:
        raise CourseError(
            localize_text(
                "The assignment “{name}” has no variants. Its solutions are in {path}.",
                "Zadanie „{name}” nie ma wariantów. Jego rozwiązania są w {path}.",
                name=assignment.name,
                path=assignment.get_directory("source"),
            )
        )
    contents = {}
    for source in sources:
        notebook = read_source_notebook(assignment.get_directory("release") / source.path.name).content
        tasks = {
            spec.name: generate_task(source.variant_key, student_number, spec.name)
            for spec in source.exercises
        }
        cells = []
        for cell in notebook.cells:
            if cell.id == STUDENT_NUMBER_ID:
                cell.source = f'student_number = "{student_number.strip()}"'
            elif cell.id in tasks:
                cell.source = tasks[cell.id].exercise.reference_source
                cells.append(new_markdown_cell(tasks[cell.id].render_working(), id=f"{cell.id}_working"))
            elif task := tasks.get(cell.id.removesuffix("_statement")):
                cell = new_markdown_cell(task.render_statement(), id=cell.id)
            cells.append(cell)
        notebook.cells = cells
        contents[output_directory / source.path.name] = serialize_notebook(notebook)
    _validate_output_paths(assignment, contents)
    for path, content in contents.items():
        write_atomically(path, content)
    return list(contents)


def _validate_output_paths(assignment: Assignment, contents: dict[Path, str]) -> None:
    released_directories = [assignment.get_directory(step).parent.resolve() for step in ("source", "release")]
    for path, content in contents.items():
        if any(map(path.resolve().is_relative_to, released_directories)):
            text = Text(
                "{path} would be released to students. Choose another --output.",
                "Plik {path} trafiłby do studentów. Wybierz inny folder w --output.",
            )
        elif path.exists() and path.read_bytes() != content.encode():
            text = Text(
                "{path} already exists, with other content. Choose another --output.",
                "Plik {path} już istnieje i ma inną treść. Wybierz inny folder w --output.",
            )
        else:
            continue
        raise CourseError(text(path=path))
