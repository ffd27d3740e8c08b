"""Settings that keep stock nbgrader from leaking a secret or reporting a wrong score.

actlab_config.py loads this file. It needs only nbgrader and affects only this project's assignments.
Do not edit a course's copy: `autograder init`, `release` and `grade` replace it.
"""

import json
import math
import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import api
from nbgrader.plugins import CsvExportPlugin
from nbgrader.preprocessors import Execute, NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution
from traitlets.config.loader import LazyConfigValue

CHECK_CALL = "autograder.check("
POLICY_FILENAME = "actlab_policy.json"
# A shorter run of digits could match a part of a seed by chance.
MIN_REDACTED_DIGITS = 8
_SEED_STATEMENT = re.compile(r"^autograder\.use_hidden_inputs\(\d+\)$", re.MULTILINE)
_SEED_ARGUMENT = re.compile(r"(?<=use_hidden_inputs\()\d+")
_IMPORT_STATEMENT = re.compile(r"^(?:import|from) \w", re.MULTILINE)
_IMAGE_DEFINITION = re.compile(r"^ {0,3}(\[[^\]\n]+\]):\s*<?data:.*\n?", re.MULTILINE)


def has_checks(cells: Iterable[Any]) -> bool:
    """`cells` are a notebook's cells or the gradebook's source cells."""
    return any(CHECK_CALL in (cell.source or "") for cell in cells)


def list_source_cells(assignment: api.Assignment) -> list[api.SourceCell]:
    return [cell for notebook in assignment.notebooks for cell in notebook.source_cells]


