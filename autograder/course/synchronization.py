"""Updating the gradebook to an assignment's current cells, also when it already has submissions."""

from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbgrader import api
from sqlalchemy.orm import Session

from actlab.grouping import group_by_key
from autograder.course.database import back_up_database
from autograder.course.model import Assignment
from autograder.course.rollback import create_directory

# The notebook's name, the cell's class and its grade_id. A written answer has two such cells.
type CellKey = tuple[str, type, str]


@dataclass(frozen=True)
class GradebookChanges:
    # Whether existing submissions were graded with other cells or other points.
    needs_regrading: bool
    # The previous gradebook, if a removed cell had a manual score, extra credit or a comment.
    backup_path: Path | None


def synchronize_gradebook(
    assignment: Assignment, generated: api.Assignment, due_date: datetime | None
) -> GradebookChanges:
    """Give `assignment` the notebooks and cells of `generated`, a row of another database.

    Remaining cells keep their grades and comments. All changes are one transaction.
    """
    with assignment.course.open_gradebook() as gradebook, ExitStack() as rollback:
        session = gradebook.db
        stored = session.query(api.Assignment).filter_by(name=assignment.name).one_or_none()
        if stored is None:
            session.add(stored := api.Assignment(assignment.name, course_id=gradebook.course_id))
        stored_cells, new_cells = _index_cells(stored), _index_cells(generated)
        needs_regrading = bool(stored.submissions) and _get_points(stored_cells) != _get_points(new_cells)
        renames = _find_renamed_notebooks(stored, generated)
        old_cells = {
            (renames.get(name, name), kind, id): cell for (name, kind, id), cell in stored_cells.items()
        }
        removed_cells = [cell for key, cell in old_cells.items() if key not in new_cells]
        backup_path = None
        if any(map(_has_manual_grading, removed_cells)):
            create_directory(assignment.results_directory, rollback)
            backup_path = assignment.results_directory / f"gradebook-{datetime.now():%Y%m%d-%H%M%S-%f}.db"
            rollback.callback(backup_path.unlink, missing_ok=True)
            back_up_database(session, backup_path)
        for notebook in stored.notebooks:
            notebook.name = renames.get(notebook.name, notebook.name)
        for cell in removed_cells:
            _delete_rows(session, [*(cell.grades or ()), *(cell.comments or ()), cell])
        notebooks = _synchronize_notebooks(session, stored, generated)
        for key, new_cell in new_cells.items():
            cell = old_cells.get(key) or _add_cell(session, notebooks[key[0]], new_cell)
            if not isinstance(cell, api.SolutionCell):
                cell.max_score, cell.cell_type = new_cell.max_score, new_cell.cell_type
        if due_date:
            # The gradebook stores naive UTC.
            stored.duedate = due_date.astimezone(UTC).replace(tzinfo=None)
        session.commit()
        rollback.pop_all()
    return GradebookChanges(needs_regrading, backup_path)


def _index_cells(assignment: api.Assignment) -> dict[CellKey, api.BaseCell]:
    return {
        (notebook.name, type(cell), cell.name): cell
        for notebook in assignment.notebooks
        for cell in (*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells)
    }


def _find_renamed_notebooks(stored: api.Assignment, generated: api.Assignment) -> dict[str, str]:
    """Return the new name of each removed notebook whose cells are those of exactly one added notebook."""

    def group_by_cells(assignment: api.Assignment, other: api.Assignment) -> dict[frozenset[Any], list[str]]:
        other_names = {notebook.name for notebook in other.notebooks}
        keys = group_by_key(
            (key[0], key[1:]) for key in _index_cells(assignment) if key[0] not in other_names
        )
        return group_by_key((frozenset(cell_keys), name) for name, cell_keys in keys.items())

    removed, added = group_by_cells(stored, generated), group_by_cells(generated, stored)
    return {
        names[0]: added[cells][0] for cells, names in removed.items() if len(names) == len(added[cells]) == 1
    }


def _get_points(cells: dict[CellKey, api.BaseCell]) -> dict[CellKey, float | None]:
    return {key: getattr(cell, "max_score", None) for key, cell in cells.items()}


def _has_manual_grading(cell: api.BaseCell) -> bool:
    has_score = any(grade.manual_score is not None or grade.extra_credit for grade in cell.grades or ())
    return has_score or any(comment.manual_comment for comment in cell.comments or ())


def _delete_rows(session: Session, rows: list[Any]) -> None:
    for row in rows:
        session.delete(row)
    session.flush()


def _synchronize_notebooks(
    session: Session, stored: api.Assignment, generated: api.Assignment
) -> dict[str, api.Notebook]:
    """Add and delete notebooks, replace their source cells, and return them by name."""
    old_notebooks = {notebook.name: notebook for notebook in stored.notebooks}
    _delete_rows(session, [cell for notebook in stored.notebooks for cell in notebook.source_cells])
    session.expire_all()  # Loaded collections still hold the deleted rows.
    notebooks = {}
    for new_notebook in generated.notebooks:
        if (notebook := old_notebooks.pop(new_notebook.name, None)) is None:
            session.add(notebook := api.Notebook(name=new_notebook.name, assignment=stored))
            session.add_all(
                [api.SubmittedNotebook(notebook=notebook, assignment=row) for row in stored.submissions]
            )
        notebook.kernelspec = new_notebook.kernelspec
        for cell in new_notebook.source_cells:
            columns = {
                key: getattr(cell, key) for key in ("name", "cell_type", "locked", "source", "checksum")
            }
            session.add(api.SourceCell(notebook=notebook, **columns))
        notebooks[notebook.name] = notebook
    for notebook in old_notebooks.values():
        _delete_rows(session, [*notebook.submissions, notebook])
    return notebooks


def _add_cell(session: Session, notebook: api.Notebook, new_cell: api.BaseCell) -> api.BaseCell:
    """Add a cell like `new_cell`, with an unscored grade or an empty comment in each submission."""
    with session.no_autoflush:  # The caller has yet to set the cell's required columns.
        session.add(cell := type(new_cell)(id=api.new_uuid(), name=new_cell.name, notebook=notebook))
        for submitted_notebook in notebook.submissions:
            if not isinstance(cell, api.SolutionCell):
                session.add(api.Grade(cell=cell, notebook=submitted_notebook, needs_manual_grade=True))
            if not isinstance(cell, api.GradeCell):
                session.add(api.Comment(cell=cell, notebook=submitted_notebook))
    return cell
