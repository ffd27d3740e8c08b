"""`check` for test cells, and `your`, which passes the student's functions to explorers."""

import sys
from dataclasses import replace
from functools import partial
from typing import Any

from actlab.activations import ACTIVATIONS, Activation
from actlab.language import localize_text
from actlab.live.code_version import CodeVersion
from actlab.live.guard import set_exception_explainer
from actlab.live.notebook_state import format_stale_message, get_notebook_state, get_shell
from actlab.resolved_function import LiveFunction, ResolvedFunction
from actlab.workspace.answer_module import ANSWER_MODULE_FILENAME, ANSWER_MODULE_NAME
from autograder import exercises
from autograder.checking.evaluation import evaluate_answer
from autograder.checking.rendering import render_html, render_text
from autograder.checking.result import CheckResult
from autograder.execution.calls import LocalExecutor
from autograder.exercise import POINTS
from autograder.jupyter.answer_cells import AnswerCellTracker
from autograder.jupyter.answer_resolver import PASSING_VERDICTS, AnswerResolver
from autograder.jupyter.check_outputs import CheckOutputs
from autograder.jupyter.figure_errors import explain_exception
from autograder.jupyter.saved_answers import SavedAnswers

# nbgrader needs an error output to give zero points. It repeats the verdict, so it is hidden.
_HIDE_ERROR_STYLE = (
    "<style>.jp-OutputArea-child:has(.actlab-check) + "
    ".jp-OutputArea-child:has([data-mime-type='application/vnd.jupyter.stderr']) {display: none}</style>"
)
_HIDDEN_RESULT_HTML = (
    '<span class="actlab-score"></span><style>.jp-OutputArea-child:has(.actlab-score) {display: none}</style>'
)

_hidden_seed: int | None = None


class NoPoints(Exception):
    """Displayed as an error output, never raised, to make nbgrader score a test cell zero."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


_answer_cell_tracker = AnswerCellTracker()
_saved_answers: SavedAnswers | None = None
_check_outputs: CheckOutputs | None = None
if _state := get_notebook_state():
    _answer_cell_tracker.track_cells(_state)
    _saved_answers, _check_outputs = SavedAnswers(_state), CheckOutputs(_state, _answer_cell_tracker)
_resolver = AnswerResolver(_answer_cell_tracker, _saved_answers)
set_exception_explainer(explain_exception)


def examine(name: str, function: Any, seed: int | None = None) -> CheckResult:
    """Evaluate `function` as the answer to exercise `name`. Without `seed`, the visible inputs are used."""
    find_exercise = exercises.find_exercise
    return evaluate_answer(find_exercise(name), LocalExecutor(function), seed, find_exercise=find_exercise)


def use_hidden_inputs(seed: int) -> None:
    """Make only the next `check` generate its inputs from `seed`."""
    global _hidden_seed
    _hidden_seed = seed


def check(name: str, function: Any, points: float = POINTS) -> None:
    """Show the verdict and give nbgrader its share of the cell's `points`, without stopping "Run All"."""
    global _hidden_seed
    seed, _hidden_seed = _hidden_seed, None
    with _resolver.mark_evaluation(name):
        result = _answer_cell_tracker.detect_stale_definition(name, function) or examine(name, function, seed)
    if _check_outputs is None:
        print(render_text(result, points))
        return
    shell, version = get_shell(), None
    if _saved_answers and _saved_answers.is_active and shell.user_ns.get(name) is function:
        version = CodeVersion(shell.user_ns, name)
        notes = _list_version_notes(version, result) + _save_accepted_answer(_saved_answers, result)
        result = replace(result, message="\n".join(filter(None, [result.message, *notes])))
    text = render_text(result, points)
    data = {"text/plain": text, "text/html": render_html(result, points=points)}
    metadata = {"exercise": name, "verdict": result.verdict, "mistake": result.mistake}
    if answer_digest := _answer_cell_tracker.source_digests.get(name):
        metadata["answer_digest"] = answer_digest
    if result.verdict != "right":
        metadata["message"] = result.message.partition("\n")[0]
    if result.verdict == "right":
        _check_outputs.publish_output(data, metadata, version)
    elif result.verdict == "fragile":
        # Partial credit is the cell's result, a bare float. A result cannot be marked as outdated later.
        score = {"text/plain": str(float(result.share * points))}
        if version:
            _check_outputs.publish_output(data, metadata, version)
            _display_cell_result(shell, score | {"text/html": _HIDDEN_RESULT_HTML}, {})
        else:
            _display_cell_result(shell, data | score, {"actlab": metadata})
    else:
        data["text/html"] += _HIDE_ERROR_STYLE
        _check_outputs.publish_output(data, metadata, version)
        shell.showtraceback((NoPoints, NoPoints(text.partition("\n")[0]), None))


