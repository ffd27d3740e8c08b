"""Restoring a backup, or an assignment's zip, into a learner's directory.

File times are ignored: on a new Binder instance the unedited chapters are newer than any backup.
A file is replaced only if the backup's version contains all of its work. An assigned notebook has
priority over another version of it, and receives that version's work.
"""

import zipfile
from collections.abc import Collection
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

from actlab.files.archive import MEGABYTE, ArchiveError, list_zip_files
from actlab.files.atomic import write_atomically
from actlab.files.notebook import NotebookError, read_notebook
from actlab.language import localize_text
from actlab.workspace import backup
from actlab.workspace.answer_module import (
    ANSWER_MODULE_FILENAME,
    decode_module,
    merge_modules,
    read_module,
    update_module,
)
from actlab.workspace.archiving import archive_and_replace_file
from actlab.workspace.assignment import (
    GENERATED_FILENAMES,
    INSTRUCTIONS_FILENAME,
    get_assignment_name,
    parse_notebook,
)
from actlab.workspace.notebook import WorkspaceNotebook


@dataclass
class RestoreResult:
    """File names, by outcome."""

    written: list[str] = field(default_factory=list)
    # Files with work that the backup lacks; they were not modified. The values are the backup's versions.
    conflicts: dict[str, bytes] = field(default_factory=dict)
    # The values are error messages.
    failed: dict[str, str] = field(default_factory=dict)


def restore_backup(content: bytes, directory: Path, unsaved_filenames: Collection[str] = ()) -> RestoreResult:
    """Restore the zip `content`, skipping `unsaved_filenames`. An `ArchiveError` precedes any write."""
    result = RestoreResult()
    files = _read_backup_files(content)
    # The instructions are not restored, so they distinguish an assignment's zip from a backup.
    is_release = files.pop(INSTRUCTIONS_FILENAME, None) is not None
    for name, backup_content in files.items():
        path = directory / name
        try:
            if name.endswith(".ipynb"):
                read_notebook(backup_content)
            local_content = path.read_bytes() if path.exists() else None
            versions = _order_versions(local_content, backup_content, is_release)
            if (
                not versions
                and local_content is not None
                and _contains_all_work(local_content, backup_content)
            ):
                continue
            if path.name in unsaved_filenames:
                result.failed[name] = localize_text(
                    "it has unsaved changes; save it, then restore again",
                    "ma niezapisane zmiany; zapisz go i przywróć pracę ponownie",
                )
            elif versions:
                _restore_assigned_notebook(directory, name, backup_content, *versions, result)
            elif is_release and name in GENERATED_FILENAMES and local_content is not None:
                archive_and_replace_file(directory, name, backup_content)
                result.written.append(name)
            elif name == ANSWER_MODULE_FILENAME and local_content is not None:
                _merge_answer_module(directory, backup_content, result)
            elif local_content is None or _contains_all_work(backup_content, local_content):
                write_atomically(path, backup_content)
                result.written.append(name)
            else:
                result.conflicts[name] = backup_content
        except (NotebookError, OSError) as error:
            result.failed[name] = str(error)
    return result


def _order_versions(
    local_content: bytes | None, backup_content: bytes, is_release: bool
) -> tuple[WorkspaceNotebook, WorkspaceNotebook] | None:
    """Return the assigned version of a notebook and the version that it supersedes, if there is one."""
    local, restored = parse_notebook(local_content or b""), parse_notebook(backup_content)
    if not (local and restored):
        return None
    local_name, restored_name = get_assignment_name(local), get_assignment_name(restored)
    if (local_name, local.source_digests) == (restored_name, restored.source_digests):
        return None
    if restored_name and (is_release or not local_name):
        return restored, local
    if local_name and not restored_name and not restored.collect_work() <= local.collect_work():
        return local, restored
    return None


def _restore_assigned_notebook(
    directory: Path,
    name: str,
    backup_content: bytes,
    assigned: WorkspaceNotebook,
    superseded: WorkspaceNotebook,
    result: RestoreResult,
) -> None:
    if superseded.collect_work() <= assigned.collect_work():
        write_atomically(directory / name, backup_content)
    # Two sets of answers, or the answers to another assignment, need the learner's decision.
    elif assigned.collect_work() or get_assignment_name(superseded) not in (
        "",
        get_assignment_name(assigned),
    ):
        result.conflicts[name] = backup_content
        return
    else:
        archive_and_replace_file(directory, name, superseded.merge_work_into(assigned).serialize())
    result.written.append(name)


def _merge_answer_module(directory: Path, backup_content: bytes, result: RestoreResult) -> None:
    backup_text = decode_module(backup_content)
    if update_module(directory, lambda text: merge_modules(text, backup_text) or text):
        result.written.append(ANSWER_MODULE_FILENAME)
    elif merge_modules(read_module(directory), backup_text) is None:
        result.conflicts[ANSWER_MODULE_FILENAME] = backup_content


def _contains_all_work(content: bytes, other_content: bytes) -> bool:
    """Return whether `content` has every edited cell of `other_content`, or is identical to it."""
    notebook, other = parse_notebook(content), parse_notebook(other_content)
    return content == other_content or bool(
        notebook and other and other.collect_work() <= notebook.collect_work()
    )


def _read_backup_files(content: bytes) -> dict[str, bytes]:
    files = [file for file in list_zip_files(BytesIO(content)) if file.name]
    files = [file for file in files if not any(map(backup.is_ignored_name, file.parts))]
    comment = zipfile.ZipFile(BytesIO(content)).comment
    if comment.startswith(backup.ZIP_COMMENT_PREFIX) and comment != backup.ZIP_COMMENT:
        raise ArchiveError(
            localize_text(
                "it was made by a newer actlab; upgrade first",
                "pochodzi z nowszej wersji actlab; najpierw ją zainstaluj",
            )
        )
    if len(files) > backup.MAX_FILE_COUNT or sum(file.size for file in files) > backup.MAX_TOTAL_BYTES:
        raise ArchiveError(
            localize_text(
                "it holds more than {count} files or {size} MB",
                "zawiera ponad {count} plików albo ponad {size} MB",
                count=backup.MAX_FILE_COUNT,
                size=backup.MAX_TOTAL_BYTES // MEGABYTE,
            )
        )
    # Safari extracts a download, and compressing it again adds a wrapper directory.
    has_wrapper_directory = len({file.parts[0] for file in files}) == 1 and all(
        len(file.parts) > 1 for file in files
    )
    contents_by_name = {
        "/".join(file.parts[1:] if has_wrapper_directory else file.parts): file.read() for file in files
    }
    if not any("/" not in name and parse_notebook(content) for name, content in contents_by_name.items()):
        raise ArchiveError(
            localize_text(
                "it has no notebook of this course at its top level",
                "w jego głównym katalogu nie ma żadnego notatnika tego kursu",
            )
        )
    return contents_by_name
