"""The `autograder export` command."""

from pathlib import Path
from typing import Annotated

import typer

from actlab.language import localize_text
from autograder.cli.common import CourseArgument, NameOption, open_assignment
from autograder.cli.mark import merge_marks_files
from autograder.cli.sheets import (
    GradeColumnOption,
    IdColumnOption,
    OutOfOption,
    OverwriteOption,
    print_export_result,
)
from autograder.cli.terminal import print_line


def run_export_command(
    course: CourseArgument,
    into: Annotated[Path, typer.Option(metavar="SHEET", help="The CSV or XLSX sheet. A copy of it is kept.")],
    name: NameOption = None,
    id_column: IdColumnOption = None,
    grade_column: GradeColumnOption = None,
    out_of: OutOfOption = None,
    overwrite: OverwriteOption = False,
    groups: Annotated[
        Path | None, typer.Option(metavar="GROUPS.csv", help="Canvas's export of the assignment's group set.")
    ] = None,
    marks: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A marks file to merge first. Repeatable.")
    ] = None,
) -> None:
    """Fill in a grade sheet downloaded from Moodle, Canvas, USOS or the like."""
    from autograder.grading.final_grades import load_final_grades
    from autograder.grading.lock import lock_assignment
    from autograder.lms.sheets import read_sheet
    from autograder.reports.feedback_archive import FEEDBACK_ARCHIVE_FILENAME
    from autograder.reports.results import write_reports
    from autograder.reports.sheet_export import export_grades

    with open_assignment(course, name) as assignment:
        sheet = read_sheet(into, id_column, grade_column)
        with lock_assignment(assignment):
            if marks:
                merge_marks_files(assignment, marks)
            grades = load_final_grades(assignment)
            result = export_grades(assignment, grades, sheet, into, out_of, overwrite, groups)
            # The feedback that is uploaded with the sheet must have the same points.
            submitted_grades = [grade for grade in grades if grade.submission.files or grade.answers]
            if submitted_grades and (assignment.results_directory / FEEDBACK_ARCHIVE_FILENAME).exists():
                write_reports(assignment, submitted_grades)
        print_export_result(result, into)
        if sheet.has_participant_ids and result.filled_ids:
            print_line("")
            print_line(
                localize_text(
                    "Upload the sheet first, and feedback.zip after it. For a second upload, tick “Allow "
                    "updating records that have been modified more recently in Moodle than in the "
                    "spreadsheet”.",
                    "Najpierw prześlij arkusz, a potem feedback.zip. Przy ponownym przesyłaniu zaznacz pole, "
                    "które pozwala aktualizować rekordy zmienione w Moodle później niż w arkuszu („Allow "
                    "updating records…”).",
                )
            )
