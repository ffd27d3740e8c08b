"""The notebooks in a submission, recognised by their content, whatever they are named or packed in."""

import hashlib
import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from actlab.files.archive import MAX_FILE_BYTES, MEGABYTE, ArchiveError, FileEntry, list_zip_files
from actlab.files.notebook import Notebook, NotebookError, read_notebook
from actlab.language import localize_text
from actlab.workspace.answer_module import ANSWER_MODULE_NAME
from actlab.workspace.assignment import INSTRUCTIONS_MARKER

MAX_NOTEBOOK_COUNT = 100
MAX_NOTEBOOK_BYTES = 3 * MAX_FILE_BYTES
MAX_ZIP_DEPTH = 2
# Files that may hold a student's answers in a form that cannot be graded.
_DOCUMENT_SUFFIXES = (".pdf", ".html", ".htm", ".py", ".doc", ".docx", ".odt", ".rar", ".7z", ".tar", ".gz")
# An LMS may add a prefix, and a browser or an LMS a copy number.
_ANSWER_MODULE = re.compile(rf"{ANSWER_MODULE_NAME}[-_ ()\d]*\.py$")


@dataclass(frozen=True, eq=False)
class SubmittedNotebookFile:
    # For messages: the path in the submission, through any zips.
    name: str
    # The path of its directory among `SubmissionContents.files`.
    directory_parts: tuple[str, ...]
    notebook: Notebook
    digest: str


@dataclass
class SubmissionContents:
    notebooks: list[SubmittedNotebookFile] = field(default_factory=list)
    # Every file, each zip's members beside that zip, as if the student had unpacked it.
    files: list[FileEntry] = field(default_factory=list)
    # The next two map a file's name to the cause: unreadable notebooks and zips, and other documents.
    damaged_files: dict[str, str] = field(default_factory=dict)
    documents: dict[str, str] = field(default_factory=dict)
    other_file_names: list[str] = field(default_factory=list)
    bytes_read: int = 0


def read_contents(files: Iterable[FileEntry], rejected_files: Mapping[str, str]) -> SubmissionContents:
    contents = SubmissionContents(damaged_files=dict(rejected_files))
    _add_files(contents, files, (), ())
    return contents


def _add_files(
    contents: SubmissionContents,
    files: Iterable[FileEntry],
    zip_names: tuple[str, ...],
    directory_parts: tuple[str, ...],
) -> None:
    """Add `files`, which are inside the zips `zip_names` and are unpacked into `directory_parts`."""
    for file in (file for file in files if file.name):
        unpacked_file = replace(file, parts=(*directory_parts, *file.parts))
        names = (*zip_names, "/".join(file.parts))
        contents.files.append(unpacked_file)
        try:
            _classify_file(contents, unpacked_file, names)
        except (ArchiveError, NotebookError) as error:
            contents.damaged_files["/".join(names)] = str(error)


def _classify_file(contents: SubmissionContents, file: FileEntry, names: tuple[str, ...]) -> None:
    name = "/".join(names)
    lowercase_name = name.lower()
    header = file.read(4096)
    is_zip = lowercase_name.endswith(".zip") or (
        header.startswith(b"PK") and not lowercase_name.endswith((*_DOCUMENT_SUFFIXES, ".npz", ".xlsx"))
    )
    looks_like_notebook = b"{" in header[:20] and (b'"cells"' in header or b'"nbformat"' in header)
    if not (is_zip or looks_like_notebook or lowercase_name.endswith(".ipynb")):
        # Every download has the answer module, which only repeats answers from the notebooks.
        is_generated = _ANSWER_MODULE.search(lowercase_name) or INSTRUCTIONS_MARKER in header
        if lowercase_name.endswith(_DOCUMENT_SUFFIXES) and not is_generated:
            contents.documents[name] = localize_text(
                "it is a {suffix} file, not a notebook",
                "to plik {suffix}, a nie notatnik",
                suffix=name.rpartition(".")[2].upper(),
            )
        else:
            contents.other_file_names.append(name)
        return
    contents.bytes_read += file.size
    if contents.bytes_read > MAX_NOTEBOOK_BYTES or len(contents.notebooks) >= MAX_NOTEBOOK_COUNT:
        raise ArchiveError(
            localize_text(
                "the submission has more than {count} notebooks or {size} MB of them",
                "praca zawiera ponad {count} notatników albo zajmują one ponad {size} MB",
                count=MAX_NOTEBOOK_COUNT,
                size=MAX_NOTEBOOK_BYTES // MEGABYTE,
            )
        )
    if not is_zip:
        content = file.read()
        digest = hashlib.sha256(content).hexdigest()
        contents.notebooks.append(
            SubmittedNotebookFile(name, file.parts[:-1], read_notebook(content), digest)
        )
    elif len(names) <= MAX_ZIP_DEPTH:
        _add_files(contents, list_zip_files(io.BytesIO(file.read())), names, file.parts[:-1])
    else:
        raise ArchiveError(
            localize_text(
                "it is nested in more than {depth} zips",
                "jest zagnieżdżony w więcej niż {depth} archiwach zip",
                depth=MAX_ZIP_DEPTH,
            )
        )
