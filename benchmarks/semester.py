"""From 120 to 1,200 students: `grade` of one assignment, and `export` and `totals` in a course of ten."""

from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.course.create import create_assignment
from autograder.course.sample import FIRST_STUDENT_ID, write_grade_sheet, write_sample
from benchmarks.course import insert_graded_submissions, time_command

CLASS_SIZES = 120, 1200
ASSIGNMENT_COUNT = 10
CHAPTERS = "2"


def time_grading(directory: Path, student_count: int) -> dict[str, float]:
    download_path, _ = write_sample(create_assignment(directory, chapters=CHAPTERS), directory, student_count)
    return {"grade": time_command(directory, "autograder", "grade", ".", str(download_path))}


def time_reports(directory: Path, student_count: int) -> dict[str, float]:
    """Fill the gradebook directly, since `time_grading` covers the grading of each assignment."""
    students = range(FIRST_STUDENT_ID, FIRST_STUDENT_ID + student_count)
    for index in range(ASSIGNMENT_COUNT):
        insert_graded_submissions(create_assignment(directory, f"lab{index}", CHAPTERS), students)
    write_grade_sheet(directory / "sheet.csv", student_count)
    seconds = {
        "export": time_command(
            directory, "autograder", "export", ".", "--name", "lab0", "--into", "sheet.csv"
        ),
        "totals": time_command(directory, "autograder", "totals", "."),
    }
    totals = (directory / "results" / "totals.csv").read_text(encoding="utf-8").splitlines()
    assert sum(",100," in row for row in totals) == student_count, totals[:2]
    return seconds


def main() -> None:
    for time_commands in (time_reports, time_grading):
        with TemporaryDirectory() as directory:
            small, large = (time_commands(Path(directory, str(size)), size) for size in CLASS_SIZES)
        for command, seconds in small.items():
            ratio = large[command] / seconds
            print(f"{command}: {seconds:.1f} s and {large[command]:.1f} s, {ratio:.1f}× (goal: 10×)")


if __name__ == "__main__":
    main()
