import json
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from actlab.language import override_language
from autograder.checking.evaluation import compute_verdict, evaluate_answer
from autograder.execution.calls import LocalExecutor
from autograder.exercises.variants import softmax
from autograder.exercises.variants.elementwise import CHAPTER_PARTS, list_forms
from autograder.exercises.variants.generator import generate_variant
from autograder.exercises.variants.questions import _create_chain_gradient_task
from autograder.exercises.variants.seeding import (
    VARIANT_CHAPTERS,
    SeededChoices,
    VariantError,
    normalize_student_number,
)
from tests.autograder.exercises.variants.oracle import create_activation_oracle, verify_question

pytestmark = pytest.mark.integration
KEY = "v1-0123456789abcdef"
SAMPLES_PATH = Path(__file__).parents[3] / "stored" / "0.2.0" / "variants.json"
CLASS_SIZES = [8, pytest.param(1000, marks=[pytest.mark.slow, pytest.mark.timeout(1800)])]
INPUTS = np.array([[-2.3, 0.4, 1.7], [5.1, -0.9, 28.7]])


def compile_solution(task):
    namespace = {"np": np}
    exec(task.exercise.reference_source, namespace)
    return np.errstate(all="ignore")(namespace[task.exercise.name])


def compute_sample(student_number, chapter):
    activation, derivative, question = generate_variant(KEY, student_number, chapter).tasks
    arguments = (-1.3, 0.6) if chapter == 4 else (0.3,)
    values = [task.exercise.reference(INPUTS) for task in (activation, derivative)]
    return [float(x) for value in (*values, question.exercise.reference(*arguments)) for x in np.ravel(value)]


def test_generate_variant_matches_stored_samples():
    for sample in json.loads(SAMPLES_PATH.read_bytes()):
        assert compute_sample(sample["student_number"], sample["chapter"]) == pytest.approx(sample["values"])


def test_forms_are_many_and_have_equal_step_counts():
    assert len(softmax.FORMS) >= 20 and all(len(list_forms(chapter)) >= 20 for chapter in CHAPTER_PARTS)
    for chapter in VARIANT_CHAPTERS:
        variants = [generate_variant(KEY, number, chapter) for number in range(20)]
        assert len(
            {len(variant.tasks[1].exercise.reference_source.splitlines()) for variant in variants}
        ) <= 1 + (chapter == 7)


@pytest.mark.parametrize("class_size", CLASS_SIZES)
def test_solutions_match_high_precision_oracle_and_fail_for_neighbours(class_size):
    earned_shares, previous_solutions = [], {}
    for index in range(class_size):
        for chapter in VARIANT_CHAPTERS:
            tasks = generate_variant(KEY, 300_000 + index, chapter).tasks
            solutions = list(map(compile_solution, tasks))
            oracle = create_activation_oracle(tasks[0].render_statement())
            for is_derivative in (False, True):
                # The offset avoids every kink.
                z = (1 if index % 4 else 300) * INPUTS + 0.013
                np.testing.assert_allclose(
                    solutions[is_derivative](z), oracle(z, is_derivative), 1e-11, 1e-11
                )
            verify_question(chapter, tasks[2].render_statement(), solutions[2])
            # Evaluating is the slow part, so each student has it on one chapter.
            if chapter == VARIANT_CHAPTERS[index % len(VARIANT_CHAPTERS)] and index:
                for task, own, other in zip(tasks, solutions, previous_solutions[chapter], strict=True):
                    assert compute_verdict(task.exercise, LocalExecutor(own), index) == "right"
                    earned_shares.append(
                        compute_verdict(task.exercise, LocalExecutor(other), index) != "wrong"
                    )
            previous_solutions[chapter] = solutions
    print(f"a neighbour's answers earn at most {np.mean(earned_shares):.2%}")
    assert np.mean(earned_shares) < 0.05


@pytest.mark.parametrize("class_size", CLASS_SIZES)
def test_derived_mistakes_are_named(class_size):
    outcomes = Counter()
    for index in range(class_size):
        for task in generate_variant(
            KEY, 300_000 + index, VARIANT_CHAPTERS[index % len(VARIANT_CHAPTERS)]
        ).tasks:
            exercise = replace(task.exercise, ready_made=())
            mistakes = {mistake.id: mistake for mistake in exercise.mistakes}
            for mistake in mistakes.values():
                function = mistake.like[index % len(mistake.like)]
                result = evaluate_answer(exercise, LocalExecutor(function), index)
                outcomes[result.verdict if result.verdict != "wrong" else result.mistake == mistake.id] += 1
                # Two mistakes can give the same function, as with a squared ReLU.
                assert result.verdict == "right" or result.mistake in mistakes, (
                    index,
                    exercise.name,
                    mistake.id,
                )
    print(outcomes)
    assert outcomes[True] >= 0.98 * outcomes.total()


@pytest.mark.parametrize("chapter", CHAPTER_PARTS)
def test_finite_difference_and_borrowed_reference_earn_nothing(chapter):
    def differentiate(function, z):
        return (function(z + 1e-6) - function(z - 1e-6)) / 2e-6

    activation, derivative, _ = generate_variant(KEY, 7, chapter).tasks
    numerical = partial(differentiate, compile_solution(activation))
    assert compute_verdict(derivative.exercise, LocalExecutor(numerical)) == "wrong"
    borrowing = LocalExecutor(lambda z: derivative.exercise.reference(z))
    assert evaluate_answer(derivative.exercise, borrowing).mistake == "borrowed"


@pytest.mark.parametrize("condition", ["z > 1e-12", "z > -1e-12"])
def test_chain_gradient_question_skips_input_on_kink(condition):
    # This chain has a kink at one of the fixed inputs.
    task = _create_chain_gradient_task(SeededChoices(KEY, 2016, 5), 0.5)
    namespace = {}
    exec(task.exercise.reference_source.replace("z > 0", condition), namespace)
    assert compute_verdict(task.exercise, LocalExecutor(namespace["question_5"])) == "right"


def test_statements_and_working_are_translated():
    for task in (task for chapter in VARIANT_CHAPTERS for task in generate_variant(KEY, 7, chapter).tasks):
        for render_text in (task.render_statement, task.render_working):
            with override_language("pl"):
                polish = render_text()
            assert polish != render_text() and "otherwise" not in polish


@pytest.mark.parametrize(("value", "expected"), [(" s012345 ", "12345"), (12345, "12345"), ("0", "0")])
def test_normalize_student_number_ignores_prefix_and_leading_zeros(value, expected):
    assert normalize_student_number(value) == expected


@pytest.mark.parametrize(
    "value", ["", "…", "abc", "12 345", "12a45", "1" * 13, "１２３", 1.5, True, None, -5]
)
def test_generate_variant_rejects_malformed_number(value):
    with pytest.raises(VariantError, match="is not a student number"):
        generate_variant(KEY, value, 2)


def test_generate_variant_rejects_newer_key():
    with pytest.raises(VariantError, match="newer actlab"):
        generate_variant("v2-00", "1", 2)
