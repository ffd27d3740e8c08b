"""Every command block of docs/instructors.md, run in order, and its custom exercise from end to end."""

import csv
import re
import shlex
import shutil
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest

from autograder import exercises, recorded
from autograder.checking.evaluation import evaluate_answer
from autograder.course.model import Course
from autograder.execution.calls import LocalExecutor
from tests.support.commands import (
    read_gradebook_scores,
    run_autograder,
    run_nbgrader,
    snapshot_directory,
    submit_release,
)

pytestmark = [
    pytest.mark.integration,
    pytest.mark.skipif(sys.platform != "linux", reason="`autograder grade` confines code on Linux"),
    pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning"),
]

GUIDE = (Path(__file__).parents[2] / "docs" / "instructors.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^(`{3,})(\w+)\n(.*?)^\1$", GUIDE, re.MULTILINE | re.DOTALL)
SCRIPTS, (HUB_CONFIG, EXERCISES), (HOMEWORK,) = (
    [text for _, kind, text in BLOCKS if kind == expected_kind]
    for expected_kind in ("sh", "python", "markdown")
)
ANSWERS = {
    "right": "-np.logaddexp(0, -z)",
    "fragile": "np.log(1 / (1 + np.exp(-z)))",
    "base_ten": "np.log10(1 / (1 + np.exp(-z)))",
    "negated": "np.logaddexp(0, -z)",
    "whole_array": "max(z, 0)",
    "summed": "-np.logaddexp(0, -z).sum()",
    "rounded": "-np.logaddexp(0, -z).round(4)",
    "unknown": "np.sin(z) ** 3",
}


@pytest.fixture(scope="module")
def guide_run(tmp_path_factory):
    """Run the guide, and return its working directory, the home directory and the output."""
    directory, home, exchange = map(tmp_path_factory.mktemp, ("guide", "home", "exchange"))
    config = HUB_CONFIG.replace("/srv/nbgrader/exchange", str(exchange))
    assert config != HUB_CONFIG
    (home / "nbgrader_config.py").write_text(config, encoding="utf-8")
    (directory / "exercises.py").write_text(EXERCISES, encoding="utf-8")
    (directory / "homework.md").write_text(HOMEWORK, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LC_ALL", "C.UTF-8")
        for variable in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"):
            patch.setenv(variable, str(home))
        output = ""
        for script in SCRIPTS:
            working_directory = directory
            for program, *arguments in map(shlex.split, script.splitlines()):
                if program == "cd":
                    working_directory = home if arguments == ["~"] else working_directory / arguments[0]
                elif program == "nbgrader":
                    output += run_nbgrader(working_directory, *arguments)
                else:
                    assert program == "autograder"
                    with chdir(working_directory):
                        output += run_autograder(*arguments)
        run_nbgrader(home, "fetch_feedback", "activations", "--course", "my-course")
    return directory, home, output


@pytest.fixture
def homework(guide_run):
    return Course(guide_run[0] / "my-course").find_assignment("homework")


def test_guide_fills_sample_grade_sheet(guide_run):
    rows = list(
        csv.reader((guide_run[0] / "demo" / "grade-sheet.csv").read_text(encoding="utf-8").splitlines())
    )
    grades = {row[0].split()[1]: row[2].replace(",", ".") for row in rows[1:]}
    assert [grades[str(student_id)] for student_id in (101, 102, 103, 104, 106, 109)] == [
        "100.00", "75.00", "0.00", "0.00", "", "",
    ]  # fmt: skip
    assert "with no penalty: 105\n" in guide_run[2]


def test_exchange_returns_feedback_for_submission(guide_run):
    [points] = read_gradebook_scores(
        Course(guide_run[0] / "my-course").find_assignment("activations")
    ).values()
    assert points == {"sigmoid_check": 0, "sigmoid_derivative_check": 0, "written": 0}
    [page] = guide_run[1].glob("activations/feedback/*/02_sigmoid.html")
    assert "sigmoid_derivative" in page.read_text(encoding="utf-8")


def test_validate_passes_custom_solution(guide_run):
    assert "Success!" in guide_run[2]


def test_release_contains_no_reference_function_or_seed(homework):
    released = snapshot_directory(homework.get_directory("release"))
    assert {path.name for path in released} == {"homework.ipynb", "checks.json"}
    secrets = ["logaddexp", "log1p", "exercises/", str(homework.exercises[0].seed)]
    assert not any(secret.encode() in content for secret in secrets for content in released.values())


@pytest.fixture
def recording(homework, monkeypatch, tmp_path):
    """The exercise as a student has it, far from the course directory."""
    monkeypatch.setattr(exercises, "_registered", {})
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match="beside the notebook"):
        recorded.use_recorded_exercises()
    shutil.copy(homework.get_directory("release") / "checks.json", tmp_path)
    recorded.use_recorded_exercises()
    return exercises.find_exercise("log_sigmoid")


