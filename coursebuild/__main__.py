"""`python -m coursebuild [LESSON …]` builds these lessons, or all of them, in both languages.

The name `teaching` stands for the lecture and the lab plans.
"""

import sys
from itertools import product

import nbformat

from actlab.files.atomic import write_atomically
from actlab.language import LANGUAGES
from autograder.course.cells import serialize_notebook
from coursebuild.execute import execute_solution_notebook
from coursebuild.lesson import create_solution_notebook
from coursebuild.prose import LessonError
from coursebuild.source import ROOT, list_lessons
from coursebuild.student import create_student_notebook
from coursebuild.teaching.notebooks import build_teaching_material

TEACHING_NAME = "teaching"


def build_lesson(name: str, language: str) -> None:
    solution = create_solution_notebook(name, language)
    execute_solution_notebook(solution)
    for edition, notebook in (("solutions", solution), ("chapters", create_student_notebook(solution))):
        path = ROOT / edition / language / f"{name}.ipynb"
        write_atomically(path, serialize_notebook(nbformat.from_dict(notebook)))


def main(names: list[str]) -> None:
    known_names = [*list_lessons(), TEACHING_NAME]
    if unknown_names := set(names) - set(known_names):
        sys.exit(f"No such lesson: {', '.join(sorted(unknown_names))}. There are: {', '.join(known_names)}.")
    for name, language in product(names or known_names, LANGUAGES):
        try:
            if name == TEACHING_NAME:
                build_teaching_material(language)
            else:
                build_lesson(name, language)
        except LessonError as error:
            suffix = "/" if name == TEACHING_NAME else ".md"
            sys.exit(f"lessons/{name}{suffix} ({language}): {error}")
        print(f"built {language}/{name}")


if __name__ == "__main__":
    main(sys.argv[1:])
