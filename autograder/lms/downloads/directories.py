"""A directory per student: `ID/FILE`, or nbgrader's `ID/ASSIGNMENT/FILE`."""

from actlab.files.archive import FileEntry
from actlab.language import localize_text
from autograder.lms.downloads.entries import group_by_directory
from autograder.lms.downloads.model import Download, DownloadedSubmission
from autograder.lms.submitter import Submitter

LAYOUT = "directories"
NBGRADER_LAYOUT = "nbgrader"


def split_directories(
    directories: dict[str, list[FileEntry]], assignment_name: str, layout: str = LAYOUT
) -> Download:
    """`directories` holds each student's files by id."""
    contents = {student_id: group_by_directory(files) for student_id, files in directories.items()}
    # In nbgrader's layout, the siblings of the assignment's directory are other assignments.
    assignment_names = {name for names, _ in contents.values() if assignment_name in names for name in names}
    download = Download([])
    for student_id, (subdirectories, top_level_files) in contents.items():
        files: list[FileEntry] | None = directories[student_id]
        skipped_names = [*subdirectories, *(file.name for file in top_level_files)]
        if assignment_name in subdirectories:
            files = subdirectories[assignment_name]
            skipped_names.remove(assignment_name)
        elif (
            subdirectories
            and not top_level_files
            and (layout == NBGRADER_LAYOUT or assignment_names.issuperset(subdirectories))
        ):
            files = None
        else:
            skipped_names = []
        if files is not None:
            submitter = Submitter(student_id, layout=layout)
            download.submissions.append(DownloadedSubmission(submitter, files, has_trusted_timestamp=True))
        if skipped_names:
            download.warnings.append(
                localize_text(
                    "{id}: outside the directory “{assignment}”, and not graded: {names}.",
                    "{id}: poza katalogiem „{assignment}”, więc bez oceny: {names}.",
                    id=student_id,
                    assignment=assignment_name,
                    names=", ".join(skipped_names),
                )
            )
    return download
