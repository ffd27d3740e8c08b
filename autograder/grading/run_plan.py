"""The steps of a notebook's run: as a kernel would run it, or with a student's usual accidents repaired."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from autograder.grading.attempt import Attempt
from autograder.grading.cell_analysis import analyze_cell


@dataclass(frozen=True)
class Step:
    # None for a cell that the submission lacks.
    cell_index: int | None
    # Empty for an unmodified check cell, which only evaluates `checked_names`.
    source: str
    checked_names: frozenset[str] = frozenset()
    # The grade_id of an ordinary nbgrader test cell.
    test_id: str | None = None
    # Run each top-level statement separately, so that an error ends only that statement.
    is_split: bool = False
    skipped_statement_indices: frozenset[int] = frozenset()


def plan_standard_run(attempt: Attempt) -> list[Step]:
    """Return every code cell, whole and in order, except the demonstrations that no other cell needs."""
    return list(_list_steps(attempt, [i for i in attempt.analyses if attempt.cells[i].kind == "code"]))


def plan_repaired_run(attempt: Attempt, failed_cell_indices: Collection[int | None]) -> list[Step]:
    """Return the standard plan, with these repairs.

    A deleted setup cell is restored, code that was turned into text runs, a cell in `failed_cell_indices`
    continues after its error, and an untouched stub does not replace an answer.
    """
    steps = list(_list_steps(attempt, attempt.analyses))
    setup_cell = next((cell for cell in attempt.spec.blank_cells if cell.kind == "code"), None)
    if setup_cell and not any(step.source.strip() == setup_cell.source.strip() for step in steps):
        steps.insert(0, Step(None, setup_cell.source))
    assigned_names: set[str] = set()
    for index, step in enumerate(steps):
        analysis = analyze_cell(step.source)
        assigned_names |= analysis.assigned_names
        stub_indices = frozenset(i for i, name in analysis.stub_names.items() if name in assigned_names)
        if not step.test_id and (stub_indices or step.cell_index in failed_cell_indices):
            steps[index] = replace(step, is_split=True, skipped_statement_indices=stub_indices)
    return steps


def _list_steps(attempt: Attempt, cell_indices: Collection[int]) -> Iterator[Step]:
    spec = attempt.spec
    skipped_indices = _find_unused_demonstrations(attempt)
    locked_sources = dict(spec.locked_sources)

    def create_locked_step(cell_index: int | None, grade_id: str) -> Step:
        test_id = grade_id if grade_id in spec.source.other_tests else None
        return Step(cell_index, locked_sources.pop(grade_id), test_id=test_id)

    for index in cell_indices:
        cell = attempt.cells[index]
        checked_names = frozenset(spec.exercises.keys() & attempt.analyses[index].checked_names)
        if grade_id := min(cell.ids & locked_sources.keys(), default=None):
            yield create_locked_step(index, grade_id)
        elif checked_names and spec.is_unmodified(cell):
            yield Step(index, "", checked_names)
        elif index not in skipped_indices:
            checked_names |= {
                exercise.name for exercise in spec.source.exercises if exercise.check_id in cell.ids
            }
            yield Step(index, cell.source, checked_names)
    yield from [create_locked_step(None, grade_id) for grade_id in list(locked_sources)]


def _find_unused_demonstrations(attempt: Attempt) -> set[int]:
    analyses = attempt.analyses
    unused_indices = {index for index in analyses if attempt.spec.is_demonstration(attempt.cells[index])}
    read_names = set(attempt.spec.exercises)
    new_analyses = [analyses[index] for index in analyses.keys() - unused_indices]
    new_analyses += map(analyze_cell, attempt.spec.locked_sources.values())
    while new_analyses:
        read_names.update(*(analysis.read_names for analysis in new_analyses))
        used_indices = {index for index in unused_indices if analyses[index].bound_names & read_names}
        unused_indices -= used_indices
        new_analyses = [analyses[index] for index in used_indices]
    return unused_indices
