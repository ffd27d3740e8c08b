from random import Random

import numpy as np
import pytest

from actlab.activations import softmax
from autograder import examine
from autograder.course.chapters import read_chapters
from autograder.course.model import Course
from autograder.course.sample import write_sample
from autograder.course.sample_answers import RETURN_EXPRESSIONS, generate_answer, remove_solution_markers
from tests.support.commands import run_autograder, snapshot_directory


@pytest.mark.parametrize("kind", ["right", "fragile", "wrong"])
@pytest.mark.integration
def test_generate_answer_gets_requested_verdict(kind):
    for chapter in read_chapters(None, "en"):
        sources = {cell.id: cell.source for cell in chapter.content.cells}
        namespace = {"np": np, "softmax": softmax, "__name__": "__main__"}
        for name in (exercise.name for exercise in chapter.exercises):
            expected = "right" if kind == "fragile" and kind not in RETURN_EXPRESSIONS.get(name, {}) else kind
            for answer in {generate_answer(name, sources[name], kind, Random(seed)) for seed in range(12)}:
                exec(answer, namespace)
                assert examine(name, namespace[name]).verdict == expected, answer
            exec(remove_solution_markers(sources[name]), namespace)


@pytest.mark.integration
def test_sample_is_deterministic_and_rejects_nonempty_directory(tmp_path):
    run_autograder("sample", tmp_path, "--chapters", "2", "--size", "12", "--lang", "pl")
    assignment = Course(tmp_path).find_assignment()
    same_seed_archive, other_seed_archive = (
        write_sample(assignment, tmp_path / str(seed), 12, seed)[0].read_bytes() for seed in (0, 1)
    )
    assert same_seed_archive == (tmp_path / "hand-ins.zip").read_bytes() != other_seed_archive
    before = snapshot_directory(tmp_path)
    assert "nie jest pusty" in run_autograder("sample", tmp_path, fails=True)
    assert snapshot_directory(tmp_path) == before
