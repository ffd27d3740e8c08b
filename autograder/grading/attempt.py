"""One submitted notebook, read as an attempt at one notebook of the assignment."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from actlab.files.notebook import Cell
from autograder.grading.cell_analysis import CellAnalysis, DependencyGraph, analyze_cell
from autograder.grading.contents import SubmittedNotebookFile
from autograder.grading.notebook_spec import NotebookSpec, normalize_whitespace


@dataclass(frozen=True, eq=False)
class Attempt:
    spec: NotebookSpec
    file: SubmittedNotebookFile

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.file.notebook.cells

    @cached_property
    def analyses(self) -> dict[int, CellAnalysis]:
        """By cell index, the code cells and the released code cells that were turned into text."""
        analyses = {i: analyze_cell(cell.source) for i, cell in enumerate(self.cells) if cell.kind == "code"}
        assigned_names = {name for analysis in analyses.values() for name in analysis.assigned_names}
        code_ids = {id for cell in self.spec.blank_cells if cell.kind == "code" for id in cell.ids}
        for index, cell in enumerate(self.cells):
            # An answer cell's id is its function's name. A code cell that answers that exercise wins.
            if cell.kind != "code" and cell.ids & code_ids and not cell.ids & assigned_names:
                analyses[index] = analyze_cell(cell.source)
        return dict(sorted(analyses.items()))

    @cached_property
    def dependencies(self) -> DependencyGraph:
        return DependencyGraph(self.analyses, self.spec.exercises)

    @cached_property
    def assigned_names(self) -> set[str]:
        """The exercises whose names the student's own cells assign."""
        return self.spec.exercises.keys() & {
            name
            for index, analysis in self.analyses.items()
            if not self.spec.is_demonstration(self.cells[index])
            for name in analysis.assigned_names
        }

    @cached_property
    def answer_cells(self) -> dict[str, list[Cell]]:
        """By exercise name or answer cell id, the cells of that answer; none if it is untouched."""
        return {name: self._find_code_cells(name) for name in self.spec.exercises} | {
            cell_id: self._find_manual_answer_cells(cell_id) for cell_id in self.spec.manual_answer_cells
        }

    @cached_property
    def answer_digests(self) -> dict[str, str]:
        """Keyed like `answer_cells`. Layout and comments do not change a digest; no answer gives ""."""
        digests = {}
        for key, cells in self.answer_cells.items():
            texts = [
                analyze_cell(cell.source).normalized_source
                if key in self.spec.exercises
                else normalize_whitespace(cell.source) + "".join(image.base64 for image in cell.images)
                for cell in cells
            ]
            text = "\n".join(texts).encode("utf-8", "replace")
            digests[key] = hashlib.sha256(text).hexdigest() if text.strip() else ""
        return digests

    def _find_code_cells(self, name: str) -> list[Cell]:
        indices = {*self.dependencies.find_cell_indices([name])}
        indices |= {index for index in self.analyses if name in self.cells[index].ids}
        cells = (self.cells[index] for index in sorted(indices))
        return [
            cell for cell in cells if not (self.spec.is_unmodified(cell) or self.spec.is_demonstration(cell))
        ]

    def _find_manual_answer_cells(self, cell_id: str) -> list[Cell]:
        """Return the answer cell and the cells added right below it, or else the text added anywhere."""
        spec = self.spec
        reserved_ids = {*spec.manual_answer_cells, *spec.exercises, *spec.source.other_tests}
        expects_code = spec.manual_answer_cells[cell_id].cell_type == "code"
        answer_cells, other_cells, is_below_answer = [], [], False
        for index, cell in enumerate(self.cells):
            if cell_id in cell.ids:
                is_below_answer = True
                if cell.images or not spec.is_unmodified(cell):
                    answer_cells.append(cell)
            elif cell.source.strip():
                analysis = self.analyses.get(index)
                is_added = not (
                    spec.is_unmodified(cell)
                    or spec.is_demonstration(cell)
                    or cell.ids & reserved_ids
                    or (analysis and analysis.assigned_names & spec.exercises.keys())
                )
                is_below_answer &= is_added
                if is_below_answer:
                    answer_cells.append(cell)
                elif is_added and (
                    analysis is not None if expects_code else analysis is None or analysis.may_be_prose
                ):
                    other_cells.append(cell)
        has_answer_cell = any(cell_id in cell.ids for cell in self.cells)
        return answer_cells or ([] if expects_code and has_answer_cell else other_cells)
