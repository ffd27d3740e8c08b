"""Running a plan in a worker, and evaluating each answer from outside that worker.

An answer is evaluated at its check, as in a kernel, and again whenever later cells may have corrected it.
A cell or an answer that terminates the worker is left out, and the plan restarts in a new worker.
"""

from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from actlab.files.archive import FileEntry
from autograder.checking.evaluation import compute_verdict, evaluate_answer
from autograder.checking.evidence import get_import_path
from autograder.checking.result import VERDICT_RANKS, CheckResult
from autograder.execution.calls import CallRequest, CallResult, ExceptionInfo
from autograder.exercises import UnknownExerciseError
from autograder.grading.attempt import Attempt
from autograder.grading.cell_analysis import analyze_cell
from autograder.grading.run_plan import Step
from autograder.sandbox import limits
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.watchdog import TerminationCause
from autograder.sandbox.worker import CellResult, Worker, WorkerTerminatedError

_MAX_CHECK_QUERY_COUNT = 200
_TERMINATION_ERRORS: dict[TerminationCause, ExceptionInfo] = {
    "cpu": ExceptionInfo("TimeoutError"),
    "idle": ExceptionInfo("TimeoutError"),
    "memory": ExceptionInfo("MemoryError"),
    "disk": ExceptionInfo("OSError", "the scratch directory is full"),
    "crash": ExceptionInfo("SystemExit", "Python crashed or was shut down"),
}
# A cell's index, or an exercise's name.
type Location = int | str | None


@dataclass
class AnswerOutcome:
    # The best since the answer's last definition; None if the run ended before any evaluation.
    result: CheckResult | None = None
    # The ready-made implementation that it calls, if any.
    borrowed_path: str = ""
    # The best rank at a check above the last definition.
    superseded_rank: int = 0
    # The name was later assigned something that earns less.
    is_name_reused: bool = False
    # The remaining fields are the state of the run.
    is_bound_to_answer: bool = True
    binding_count: int = 0
    evaluated_step: Step | None = None
    evaluated_run_count: int = 0
    checked_rank: int = 0


@dataclass
class RunResult:
    answers: dict[str, AnswerOutcome]
    # By grade_id, the ordinary nbgrader test cells that ran to their end.
    tests: dict[str, CellResult] = field(default_factory=dict)
    cell_errors: dict[int | None, ExceptionInfo] = field(default_factory=dict)
    incidents: dict[Location, list[str]] = field(default_factory=lambda: defaultdict(list))
    terminations: dict[Location, TerminationCause] = field(default_factory=dict)
    output_length: int = 0
    is_complete: bool = False


def run_plan(
    launcher: Launcher, attempt: Attempt, steps: Sequence[Step], files: Sequence[FileEntry]
) -> RunResult:
    """Run `steps` in a scratch directory that holds `files`."""
    terminations: dict[tuple[Any, ...], TerminationCause] = {}
    crashed_keys: set[tuple[Any, ...]] = set()
    remaining_cpu_seconds = limits.NOTEBOOK_CPU_SECONDS
    while True:
        with closing(launcher.start_worker(files, (step.source for step in steps))) as worker:
            run = _WorkerRun(worker, attempt, steps, terminations, remaining_cpu_seconds)
            try:
                run.run_steps()
                return run.result
            except WorkerTerminatedError as error:
                # The system may kill a worker for its own reasons, so a crash counts only when it repeats.
                if error.cause != "crash" or run.active_key in crashed_keys:
                    terminations[run.active_key] = run.result.terminations[run.active_key[0]] = error.cause
                crashed_keys.add(run.active_key)
        remaining_cpu_seconds -= worker.cpu_seconds
        if max(len(terminations), len(crashed_keys)) > limits.MAX_RESTART_COUNT or remaining_cpu_seconds <= 0:
            return run.result


@dataclass(frozen=True)
class _RemoteExecutor:
    run: Callable[[CallRequest], list[CallResult]]


