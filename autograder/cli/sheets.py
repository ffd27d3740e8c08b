"""The options and the output that `export` and `totals` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from actlab.language import Text, localize_text
from autograder.cli.terminal import print_line

if TYPE_CHECKING:
    from autograder.reports.sheet_filling import ExportResult

IdColumnOption = Annotated[str | None, typer.Option(help="Its header, unless it is a usual one.")]
GradeColumnOption = Annotated[str | None, typer.Option(help="Its header, unless it is Grade or Ocena.")]
OutOfOption = Annotated[float | None, typer.Option(help="The top grade, if the sheet does not give it.")]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace grades that someone typed.")]


def print_export_result(result: ExportResult, sheet_path: Path) -> None:
    print_line(
        localize_text(
            "Grades in {path}: {count}.",
            "Oceny w pliku {path}: {count}.",
            path=sheet_path,
            count=len(result.filled_ids),
        )
    )
    if result.backup_path:
        print_line(
            localize_text(
                "The sheet as it was: {path}", "Poprzednia wersja arkusza: {path}", path=result.backup_path
            )
        )
    conflict_text = Text(
        "{typed} on the sheet, {computed:.2f} here", "w arkuszu {typed}, tutaj {computed:.2f}"
    )
    conflicts = {
        id: conflict_text(typed=typed, computed=computed)
        for id, (typed, computed) in result.conflicts.items()
    }
    for heading, reasons_by_id in (
        (
            Text(
                "Not final, so not filled in. Settle these, then grade and export again:",
                "Nie wpisano ocen, które nie są ostateczne. Rozstrzygnij je, "
                "a potem powtórz ocenianie i eksport:",
            ),
            result.withheld,
        ),
        (Text("Rows that were left as they are:", "Wiersze pozostawione bez zmian:"), result.skipped),
        (
            Text(
                "The sheet already had another grade, which was kept. To replace it, add --overwrite:",
                "W arkuszu była już inna ocena i ją zachowano. Zastąpisz ją opcją --overwrite:",
            ),
            conflicts,
        ),
    ):
        if reasons_by_id:
            print_line("")
            print_line(heading())
            for student_id, reason in reasons_by_id.items():
                print_line(f"  {_format_student(student_id, result.row_names)}: {reason}")
    for heading, student_ids in (
        (Text("Extra credit cut to the maximum", "Punkty dodatkowe obcięte do maksimum"), result.capped_ids),
        (
            Text(
                "Late according to the sheet, with no penalty",
                "Według arkusza po terminie, a bez kary",
            ),
            result.unpenalized_late_ids,
        ),
        (
            Text(
                "On the sheet with no submission, so not filled in",
                "Są w arkuszu, ale nie oddali pracy (nic nie wpisano)",
            ),
            result.ids_without_submission,
        ),
        (
            Text("Submitted, but not on the sheet", "Oddali pracę, ale nie ma ich w arkuszu"),
            result.ids_without_row,
        ),
    ):
        if student_ids:
            names = result.submitter_names if student_ids is result.ids_without_row else result.row_names
            students = (_format_student(student_id, names) for student_id in student_ids)
            print_line("")
            print_line(f"{heading}: {', '.join(students)}")


def _format_student(student_id: str, names_by_id: dict[str, str]) -> str:
    name = names_by_id.get(student_id, "")
    return student_id if name in ("", student_id) else f"{student_id} ({name})"
