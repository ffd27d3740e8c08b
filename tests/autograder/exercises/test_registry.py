"""The registry lists every exercise module, and imports a chapter only when it is needed."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from autograder import exercises


def test_list_exercises_includes_every_chapter_module(monkeypatch):
    monkeypatch.setattr(exercises, "_registered", {})
    modules = [
        import_module(f"autograder.exercises.{path.parent.name}.{path.stem}")
        for path in Path(exercises.__file__).parent.glob("ch*/[a-z]*.py")
    ]
    defined_names = [exercise.name for module in modules for exercise in getattr(module, "EXERCISES", ())]
    assert sorted(exercise.name for exercise in exercises.list_exercises()) == sorted(defined_names)


@pytest.mark.integration
def test_find_exercise_does_not_import_later_chapters():
    source = "import sys, autograder.exercises as e; e.find_exercise('sigmoid'); print(*sys.modules)"
    module_names = subprocess.check_output([sys.executable, "-c", source], text=True).split()
    packages = {name.split(".")[2] for name in module_names if name.startswith("autograder.exercises.ch")}
    assert packages == {"ch00_start", "ch01_neuron", "ch02_sigmoid"}