def _display_cell_result(shell: Any, data: dict[str, str], metadata: dict[str, Any]) -> None:
    """Display `data` as the cell's result, without modifying `_` or `Out`."""
    display_hook = shell.displayhook
    display_hook.start_displayhook()
    display_hook.write_output_prompt()
    display_hook.write_format_data(data, metadata)
    display_hook.finish_displayhook()


def _save_accepted_answer(saved_answers: SavedAnswers, result: CheckResult) -> list[str]:
    """Save the checked answer if it passes, and return any message on why that failed."""
    if exercises.find_exercise(result.exercise).is_personal:
        return []
    is_passing = result.verdict in PASSING_VERDICTS
    if _state and _resolver.discard_contradicted_result(result.exercise, is_passing):
        _state.has_changes = True
    # A verdict with a mistake may rely on the library's version of a faulty earlier answer.
    if is_passing and (result.mistake is None or your(result.exercise).origin == "student"):
        return [saved_answers.save_answer(result.exercise)]
    return []


def _list_version_notes(version: CodeVersion, result: CheckResult) -> list[str]:
    """Return a paragraph for each reason why the notebook may be graded differently from `result`."""
    notes = []
    if version.stale_names and result.mistake != "syntax_error":
        notes.append(format_stale_message(version.stale_names[0]))
    if result.verdict in PASSING_VERDICTS and ANSWER_MODULE_NAME in version.module_names:
        notes.append(
            localize_text(
                "It calls code from `{file}`, but only notebooks are graded. Copy that code into this "
                'notebook, or call it as `your("name")`.',
                "Wywołuje ona kod z `{file}`, a oceniane są tylko notatniki. Skopiuj ten kod do tego "
                'notatnika albo wywołaj go jako `your("nazwa")`.',
                file=ANSWER_MODULE_FILENAME,
            )
        )
    return notes


def _get_notebook_namespace() -> dict[str, Any]:
    if shell := get_shell():
        return shell.user_ns
    frame: Any = sys._getframe()
    while frame.f_globals is globals():
        frame = frame.f_back
    return frame.f_globals


def your(name: str) -> ResolvedFunction:
    """Return a function that always calls the student's current `name` if it passes, else the library's.

    If the notebook does not define `name`, the answer in my_answers.py is used.
    """
    exercise, namespace = exercises.find_exercise(name), _get_notebook_namespace()
    if exercise.is_personal:
        raise exercises.UnknownExerciseError(
            localize_text(
                "The library has no version of `{name}`. Call your own function by its name.",
                "W bibliotece nie ma funkcji `{name}`. Wywołaj własną funkcję po nazwie.",
                name=name,
            )
        )
    function = LiveFunction(name, partial(_resolver.resolve_answer, exercise, namespace))
    function.resolve()
    return function


def your_activation(name: str) -> Activation:
    """Return the library's activation `name`, with its function and derivative resolved by `your`."""
    if name not in ACTIVATIONS:
        raise exercises.UnknownExerciseError(
            localize_text(
                "There is no activation named {name!r}. Choose from: {names}.",
                "Nie ma funkcji aktywacji o nazwie {name!r}. Do wyboru są: {names}.",
                name=name,
                names=", ".join(ACTIVATIONS),
            )
        )
    activation = ACTIVATIONS[name]
    return replace(activation, function=your(name), derivative=your(activation.derivative.__name__))
