"""A synthetic class: its submissions as a Moodle download, and the matching grade sheet."""

import csv
import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from actlab.files.notebook import parse_notebook_json
from actlab.language import localize_text, override_language
from autograder.course.model import Assignment, SourceNotebook
from autograder.course.sample_answers import AnswerKind, generate_answer

FIRST_STUDENT_ID = 101
# The profiles of the first students, so that even a small class has each. The rest are "ordinary".
PROFILES = ("perfect", "fragile", "wrong", "blank", "late", "unreadable")
# The profiles repeat with this period, in students.
PROFILE_PERIOD = 30


def get_student_profile(index: int) -> str:
    """Return the profile of the student at `index`."""
    return PROFILES[index % PROFILE_PERIOD] if index % PROFILE_PERIOD < len(PROFILES) else "ordinary"


def write_sample(
    assignment: Assignment, output_directory: Path, size: int = 20, seed: int = 0
) -> tuple[Path, Path]:
    """Write a zip of `size` submissions and a sheet with one more student, and return both paths."""
    output_directory.mkdir(parents=True, exist_ok=True)
    archive_path, sheet_path = output_directory / "hand-ins.zip", output_directory / "grade-sheet.csv"
    due_date = assignment.read_due_date() or datetime(2025, 1, 31, 23, 59)
    released = {
        source.name: (assignment.get_directory("release") / source.path.name).read_bytes()
        for source in assignment.notebooks
    }
    with override_language(assignment.language):
        with ZipFile(archive_path, "w") as archive:
            for index in range(size):
                student_id, profile = FIRST_STUDENT_ID + index, get_student_profile(index)
                student_directory = (
                    f"{localize_text('Participant', 'Uczestnik')}_{student_id}_assignsubmission_file"
                )
                submitted_at = due_date + timedelta(hours=20 if profile == "late" else -5)
                for name, text in _generate_notebooks(
                    assignment, released, profile, Random(f"{seed} {student_id}")
                ):
                    archive.writestr(
                        ZipInfo(f"{student_directory}/{name}", submitted_at.timetuple()[:6]),
                        text,
                        ZIP_DEFLATED,
                        1,
                    )
        write_grade_sheet(sheet_path, size)
    return archive_path, sheet_path


def _generate_notebooks(
    assignment: Assignment, released: dict[str, bytes], profile: str, random: Random
) -> Iterator[tuple[str, str]]:
    success_rate = random.uniform(0.4, 0.95)

    def draw_answer_kind() -> AnswerKind:
        kinds: list[AnswerKind] = ["right", "fragile", "wrong", "blank"]
        if profile in kinds:
            return kinds[kinds.index(profile)]
        if profile == "perfect" or random.random() < success_rate:
            return "right"
        return random.choices(kinds[1:], weights=[3, 4, 1])[0]

    for source in assignment.notebooks:
        kinds = {exercise.name: draw_answer_kind() for exercise in source.exercises}
        text = _fill_in_answers(source, released[source.name], kinds, random)
        # A truncated upload.
        yield source.path.name, text[:300] if profile == "unreadable" else text


def _fill_in_answers(
    source: SourceNotebook, released: bytes, kinds: dict[str, AnswerKind], random: Random
) -> str:
    solutions = {
        cell.metadata.get("nbgrader", {}).get("grade_id"): cell.source for cell in source.content.cells
    }
    notebook = parse_notebook_json(released)
    for cell in notebook["cells"]:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        if kinds.get(name, "blank") != "blank":
            cell["source"] = generate_answer(name, solutions[name], kinds[name], random)
        elif name == "written" and set(kinds.values()) != {"blank"}:
            cell["source"] = localize_text("My answer, in a few words.", "Moja odpowiedź w kilku słowach.")
        if name in kinds:
            # As in real work, no two files are byte for byte the same.
            cell["execution_count"] = random.randrange(1, 10**4)
    return json.dumps(notebook, ensure_ascii=False)


def write_grade_sheet(path: Path, submission_count: int) -> None:
    header = localize_text(
        "Identifier,Status,Grade,Maximum Grade,Feedback comments",
        "identyfikator,Status,Ocena,Maksymalna ocena,Komentarz zwrotny",
    )
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header.split(","))
        for index in range(submission_count + 1):
            status = localize_text("Submitted for grading", "Przesłane do oceny")
            if index == submission_count:
                status = localize_text("No submission", "Nie przesłano pracy")
            elif get_student_profile(index) == "late":
                status += localize_text(" - 20 hours late", " - 20 godz. po terminie")
            identifier = localize_text("Participant {id}", "Uczestnik {id}", id=FIRST_STUDENT_ID + index)
            writer.writerow([identifier, status, "", localize_text("100.00", "100,00"), ""])
