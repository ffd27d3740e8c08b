"""The output of a check in a kernel, and marking it when the checked code changes."""

from dataclasses import dataclass
from html import escape
from typing import Any
from uuid import uuid4

from actlab.language import localize_text
from actlab.live.code_version import CodeVersion
from actlab.live.notebook_state import NotebookState
from autograder.jupyter.answer_cells import AnswerCellTracker

# Matches no cell, so progress counts the answer as not checked. The grader still reads the saved verdict.
OUTDATED_DIGEST = "outdated"


@dataclass
class _CheckOutput:
    cell_id: str
    display_id: str
    data: dict[str, str]
    verdict_metadata: dict[str, Any]
    version: CodeVersion
    was_stale: bool
    is_outdated: bool = False


class CheckOutputs:
    def __init__(self, state: NotebookState, tracker: AnswerCellTracker) -> None:
        self._state, self._tracker = state, tracker
        self._outputs: list[_CheckOutput] = []
        state.listeners.append(self._update_outputs)
        state.shell.events.register("pre_run_cell", self._discard_cell_outputs)

    def publish_output(
        self, data: dict[str, str], verdict_metadata: dict[str, Any], version: CodeVersion | None
    ) -> None:
        """Display `data`. With `version`, mark the output whenever that is not the current version."""
        transient = None
        if version and (cell_id := self._state.current_cell_id):
            transient = {"display_id": uuid4().hex}
            was_stale = self._is_stale(verdict_metadata["exercise"])
            self._outputs.append(
                _CheckOutput(cell_id, transient["display_id"], data, verdict_metadata, version, was_stale)
            )
        self._state.shell.display_pub.publish(data, {"actlab": verdict_metadata}, transient=transient)

    def _is_stale(self, name: str) -> bool:
        return self._tracker.is_stale_definition(name, self._state.shell.user_ns.get(name))

    def _discard_cell_outputs(self, info: Any) -> None:
        self._outputs = [output for output in self._outputs if output.cell_id != info.cell_id]

    def _update_outputs(self) -> None:
        for output in self._outputs:
            is_stale = self._is_stale(output.verdict_metadata["exercise"])
            is_outdated = is_stale != output.was_stale or not output.version.is_current()
            if is_outdated != output.is_outdated:
                output.is_outdated = is_outdated
                self._republish_output(output)

    def _republish_output(self, output: _CheckOutput) -> None:
        data, metadata = output.data, output.verdict_metadata
        if output.is_outdated:
            notice = localize_text(
                "The code has changed since this check. Run this cell again.",
                "Od tego sprawdzenia kod się zmienił. Uruchom tę komórkę ponownie.",
            )
            summary = localize_text("The earlier result", "Poprzedni wynik")
            data = {
                "text/plain": f"{notice}\n{data['text/plain']}",
                "text/html": '<div class="actlab-check-outdated" style="border-left: 4px solid #8a8a8a; '
                f'padding: 6px 12px"><strong>{escape(notice)}</strong>'
                f"<details><summary>{summary}</summary>{data['text/html']}</details></div>",
            }
            metadata = metadata | {"answer_digest": OUTDATED_DIGEST}
        self._state.shell.display_pub.publish(
            data, {"actlab": metadata}, transient={"display_id": output.display_id}, update=True
        )
