"""The `autograder totals` command."""

from pathlib import Path
from typing import Annotated

import typer

from actlab.language import localize_text
from autograder.cli.common import CourseArgument, handle_command_errors, parse_number_pairs
from autograder.cli.sheets import (
    GradeColumnOption,
    IdColumnOption,
    OutOfOption,
    OverwriteOption,
    print_export_result,
)
from autograder.cli.terminal import print_line
from autograder.errors import CourseError


def run_totals_command(
    course_directory: CourseArgument,
    into: Annotated[
        Path | None,
        typer.Option(metavar="SHEET", help="A CSV or XLSX sheet to fill in. A copy of it is kept."),
    ] = None,
    weight: Annotated[
        list[str] | None, typer.Option(metavar="NAME=WEIGHT", help="Default: 1; 0 leaves it out. Repeatable.")
    ] = None,
    scale: Annotated[
        str | None,
        typer.Option(help='"polish" (2 to 5), or pairs such as "0=2 50=3 75=4". Default: percent.'),
    ] = None,
    missing_as_zero: Annotated[
        bool, typer.Option("--missing-as-zero", help="Count an assignment that was not submitted as 0.")
    ] = False,
    id_column: IdColumnOption = None,
    grade_column: GradeColumnOption = None,
    out_of: OutOfOption = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Compute each student's weighted total over all assignments, and fill in a registry's sheet."""
    from autograder.course.model import Course
    from autograder.grading.totals import compute_totals, parse_grade_scale
    from autograder.lms.sheets import read_registry_sheet
    from autograder.reports.totals import TOTALS_FILENAME, export_totals, write_totals_csv

    with handle_command_errors(course_directory):
        course = Course(course_directory)
        weights = dict.fromkeys(course.list_assignment_names(), 1.0)
        for name, value in parse_number_pairs("--weight", weight).items():
            weights[course.find_assignment(name).name] = value
        if not (weights := {name: value for name, value in weights.items() if value}):
            raise CourseError(localize_text("No assignment has a weight.", "Żadne zadanie nie ma wagi."))
        grade_scale = None if scale is None else parse_grade_scale(scale)
        sheet = into and read_registry_sheet(into, id_column, grade_column)
        totals = compute_totals(course, weights, missing_as_zero)
        directory = course.root / "results"
        write_totals_csv(directory / TOTALS_FILENAME, totals, grade_scale)
        print_line(
            localize_text(
                "Totals: {count} of {student_count}, in {path}. Weights: {weights}.",
                "Sumy: {count} z {student_count}, w pliku {path}. Wagi: {weights}.",
                count=sum(total.total is not None for total in totals),
                student_count=len(totals),
                path=directory / TOTALS_FILENAME,
                weights=", ".join(f"{name}={value:g}" for name, value in weights.items()),
            )
        )
        if zeroed := [f"{t.student_id} ({', '.join(t.zeroed_names)})" for t in totals if t.zeroed_names]:
            heading = localize_text("Not submitted, counted as 0", "Nie oddano, policzono jako 0")
            print_line(f"{heading}: {', '.join(zeroed)}")
        if into and sheet:
            print_export_result(
                export_totals(totals, grade_scale, sheet, into, directory, out_of, overwrite), into
            )
        else:
            for total in filter(lambda total: total.reasons, totals):
                print_line(f"  {total.student_id}: {'; '.join(total.reasons)}")
        if not missing_as_zero and any(total.reasons for total in totals):
            print_line(
                localize_text(
                    "To count work that was not submitted as 0, add --missing-as-zero.",
                    "Aby liczyć nieoddane prace jako 0, dodaj --missing-as-zero.",
                )
            )
