"""A learner's notebook, with the digests that its cells had when it was installed.

The digests, not file times, distinguish the learner's work from the course's text. They are stored in the
notebook's metadata, so they are copied with the file.
"""

import json
from dataclasses import dataclass, replace
from typing import Any, Self

from actlab.files.notebook import compute_source_digest, parse_notebook_json
from actlab.language import LANGUAGES
from actlab.paths import get_notebook_directory

RECORD_FORMAT = 1
# Version 0.1.0 recorded no attachment digests. Its only attachments were the summary page's plots.
_DEFAULT_ATTACHMENT_DIGESTS = ["4f9bf5ac0d"]
type CellJson = dict[str, Any]


@dataclass(frozen=True)
class WorkspaceNotebook:
    document: dict[str, Any]
    language: str
    # Both are as installed. The source digests are keyed by cell id.
    source_digests: dict[str, str]
    attachment_digests: list[str]

    @classmethod
    def load_packaged(cls, chapter: str, language: str) -> Self:
        path = get_notebook_directory("chapters", language) / f"{chapter}.ipynb"
        document = parse_notebook_json(path.read_bytes())
        # The outputs are for readers without a kernel. They would reveal what the learner is to predict.
        for cell in document["cells"]:
            cell.get("outputs", []).clear()
        source_digests = {cell["id"]: _digest_source(cell) for cell in document["cells"]}
        attachment_digests = list(filter(None, map(_digest_attachments, document["cells"])))
        record = {"format": RECORD_FORMAT, "cells": source_digests, "attachments": attachment_digests}
        document["metadata"]["actlab"]["original"] = record
        return cls(document, language, source_digests, attachment_digests)

    @classmethod
    def parse(cls, content: bytes) -> Self | None:
        """Return None unless `content` is a well-formed notebook of this course."""
        try:
            document = parse_notebook_json(content)
            metadata = document["metadata"]["actlab"]
            if (language := metadata["language"]) not in LANGUAGES:
                return None
            # Also raises for a malformed cell.
            cell_keys = {
                key
                for cell in document["cells"]
                for key in (_get_cell_id(cell), _digest_source(cell), _digest_attachments(cell))
            }
            match record := metadata.get("original"):
                case {"format": version, "cells": dict(digests)} if version == RECORD_FORMAT:
                    attachment_digests = list(record.get("attachments", _DEFAULT_ATTACHMENT_DIGESTS))
                    return cls(document, language, digests, attachment_digests)
            # Copied directly from chapters/: every difference from the packaged notebook counts as work.
            packaged = cls.load_packaged(metadata["chapter"], language)
            digests = {
                id: digest for id, digest in packaged.source_digests.items() if cell_keys & {id, digest}
            }
            return replace(packaged, document=document, source_digests=digests)
        except ValueError, LookupError, TypeError, AttributeError, OSError:
            return None

    def serialize(self) -> bytes:
        return (json.dumps(self.document, indent=1) + "\n").encode()

    def collect_work(self) -> set[tuple[str, str, str]]:
        """Return the type, source and attachment digest of each cell that the learner added or edited."""
        return {
            (str(cell.get("cell_type")), _get_source(cell), _digest_attachments(cell))
            for cell in self.document["cells"]
            if self._is_edited(cell)
        }

    def has_outputs_in_unexecuted_cells(self) -> bool:
        """Return whether a cell has an output although it was never executed."""
        return any(cell.get("outputs") and not cell.get("execution_count") for cell in self.document["cells"])

    def merge_work_into(self, packaged: WorkspaceNotebook) -> WorkspaceNotebook:
        """Return a copy of `packaged` that contains this notebook's added and edited cells."""
        cells = [dict(cell) for cell in packaged.document["cells"]]
        cells_by_id = {cell["id"]: cell for cell in cells}
        ids_by_digest = {digest: id for id, digest in self.source_digests.items()}
        insert_index = 0
        for cell in self.document["cells"]:
            if (cell_id := _get_cell_id(cell)) not in self.source_digests:
                cell_id = ids_by_digest.get(_digest_source(cell), "")
            if target := cells_by_id.pop(cell_id, None):
                insert_index = cells.index(target) + 1
            if not self._is_edited(cell):
                continue
            source = _get_source(cell).replace(
                f'use_language("{self.language}")', f'use_language("{packaged.language}")'
            )
            if target and (
                _is_answer_cell(target)
                or packaged.source_digests[cell_id] == self.source_digests.get(cell_id)
            ):
                cells[insert_index - 1] = cell | {
                    "id": cell_id,
                    "metadata": target["metadata"],
                    "source": source,
                }
            else:
                # The cell is new, or the course changed it too: keep both versions.
                new_id = f"own-{len(cells)}-{_digest_source(cell)}"
                cells.insert(insert_index, cell | {"id": new_id, "metadata": {}, "source": source})
                insert_index += 1
        return replace(packaged, document=packaged.document | {"cells": cells})

    def _is_edited(self, cell: CellJson) -> bool:
        return _digest_attachments(cell) not in ("", *self.attachment_digests) or (
            bool(_get_source(cell).strip()) and _digest_source(cell) not in self.source_digests.values()
        )


def _get_cell_id(cell: CellJson) -> str:
    """Prefer nbgrader's id, which Colab preserves. It equals Jupyter's where a cell has both."""
    return cell.get("metadata", {}).get("nbgrader", {}).get("grade_id") or cell.get("id", "")


def _is_answer_cell(cell: CellJson) -> bool:
    return cell["metadata"].get("nbgrader", {}).get("solution", False)


def _get_source(cell: CellJson) -> str:
    return "".join(cell["source"])


def _digest_source(cell: CellJson) -> str:
    return compute_source_digest(_get_source(cell))


def _digest_attachments(cell: CellJson) -> str:
    """Return one digest of all attachments, ignoring line wrapping, or "" if `cell` has none."""
    lines = [
        f"{name} {media_type} {''.join(''.join(data).split())}"
        for name, bundle in sorted((cell.get("attachments") or {}).items())
        for media_type, data in sorted(bundle.items())
    ]
    return compute_source_digest("\n".join(lines)) if lines else ""
