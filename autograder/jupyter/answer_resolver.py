"""Choosing what `your` stands for: the notebook's answer, a saved one, or the library's function."""

import threading
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from actlab.activations import Activation
from actlab.live.code_version import CodeVersion
from actlab.live.output import is_output_suppressed
from actlab.resolved_function import ResolvedFunction
from autograder.checking.evaluation import compute_verdict
from autograder.execution.calls import LocalExecutor
from autograder.exercise import Exercise
from autograder.jupyter.answer_cells import AnswerCellTracker
from autograder.jupyter.saved_answers import SavedAnswers

PASSING_VERDICTS = ("right", "fragile")


@dataclass(frozen=True)
class _Resolution:
    exercise: Exercise
    version: CodeVersion
    is_stale: bool
    result: ResolvedFunction


class AnswerResolver:
    """Evaluates each version of an answer once."""

    def __init__(self, tracker: AnswerCellTracker, saved_answers: SavedAnswers | None) -> None:
        self._tracker, self._saved_answers = tracker, saved_answers
        self._resolutions: dict[str, _Resolution] = {}
        self._names_being_evaluated: list[str] = []
        self._names_being_resolved: set[str] = set()

    @contextmanager
    def mark_evaluation(self, name: str) -> Generator[None]:
        """Within it, `your` gives neither answer `name`, which would recurse, nor any saved answer."""
        self._names_being_evaluated.append(name)
        try:
            yield
        finally:
            self._names_being_evaluated.pop()

    def discard_contradicted_result(self, name: str, is_passing: bool) -> bool:
        """Return whether a result was discarded. A check notices more than `CodeVersion`: a mutated list."""
        if name in self._resolutions and (self._resolutions[name].result.origin == "student") != is_passing:
            del self._resolutions[name]
            return True
        return False

    def resolve_answer(self, exercise: Exercise, namespace: dict[str, Any]) -> ResolvedFunction:
        name = exercise.name
        cached = self._resolutions.get(name)
        # An evaluation changes process-wide state, so a figure's background thread never starts one.
        if is_output_suppressed() and threading.current_thread() is not threading.main_thread():
            return cached.result if cached else ResolvedFunction(name, exercise.reference, "library")
        # An answer may use a variable that holds `your` of its own name.
        if name in self._names_being_evaluated or name in self._names_being_resolved:
            return ResolvedFunction(name, exercise.reference, "stand-in")
        if not _has_answer(exercise, namespace):
            # The grader has no saved answers, and a check must give the grader's verdict.
            if self._names_being_evaluated:
                return ResolvedFunction(name, exercise.reference, "library")
            if self._saved_answers:
                namespace = self._saved_answers.load_namespace(name)
        is_stale = self._tracker.is_stale_definition(name, namespace.get(name))
        self._names_being_resolved.add(name)
        try:
            if not (
                cached
                and (cached.exercise is exercise and cached.version.namespace is namespace)
                and cached.is_stale == is_stale
                and cached.version.is_current()
            ):
                cached = self._resolutions[name] = self._evaluate_answer(exercise, namespace, is_stale)
        finally:
            self._names_being_resolved.discard(name)
        return cached.result

    def _evaluate_answer(self, exercise: Exercise, namespace: dict[str, Any], is_stale: bool) -> _Resolution:
        name = exercise.name
        result = ResolvedFunction(name, exercise.reference, "library")
        version = CodeVersion(namespace, name)
        if _has_answer(exercise, namespace):
            result = ResolvedFunction(name, exercise.reference, "stand-in")
            if not (is_stale or version.stale_names):
                with self.mark_evaluation(name):
                    if compute_verdict(exercise, LocalExecutor(namespace[name])) in PASSING_VERDICTS:
                        result = ResolvedFunction(name, namespace[name], "student")
        return _Resolution(exercise, version, is_stale, result)


def _has_answer(exercise: Exercise, namespace: dict[str, Any]) -> bool:
    """An import of the library's function is no answer, and neither is `relu = your("relu")`."""
    value = namespace.get(exercise.name, exercise.reference)
    return value is not exercise.reference and not isinstance(value, ResolvedFunction | Activation)
