"""feedback.zip: every feedback page, named as the system that made the download accepts it back."""

from collections.abc import Sequence

from actlab.files.archive import create_zip
from actlab.files.atomic import write_atomically
from autograder.course.model import Assignment
from autograder.grading.final_grades import FinalGrade
from autograder.lms.feedback import get_feedback_upload_path
from autograder.reports.overview import FEEDBACK_FILENAME

FEEDBACK_ARCHIVE_FILENAME = "feedback.zip"


def write_feedback_archive(assignment: Assignment, grades: Sequence[FinalGrade]) -> None:
    """A draft gets no feedback, which would tell its author the hidden tests' results."""
    pages = (
        (
            get_feedback_upload_path(grade.submission.submitter, FEEDBACK_FILENAME),
            (assignment.get_directory("feedback", grade.student_id) / FEEDBACK_FILENAME).read_bytes(),
        )
        for grade in grades
        if not grade.submission.receipt.is_draft or grade.status == "graded"
    )
    write_atomically(
        assignment.results_directory / FEEDBACK_ARCHIVE_FILENAME, create_zip(pages, compression_level=1)
    )
