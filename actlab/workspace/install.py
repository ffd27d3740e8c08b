"""Installing the course's notebooks in a learner's directory without overwriting their work."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from actlab.files.atomic import write_atomically
from actlab.paths import get_notebook_directory
from actlab.workspace.archiving import archive_and_replace_file
from actlab.workspace.assignment import get_assignment_name, parse_notebook
from actlab.workspace.notebook import WorkspaceNotebook

START_PAGE_FILENAME = "index.ipynb"


@dataclass
class InstallResult:
    """File names, by outcome."""

    added: list[str] = field(default_factory=list)
    # Contained no work, and were replaced by the newer version or the other language.
    refreshed: list[str] = field(default_factory=list)
    # Merged into the new notebook on request. Each value is the archived copy's name.
    updated: dict[str, str] = field(default_factory=dict)
    # The remaining three lists name files that were not modified.
    outdated: list[str] = field(default_factory=list)
    other_language: list[str] = field(default_factory=list)
    unrecognized: list[str] = field(default_factory=list)


def detect_workspace_language(directory: Path) -> str | None:
    """Return the language that `directory` was last installed in, or None if it has no chapters."""
    paths = (path for path in directory.glob("*.ipynb") if path.is_file() and os.access(path, os.R_OK))
    notebooks = [notebook for path in paths if (notebook := WorkspaceNotebook.parse(path.read_bytes()))]
    # An edited notebook keeps its previous language, so the unedited ones have priority.
    unedited_notebooks = [notebook for notebook in notebooks if not notebook.collect_work()]
    languages = [notebook.language for notebook in unedited_notebooks or notebooks]
    return max(sorted(set(languages)), key=languages.count, default=None)


def install_chapters(directory: Path, language: str, update: bool = False) -> InstallResult:
    """Add missing notebooks and replace unedited ones. With `update`, also merge the edited ones.

    An assignment's notebook is never replaced.
    """
    result = InstallResult()
    for packaged_path in sorted(get_notebook_directory("chapters", language).glob("*.ipynb")):
        name, path = packaged_path.name, directory / packaged_path.name
        packaged = WorkspaceNotebook.load_packaged(packaged_path.stem, language)
        if not path.exists():
            write_atomically(path, packaged.serialize())
            result.added.append(name)
            continue
        content = path.read_bytes()
        if (installed := parse_notebook(content)) and get_assignment_name(installed):
            continue
        if installed is None:
            result.unrecognized.append(name)
        elif installed.source_digests == packaged.source_digests:
            # Saved widgets reopen as errors, so the start page is reset.
            has_saved_widgets = name == START_PAGE_FILENAME and b"widget-view" in content
            if (
                has_saved_widgets or installed.has_outputs_in_unexecuted_cells()
            ) and not installed.collect_work():
                write_atomically(path, packaged.serialize())
        elif not installed.collect_work():
            write_atomically(path, packaged.serialize())
            result.refreshed.append(name)
        elif update:
            merged = installed.merge_work_into(packaged)
            result.updated[name] = archive_and_replace_file(directory, name, merged.serialize())
        else:
            (result.outdated if installed.language == language else result.other_language).append(name)
    return result
