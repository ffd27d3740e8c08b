"""GitHub Classroom: `SLUG-submissions/SLUG-USERNAME/FILE`."""

from actlab.files.archive import FileEntry
from autograder.lms.downloads.entries import group_by_directory
from autograder.lms.downloads.model import Download, DownloadedSubmission, warn_unmatched_files
from autograder.lms.submitter import Submitter

LAYOUT = "github_classroom"


def parse_download(files: list[FileEntry], directory_name: str) -> Download | None:
    """`directory_name` is the name of the directory that holds `files`."""
    if not directory_name.endswith("-submissions"):
        return None
    prefix = directory_name.removesuffix("submissions")
    repositories, unmatched = group_by_directory(files)
    if not repositories or not all(name.startswith(prefix) for name in repositories):
        return None
    submissions = [
        DownloadedSubmission(Submitter(name, layout=LAYOUT, aliases=(name.removeprefix(prefix),)), contents)
        for name, contents in repositories.items()
    ]
    return Download(submissions, warn_unmatched_files(unmatched))
