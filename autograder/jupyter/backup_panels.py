"""The buttons that download all work and restore it."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import ipywidgets as widgets

from actlab.files.archive import ArchiveError
from actlab.files.atomic import write_atomically
from actlab.language import get_language, localize_text, override_language
from actlab.live.components import MarkdownOutput, create_announcer, create_button, format_literal
from actlab.live.panel import Panel, create_row
from actlab.live.widget_factory import get_shared_widget
from actlab.workspace import backup
from actlab.workspace.archiving import archive_and_replace_file
from actlab.workspace.restore import restore_backup
from autograder.jupyter.frontend_bridge import FrontendBridge
from autograder.jupyter.upload_button import UploadButton

_MAX_LISTED_NAMES = 15


def download_work(folder: str | Path = ".") -> Panel:
    """A button that saves the open notebooks and downloads the directory `folder` as a zip."""
    return DownloadPanel(Path(folder).resolve())


class DownloadPanel(Panel):
    def __init__(self, directory: Path, bridge: FrontendBridge | None = None) -> None:
        super().__init__(localize_text("Download all my work", "Pobierz całą moją pracę"))
        self.directory, self.language, self.bridge = directory, get_language(), bridge or FrontendBridge()
        self.button = create_button(self.title, lambda: self.bridge.save_documents(self._download_backup))
        self.report = MarkdownOutput()

    def create_children(self) -> list[widgets.Widget]:
        return [create_row(self.button), self.report, self.bridge, create_announcer()]

    def _download_backup(self) -> None:
        result = backup.create_backup(self.directory)
        name = f"actlab-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
        with override_language(self.language):
            other_names = [path for path in result.included_names if not path.endswith(".ipynb")]
            lines = [
                self._deliver_backup(name, result.content)
                + localize_text(
                    " Notebooks in it: {count}.",
                    " Liczba notatników w środku: {count}.",
                    count=len(result.included_names) - len(other_names),
                ),
                _format_name_list(localize_text("Other files in it:", "Inne pliki w środku:"), other_names),
                _format_name_list(
                    localize_text(
                        "**Left out** (older copies, zips, files past the size limit or unreadable):",
                        "**Pominięte** (starsze kopie, archiwa zip, pliki ponad limit lub nie do odczytu):",
                    ),
                    result.excluded_names,
                ),
                self.bridge.format_unsaved_warning(),
            ]
        self.report.set_markdown("\n\n".join(filter(None, lines)))

    def _deliver_backup(self, name: str, content: bytes) -> str:
        """Send the zip to the browser, or else write it to the directory. Return a message on where it is."""
        if self.bridge.is_connected:
            self.bridge.send_request(
                "download", name=name, url=f"data:application/zip;base64,{b64encode(content).decode()}"
            )
            return localize_text(
                "Look for {name} among your downloads.",
                "Poszukaj {name} wśród pobranych plików.",
                name=format_literal(name),
            )
        write_atomically(self.directory / name, content)
        return localize_text(
            "This editor cannot start a download, so the zip is beside your notebooks, as {name}.",
            "Ten edytor nie może rozpocząć pobierania, więc plik {name} leży obok twoich notatników.",
            name=format_literal(name),
        )


class RestoreControls:
    """The upload button of the course map. `on_restored` is called after each restore."""

    def __init__(self, directory: Path, bridge: FrontendBridge, on_restored: Callable[[], object]) -> None:
        self.directory, self.language = directory, get_language()
        self.bridge, self.on_restored = bridge, on_restored
        self.upload = UploadButton(
            localize_text("Restore from a zip", "Przywróć z pliku zip"),
            ".zip",
            lambda name, content: bridge.save_documents(lambda: self._restore_backup(name, content)),
        )
        self.replace_button = create_button(
            localize_text("Use the zip's versions instead", "Użyj jednak wersji z pliku zip"),
            lambda: self.bridge.save_documents(self._replace_conflicting_files),
        )
        self.report = MarkdownOutput()
        self._set_conflicts({})

    def _restore_backup(self, name: str, content: bytes) -> None:
        with override_language(self.language):
            self._set_conflicts({})
            try:
                result = restore_backup(
                    content, self.directory, _get_basenames(self.bridge.unsaved_paths or ())
                )
            except ArchiveError as error:
                self.report.set_markdown(
                    localize_text("**Nothing was restored.** ", "**Niczego nie przywrócono.** ")
                    + format_literal(f"{name}: {error}")
                )
                return
            self._set_conflicts(result.conflicts)
            self._report_result(
                result.written,
                result.failed,
                _format_name_list(
                    localize_text(
                        "**Kept as they are,** because they hold work that the zip lacks:",
                        "**Pozostawione bez zmian,** bo jest w nich praca, której nie ma w pliku zip:",
                    ),
                    list(result.conflicts),
                ),
            )

    def _replace_conflicting_files(self) -> None:
        archived_names, failed = {}, {}
        for name, content in self._conflicts.items():
            try:
                archived_names[name] = archive_and_replace_file(self.directory, name, content)
            except OSError as error:
                failed[name] = str(error)
        self._set_conflicts({})
        with override_language(self.language):
            heading = localize_text("The replaced files are kept as:", "Zastąpione pliki zachowano jako:")
            self._report_result(
                list(archived_names), failed, _format_name_list(heading, list(archived_names.values()))
            )

    def _set_conflicts(self, conflicts: dict[str, bytes]) -> None:
        self._conflicts = conflicts
        visibility = {} if conflicts else {"display": "none"}
        self.replace_button.layout = get_shared_widget(widgets.Layout, width="auto", **visibility)

    def _report_result(self, written: list[str], failed: dict[str, str], details: str) -> None:
        lines = [
            _format_name_list(
                localize_text("**Restored:**", "**Przywrócone:**"), written, _format_notebook_link
            ),
            details,
            _format_name_list(
                localize_text("**Not restored:**", "**Nieprzywrócone:**"),
                [": ".join(item) for item in failed.items()],
            ),
        ]
        if written and not self.bridge.can_save:
            lines.append(
                localize_text(
                    "If one of the restored files is open, close it without saving and open it again.",
                    "Jeśli któryś z przywróconych plików jest otwarty, "
                    "zamknij go bez zapisywania i otwórz ponownie.",
                )
            )
        no_change_message = localize_text(
            "All the work in this zip is already here.", "Cała praca z tego pliku zip już tu jest."
        )
        self.report.set_markdown("\n\n".join(filter(None, lines)) or no_change_message)
        self.bridge.send_request("reload", names=_get_basenames(written))
        self.on_restored()


def _get_basenames(paths: Iterable[str]) -> list[str]:
    return [PurePosixPath(path).name for path in paths]


def _format_notebook_link(name: str) -> str:
    """The map has no row for an assignment's own notebook, so this link is the way to it."""
    literal = format_literal(name)
    if not name.endswith(".ipynb"):
        return literal
    # Inside <code>, a link would not look like one.
    return f"[{literal.removeprefix('<code>').removesuffix('</code>')}]({quote(name)})"


def _format_name_list(
    heading: str, names: list[str], format_name: Callable[[str], str] = format_literal
) -> str:
    """Return `heading` and `names` as Markdown, or "" if there are none. Notebooks are never elided."""
    shown_names = [name for index, name in enumerate(names) if index < _MAX_LISTED_NAMES or ".ipynb" in name]
    suffix = f", … (+{len(names) - len(shown_names)})" if len(names) > len(shown_names) else ""
    return f"{heading} {', '.join(map(format_name, shown_names))}{suffix}" if names else ""
