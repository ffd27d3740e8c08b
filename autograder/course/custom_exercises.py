"""An instructor's custom notebook and exercises as the source of an assignment."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, upgrade

from actlab.files.atomic import write_atomically
from actlab.language import get_language, localize_text
from autograder.checking.evaluation import compute_verdict
from autograder.checking.verdict import VISIBLE_SEED
from autograder.course.cells import KERNELSPEC, create_answer_cell, create_test_cell
from autograder.course.errors import create_read_error
from autograder.course.model import CHECK_CALL, Assignment
from autograder.errors import CourseError
from autograder.execution.calls import LocalExecutor
from autograder.exercise import Exercise
from autograder.recorded import RECORDING_FILENAME, serialize_exercises, serialize_inputs

_DEFINITION = re.compile(r"^def (\w+)", re.MULTILINE)


def read_custom_notebook(path: Path, exercise_names: Collection[str], assignment_name: str) -> NotebookNode:
    """The cell that defines an exercise's function becomes its answer cell, and gets a test cell."""
    try:
        notebook = jupytext.reads(path.read_text(encoding="utf-8-sig"), {"extension": path.suffix})
    except Exception as error:
        raise create_read_error(path, error) from error
    cells = []
    for cell in upgrade(notebook).cells:
        function_names = _DEFINITION.findall(cell.source) if cell.cell_type == "code" else []
        answer_names = [name for name in function_names if name in exercise_names]
        if len(answer_names) > 1 or (answer_names and "BEGIN SOLUTION" not in cell.source):
            raise CourseError(
                localize_text(
                    "{path}: `{name}` needs a cell of its own, with the solution between "
                    "### BEGIN SOLUTION and ### END SOLUTION.",
                    "{path}: funkcja `{name}` musi mieć osobną komórkę, z rozwiązaniem między "
                    "### BEGIN SOLUTION a ### END SOLUTION.",
                    path=path,
                    name=answer_names[-1],
                )
            )
        if answer_names:
            cells += [
                create_answer_cell(answer_names[0], cell.source),
                create_test_cell(answer_names[0], 0, f"exercises/{assignment_name}.py"),
            ]
        # The test cell replaces any check call that the instructor wrote.
        elif not (CHECK_CALL.search(cell.source) and cell.cell_type == "code"):
            cells.append(cell)
    setup_source = f'import actlab\nimport autograder\n\nactlab.use_language("{get_language()}")'
    first_code_index = next((index for index, cell in enumerate(cells) if cell.cell_type == "code"), 0)
    cells.insert(first_code_index, new_code_cell(setup_source))
    metadata = {
        "actlab": {"language": get_language(), "chapter": path.stem},
        "kernelspec": KERNELSPEC,
    }
    return new_notebook(cells=cells, metadata=metadata)


def record_custom_exercises(assignment: Assignment) -> None:
    """Validate the custom exercises, and write the recording that students get instead of their code."""
    exercises = assignment.custom_exercises
    specs = [spec for spec in assignment.exercises if spec.name in exercises]
    try:
        for spec in specs:
            _validate_exercise(exercises[spec.name], spec.seed or VISIBLE_SEED)
        text = serialize_exercises(exercises[spec.name] for spec in specs)
    except CourseError:
        raise
    except Exception as error:
        raise create_read_error(assignment.exercises_file, error) from error
    if specs:
        write_atomically(assignment.get_directory("source") / RECORDING_FILENAME, text)


def _validate_exercise(exercise: Exercise, seed: int) -> None:
    if serialize_inputs(exercise, seed) == serialize_inputs(exercise, VISIBLE_SEED):
        raise CourseError(
            localize_text(
                "`{name}` must draw some of its inputs from `rng`. Otherwise a student could copy every "
                "expected result from the visible check.",
                "Ćwiczenie `{name}` musi losować część danych z `rng`. Inaczej wszystkie oczekiwane wyniki "
                "dałoby się przepisać z jawnego testu.",
                name=exercise.name,
            )
        )
    # The reference may call the functions that `ready_made` forbids to students.
    unrestricted = replace(
        exercise, reference=lambda *arguments: exercise.reference(*arguments), ready_made=()
    )
    if any(
        compute_verdict(unrestricted, LocalExecutor(exercise.reference), input_seed) != "right"
        for input_seed in (None, seed)
    ):
        raise CourseError(
            localize_text(
                "The reference function of `{name}` fails its own check: it returns NaN, changes its "
                "argument, or gives another result each time.",
                "Funkcja wzorcowa ćwiczenia `{name}` nie przechodzi własnego testu: zwraca NaN, zmienia swój "
                "argument albo za każdym razem daje inny wynik.",
                name=exercise.name,
            )
        )
