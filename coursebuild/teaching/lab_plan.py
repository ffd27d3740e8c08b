"""A lab's plan, with the checks' own messages for the mistakes to expect."""

from nbformat import NotebookNode

from actlab.language import localize_text
from autograder.exercises import find_exercise
from coursebuild.cells import create_markdown_cell
from coursebuild.prose import LessonError
from coursebuild.source import read_title
from coursebuild.teaching.steps import Step, read_core_cells, read_steps, split_heading


def create_lab_cells(name: str) -> list[NotebookNode]:
    introduction, *steps = read_steps(name)
    rows = [
        localize_text("| Minutes | Part | Exercises |", "| Minuty | Część | Ćwiczenia |"),
        "|:--|:--|:--|",
    ]
    cells = []
    for step in steps:
        if chapter := step.metadata.get("chapter"):
            title, body = read_title(chapter), f"{step.text}\n\n{format_mistakes(step)}"
        else:
            title, body = split_heading(step.text)
        exercises = ", ".join(f"`{exercise}`" for exercise in step.metadata.get("mistakes", ()))
        rows.append(f"| {step.format_interval()} | {title} | {exercises} |")
        source = f"{step.format_heading(title)}\n\n{body}"
        cells.append(create_markdown_cell(f"minute_{step.start_minute}", source))
    return [create_markdown_cell("introduction", "\n".join([introduction.text, "", *rows])), *cells]


def format_mistakes(step: Step) -> str:
    chapter, ids_by_exercise = step.metadata["chapter"], step.metadata["mistakes"]
    core_exercises = {name for cell in read_core_cells(chapter) if (name := cell.metadata.get("exercise"))}
    if core_exercises != set(ids_by_exercise):
        raise LessonError(
            f"The plan lists {sorted(ids_by_exercise)} for {chapter}; expected {sorted(core_exercises)}"
        )
    lines = [
        localize_text(
            "**Mistakes to expect,** as the check words them:",
            "**Spodziewane błędy,** tak jak opisuje je sprawdzenie:",
        ),
        "",
    ]
    for name, mistake_ids in ids_by_exercise.items():
        # Of several mistakes with one id, the first is the most specific.
        messages = {mistake.id: mistake.message for mistake in reversed(find_exercise(name).mistakes)}
        if unknown_ids := set(mistake_ids) - messages.keys():
            raise LessonError(f"The exercise {name} has no mistake {min(unknown_ids)!r}")
        lines += [f"- `{name}`: {messages[mistake_id]}" for mistake_id in mistake_ids]
    return "\n".join(lines)
