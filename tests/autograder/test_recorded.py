"""Recordings of exercises with kinks, defaults, tuples and functions among their inputs and results."""

import json
import zipfile
from dataclasses import replace
from functools import wraps
from pathlib import Path

import pytest

from autograder import exercises, recorded
from autograder.checking.evaluation import evaluate_answer
from autograder.execution.calls import LocalExecutor


@pytest.mark.parametrize("name", ["relu_derivative", "leaky_relu", "softmax", "numerical_gradient"])
@pytest.mark.integration
def test_recording_detects_same_mistakes_as_exercise(name, tmp_path, monkeypatch):
    built_in = exercises.find_exercise(name)
    # An instructor's reference cannot be imported, so calling it is not borrowing.
    exercise = replace(
        built_in, reference=wraps(built_in.reference)(lambda *values: built_in.reference(*values))
    )
    monkeypatch.setattr(exercises, "_registered", {})
    monkeypatch.chdir(tmp_path)
    (tmp_path / recorded.RECORDING_FILENAME).write_text(
        recorded.serialize_exercises([exercise]), encoding="utf-8"
    )
    recorded.use_recorded_exercises()
    replayed = exercises.find_exercise(name)
    assert replayed is not built_in and replayed.signature == built_in.signature
    for function in (
        built_in.reference,
        *(implementation for mistake in built_in.mistakes for implementation in mistake.like[:1]),
    ):
        actual, expected = (
            evaluate_answer(candidate, LocalExecutor(function)) for candidate in (replayed, exercise)
        )
        assert (actual.verdict, actual.mistake) == (expected.verdict, expected.mistake)


@pytest.mark.parametrize(
    "exercise",
    [exercise for exercise in exercises.list_exercises() if exercise.ready_made],
    ids=lambda exercise: exercise.name,
)
def test_serialize_resolves_every_ready_made_path_of_course(exercise):
    [entry] = json.loads(recorded.serialize_exercises([replace(exercise, mistakes=())]))
    assert entry["settings"]["ready_made"] == list(exercise.ready_made)


@pytest.mark.parametrize(
    "path", ["scipy.special.exipt", "np.tanh", "expit", "scipy.special", "scipy.special:expit", "two words"]
)
def test_serialize_rejects_unresolved_ready_made_path(path, language):
    with pytest.raises(ValueError, match=f"`relu`.*'{path}'"):
        recorded.serialize_exercises([replace(exercises.find_exercise("relu"), ready_made=[path])])


def test_serialize_writes_released_format(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored" / "0.1.0" / "course.zip") as archive:
        source_path = Path(archive.extract("kurs/exercises/domowa.py", tmp_path))
        expected = json.loads(archive.read("kurs/release/domowa/checks.json"))
    assert json.loads(recorded.serialize_exercises(recorded.load_exercises(source_path))) == expected
