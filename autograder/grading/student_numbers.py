"""The student numbers that submissions of a personal assignment state, and their conflicts."""

import re
from collections.abc import Iterable, Mapping

from actlab.files.notebook import Notebook
from actlab.grouping import group_by_key
from actlab.language import localize_text
from autograder.exercises.variants.seeding import normalize_student_number
from autograder.grading.cell_analysis import analyze_cell
from autograder.grading.contents import read_contents
from autograder.grading.messages import format_names
from autograder.grading.submissions import Submission
from autograder.lms.downloads import INTERNAL_ID_LAYOUTS
from autograder.lms.downloads.labels import find_student_number

_ASSIGNMENT = re.compile(r"^[ \t]*student_number[ \t]*(?::[^=\n]*)?=(?!=)[ \t]*(.*)", re.MULTILINE)


def read_student_number(notebook: Notebook) -> str | None:
    """Return the number that `notebook` states; None if it has none, a malformed one, or several."""
    numbers = _read_stated_numbers([notebook])
    return numbers.pop() if len(numbers) == 1 else None


def find_number_conflicts(submissions: Mapping[str, Submission]) -> dict[str, str]:
    """Return, by student id, why the number that a submission states may not be its author's."""
    numbers_by_id = {
        student_id: _read_stated_numbers(
            file.notebook for file in read_contents(submission.files, {}).notebooks
        )
        for student_id, submission in submissions.items()
    }
    ids_by_number = group_by_key(
        (number, student_id) for student_id, numbers in numbers_by_id.items() for number in numbers if number
    )
    conflicts = {}
    for number, student_ids in ids_by_number.items():
        for student_id in student_ids:
            known_numbers = _list_known_numbers(submissions[student_id])
            if known_numbers and number not in known_numbers:
                conflicts[student_id] = localize_text(
                    "The notebook states the student number {number}, but the submission is from {known}.",
                    "W notatniku podano numer albumu {number}, a praca pochodzi od {known}.",
                    number=number,
                    known=format_names(sorted(known_numbers)),
                )
            elif len(student_ids) > 1:
                # Students read this too, so it names no other student. The report lists both.
                conflicts[student_id] = localize_text(
                    "The student number {number} is also stated in another submission.",
                    "Numer albumu {number} podano także w innej pracy.",
                    number=number,
                )
    return conflicts


def _read_stated_numbers(notebooks: Iterable[Notebook]) -> set[str | None]:
    """None stands for a malformed number. The released, empty assignment is ignored."""
    values = {
        value.strip("'\" ")
        for notebook in notebooks
        for cell in notebook.cells
        if cell.kind == "code" and "student_number" in cell.source
        for value in _ASSIGNMENT.findall(analyze_cell(cell.source).normalized_source)
    }
    return set(map(normalize_student_number, values - {""}))


def _list_known_numbers(submission: Submission) -> set[str]:
    submitter = submission.submitter
    labels = list(submitter.aliases)
    if submitter.download_id or submitter.layout not in INTERNAL_ID_LAYOUTS:
        labels += submitter.member_ids or [submitter.id]
    return set(filter(None, (normalize_student_number(find_student_number(label)) for label in labels)))
