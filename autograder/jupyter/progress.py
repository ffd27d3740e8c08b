"""A learner's progress, from the verdicts that checks saved in the notebooks. No notebook code is run.

`autograder status` imports this module, so it must import neither NumPy nor the exercises.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

from actlab.files.notebook import Notebook, NotebookError, compute_source_digest, read_notebook
from actlab.language import LANGUAGES, Text, get_language, localize_text
from actlab.paths import get_notebook_directory

# The four verdicts, and "unchecked" for an answer whose current source has no saved verdict.
STATE_LABELS = {
    "right": Text("right", "poprawne"),
    "fragile": Text("fragile", "niestabilne"),
    "wrong": Text("wrong", "niepoprawne"),
    "unchecked": Text("not checked", "niesprawdzone"),
    "missing": Text("untried", "nierozpoczęte"),
}
_BEGIN_CHAPTER = Text("Begin {chapter}.", "Zacznij rozdział {chapter}.")
_CORE_PATH_FINISHED = Text(
    "You have finished the core path, and the rest is optional. ",
    "Ścieżka podstawowa ukończona, reszta to materiał dodatkowy. ",
)
_NEXT_STEPS = {
    "missing": Text("Write `{name}` in {chapter}.", "Napisz funkcję `{name}` w rozdziale {chapter}."),
    "unchecked": Text(
        "Run `{name}` and the check below it in {chapter}, then save the notebook.",
        "Uruchom komórkę z funkcją `{name}` i test pod nią w rozdziale {chapter}, a potem zapisz notatnik.",
    ),
    "wrong": Text("Correct `{name}` in {chapter}.", "Popraw funkcję `{name}` w rozdziale {chapter}."),
    "fragile": Text(
        "Make `{name}` right for extreme inputs too, in {chapter}.",
        "Popraw funkcję `{name}` w rozdziale {chapter} tak, by działała też dla skrajnych danych.",
    ),
}


@dataclass(frozen=True)
class ExerciseProgress:
    exercise: str
    # A key of STATE_LABELS.
    state: str = "missing"
    message: str = ""
    # Outside the core path.
    is_optional: bool = False


@dataclass(frozen=True)
class ChapterProgress:
    title: str
    filename: str
    exercises: tuple[ExerciseProgress, ...]
    # Why `filename` could not be read.
    read_error: str = ""

    def count_exercises(self, *states: str) -> int:
        return sum(progress.state in states for progress in self.exercises)

    @property
    def is_optional(self) -> bool:
        return all(progress.is_optional for progress in self.exercises)

    @property
    def is_started(self) -> bool:
        return self.count_exercises("missing") < len(self.exercises)


def read_progress(directory: Path) -> list[ChapterProgress]:
    """Return the progress in each chapter, from its most advanced notebook in `directory`."""
    notebooks, read_errors = {}, {}
    for path in sorted(filter(Path.is_file, directory.glob("*.ipynb"))):
        try:
            notebooks[path.name] = read_notebook(path.read_bytes())
        except (NotebookError, OSError) as error:
            read_errors[path.name] = str(error)
    packaged_paths = sorted(get_notebook_directory("chapters", get_language()).glob("[0-9]*.ipynb"))
    return [_read_chapter_progress(path, notebooks, read_errors) for path in packaged_paths]


def is_answer_written(name: str, notebook: Notebook, original_digests: Collection[str]) -> bool:
    """Return whether the learner edited the answer cell `name`, or defined that function in another cell."""
    return any(
        cell.source.strip()
        and (name in cell.ids or (cell.kind == "code" and re.search(rf"(?m)^def {name}\b", cell.source)))
        and compute_source_digest(cell.source) not in {*original_digests, *notebook.original_digests}
        for cell in notebook.cells
    )


def read_packaged_digests(chapter: str) -> set[str]:
    """Return the digest of each cell of the packaged `chapter`, in every language."""
    paths = (get_notebook_directory("chapters", language) / f"{chapter}.ipynb" for language in LANGUAGES)
    return {
        compute_source_digest(cell.source)
        for path in paths
        for cell in read_notebook(path.read_bytes()).cells
    }


def _read_chapter_progress(
    packaged_path: Path, notebooks: dict[str, Notebook], read_errors: dict[str, str]
) -> ChapterProgress:
    chapter, default_filename = packaged_path.stem, packaged_path.name
    cells = read_notebook(packaged_path.read_bytes()).cells
    title = cells[0].source.partition("\n")[0].removeprefix("# ")
    untried = tuple(
        ExerciseProgress(id.removesuffix("_check"), is_optional="optional" in cell.tags)
        for cell in cells
        for id in cell.ids
        if id.endswith("_check")
    )
    candidates = []
    for filename, notebook in notebooks.items():
        if chapter == (notebook.chapter or filename.removesuffix(".ipynb")):
            digests = notebook.original_digests or read_packaged_digests(chapter)
            exercises = tuple(_get_exercise_progress(progress, notebook, digests) for progress in untried)
            candidates.append(ChapterProgress(title, filename, exercises))
    if any(candidate.is_started for candidate in candidates) or (
        candidates and default_filename not in read_errors
    ):
        return max(
            candidates,
            key=lambda candidate: (
                candidate.count_exercises("right", "fragile"),
                candidate.count_exercises("right"),
                -candidate.count_exercises("missing"),
                candidate.filename == default_filename,
            ),
        )
    absent = localize_text("it is not in this directory", "nie ma go w tym katalogu")
    read_error = read_errors.get(default_filename, absent)
    return ChapterProgress(title, default_filename, untried, read_error)


def _get_exercise_progress(
    untried: ExerciseProgress, notebook: Notebook, original_digests: Collection[str]
) -> ExerciseProgress:
    name = untried.exercise
    answer_digest = compute_source_digest(notebook.get_source(name))
    # A verdict without a digest counts, except "missing": running an untouched chapter saves those.
    current_verdicts = [
        saved
        for saved in notebook.saved_verdicts
        if saved.exercise == name
        and saved.verdict in STATE_LABELS
        and (saved.answer_digest == answer_digest if saved.answer_digest else saved.verdict != "missing")
    ]
    if not current_verdicts:
        is_written = is_answer_written(name, notebook, original_digests)
        return replace(untried, state="unchecked" if is_written else "missing")
    # The exercise's own test cell has priority over checks that the learner added.
    saved = max(reversed(current_verdicts), key=lambda v: f"{name}_check" in notebook.cells[v.cell_index].ids)
    return replace(untried, state=saved.verdict, message=saved.message)


def format_totals(chapters: list[ChapterProgress]) -> str:
    counts = (
        f"{label}: {sum(chapter.count_exercises(state) for chapter in chapters)}"
        for state, label in STATE_LABELS.items()
    )
    core = [progress for chapter in chapters for progress in chapter.exercises if not progress.is_optional]
    return localize_text(
        "Core path: {right_count} of {core_count} right. Exercises – {counts}.",
        "Ścieżka podstawowa: poprawne {right_count} z {core_count}. Ćwiczenia – {counts}.",
        right_count=sum(progress.state == "right" for progress in core),
        core_count=len(core),
        counts=", ".join(counts),
    )


def format_exercise_name(progress: ExerciseProgress, chapter: ChapterProgress) -> str:
    """Label an optional exercise, unless the title of `chapter` already has that label."""
    needs_label = progress.is_optional and not chapter.is_optional
    return progress.exercise + (localize_text(" (optional)", " (dodatkowe)") if needs_label else "")


def format_next_step(
    chapters: list[ChapterProgress], format_chapter: Callable[[ChapterProgress], str]
) -> str:
    """Return the instruction for the first unfinished exercise, naming its chapter by `format_chapter`.

    An optional exercise is proposed only when the core path is finished.
    """
    for is_optional in (False, True):
        candidates = [chapter for chapter in chapters if is_optional or not chapter.is_optional]
        for chapter in _order_chapters(candidates):
            for progress in chapter.exercises:
                if progress.state != "right" and progress.is_optional == is_optional:
                    template = _NEXT_STEPS[progress.state] if chapter.is_started else _BEGIN_CHAPTER
                    prefix = _CORE_PATH_FINISHED() if is_optional else ""
                    return prefix + template(chapter=format_chapter(chapter), name=progress.exercise)
    return localize_text(
        "Every exercise is right. Keep the summary page, and try the calculations on paper again.",
        "Wszystkie ćwiczenia są poprawne. Zachowaj podsumowanie kursu i wróć do rachunków na kartce.",
    )


def _order_chapters(chapters: list[ChapterProgress]) -> list[ChapterProgress]:
    """Started chapters come first, then those after the last started one, then the skipped ones."""
    last_started_index = max((i for i, chapter in enumerate(chapters) if chapter.is_started), default=0)
    started_chapters = [chapter for chapter in chapters if chapter.is_started]
    return started_chapters + chapters[last_started_index:] + chapters[:last_started_index]
