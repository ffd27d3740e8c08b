"""From the runs of one attempt to its answers' grades, notes and review reasons."""

import re
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec import structs
from nbformat.v4 import new_code_cell, new_output
from nbgrader.utils import determine_grade

from actlab.files.archive import FileEntry
from actlab.files.notebook import Cell
from autograder.checking.rendering import render_html
from autograder.checking.result import VERDICT_RANKS
from autograder.grading import messages
from autograder.grading.attempt import Attempt
from autograder.grading.cell_analysis import analyze_cell
from autograder.grading.notebook_run import Location, RunResult, run_plan
from autograder.grading.notebook_spec import NotebookSpec, personalize_spec
from autograder.grading.record import AnswerGrade, flag_for_review
from autograder.grading.run_plan import plan_repaired_run, plan_standard_run
from autograder.grading.student_numbers import read_student_number
from autograder.sandbox import limits
from autograder.sandbox.launcher import Launcher

MAX_ANSWER_LENGTH = 20_000
MAX_IMAGE_LENGTH = 14_000_000
_IMAGE_URL = re.compile(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/=]+")


@dataclass(frozen=True)
class AttemptGrade:
    attempt: Attempt
    answers: list[AnswerGrade]
    notes: list[str]

    @property
    def score(self) -> float:
        return sum(answer.score or 0.0 for answer in self.answers)


def create_unscored_answers(spec: NotebookSpec) -> list[AnswerGrade]:
    source = spec.source
    answers = [AnswerGrade(spec.name, e.name, e.check_id, e.points, True) for e in source.exercises]
    points_by_id = source.manual_points | source.other_tests
    for cell_id in dict.fromkeys([*spec.manual_answer_cells, *points_by_id]):
        grade_id, points = cell_id if cell_id in points_by_id else None, points_by_id.get(cell_id, 0.0)
        answers.append(AnswerGrade(spec.name, cell_id, grade_id, points, False, None if points else 0.0))
    return answers


def grade_attempt(
    launcher: Launcher, attempt: Attempt, files: Sequence[FileEntry], support_files: Sequence[FileEntry]
) -> AttemptGrade:
    """Run `attempt` as a kernel would and, if that loses points, with repairs. The better result counts.

    As in nbgrader, one of `support_files` replaces the submitted file of the same name.
    """
    if attempt.spec.source.variant_key:
        if (student_number := read_student_number(attempt.file.notebook)) is None:
            answers = _AttemptGrader(attempt, [], []).list_unscored_answers()
            return AttemptGrade(attempt, flag_for_review(answers, messages.STUDENT_NUMBER_INVALID()), [])
        attempt = replace(attempt, spec=personalize_spec(attempt.spec, student_number))
    directory_parts = attempt.file.directory_parts
    support_files = [replace(file, parts=(*directory_parts, *file.parts)) for file in support_files]
    submitted_files = {file.parts: file for file in files}
    replaced_names = [
        file.name
        for file in support_files
        if (submitted := submitted_files.get(file.parts))
        and (submitted.size != file.size or submitted.read() != file.read())
    ]
    scratch_files = [*files, *support_files]
    steps = plan_standard_run(attempt)
    runs = [run_plan(launcher, attempt, steps, scratch_files)]
    grade = _AttemptGrader(attempt, runs, replaced_names).compute_grade()
    if lost_answers := [answer for answer in grade.answers if answer.score not in (None, answer.points)]:
        relevant_indices = {index for answer in lost_answers for index in _find_dependencies(attempt, answer)}
        repaired_steps = plan_repaired_run(attempt, relevant_indices & runs[0].cell_errors.keys())
        if repaired_steps != steps:
            runs.append(run_plan(launcher, attempt, repaired_steps, scratch_files))
            grade = _AttemptGrader(attempt, runs, replaced_names).compute_grade()
    return grade


def _find_dependencies(attempt: Attempt, answer: AnswerGrade) -> list[int]:
    """Return the indices of the cells that may affect `answer`."""
    test_source = attempt.spec.locked_sources.get(answer.cell_id, "")
    indices = attempt.dependencies.find_cell_indices([answer.cell_id, *analyze_cell(test_source).read_names])
    return sorted({*indices, *(i for i in attempt.analyses if answer.cell_id in attempt.cells[i].ids)})


