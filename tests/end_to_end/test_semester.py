"""Every command of docs/semester.md, in order, with a made-up Moodle class."""

import re
import shlex
from contextlib import chdir
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from autograder.course.model import Course
from tests.support.commands import run_autograder
from tests.support.marking import write_marks_file
from tests.support.moodle import Participant, read_worksheet_column, write_moodle_files
from tests.support.submissions import WRONG_DERIVATIVE, enter_manual_score, linux_only

pytestmark = [linux_only, pytest.mark.integration, pytest.mark.slow]
GUIDE = (Path(__file__).parents[2] / "docs" / "semester.md").read_text(encoding="utf-8")
COMMANDS = [
    shlex.split(line)[1:]
    for block in re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL)
    for line in block.splitlines()
]
NUMBERS = [str(number) for number in range(300100, 300105)]
ON_TIME, LATE = "Submitted for grading -  - ", "Submitted for grading - 2 days late -  - "
USOS_ROWS = [["os_id", "nr albumu", "ocena 1", "uwagi"], *([f"9{n}", n, "", "żółć"] for n in NUMBERS)]


def build_first_class(has_resubmission):
    """The second and third students are late, the fourth has a wrong answer, and the last submits nothing."""
    wrong_sources = {} if has_resubmission else {"sigmoid_derivative": WRONG_DERIVATIVE}
    details = [
        (8, {}, ON_TIME),
        (12, {}, LATE),
        (12, {}, LATE),
        (9 + has_resubmission, wrong_sources, ON_TIME),
    ]
    participants = [
        Participant(
            20 + index,
            f"Student {index}",
            NUMBERS[index],
            datetime(2027, 3, day, 12),
            {"written": f"Answer {index}."} | sources,
            status,
        )
        for index, (day, sources, status) in enumerate(details)
    ]
    return [*participants, Participant(24, "Student 4", NUMBERS[4])]


def build_groups():
    """The groups' ids are also the ids of participants in the other group."""
    first = datetime(2027, 4, 8), {}, ON_TIME, ("Team A", 4)
    second = datetime(2027, 4, 9), {"sigmoid_derivative": WRONG_DERIVATIVE}, ON_TIME, ("Team B", 1)
    return [
        Participant(1 + i, f"Student {i}", number, *(first if i < 2 else second))
        for i, number in enumerate(NUMBERS)
    ]


def test_semester_guide_ends_in_the_right_registry_sheet(tmp_path):
    commands = iter(COMMANDS)

    def run_commands(count):
        with chdir(tmp_path):
            return "".join(run_autograder(*next(commands)) for _ in range(count))

    run_commands(2)
    first = Course(tmp_path / "course").find_assignment("lab1")
    _, first_sheet = write_moodle_files(first, build_first_class(False), "lab1")
    run_commands(2)
    marks = dict.fromkeys(NUMBERS, (2, "")) | {NUMBERS[0]: (0, "Say why.")}
    for index, name in enumerate(("first.json", "second.json"), 1):
        write_marks_file(first, name, marks, f"share-{index}-of-2")
    run_commands(1)
    assert read_worksheet_column(first_sheet, "Grade") == ["80.00", "80.00", "80.00", "60.00", ""]

    run_commands(1)
    _, second_sheet = write_moodle_files(first.course.find_assignment("lab2"), build_groups(), "lab2")
    run_commands(2)
    assert read_worksheet_column(second_sheet, "Grade") == ["100.00"] * 2 + ["75.00"] * 3

    write_moodle_files(first, build_first_class(True), "lab1-again")
    assert "Replaced by this download" in run_commands(2)
    # The appeal.
    enter_manual_score(first, NUMBERS[0], "written", 1)
    usos_path = tmp_path / "usos.csv"
    usos_path.write_bytes("".join(";".join(row) + "\r\n" for row in USOS_ROWS).encode("cp1250"))
    assert "300104: lab1: no submission" in run_commands(1) and next(commands, None) is None
    totals = read_worksheet_column(first.course.root / "results" / "totals.csv", "total")
    assert totals == ["96.666667", "93.333333", "83.333333", "83.333333", ""]
    rows = [line.split(";") for line in usos_path.read_text(encoding="cp1250").splitlines()[1:]]
    assert rows == [
        [f"9{n}", n, grade, "żółć"] for n, grade in zip(NUMBERS, ["5", "5", "4,5", "4,5", ""], strict=True)
    ]

    workbook = openpyxl.Workbook()
    for row in USOS_ROWS:
        workbook.active.append(row)
    workbook.save(tmp_path / "usos.xlsx")
    with chdir(tmp_path):
        output = run_autograder(
            *(word.replace(".csv", ".xlsx") for word in COMMANDS[-1]), "--missing-as-zero"
        )
    assert "counted as 0: 300104 (lab1)" in output
    rows = list(openpyxl.load_workbook(tmp_path / "usos.xlsx").active.values)[1:]
    assert [row[2:] for row in rows] == [(grade, "żółć") for grade in (5, 5, 4.5, 4.5, 3)]
