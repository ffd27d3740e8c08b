"""`autograder grade` against stock nbgrader, on a personal assignment, and on a class ten times as large.

Both are run as the commands that an instructor types, so start-up, gradebook and feedback count.
"""

import argparse
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
import psutil

from autograder.course.create import create_assignment
from autograder.course.model import Assignment, Course
from autograder.course.sample import FIRST_STUDENT_ID, get_student_profile, write_sample
from autograder.course.variants import write_solved_notebooks
from benchmarks._command import format_ratio
from benchmarks._timing import time_interleaved

CLASS_SIZE = 60
WRONG_ANSWER_SHARE = 0.25
# The libraries that a command uses to read grades, loaded with its start-up settings, which halve the time.
REQUIRED_IMPORTS = """
from autograder.cli.startup import configure_interpreter
configure_interpreter()
import msgspec, nbgrader.api, nbgrader.preprocessors.execute, sqlalchemy.dialects.sqlite, sqlite3
import typer._adapters  # Typer loads it, and with it Pydantic, to parse any option.
"""


def find_program(name: str) -> str:
    return shutil.which(name, path=Path(sys.executable).parent) or name


def time_command(directory: Path, program: str, *arguments: object) -> tuple[float, float]:
    """Return the seconds, and the peak memory in MB of all its processes, shared pages counted once."""
    command = [find_program(program), *map(str, arguments)]
    peak_bytes, start_time = 0, time.perf_counter()
    process = subprocess.Popen(command, cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error, subprocess.TimeoutExpired):
            parent = psutil.Process(process.pid)
            processes = parent, *parent.children(recursive=True)
            peak_bytes = max(peak_bytes, sum(member.memory_full_info().pss for member in processes))
            process.wait(1)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed")
    return time.perf_counter() - start_time, peak_bytes / 2**20


def copy_course(assignment: Assignment, directory: Path) -> Assignment:
    return Course(shutil.copytree(assignment.course.root, directory)).find_assignment()


def time_sample_class(assignment: Assignment, size: int) -> tuple[float, float]:
    download_path, _ = write_sample(assignment, assignment.course.root, size)
    return time_command(assignment.course.root, "autograder", "grade", ".", download_path)


def time_stock_nbgrader(assignment: Assignment) -> float:
    steps = ("autograde", "generate_feedback")
    return sum(time_command(assignment.course.root, "nbgrader", step, assignment.name)[0] for step in steps)


def time_personal_class(directory: Path, chapters: str) -> float:
    """Each student submits their own solution, with a wrong constant in a share of the answers."""
    assignment, random = create_assignment(directory, chapters=chapters, variants=True), Random(0)
    for number in map(str, range(300_000, 300_000 + CLASS_SIZE)):
        [path] = write_solved_notebooks(assignment, number, directory / "download" / number)
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            if cell.source.startswith("def ") and random.random() < WRONG_ANSWER_SHARE:
                cell.source = cell.source.replace("    return ", "    return 2 * ")
        nbformat.write(notebook, path)
    return time_command(directory, "autograder", "grade", ".", "download")[0]


def read_scores(assignment: Assignment, student_ids: list[str]) -> dict[tuple[str, str], float]:
    with assignment.course.open_gradebook() as gradebook:
        return {
            (student_id, grade.name): grade.score
            for student_id in student_ids
            for notebook in gradebook.find_submission(assignment.name, student_id).notebooks
            for grade in notebook.grades
            if grade.max_score
        }


def compare_with_stock(graded: Assignment, stock: Assignment, sample_size: int, own_seconds: float) -> None:
    profiles = {str(FIRST_STUDENT_ID + index): get_student_profile(index) for index in range(CLASS_SIZE)}
    student_ids = [id for id, profile in profiles.items() if profile == "ordinary"][:sample_size]
    for student_id in student_ids:
        shutil.copytree(*(course.get_directory("submitted", student_id) for course in (graded, stock)))
    # A second run finds nothing to do, and so measures the start-up, which must not be scaled.
    seconds, startup_seconds = time_stock_nbgrader(stock), time_stock_nbgrader(stock)
    readable_count = sum(profile != "unreadable" for profile in profiles.values())
    scaled_seconds = startup_seconds + (seconds - startup_seconds) * readable_count / len(student_ids)
    expected, actual = read_scores(stock, student_ids), read_scores(graded, student_ids)
    print(f"stock nbgrader: {seconds:.1f} s for {len(student_ids)} ({startup_seconds:.1f} s start-up)")
    print(f"  scaled to {readable_count} readable submissions: {scaled_seconds:.0f} s")
    print(f"  autograder grade is {scaled_seconds / own_seconds:.0f}× faster (goal: 50×)")
    print(f"  the same points on {len(expected.items() & actual.items())} of {len(expected)} answers")


def compare_with_imports(directory: Path) -> None:
    """Time the commands that grade nothing against their libraries' import, in turns."""
    commands = {
        "grade . hand-ins.zip": REQUIRED_IMPORTS + "import filelock, numpy, psutil",
        "export . --into grade-sheet.csv": REQUIRED_IMPORTS + "import filelock",
        "totals .": REQUIRED_IMPORTS,
    }
    for command, imports in commands.items():
        runs = [
            partial(subprocess.run, arguments, cwd=directory, capture_output=True, check=True)
            for arguments in ([find_program("autograder"), *command.split()], [sys.executable, "-c", imports])
        ]
        seconds, import_seconds = np.median(time_interleaved(runs, 9), axis=1)
        ratio = format_ratio(seconds / import_seconds, maximum=1.3)
        print(f"  {command}: {seconds:.2f} s, its libraries' import {import_seconds:.2f} s, {ratio}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stock", type=int, default=6, help="how many submissions stock nbgrader grades")
    parser.add_argument("--large", type=int, default=600, help="the large class's size; 0 skips it")
    parser.add_argument("--chapters", default="2-7")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        released = create_assignment(directory / "released", chapters=options.chapters)
        print(f"{len(released.notebooks)} notebooks and {len(released.exercises)} exercises a submission")
        graded = copy_course(released, directory / "small")
        seconds, megabytes = time_sample_class(graded, CLASS_SIZE)
        print(f"autograder grade, {CLASS_SIZE}: {seconds:.1f} s, {megabytes:.0f} MB")
        compare_with_imports(graded.course.root)
        compare_with_stock(graded, copy_course(released, directory / "stock"), options.stock, seconds)
        personal_seconds = time_personal_class(directory / "personal", options.chapters)
        print(
            f"{CLASS_SIZE} variants: {personal_seconds:.1f} s, {personal_seconds / seconds:.2f}× (goal: 2×)"
        )
        if options.large:
            large_seconds, megabytes = time_sample_class(
                copy_course(released, directory / "large"), options.large
            )
            print(f"a class of {options.large}: {large_seconds / seconds:.1f}× as long, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
