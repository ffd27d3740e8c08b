"""A tolerant notebook reader.

nbformat rejects or rewrites files that Jupyter, Colab and VS Code all open (duplicate ids, old
metadata), so the JSON is read directly.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from actlab.language import localize_text

MAX_SOURCE_LENGTH = 2_000_000
MAX_CELL_COUNT = 5_000
_INLINE_IMAGE = re.compile(r"data:(image/[\w.+-]{1,20});base64,([A-Za-z0-9+/=]+)")


class NotebookError(ValueError):
    """The content is not a readable notebook. The message names the cause, in the current language."""


@dataclass(frozen=True)
class Image:
    media_type: str
    base64: str


@dataclass(frozen=True)
class Cell:
    # "code", "markdown" or "raw".
    kind: str
    source: str
    # Whichever of nbgrader's, Jupyter's and Colab's ids are present.
    ids: frozenset[str] = frozenset()
    tags: frozenset[str] = frozenset()
    # Attachments, then inline images, whose data is removed from `source`.
    images: tuple[Image, ...] = ()


@dataclass(frozen=True)
class SavedVerdict:
    """The output metadata of one `autograder.check` call. It is untrusted, and may be outdated."""

    exercise: str
    verdict: str
    cell_index: int
    # Of the answer cell as it last ran before the check. Empty if the check could not identify that cell.
    answer_digest: str = ""
    # The first line of the diagnosis. Empty for a right answer, and in outputs of version 0.1.0.
    message: str = ""


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    chapter: str = ""
    python_version: str = ""
    # Of the text that any one cell printed.
    max_output_length: int = 0
    saved_verdicts: tuple[SavedVerdict, ...] = ()
    # Of each cell's source when `actlab` installed the notebook. Empty if `actlab` did not.
    original_digests: frozenset[str] = frozenset()

    def get_source(self, cell_id: str) -> str:
        """Return the source of the first cell with `cell_id`, or "" if there is none."""
        return next((cell.source for cell in self.cells if cell_id in cell.ids), "")


def compute_source_digest(source: str) -> str:
    """Return a short hash of `source` that ignores surrounding whitespace. Notebooks store these."""
    return sha256(source.strip().replace("\r\n", "\n").encode(errors="replace")).hexdigest()[:10]


def parse_notebook_json(content: bytes) -> dict[str, Any]:
    """Return the notebook's JSON document, whose `cells` is a list. Nothing else is validated."""
    if not content.strip():
        raise NotebookError(localize_text("the file is empty", "plik jest pusty"))
    if content.startswith(b"%PDF"):
        raise NotebookError(localize_text("it is a PDF, not a notebook", "to plik PDF, a nie notatnik"))
    try:
        document = json.loads(content)
    except UnicodeDecodeError:
        raise NotebookError(localize_text("it is not UTF-8 text", "to nie jest tekst w UTF-8")) from None
    except ValueError, RecursionError:
        if b'"cells"' in content:
            cause = localize_text("the file is truncated or damaged", "plik jest ucięty lub uszkodzony")
        else:
            cause = localize_text("it is not a Jupyter notebook", "to nie jest notatnik Jupytera")
        raise NotebookError(cause) from None
    if not isinstance(_get_nested(document, "cells"), list):
        raise NotebookError(
            localize_text(
                "it is not a Jupyter notebook of format 4", "to nie jest notatnik Jupytera w formacie 4"
            )
        )
    return document


def read_notebook(content: bytes) -> Notebook:
    document = parse_notebook_json(content)
    raw_cells = document["cells"]
    cells = tuple(map(_read_cell, raw_cells[:MAX_CELL_COUNT]))
    if len(raw_cells) > MAX_CELL_COUNT or sum(len(cell.source) for cell in cells) > MAX_SOURCE_LENGTH:
        raise NotebookError(
            localize_text(
                "it has more than {cell_count} cells or {length} characters of code and text",
                "ma ponad {cell_count} komórek lub ponad {length} znaków kodu i tekstu",
                cell_count=MAX_CELL_COUNT,
                length=MAX_SOURCE_LENGTH,
            )
        )
    output_lengths = (
        sum(len(_get_text(output, "text")) for output in _get_list(cell, "outputs")) for cell in raw_cells
    )
    return Notebook(
        cells,
        _get_text(document, "metadata", "actlab", "chapter"),
        _get_text(document, "metadata", "language_info", "version"),
        max(output_lengths, default=0),
        tuple(_read_saved_verdicts(raw_cells)),
        frozenset(map(_get_text, _get_dict(document, "metadata", "actlab", "original", "cells").values())),
    )


def replace_surrogates(text: str) -> str:
    """Replace the lone surrogates that JSON and file names allow and UTF-8 does not."""
    return text.encode("utf-8", "replace").decode("utf-8")


def _read_cell(cell: Any) -> Cell:
    id_paths = (("id",), ("metadata", "id"), ("metadata", "nbgrader", "grade_id"))
    ids = frozenset(_get_text(cell, *keys) for keys in id_paths) - {""}
    tags = frozenset(map(_get_text, _get_list(cell, "metadata", "tags")))
    source = replace_surrogates(_get_text(cell, "source")).replace("\r\n", "\n").replace("\r", "\n")
    kind = _get_text(cell, "cell_type")
    # An unknown cell_type counts as code, so that a damaged type loses no answer.
    if kind not in ("markdown", "raw"):
        return Cell("code", source, ids, tags)
    images = [
        Image(media_type, _get_text(data))
        for bundle in _get_dict(cell, "attachments").values()
        for media_type, data in _get_dict(bundle).items()
    ]
    images += [Image(*match) for match in _INLINE_IMAGE.findall(source)]
    return Cell(kind, _INLINE_IMAGE.sub(r"\1", source), ids, tags, tuple(images))


def _read_saved_verdicts(raw_cells: list[Any]) -> Iterator[SavedVerdict]:
    for cell_index, cell in enumerate(raw_cells):
        for output in _get_list(cell, "outputs"):
            metadata = _get_dict(output, "metadata", "actlab")
            if verdict := _get_text(metadata, "verdict"):
                yield SavedVerdict(
                    _get_text(metadata, "exercise"),
                    verdict,
                    cell_index,
                    _get_text(metadata, "answer_digest"),
                    _get_text(metadata, "message"),
                )


def _get_nested(node: Any, *keys: str) -> Any:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _get_list(node: Any, *keys: str) -> list[Any]:
    return value if isinstance(value := _get_nested(node, *keys), list) else []


def _get_dict(node: Any, *keys: str) -> dict[str, Any]:
    return value if isinstance(value := _get_nested(node, *keys), dict) else {}


def _get_text(node: Any, *keys: str) -> str:
    value = _get_nested(node, *keys)
    if isinstance(value, list):
        return "".join([line for line in value if isinstance(line, str)])
    return value if isinstance(value, str) else ""