def create_answer_source(value):
    return f"import numpy as np\n\n\ndef log_sigmoid(z):\n    return {value}"


@pytest.mark.parametrize("kind", ANSWERS)
def test_recording_gives_same_verdict_as_exercise(homework, recording, kind):
    namespace = {"__name__": "__main__"}
    exec(create_answer_source(ANSWERS[kind]), namespace)
    answer = LocalExecutor(namespace["log_sigmoid"])
    recorded_result, original_result = (
        evaluate_answer(recording, answer),
        evaluate_answer(homework.find_exercise("log_sigmoid"), answer),
    )
    assert (
        recorded_result.verdict
        == original_result.verdict
        == (kind if kind in ("right", "fragile") else "wrong")
    )
    assert recorded_result.mistake == original_result.mistake
    assert (recorded_result.mistake == "base_ten") == (kind == "base_ten")
    if recorded_result.counterexample:
        assert np.allclose(
            recorded_result.counterexample.expected,
            -np.logaddexp(0, -recorded_result.counterexample.arguments["z"]),
        )


def test_both_graders_use_hidden_inputs(homework, recording):
    cases = [case.arguments[0] for case in recording.cases(None)]
    table = {z.flat[0].item(): recording.reference(z).tolist() for z in cases}
    for student, value in {"fragile": ANSWERS["fragile"], "copied": f"np.array({table}[z.flat[0]])"}.items():
        submit_release(homework, student, {"log_sigmoid": create_answer_source(value)})
    expected = {"fragile": {"log_sigmoid_check": 3}, "copied": {"log_sigmoid_check": 0}}
    root = homework.course.root
    run_nbgrader(root, "autograde", "homework")
    assert read_gradebook_scores(homework) == expected

    with homework.course.open_gradebook() as gradebook:
        for student in expected:
            gradebook.remove_submission("homework", student)
    file_reading_answer = f"__import__('runpy').run_path({str(homework.exercises_file)!r})['log_sigmoid'](z)"
    for student, value in {"right": ANSWERS["right"], "reader": file_reading_answer}.items():
        submit_release(homework, student, {"log_sigmoid": create_answer_source(value)})
    run_autograder("grade", root, "--name", "homework")
    assert read_gradebook_scores(homework) == expected | {
        "right": {"log_sigmoid_check": 4},
        "reader": {"log_sigmoid_check": 0},
    }


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("rng.uniform(-30, 30, (4, 5))", "np.ones(3)", "must draw some of its inputs"),
        ("-np.logaddexp(0, -z)", "np.log(np.exp(z) / (1 + np.exp(z)))", "fails its own check"),
        ("EXERCISES", "TASKS", "KeyError: 'EXERCISES'"),
        ('Exercise("log_sigmoid"', 'Exercise("logsigmoid"', "No notebook has a cell with `def logsigmoid`"),
        ("### BEGIN SOLUTION", "", "needs a cell of its own"),
    ],
)
def test_init_rejects_invalid_custom_exercise(homework, tmp_path, old, new, cause):
    for name, text in (("own.py", EXERCISES), ("own.md", HOMEWORK)):
        (tmp_path / name).write_text(text.replace(old, new), encoding="utf-8")
    options = ["--name", "other", "--exercises", tmp_path / "own.py", "--notebook", tmp_path / "own.md"]
    assert cause in run_autograder("init", homework.course.root, *options, fails=True)
    assert not list(homework.course.root.glob("*/other*"))