def remove_unreferenced_images(notebook: NotebookNode) -> None:
    """nbgrader removes a solution's text, but not the image data that only this text referred to."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            continue
        text = _IMAGE_DEFINITION.sub("", cell.source).casefold()
        for definition in _IMAGE_DEFINITION.finditer(cell.source):
            if definition[1].casefold() not in text:
                cell.source = cell.source.replace(definition[0], "")
        for name in list(cell.get("attachments", ())):
            reference = rf"""attachment:{re.escape(unquote(name))}\s*(?:[)>"']|$)"""
            if not re.search(reference, unquote(cell.source), re.MULTILINE):
                del cell.attachments[name]


def read_late_policies(course_root: Path) -> dict[str, float]:
    """Return the percentage deducted per late day, by assignment, as `autograder release` stored it."""
    path = course_root / POLICY_FILENAME
    try:
        percents = json.loads(path.read_bytes())["late_percent_per_day"] if path.exists() else {}
        return {name: float(percent) for name, percent in percents.items()}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise OSError(f"{path}: {error!r}") from error


def compute_daily_penalty(percent_per_day: float, score: float, seconds_late: float) -> float:
    """Each day that has begun costs `percent_per_day` of `score`."""
    return score * min(1.0, math.ceil(seconds_late / 86_400) * percent_per_day / 100)


class ApplyDailyPenalty(NbGraderPreprocessor):
    """Replace the late plug-in's penalty in an assignment that has a daily rate."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        context = resources["nbgrader"]
        percent = read_late_policies(Path(self.parent.parent.coursedir.root)).get(context["assignment"])
        if percent is not None:
            with api.Gradebook(context["db_url"]) as gradebook:
                names = context["notebook"], context["assignment"], context["student"]
                notebook = gradebook.find_submission_notebook(*names)
                seconds_late = notebook.assignment.total_seconds_late
                notebook.late_submission_penalty = compute_daily_penalty(
                    percent, notebook.score, seconds_late
                )
                gradebook.db.commit()
        return nb, resources


class RemoveSolutionImages(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        if has_checks(nb.cells):
            remove_unreferenced_images(nb)
        return nb, resources


class ReconcileWithSource(NbGraderPreprocessor):
    """Adapt a submitted notebook to the current source, which may have changed since its release."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        context = resources["nbgrader"]
        with api.Gradebook(context["db_url"]) as gradebook:
            stored_notebook = gradebook.find_notebook(context["notebook"], context["assignment"])
            if not has_checks([*nb.cells, *list_source_cells(stored_notebook.assignment)]):
                return nb, resources
            reconcile_cells_with_gradebook(nb, stored_notebook)
        course = self.parent.parent.coursedir  # The parents are the exporter and the converter.
        source_directory = course.format_path(course.source_directory, ".", context["assignment"])
        if (source_path := Path(source_directory, f"{context['notebook']}.ipynb")).is_file():
            restore_setup_cells(nb, nbformat.reads(source_path.read_text(encoding="utf-8-sig"), 4))
        return nb, resources


def reconcile_cells_with_gradebook(submitted: NotebookNode, stored_notebook: api.Notebook) -> None:
    """nbgrader aborts on a cell whose grade_id or role the gradebook no longer has."""
    stored_ids = {cell.name for cell in stored_notebook.source_cells}
    ids_by_role = {
        role: {cell.name for cell in getattr(stored_notebook, f"{role}_cells")}
        for role in ("grade", "solution", "task")
    }
    for cell in submitted.cells:
        metadata = cell.metadata.get("nbgrader", {})
        if (grade_id := metadata.get("grade_id")) in stored_ids:
            metadata.update({role: grade_id in ids for role, ids in ids_by_role.items()})
            if metadata["grade"]:
                metadata.setdefault("points", 0)  # OverwriteCells sets the stored value.
        elif grade_id is not None:
            # A dropped answer still runs, because another answer may call it.
            if is_grade(cell) and not is_solution(cell):
                cell.source = ""
            del cell.metadata["nbgrader"]


def restore_setup_cells(submitted: NotebookNode, source: NotebookNode) -> None:
    """Prepend the import cells above the first answer of `source` that `submitted` would not run."""
    submitted_code = {cell.source for cell in submitted.cells if cell.cell_type == "code"}
    missing_cells = []
    for cell in source.cells:
        if is_solution(cell) or is_grade(cell):
            break
        is_setup = cell.cell_type == "code" and _IMPORT_STATEMENT.search(cell.source)
        # A release prepends an import guard to the setup cell.
        is_submitted = any(f"\n{code}".endswith(f"\n{cell.source}") for code in submitted_code)
        if is_setup and not is_submitted and "explorer" not in cell.metadata.get("tags", ()):
            missing_cells.append(nbformat.v4.new_code_cell(cell.source))
            if submitted.nbformat_minor < 5:  # Cell ids are valid from format 4.5.
                del missing_cells[-1]["id"]
    submitted.cells[:0] = missing_cells


class ExecuteWithoutSeedHistory(Execute):
    """Set each seed in a silent request, so that no traceback, history or log of a cell contains it."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        statement = _SEED_STATEMENT.search(cell.source) if is_grade(cell) and not is_solution(cell) else None
        # A seed applies to the next check, so it cannot move above an earlier check of this cell.
        if statement and statement.end() <= cell.source.find(CHECK_CALL):
            self.kc.execute(f"import autograder\n{statement[0]}", silent=True, stop_on_error=False)
            cell.source = cell.source.replace(statement[0], "# The seed is set outside this cell.", 1)
        return super().preprocess_cell(cell, resources, index)


class RedactSeeds(NbGraderPreprocessor):
    """Remove the seeds from feedback, also of a notebook that was autograded without these settings."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        context = resources["nbgrader"]
        with api.Gradebook(context["db_url"]) as gradebook:
            source_cells = list_source_cells(gradebook.find_assignment(context["assignment"]))
            seeds = {seed for cell in source_cells for seed in _SEED_ARGUMENT.findall(cell.source or "")}
        if seeds := {seed for seed in seeds if len(seed) >= MIN_REDACTED_DIGITS}:
            nb.cells = nbformat.from_dict(redact_seeds(nb.cells, seeds))
        return nb, resources


def redact_seeds(value: Any, seeds: set[str]) -> Any:
    """Replace each run of digits that contains a seed, or is a part of one, in every string of `value`."""

    def redact_digits(digits: re.Match[str]) -> str:
        return "…" if any(digits[0] in seed or seed in digits[0] for seed in seeds) else digits[0]

    match value:
        case str():
            return re.sub(rf"\d{{{MIN_REDACTED_DIGITS},}}", redact_digits, value)
        case list():
            return [redact_seeds(item, seeds) for item in value]
        case dict():
            return {key: redact_seeds(item, seeds) for key, item in value.items()}
    return value


class UnscoredAsEmptyExport(CsvExportPlugin):
    """nbgrader's CSV, with an empty raw_score and score for a submission that has no score yet."""

    to: str

    def export(self, gradebook: api.Gradebook) -> None:
        row_prefixes = tuple(
            f"{assignment.name},{assignment.duedate or ''},{submission.timestamp or ''},"
            f"{submission.student_id},"
            for assignment in gradebook.assignments
            if has_checks(list_source_cells(assignment))
            for submission in list_unscored_submissions(gradebook, assignment)
        )
        if not row_prefixes:
            super().export(gradebook)
            return
        output_path = self.to or "grades.csv"
        with TemporaryDirectory() as directory:
            self.to = str(Path(directory, "grades.csv"))
            super().export(gradebook)
            rows, self.to = Path(self.to).read_text().split("\n"), output_path
        for index, row in enumerate(rows):
            # nbgrader quotes no field, so only the numeric fields at the end can be split off.
            if row.startswith(row_prefixes):
                identity, _, penalty, _, max_score = row.rsplit(",", 4)
                rows[index] = f"{identity},,{penalty},,{max_score}"
        Path(output_path).write_text("\n".join(rows))
        self.log.info("Wrote %s, with empty scores for unscored submissions", output_path)


def list_unscored_submissions(
    gradebook: api.Gradebook, assignment: api.Assignment
) -> list[api.SubmittedAssignment]:
    has_score = api.Grade.auto_score.is_not(None) | api.Grade.manual_score.is_not(None)
    scored_ids = gradebook.db.query(api.SubmittedNotebook.assignment_id).join(api.Grade).filter(has_score)
    submissions = gradebook.db.query(api.SubmittedAssignment).filter_by(assignment_id=assignment.id)
    return submissions.filter(api.SubmittedAssignment.id.not_in(scored_ids)).all()


class _DefaultExportPlugin(LazyConfigValue):
    """Selects `UnscoredAsEmptyExport`, unless the course configures another plug-in."""

    def merge_into(self, other: Any) -> Any:
        return other

    def get_value(self, initial: Any) -> Any:
        return UnscoredAsEmptyExport


class _AutogradePreprocessors(LazyConfigValue):
    """The configured list, with `ExecuteWithoutSeedHistory` substituted for `Execute`."""

    def get_value(self, initial: Any) -> Any:
        return [ExecuteWithoutSeedHistory if item is Execute else item for item in super().get_value(initial)]


# nbgrader defines `c` when it loads this file as configuration.
if (c := globals().get("c")) is not None:
    c.GenerateAssignment.preprocessors.append(RemoveSolutionImages)
    c.Autograde.sanitize_preprocessors.prepend([ReconcileWithSource])
    c.Autograde.autograde_preprocessors = _AutogradePreprocessors()
    c.Autograde.autograde_preprocessors.append(ApplyDailyPenalty)
    c.GenerateFeedback.preprocessors.append(RedactSeeds)
    c.ExportApp.plugin_class = _DefaultExportPlugin()