class _WorkerRun:
    """One worker's pass through `steps`. It leaves out what `terminations` lists, by `active_key`."""

    def __init__(
        self,
        worker: Worker,
        attempt: Attempt,
        steps: Sequence[Step],
        terminations: dict[tuple[Any, ...], TerminationCause],
        max_cpu_seconds: float,
    ) -> None:
        self._worker, self._attempt, self._spec, self._steps = worker, attempt, attempt.spec, steps
        self._terminations, self._max_cpu_seconds = terminations, max_cpu_seconds
        self._step: Step | None = None
        self._called_names: list[str] = []
        self._check_query_count = 0
        # How many cells and statements have run to their end.
        self._run_count = 0
        # What the worker is executing. Its first item is a `Location`.
        self.active_key: tuple[Any, ...] = (None,)
        self.result = RunResult({name: AnswerOutcome() for name in self._spec.exercises})
        worker.handle_query = self._handle_query

    def run_steps(self) -> None:
        directory = self._worker.scratch_directory.joinpath(*self._attempt.file.directory_parts)
        if directory.is_dir():
            self._worker.change_directory(directory)
        last_check_indices = {
            name: index for index, step in enumerate(self._steps) for name in step.checked_names
        }
        for index, step in enumerate(self._steps):
            self._step = step
            reassigned_names = self._track_bindings(step, self._run_step(step))
            for name in self._spec.exercises:
                answer = self.result.answers[name]
                if name in step.checked_names:
                    self._evaluate_answer(name, is_check=True)
                elif name in reassigned_names and last_check_indices.get(name, -1) < index:
                    answer.is_name_reused = not self._evaluate_answer(name)
        self._step = None
        for name, answer in self.result.answers.items():
            result = answer.result
            may_improve = answer.is_bound_to_answer and answer.evaluated_run_count < self._run_count
            if result is None or (may_improve and (result.verdict != "right" or result.mistake)):
                self._evaluate_answer(name)
        self.result.is_complete = True

    def _run_step(self, step: Step) -> set[str]:
        """Return the exercise names that `step` bound to another object."""
        rebound_names: set[str] = set()
        for statement_index in count() if step.is_split else [None] * bool(step.source):
            if statement_index in step.skipped_statement_indices:
                continue
            with self._track_location((step.cell_index, step.test_id, statement_index)) as termination_error:
                if termination_error:
                    self.result.cell_errors[step.cell_index] = termination_error
                    continue
                result = self._worker.run_cell(step.source, statement_index, list(self._spec.exercises))
            self._run_count += 1
            rebound_names.update(self._spec.exercises.keys() & result.rebound_names)
            self.result.output_length += result.stdout_length + result.stderr_length
            if result.error:
                self.result.cell_errors.setdefault(step.cell_index, result.error)
            if step.test_id:
                self.result.tests[step.test_id] = result
            if statement_index is not None and statement_index + 1 >= result.statement_count:
                break
        return rebound_names

    def _track_bindings(self, step: Step, rebound_names: set[str]) -> set[str]:
        """Return those of `rebound_names` that may be answers, as opposed to imports and stubs."""
        analysis = analyze_cell(step.source)
        ids = frozenset() if step.cell_index is None else self._attempt.cells[step.cell_index].ids
        answer_names = rebound_names & (analysis.assigned_names | (ids - {*analysis.stub_names.values()}))
        for name in rebound_names:
            answer = self.result.answers[name]
            answer.binding_count += 1
            answer.is_bound_to_answer = name in answer_names
            if name in analysis.defined_names and answer.evaluated_step is not step:
                answer.result, answer.superseded_rank = None, answer.checked_rank
        return answer_names

    def _evaluate_answer(self, name: str, is_check: bool = False) -> bool:
        """Keep the better of the new result and the previous one. Return False if the new one is worse."""
        exercise, seed, answer = self._spec.exercises[name], self._spec.seeds[name], self.result.answers[name]
        executor = _RemoteExecutor(lambda request: self._call_answer(name, request))
        previous, answer.evaluated_run_count = answer.result, self._run_count
        if previous is not None:
            # The diagnosis is the slow part, and matters only for a result that is kept.
            rank = VERDICT_RANKS[
                compute_verdict(exercise, executor, seed, find_exercise=self._spec.find_exercise)
            ]
            previous_rank = VERDICT_RANKS[previous.verdict]
            was_premature = previous.mistake in ("not_defined", "undefined_name", "inherited")
            if rank < previous_rank or (rank == previous_rank and not was_premature):
                return rank == previous_rank
        answer.result = evaluate_answer(exercise, executor, seed, find_exercise=self._spec.find_exercise)
        answer.evaluated_step = self._step
        if is_check:
            answer.checked_rank = max(answer.checked_rank, VERDICT_RANKS[answer.result.verdict])
        return True

    def _call_answer(self, name: str, request: CallRequest) -> list[CallResult]:
        answer = self.result.answers.get(name, AnswerOutcome())
        with self._track_location((name, answer.binding_count)) as termination_error:
            if termination_error:
                return [CallResult(raised=termination_error)] * len(request.calls)
            self._called_names.append(name)
            results = self._worker.call_function(name, request)
            self._called_names.pop()
        for path in request.forbidden:
            if any(isinstance(result.borrowed, str) and result.borrowed == path for result in results):
                answer.borrowed_path = path
        if all(result.raised and result.raised.type == "NotImplementedError" for result in results):
            # An answer whose own cell failed is wrong for that reason, not missing.
            for index, error in self.result.cell_errors.items():
                if index is not None and name in self._attempt.analyses[index].assigned_names:
                    return [CallResult(raised=error)] * len(results)
        return results

    def _handle_query(self, kind: str, name: str) -> Any:
        """Do for the notebook what `autograder.check` or `autograder.your` does in a kernel."""
        if kind == "check":
            self._check_query_count += 1
            is_allowed = not self._called_names and self._check_query_count <= _MAX_CHECK_QUERY_COUNT
            if name in self._spec.exercises and is_allowed:
                self._evaluate_answer(name, is_check=True)
            return None
        with suppress(UnknownExerciseError):
            exercise = self._spec.find_exercise(name)
            executor = _RemoteExecutor(lambda request: self._call_answer(name, request))
            if name not in self._called_names and VERDICT_RANKS[compute_verdict(exercise, executor)]:
                return ["student", None]
            # An instructor's own reference is never sent.
            if (path := get_import_path(exercise.reference)) and path.startswith("actlab."):
                return ["stand-in" if name in self._spec.exercises else "library", path]
        return None

    @contextmanager
    def _track_location(self, key: tuple[Any, ...]) -> Generator[ExceptionInfo | None]:
        """Attribute incidents and a termination to `key`. Yield an error if it terminated a worker before."""
        self._collect_incidents()
        previous_key, self.active_key = self.active_key, key
        if cause := self._terminations.get(key):
            self.result.terminations[key[0]] = cause
        elif self._worker.cpu_seconds > self._max_cpu_seconds:
            raise WorkerTerminatedError("cpu")
        yield _TERMINATION_ERRORS[cause] if cause else None
        # Not in a `finally` block: after a termination, `active_key` must identify its cause.
        self._collect_incidents()
        self.active_key = previous_key

    def _collect_incidents(self) -> None:
        if self._worker.incidents:
            self.result.incidents[self.active_key[0]] += self._worker.incidents
            self._worker.incidents.clear()
