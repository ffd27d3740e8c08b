"""The start page's panel: progress, the next step, and the backup buttons."""

from pathlib import Path
from urllib.parse import quote

import ipywidgets as widgets

from actlab.language import get_language, localize_text, override_language
from actlab.live.components import MarkdownOutput, create_announcer, create_button, format_literal
from actlab.live.panel import Panel, create_row
from autograder.checking.rendering import VERDICT_STYLES
from autograder.jupyter.backup_panels import DownloadPanel, RestoreControls
from autograder.jupyter.frontend_bridge import FrontendBridge
from autograder.jupyter.progress import (
    STATE_LABELS,
    ChapterProgress,
    ExerciseProgress,
    format_exercise_name,
    format_next_step,
    format_totals,
    read_progress,
)

_UNCHECKED_STYLE = ("?", "0, 114, 178")


def course_map(folder: str | Path = ".") -> Panel:
    """Each exercise's state and the next step, with the buttons that download and restore all work."""
    return CourseMapPanel(Path(folder).resolve())


class CourseMapPanel(Panel):
    def __init__(self, directory: Path) -> None:
        super().__init__(localize_text("Your progress", "Twoje postępy"))
        self.language, self.directory = get_language(), directory
        self.bridge = FrontendBridge(on_visible=self.refresh_progress, scroll_into_view=True)
        self.download = DownloadPanel(directory, self.bridge)
        self.restore = RestoreControls(directory, self.bridge, self._render_progress)
        self.button = create_button(localize_text("Refresh", "Odśwież"), self.refresh_progress)
        self.headline, self.table = MarkdownOutput(), MarkdownOutput(announced=False)
        self._render_progress()

    def create_children(self) -> list[widgets.Widget]:
        buttons = create_row(self.download.button, self.restore.upload, self.button)
        reports = [self.download.report, self.restore.report, create_row(self.restore.replace_button)]
        return [buttons, *reports, self.headline, self.table, self.bridge, create_announcer()]

    def refresh_progress(self) -> None:
        self.bridge.save_documents(self._render_progress)

    def _render_progress(self) -> None:
        with override_language(self.language):
            chapters = read_progress(self.directory)
            next_step = localize_text("**Next:** ", "**Co dalej:** ") + format_next_step(
                chapters, _format_link
            )
            self.headline.set_markdown(
                f"{next_step}\n\n{format_totals(chapters)} {self.bridge.format_unsaved_warning()}"
            )
            header = localize_text("| Chapter | Exercises |", "| Rozdział | Ćwiczenia |")
            self.table.set_markdown("\n".join([header, "|:--|:--|", *map(_format_row, chapters)]))


def _format_link(chapter: ChapterProgress) -> str:
    return f"[{chapter.title}]({quote(chapter.filename)})"


def _format_row(chapter: ChapterProgress) -> str:
    if chapter.read_error:
        return f"| {chapter.title} | {format_literal(f'{chapter.filename}: {chapter.read_error}')} |"
    link = _format_link(chapter) if chapter.is_optional else f"**{_format_link(chapter)}**"
    badges = " ".join(_format_badge(progress, chapter) for progress in chapter.exercises)
    return f"| {link} | {badges} |"


def _format_badge(progress: ExerciseProgress, chapter: ChapterProgress) -> str:
    symbol, color = VERDICT_STYLES.get(progress.state, _UNCHECKED_STYLE)[:2]
    border_style = "dashed" if progress.is_optional else "solid"
    style = (
        f"display: inline-block; margin: 2px; padding: 0 6px; border-radius: 4px; "
        f"border: 1px {border_style} rgb({color}); background-color: rgba({color}, 0.12)"
    )
    return (
        f'<span style="{style}"><span aria-hidden="true">{symbol}</span> '
        f"{format_exercise_name(progress, chapter)}: {STATE_LABELS[progress.state]}</span>"
    )
