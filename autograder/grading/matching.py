"""Which submitted notebooks are attempts at which notebook of the assignment."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.grading.attempt import Attempt
from autograder.grading.contents import SubmittedNotebookFile
from autograder.grading.notebook_spec import NotebookSpec


@dataclass(frozen=True)
class NotebookMatches:
    # The attempts that have answers, without duplicates.
    solved: list[Attempt]
    blank: list[Attempt]
    # The answers are in another chapter's notebook.
    is_in_other_chapter: bool = False


def match_notebooks(spec: NotebookSpec, files: Sequence[SubmittedNotebookFile]) -> NotebookMatches:
    attempts = [Attempt(spec, file) for file in files]
    copies = [attempt for attempt in attempts if _is_copy_of_spec(attempt)]
    # A note added to an otherwise blank copy does not compete with solved exercises.
    solved = [copy for copy in copies if any(copy.answer_digests[name] for name in spec.exercises)]
    others = [attempt for attempt in attempts if attempt not in copies and _defines_answer(attempt)]
    is_in_other_chapter = bool(others) and not solved
    solved = solved or [copy for copy in copies if any(copy.answer_digests.values())]
    blank = [copy for copy in copies if copy not in solved]
    distinct_attempts: dict[tuple[str, ...], Attempt] = {}
    for attempt in others if is_in_other_chapter else solved:
        distinct_attempts.setdefault(tuple(attempt.answer_digests.values()), attempt)
    return NotebookMatches(list(distinct_attempts.values()), blank, is_in_other_chapter)


def _is_copy_of_spec(attempt: Attempt) -> bool:
    spec = attempt.spec
    ids = {id for cell in attempt.cells for id in cell.ids}
    checked_names = {name for analysis in attempt.analyses.values() for name in analysis.checked_names}
    if (ids | checked_names) & spec.exercises.keys():
        return True
    if not spec.exercises:
        return 2 * sum(map(spec.is_unmodified, attempt.cells)) > len(spec.source.content.cells)
    # With no sign of any chapter left, its definitions decide.
    return not checked_names and attempt.file.notebook.chapter in ("", spec.name) and _defines_answer(attempt)


def _defines_answer(attempt: Attempt) -> bool:
    return any(analysis.defined_names & attempt.assigned_names for analysis in attempt.analyses.values())
