"""One student's later due date, stored as nbgrader's extension."""

from collections.abc import Mapping
from datetime import UTC, datetime

from actlab.language import localize_text
from autograder.course.gradebook import AssignmentGradebook
from autograder.course.model import Assignment
from autograder.errors import CourseError
from autograder.grading.submissions import load_submissions


def grant_extensions(assignment: Assignment, due_dates: Mapping[str, datetime]) -> None:
    """`due_dates` is keyed by id, student number or e-mail."""
    with assignment.course.open_gradebook() as gradebook:
        grades = AssignmentGradebook(gradebook, assignment)
        ids = {key.casefold(): id for id, entry in grades.roster.items() for key in (id, entry.email)}
        ids |= {
            id.casefold(): id
            for submission in load_submissions(assignment).values()
            for id in (submission.student_id, *submission.submitter.member_ids)
        }
        extensions = {}
        for key, due_date in due_dates.items():
            if not key or key.casefold() not in ids:
                raise CourseError(
                    localize_text(
                        "“{key}” is neither on the roster nor in submitted/. Run `autograder grade` with "
                        "--sheet first.",
                        "„{key}” nie ma na liście studentów ani w submitted/. Najpierw uruchom `autograder "
                        "grade` z opcją --sheet.",
                        key=key,
                    )
                )
            new_due_date = due_date.astimezone(UTC).replace(tzinfo=None)
            if grades.due_date is None or new_due_date < grades.due_date:
                raise CourseError(
                    localize_text(
                        "An extension needs a due date, set with --due, and cannot end before it.",
                        "Przedłużenie wymaga terminu, ustalonego opcją --due, i nie może kończyć się przed "
                        "nim.",
                    )
                )
            extensions[ids[key.casefold()]] = new_due_date - grades.due_date
        for student_id, extension in extensions.items():
            grades.write_extension(student_id, extension)