class _AttemptGrader:
    def __init__(self, attempt: Attempt, runs: Sequence[RunResult], replaced_names: Collection[str]) -> None:
        self._attempt, self._spec, self._replaced_names = attempt, attempt.spec, replaced_names
        # The repaired run comes first, so that it wins a tie: its messages are about the answer itself.
        self._runs = runs[::-1]
        self._notes: list[str] = []

    def list_unscored_answers(self) -> list[AnswerGrade]:
        """Return each answer with the student's code or text."""
        answers = []
        for answer in create_unscored_answers(self._spec):
            key = self._find_answer_key(answer)
            answer = structs.replace(answer, digest=self._attempt.answer_digests.get(key, ""))
            answers.append(_attach_cells(answer, self._attempt.answer_cells.get(key, [])))
        return answers

    def compute_grade(self) -> AttemptGrade:
        answers = [self._grade_answer(answer) for answer in self.list_unscored_answers()]
        for location, cause in (item for run in self._runs for item in run.terminations.items()):
            description = messages.TERMINATION_CAUSES[cause]
            if isinstance(location, int):
                note = messages.CELL_TERMINATED(
                    notebook=self._spec.name, cell=location + 1, cause=description
                )
                self._notes.append(note)
        output_length = max(self._runs[0].output_length, self._attempt.file.notebook.max_output_length)
        if output_length > limits.MAX_OUTPUT_LENGTH:
            self._notes.append(messages.OUTPUT_TRUNCATED(notebook=self._spec.name))
        return AttemptGrade(self._attempt, answers, list(dict.fromkeys(self._notes)))

    def _grade_answer(self, answer: AnswerGrade) -> AnswerGrade:
        if answer.is_exercise:
            answer = self._grade_exercise(answer)
        elif answer.cell_id in self._spec.source.other_tests:
            answer = self._grade_test(answer)
        else:
            is_blank = answer.cell_id in self._spec.manual_answer_cells and not answer.digest
            return structs.replace(answer, score=0.0) if is_blank else answer
        if answer.score == answer.points or answer.mistake == "borrowed":
            return answer
        cause = next(self._list_sandbox_causes(answer), None)
        reasons = [messages.SANDBOX_INCIDENT(name=answer.cell_id, cause=cause)] if cause else []
        return structs.replace(answer, review_reasons=(*answer.review_reasons, *reasons))

    def _find_answer_key(self, answer: AnswerGrade) -> str:
        """Return `answer`'s key in `Attempt.answer_cells`: for a test, the nearest answer cell above it."""
        answer_key = ""
        for cell in self._spec.source.content.cells:
            metadata = cell.metadata.get("nbgrader", {})
            if metadata.get("solution") and cell.cell_type == "code":
                answer_key = metadata["grade_id"]
            if metadata.get("grade_id") == answer.cell_id and answer.cell_id in self._spec.source.other_tests:
                return answer_key
        return answer.cell_id

    def _grade_exercise(self, answer: AnswerGrade) -> AnswerGrade:
        name = answer.cell_id
        outcomes = [run.answers[name] for run in self._runs]
        outcome = max(outcomes, key=lambda outcome: outcome.result.share if outcome.result else -1)
        if (result := outcome.result) is None:
            return structs.replace(answer, score=0.0, verdict="missing")
        rank, reasons = VERDICT_RANKS[result.verdict], []
        saved_verdicts = self._attempt.file.notebook.saved_verdicts
        if any(outcome.superseded_rank > rank for outcome in outcomes):
            reasons.append(messages.REDEFINED(name=name))
        elif any(
            saved.exercise == name and VERDICT_RANKS.get(saved.verdict, 0) > rank for saved in saved_verdicts
        ):
            reasons.append(messages.SAVED_VERDICT_BETTER(name=name))
        if result.mistake == "borrowed":
            self._notes.append(messages.BORROWED(name=name, path=outcome.borrowed_path))
        elif outcome.is_name_reused and rank:
            self._notes.append(messages.NAME_REUSED(name=name))
        elif result.mistake == "unfinished" and name in self._attempt.assigned_names:
            self._notes.append(messages.RAISE_LEFT_IN(name=name))
        if result.verdict != "right":
            self._notes += list(self._describe_failed_dependencies(answer))[:2]
        html = ""
        if answer.text or rank:
            html = render_html(result, answer.points)
        return structs.replace(
            answer,
            score=result.share * answer.points,
            verdict=result.verdict,
            mistake=result.mistake,
            message=result.message,
            html=html,
            review_reasons=tuple(reasons),
        )

    def _grade_test(self, answer: AnswerGrade) -> AnswerGrade:
        """Score an ordinary test cell with nbgrader's own rule, from the outputs that it produced."""
        grades = []
        for result in filter(None, (run.tests.get(answer.cell_id) for run in self._runs)):
            cell = new_code_cell(metadata={"nbgrader": {"grade": True, "points": answer.points}})
            message = messages.TEST_PASSED()
            if result.error or result.stderr_length:
                cell.outputs.append(new_output("stream", name="stderr"))
                message = messages.TEST_FAILED(error=result.error.type if result.error else "stderr")
            elif result.result_text:
                cell.outputs.append(new_output("execute_result", {"text/plain": result.result_text}))
            try:
                score = determine_grade(cell)[0]
            except ValueError:
                reason = messages.TEST_SCORE_TOO_HIGH(name=answer.cell_id)
                return structs.replace(answer, review_reasons=(reason,))
            is_partial = score < answer.points and not cell.outputs[0].get("name")
            grades.append(structs.replace(answer, score=score, message="" if is_partial else message))
        return max(grades, key=lambda grade: grade.score or 0.0, default=structs.replace(answer, score=0.0))

    def _describe_failed_dependencies(self, answer: AnswerGrade) -> Iterator[str]:
        run = self._runs[0]
        for index in _find_dependencies(self._attempt, answer):
            if index in run.cell_errors and index not in run.terminations:
                error_type = run.cell_errors[index].type
                yield messages.DEPENDS_ON_FAILED_CELL(name=answer.cell_id, cell=index + 1, error=error_type)

    def _list_sandbox_causes(self, answer: AnswerGrade) -> Iterator[str]:
        """Yield whatever may have cost `answer` points here, but not on the student's computer."""
        indices = _find_dependencies(self._attempt, answer)
        # None stands for the cells that the run added, such as a deleted test cell.
        locations: list[Location] = [answer.cell_id, *indices, None]
        python_version = self._attempt.file.notebook.python_version
        is_newer = tuple(map(int, re.findall(r"\d{1,3}", python_version)[:2])) > sys.version_info[:2]
        for run in self._runs:
            for location in locations:
                if location in run.terminations:
                    yield messages.TERMINATION_CAUSES[run.terminations[location]]()
                yield from run.incidents.get(location, ())
            errors = [run.cell_errors[index] for index in indices if index in run.cell_errors]
            if is_newer and any(error.type == "SyntaxError" for error in errors):
                yield messages.NEWER_PYTHON(version=python_version[:12])
            if not run.is_complete:
                yield messages.RUN_INCOMPLETE()
        if answer.text:
            yield from (messages.FILE_REPLACED(file=name) for name in self._replaced_names)


def _attach_cells(answer: AnswerGrade, cells: Sequence[Cell]) -> AnswerGrade:
    """Return `answer` with the text and the pictures of `cells`, within limits."""
    text = "\n\n".join(cell.source.strip("\n") for cell in cells)
    if len(text) > MAX_ANSWER_LENGTH:
        text = text[:MAX_ANSWER_LENGTH] + messages.TEXT_TRUNCATED()
    image_urls, remaining_length = [], MAX_IMAGE_LENGTH
    for image in (image for cell in cells for image in cell.images):
        url = f"data:{image.media_type};base64,{''.join(image.base64.split())}"
        if len(url) <= remaining_length and _IMAGE_URL.fullmatch(url):
            image_urls.append(url)
            remaining_length -= len(url)
        elif not text.endswith(messages.IMAGE_OMITTED()):
            text += messages.IMAGE_OMITTED()
    is_code = bool(cells) and all(cell.kind == "code" for cell in cells)
    return structs.replace(answer, text=text, image_urls=tuple(image_urls), is_code=is_code)
