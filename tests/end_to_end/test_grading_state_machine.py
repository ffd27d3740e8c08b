"""Any interleaving of an instructor's actions exports a new grading's grade, or withholds it."""

import os
import shutil
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from autograder.sandbox import launcher as launcher_module
from tests.support.commands import run_autograder
from tests.support.courses import copy_course, create_course, enable_late_penalty, set_points
from tests.support.submissions import (
    FRAGILE_SIGMOID,
    WRONG_DERIVATIVE,
    GradeSheetFile,
    build_submission_files,
    enter_manual_score,
    linux_only,
    read_grades_csv,
    run_grade,
    write_submission,
)

pytestmark = [linux_only, pytest.mark.integration, pytest.mark.slow]
STUDENT_IDS = ("ala", "ola")
ANSWERS = st.sampled_from([{}, {"sigmoid": FRAGILE_SIGMOID}, {"sigmoid_derivative": WRONG_DERIVATIVE}])
TIMESTAMP = {"timestamp.txt": "2030-01-10 12:00:00 UTC"}


class SimulatedKill(BaseException):
    pass


def create_machine(root_directory, outcome_counts):
    class GradingMachine(RuleBasedStateMachine):
        @initialize()
        def grade_first_submissions(self):
            self.directory = Path(mkdtemp(dir=root_directory))
            self.assignment = create_course(self.directory / "course", "--lang", "en", "--chapters", "2")
            enable_late_penalty(self.assignment)
            for student_id in STUDENT_IDS:
                write_submission(self.assignment, student_id, TIMESTAMP)
            run_grade(self.assignment)
            self.sheet, self.typed_grades = GradeSheetFile(self.assignment, *STUDENT_IDS), {}

        @rule(points=st.sampled_from([2, 4, 10]))
        def release_with_points(self, points):
            set_points(self.assignment, "sigmoid_check", points)

        @rule(due_date=st.sampled_from(["2030-01-01", "2030-02-01"]))
        def release_with_due_date(self, due_date):
            run_autograder("release", self.assignment.course.root, "--due", due_date)

        @rule(student_id=st.sampled_from(STUDENT_IDS), answers=ANSWERS)
        def submit(self, student_id, answers):
            write_submission(self.assignment, student_id, TIMESTAMP, **answers)

        @rule()
        def grade(self):
            run_grade(self.assignment)

        @rule(student_id=st.sampled_from(STUDENT_IDS), answers=ANSWERS, kill_index=st.integers(0, 5))
        def grade_download_until_killed(self, student_id, answers, kill_index):
            replace_file, write_indices = os.replace, iter(range(10**6))

            def replace_or_kill(*paths):
                if next(write_indices) == kill_index:
                    raise SimulatedKill
                replace_file(*paths)

            files = build_submission_files(self.assignment, student_id, **answers)
            with patch("os.replace", replace_or_kill), suppress(SimulatedKill):
                run_grade(
                    self.assignment, files | {f"{student_id}/{n}": text for n, text in TIMESTAMP.items()}
                )

        @rule(student_id=st.sampled_from(STUDENT_IDS), score=st.sampled_from([1, 2, 4]))
        def give_manual_score(self, student_id, score):
            enter_manual_score(self.assignment, student_id, "sigmoid_check", score)

        @rule(student_id=st.sampled_from(STUDENT_IDS))
        def type_grade(self, student_id):
            self.typed_grades[student_id] = "33.00"
            self.sheet.write_grades(self.sheet.read_grades() | self.typed_grades)

        @invariant()
        def check_export(self):
            exported_grades = self.sheet.export_grades()
            # A copy with the same manual scores, graded from nothing: no record counts as up to date.
            copy = copy_course(self.assignment, self.directory / "copy")
            with patch("autograder.grading.grading_run._GradingRun._is_up_to_date", return_value=False):
                run_grade(copy)
            for student_id, row in read_grades_csv(copy).items():
                grade = exported_grades[student_id]
                if student_id in self.typed_grades:
                    assert grade == self.typed_grades[student_id]
                elif grade:
                    expected = 100 * float(row["score"]) / float(row["max_score"])
                    assert (float(grade), row["status"]) == (pytest.approx(expected, abs=0.006), "graded")
                else:
                    assert f"  {student_id}: " in self.sheet.output
                outcome_counts["exported" if grade else "withheld"] += 1
            shutil.rmtree(copy.course.root)

    return GradingMachine


def test_export_equals_new_grading_or_is_withheld(tmp_path, monkeypatch):
    outcome_counts = {"exported": 0, "withheld": 0}
    options = settings(
        max_examples=10,
        stateful_step_count=12,
        deadline=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    # One fork server for all the runs.
    with launcher_module.Launcher([]) as launcher:
        monkeypatch.setattr(launcher_module, "Launcher", lambda hidden_paths: nullcontext(launcher))
        run_state_machine_as_test(create_machine(tmp_path, outcome_counts), settings=options)
    assert min(outcome_counts.values()) >= 10, outcome_counts
