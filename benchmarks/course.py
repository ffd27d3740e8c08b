"""`autograder init` and `export` beside stock generate_assignment and export, as whole commands."""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from nbgrader import api
from sqlalchemy import insert

from autograder.course.chapters import read_chapters
from autograder.course.model import Assignment, Course
from autograder.course.sample import FIRST_STUDENT_ID, write_grade_sheet

CLASS_SIZE = 60


def time_command(directory: Path, program: str, *arguments: str) -> float:
    command = [str(Path(sys.executable).with_name(program)), *arguments]
    start = time.perf_counter()
    subprocess.run(command, cwd=directory, check=True, capture_output=True)
    return time.perf_counter() - start


def print_comparison(label: str, ours: float, stock: float) -> None:
    print(f"{label:<38} {ours:6.2f} s   stock {stock:6.2f} s   ours ÷ stock {ours / stock:.2f}")


def benchmark_init(directory: Path) -> Assignment:
    """Stock starts from the sources and the gradebook that `init` has made."""
    ours = time_command(directory, "autograder", "init", ".", "--lang", "en")
    stock = time_command(directory, "nbgrader", "generate_assignment", "activations", "--force")
    print_comparison(f"init, {len(read_chapters(None, 'en'))} notebooks", ours, stock)
    return Course(directory).find_assignment()


def benchmark_tenfold_release(assignment: Assignment) -> None:
    """The course has too few chapters for this, so it is `release`, the bulk of `init`, on copies."""
    source, root = assignment.course.get_directory("source", "tenfold"), assignment.course.root
    source.mkdir()
    for copy_index in range(10):
        for notebook in assignment.notebooks:
            shutil.copy(notebook.path, source / f"{notebook.name}_{copy_index}.ipynb")
    ours = time_command(root, "autograder", "release", ".", "--name", "tenfold")
    with assignment.course.open_gradebook() as gradebook:
        gradebook.remove_assignment("tenfold")
    stock = time_command(root, "nbgrader", "generate_assignment", "tenfold", "--force")
    print_comparison(f"release, {10 * len(assignment.notebooks)} notebooks", ours, stock)


def insert_graded_submissions(assignment: Assignment, students: range) -> None:
    """Insert in bulk: nbgrader's own calls would take longer than the benchmark."""
    with assignment.course.open_gradebook() as gradebook:
        stored_assignment = gradebook.find_assignment(assignment.name)
        cells = {notebook.id: notebook.grade_cells for notebook in stored_assignment.notebooks}
        rows: dict[type, list[dict[str, object]]] = {}

        def add_row(table: type, **values: object) -> object:
            rows.setdefault(table, []).append({"id": uuid4().hex} | values)
            return rows[table][-1]["id"]

        known_ids = {student.id for student in gradebook.students}
        for student in map(str, students):
            if student not in known_ids:
                add_row(api.Student, id=student)
            submission = add_row(
                api.SubmittedAssignment, assignment_id=stored_assignment.id, student_id=student
            )
            for notebook_id, grade_cells in cells.items():
                submitted_notebook_id = add_row(
                    api.SubmittedNotebook, assignment_id=submission, notebook_id=notebook_id
                )
                for cell in grade_cells:
                    add_row(
                        api.Grade,
                        notebook_id=submitted_notebook_id,
                        cell_id=cell.id,
                        auto_score=cell.max_score,
                        needs_manual_grade=False,
                    )
        for table, values in rows.items():
            gradebook.db.execute(insert(table), values)
        gradebook.db.commit()


def benchmark_export(assignment: Assignment, student_count: int) -> None:
    root = assignment.course.root
    write_grade_sheet(root / "sheet.csv", student_count)
    ours = time_command(root, "autograder", "export", ".", "--into", "sheet.csv")
    assert (root / "sheet.csv").read_text(encoding="utf-8").count("100.00,100.00") == student_count
    print_comparison(f"export, {student_count} students", ours, time_command(root, "nbgrader", "export"))


def main() -> None:
    import_seconds = time_command(Path.cwd(), Path(sys.executable).name, "-c", "import nbgrader")
    print(f"Importing nbgrader, which every figure below includes: {import_seconds:.2f} s")
    with TemporaryDirectory() as directory:
        assignment = benchmark_init(Path(directory))
        for existing_count, student_count in ((0, CLASS_SIZE), (CLASS_SIZE, 10 * CLASS_SIZE)):
            insert_graded_submissions(
                assignment, range(FIRST_STUDENT_ID + existing_count, FIRST_STUDENT_ID + student_count)
            )
            benchmark_export(assignment, student_count)
        benchmark_tenfold_release(assignment)


if __name__ == "__main__":
    main()
