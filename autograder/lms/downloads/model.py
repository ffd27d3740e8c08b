"""What an adapter returns, and the errors and warnings that adapters share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from actlab.files.archive import FileEntry
from actlab.language import Text, localize_text
from autograder.errors import FormatError
from autograder.lms.submitter import Submitter

MAX_LISTED_NAMES = 5
_ACCEPTED_LAYOUTS = Text(
    "a directory, a zip or a notebook per student, named by the student's id",
    "katalog, plik zip lub notatnik dla każdej osoby, nazwany jej identyfikatorem",
)
_LMS_LAYOUTS = """\
  Moodle: NAME_ID_assignsubmission_file/FILE
  Canvas: NAME_USERID_ATTACHMENTID_FILE
  Blackboard: TITLE_USERNAME_attempt_DATE_FILE
  Brightspace: USERID-N - NAME - DATE/FILE
  Teams: Submitted files/STUDENT/ASSIGNMENT/Version N/FILE
  ILIAS: Abgaben/[Team N/]NAME_NAME_LOGIN_ID/FILE
  GitHub Classroom: SLUG-submissions/REPOSITORY/FILE
  nbgrader: submitted/ID/ASSIGNMENT/FILE"""


@dataclass
class DownloadedSubmission:
    submitter: Submitter
    # Paths are relative to the submission.
    files: list[FileEntry] = field(default_factory=list)
    marked_late: bool = False
    # Naive local time. None unless the download records the time of submission.
    submitted_at: datetime | None = None
    # In its place, a time that is either the submission's or the download's.
    latest_possible_time: datetime | None = None
    # The instructor made the directory, so its timestamp.txt is nbgrader's and not the student's.
    has_trusted_timestamp: bool = False


@dataclass
class Download:
    submissions: list[DownloadedSubmission]
    # Localized sentences.
    warnings: list[str] = field(default_factory=list)


class LayoutError(FormatError):
    """The download cannot be split into submissions with certainty."""

    def __init__(self, cause: Text, names: Iterable[str] = (), **values: str) -> None:
        sorted_names = sorted(set(names))
        listed_names = ", ".join(f"“{name}”" for name in sorted_names[:MAX_LISTED_NAMES])
        super().__init__(
            localize_text(
                "{cause} The accepted layouts are:\n  {layout}\n{lms_layouts}",
                "{cause} Obsługiwane układy plików:\n  {layout}\n{lms_layouts}",
                cause=cause(
                    names=listed_names + (", …" if len(sorted_names) > MAX_LISTED_NAMES else ""), **values
                ),
                layout=_ACCEPTED_LAYOUTS(),
                lms_layouts=_LMS_LAYOUTS,
            )
        )


UNKNOWN_OWNERS = Text(
    "It is unclear whether {names} belong to one student or to several.",
    "Nie wiadomo, czy {names} należą do jednej osoby, czy do kilku.",
)
SEVERAL_ASSIGNMENTS = Text(
    "The download holds several assignments: {names}.", "Pobrane pliki pochodzą z kilku zadań: {names}."
)
_SHARED_ID = Text("{names} have the same id.", "{names} mają ten sam identyfikator.")


def add_submitter(submissions: dict[str, DownloadedSubmission], submitter: Submitter) -> DownloadedSubmission:
    """Return the submission of `submitter`, adding it if new. Raise if its id has another name."""
    submission = submissions.setdefault(submitter.id, DownloadedSubmission(submitter))
    if submission.submitter.name != submitter.name:
        raise LayoutError(_SHARED_ID, [submission.submitter.name, submitter.name])
    return submission


def warn_unmatched_files(files: Iterable[FileEntry]) -> list[str]:
    return [
        localize_text(
            "“{path}” matches no student, and is not graded.",
            "Plik „{path}” nie pasuje do żadnej osoby i nie jest oceniany.",
            path="/".join(file.parts),
        )
        for file in files
        if file.name
    ]
