"""Model-labelled answers: the expected verdict on every seed, and the expected mistake id."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import autograder
from actlab.language import override_language
from autograder.checking.evaluation import compute_verdict
from autograder.checking.evidence import flatten_value
from autograder.execution.calls import LocalExecutor
from autograder.exercises import find_exercise, list_chapter_exercises, list_chapters
from tests.support.answers import run_cell

ANSWERS = [
    pytest.param(answer, id=f"{path.stem}-{answer['exercise']}-{answer['kind']}")
    for path in sorted((Path(__file__).parent / "data").glob("*.json"))
    for answer in json.loads(path.read_text(encoding="utf-8"))["answers"]
]


def compile_answer(answer):
    try:
        with np.errstate(all="ignore"):
            return run_cell(answer["source"]).get(answer["exercise"])
    except SyntaxError:
        return None


def find_later_function_names(name, message, source=""):
    """Return the exercises of later chapters that `message` names, and `source` does not."""
    chapters = [
        [exercise.name for exercise in list_chapter_exercises(chapter)] for chapter in list_chapters()
    ]
    index = next(index for index, names in enumerate(chapters) if name in names)
    return [
        later_name
        for names in chapters[index + 1 :]
        for later_name in names
        # These two are ordinary words too, so only their spelling as code counts.
        if (
            pattern := f"`{later_name}`"
            if later_name in ("linear", "gain")
            else rf"\b{later_name.replace('_', '.')}\b"
        )
        and re.search(pattern, message, re.IGNORECASE)
        and not re.search(pattern, source, re.IGNORECASE)
    ]


def assert_numbers_are_right(name, function):
    exercise = find_exercise(name)
    with np.errstate(all="ignore"):
        for case in exercise.cases(np.random.default_rng(0)):
            low, high = (exercise.bounds or (lambda *arguments: [exercise.reference(*arguments)] * 2))(
                *case.arguments
            )
            actual = flatten_value(function(*case.arguments))
            np.testing.assert_allclose(
                actual, actual.clip(flatten_value(low), flatten_value(high)), 1e-6, 1e-6, equal_nan=False
            )


def get_expected_verdict(answer):
    # The labels have no "missing": they call a stub, or a cell that defines nothing, wrong.
    return "missing" if answer.get("mistake") in ("unfinished", "not_defined") else answer["verdict"]


@pytest.mark.parametrize("answer", ANSWERS)
@pytest.mark.integration
def test_examine_matches_label_in_both_languages(answer):
    name, function = answer["exercise"], compile_answer(answer)
    expected = get_expected_verdict(answer), answer.get("mistake")

    english_result = autograder.examine(name, function)
    with override_language("pl"):
        polish_result = autograder.examine(name, function, seed=1)

    assert (
        (english_result.verdict, english_result.mistake)
        == (polish_result.verdict, polish_result.mistake)
        == expected
    )
    assert english_result.message != polish_result.message
    for message in (english_result.message, polish_result.message):
        assert not re.search(r"a\.(any|all)\(\)", message)
        assert find_later_function_names(name, message, answer["source"]) == []
    if "The numbers are right" in english_result.message:
        assert_numbers_are_right(name, function)


@pytest.mark.parametrize("chapter", list_chapters())
def test_listed_messages_name_no_later_function(chapter):
    assert [
        (exercise.name, mistake.id, later_name)
        for exercise in list_chapter_exercises(chapter)
        for mistake in (*exercise.mistakes, *exercise.conventions)
        for later_name in find_later_function_names(exercise.name, mistake.message.en + mistake.message.pl)
    ] == []


@pytest.mark.slow
@pytest.mark.parametrize("answer", ANSWERS)
def test_compute_verdict_matches_label_on_other_seeds(answer):
    exercise, executor = find_exercise(answer["exercise"]), LocalExecutor(compile_answer(answer))
    assert {compute_verdict(exercise, executor, seed) for seed in range(2, 20)} == {
        get_expected_verdict(answer)
    }
