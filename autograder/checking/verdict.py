"""The rules that turn an answer's case results into a verdict."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.checking.evidence import CaseResult, Evidence, run_cases
from autograder.checking.result import VERDICT_RANKS, Verdict
from autograder.execution.calls import Executor
from autograder.exercise import FRAGILE_TOLERANCE, Case, Exercise

VISIBLE_SEED = 0
# Hidden cases only reject a lookup table. With the visible cases' own tolerance, the seed would decide
# the verdict of an answer whose error is close to that tolerance.
HIDDEN_TOLERANCE_FACTOR = 100


def decide_verdict(
    exercise: Exercise, executor: Executor, seed: int | None, prerequisites: Sequence[Exercise]
) -> tuple[Verdict, Evidence]:
    """Return the verdict and its evidence, whose `swaps` are the faulty prerequisites that were replaced."""
    visible_cases, hidden_cases = _generate_cases(exercise, seed)
    # The detectors and the curve of an elementwise exercise index its first argument.
    if exercise.elementwise and not all(
        case.arguments and isinstance(case.arguments[0], np.ndarray) for case in visible_cases + hidden_cases
    ):
        exercise = replace(exercise, elementwise=False)

    def evaluate_with(swaps: Sequence[Exercise]) -> tuple[Verdict, Evidence]:
        # A timeout also fails the later calls of its request, so the ordinary cases run first.
        cases = sorted(visible_cases + hidden_cases, key=lambda case: case.extreme)
        evidence = Evidence(
            exercise, executor, run_cases(exercise, executor, cases, swaps), prerequisites, swaps
        )
        return _grade_evidence(evidence, set(map(id, hidden_cases)))

    verdict, evidence = evaluate_with(())
    if verdict in ("right", "missing") or not prerequisites or evidence.borrowed_path:
        return verdict, evidence
    swaps = list(prerequisites)
    best_verdict, _ = evaluate_with(swaps)
    if VERDICT_RANKS[best_verdict] <= VERDICT_RANKS[verdict]:
        return verdict, evidence
    for prerequisite in prerequisites:
        remaining_swaps = [swap for swap in swaps if swap is not prerequisite]
        if evaluate_with(remaining_swaps)[0] == best_verdict:
            swaps = remaining_swaps
    # An answer that passes on a second try, or that misuses a right function, has a fault of its own.
    if swaps and all(_is_faulty(swap, executor) for swap in swaps):
        swapped_verdict, swapped_evidence = evaluate_with(swaps)
        if swapped_verdict == best_verdict:
            return swapped_verdict, swapped_evidence
    return verdict, evidence


def _is_faulty(prerequisite: Exercise, executor: Executor) -> bool:
    """Whether the student's function named like `prerequisite` fails one of that exercise's visible cases."""
    cases, _ = _generate_cases(prerequisite, None)
    results = run_cases(prerequisite, executor, cases, function_name=prerequisite.name)
    return any(result.failure_kind for result in results)


@lru_cache(maxsize=256)
def _generate_cases(exercise: Exercise, seed: int | None) -> tuple[list[Case], list[Case]]:
    """Return the visible cases, which every seed includes, and the cases that `seed` adds to them."""
    visible_cases = list(exercise.cases(np.random.default_rng(VISIBLE_SEED)))
    if all(case.extreme for case in visible_cases):
        raise ValueError(f"Exercise {exercise.name!r} has no case with extreme=False.")
    if seed in (None, VISIBLE_SEED):
        return visible_cases, []
    return visible_cases, [
        case
        for index, case in enumerate(exercise.cases(np.random.default_rng(seed)))
        if index >= len(visible_cases) or not _are_equal(case.arguments, visible_cases[index].arguments)
    ]


def _are_equal(first: Any, second: Any) -> bool:
    if type(first) is not type(second):
        return False
    if isinstance(first, tuple | list):
        return len(first) == len(second) and all(map(_are_equal, first, second, strict=True))
    if isinstance(first, np.ndarray):
        return first.shape == second.shape and first.tobytes() == second.tobytes()
    return first is second or bool(first == second)


def _grade_evidence(evidence: Evidence, hidden_case_ids: set[int]) -> tuple[Verdict, Evidence]:
    """Return the verdict, and `evidence` without its hidden cases unless they lower that verdict."""
    if evidence.borrowed_path:
        return "wrong", evidence
    exercise = evidence.exercise
    earlier_names = {*exercise.builds_on, *(prerequisite.name for prerequisite in evidence.prerequisites)}
    if all(
        (raised := result.call_result.raised)
        and raised.type == "NotImplementedError"
        and raised.function not in earlier_names
        for result in evidence.all_results
    ):
        return "missing", evidence
    visible_results = [result for result in evidence.all_results if id(result.case) not in hidden_case_ids]
    hidden_results = [result for result in evidence.all_results if id(result.case) in hidden_case_ids]
    visible_verdict = _grade_results(visible_results, 1)
    hidden_verdict = _grade_results(hidden_results, HIDDEN_TOLERANCE_FACTOR)
    if VERDICT_RANKS[hidden_verdict] < VERDICT_RANKS[visible_verdict]:
        return hidden_verdict, evidence
    return visible_verdict, replace(evidence, all_results=visible_results)


def _grade_results(results: list[CaseResult], tolerance_factor: float) -> Verdict:
    verdict: Verdict = "right"
    for result in results:
        exercise = result.exercise
        if not result.failure_kind or result.passes_within(tolerance_factor * exercise.tolerance):
            continue
        is_close = not exercise.is_derivative and result.passes_within(tolerance_factor * FRAGILE_TOLERANCE)
        if not (result.case.extreme or is_close):
            return "wrong"
        verdict = "fragile"
    return verdict
