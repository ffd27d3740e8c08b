"""Evaluating an answer: its verdict, its mistake and a counterexample."""

from collections.abc import Callable

import numpy as np

from actlab.language import localize_text
from autograder.checking.counterexample import create_counterexample, sample_curve, shrink_failure
from autograder.checking.evidence import Evidence
from autograder.checking.result import CheckResult, Verdict
from autograder.checking.verdict import decide_verdict
from autograder.execution.calls import NOT_DEFINED, Executor
from autograder.exercise import Exercise

type ExerciseLookup = Callable[[str], Exercise]


def evaluate_answer(
    exercise: Exercise,
    answer: Executor,
    seed: int | None = None,
    *,
    find_exercise: ExerciseLookup | None = None,
) -> CheckResult:
    """Check `answer` on the cases of `seed`. With `find_exercise`, a faulty earlier answer costs nothing."""
    with np.errstate(all="ignore"):
        verdict, evidence = decide_verdict(
            exercise, answer, seed, _list_prerequisites(exercise, find_exercise)
        )
        if verdict == "missing":
            return _create_missing_result(evidence)
        if verdict == "right":
            return _create_right_result(evidence)
        # Imported lazily, so that a chapter's first cell does not load the detectors.
        from autograder.checking.diagnosis import diagnose_failure

        finding = diagnose_failure(evidence, verdict)
        message = "\n".join([finding.message, *_describe_swaps(evidence)])
        if finding.case_result is None:
            return CheckResult(exercise.name, verdict, finding.mistake, message)
        case_result = shrink_failure(evidence, finding.case_result)
        return CheckResult(
            exercise.name,
            verdict,
            finding.mistake,
            message,
            create_counterexample(case_result),
            sample_curve(evidence, case_result),
        )


def compute_verdict(
    exercise: Exercise,
    answer: Executor,
    seed: int | None = None,
    *,
    find_exercise: ExerciseLookup | None = None,
) -> Verdict:
    """Return the verdict of `evaluate_answer`. Without `find_exercise`, it is that of the code as it runs."""
    with np.errstate(all="ignore"):
        return decide_verdict(exercise, answer, seed, _list_prerequisites(exercise, find_exercise))[0]


def _list_prerequisites(exercise: Exercise, find_exercise: ExerciseLookup | None) -> list[Exercise]:
    """Return the exercises that `exercise` follows or builds on, directly or indirectly."""
    if find_exercise is None:
        return []
    names = list(dict.fromkeys([*exercise.preceding_names, *exercise.builds_on]))
    prerequisites = []
    for name in names:
        # The exercise's own reference must never replace anything.
        if name != exercise.name:
            prerequisites.append(find_exercise(name))
            names += [earlier for earlier in prerequisites[-1].builds_on if earlier not in names]
    return prerequisites


def _describe_swaps(evidence: Evidence) -> list[str]:
    """Return a paragraph that names the faulty earlier answers, or no paragraph."""
    if not evidence.swaps:
        return []
    return [
        localize_text(
            "This function calls your {names}, which is not right yet, so it was checked with the library's "
            "version instead and loses no points for that. Correct {names} and run its cell: until then, "
            "this function inherits the fault.",
            "Ta funkcja wywołuje twoją funkcję {names}, która nie jest jeszcze poprawna, więc sprawdzono ją "
            "z wersją biblioteczną i nie traci przez to punktów. Popraw {names} i uruchom tamtą komórkę: "
            "do tego czasu ta funkcja dziedziczy błąd.",
            names=", ".join(f"`{swap.name}`" for swap in reversed(evidence.swaps)),
        )
    ]


def _create_right_result(evidence: Evidence) -> CheckResult:
    if evidence.swaps:
        return CheckResult(evidence.exercise.name, "right", "inherited", _describe_swaps(evidence)[0])
    message = localize_text(
        "Your function gave the right result for every input tried.",
        "Twoja funkcja dała poprawny wynik dla wszystkich sprawdzonych danych.",
    )
    return CheckResult(evidence.exercise.name, "right", None, message)


def _create_missing_result(evidence: Evidence) -> CheckResult:
    name = evidence.exercise.name
    if evidence.all_results[0].call_result.raised == NOT_DEFINED:
        message = localize_text(
            "No function named `{name}` is defined. Check the spelling after `def`, and that its cell runs "
            "without an error.",
            "Nie ma funkcji o nazwie `{name}`. Sprawdź pisownię po `def` i to, czy jej komórka wykonuje "
            "się bez błędu.",
            name=name,
        )
        return CheckResult(name, "missing", "not_defined", message)
    message = localize_text(
        "Write your code in place of the line `raise NotImplementedError()`, run that cell, and then run "
        "this one again.",
        "Wpisz swój kod w miejsce wiersza `raise NotImplementedError()`, uruchom tamtą komórkę, a potem "
        "ponownie tę.",
    )
    return CheckResult(name, "missing", "unfinished", message)
