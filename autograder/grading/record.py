"""What grading found in one submission. It is stored, so that a later run need not grade it again."""

import json
from pathlib import Path

import msgspec
from msgspec import Struct, field

from actlab.files.atomic import write_atomically
from autograder.course.errors import create_version_error
from autograder.course.gradebook import CellKey
from autograder.course.model import Assignment

RECORD_VERSION = 2


class AnswerGrade(Struct, frozen=True):
    """One exercise, ordinary nbgrader test cell, or answer that a person grades."""

    notebook_name: str = field(name="notebook")
    # The cell that holds the comment, and the cell that holds the points, if there are any.
    cell_id: str = field(name="cell")
    grade_id: str | None = field(name="grade_id")
    points: float = field(name="points")
    is_exercise: bool = field(name="is_exercise")
    # None until a person gives it.
    score: float | None = field(name="score", default=None)
    # The student's code or text, and a digest of it that layout and comments do not change.
    text: str = field(name="answer", default="")
    digest: str = field(name="digest", default="")
    is_code: bool = field(name="is_code", default=False)
    image_urls: tuple[str, ...] = field(name="images", default=())
    verdict: str = field(name="verdict", default="")
    mistake: str | None = field(name="mistake", default=None)
    message: str = field(name="message", default="")
    html: str = field(name="html", default="")
    # Found in this submission alone, and by comparing it with the previous record.
    review_reasons: tuple[str, ...] = field(name="doubts", default=())
    change_reasons: tuple[str, ...] = field(name="doubts_from_earlier", default=())
    # The manual score when the reasons arose. Any other score resolves them.
    flagged_manual_score: float | None = field(name="manual_score", default=None)
    # Manual scores from marks files, which resolve nothing.
    merged_scores: tuple[float | None, ...] = field(name="merged_scores", default=())

    @property
    def key(self) -> CellKey:
        return self.notebook_name, self.cell_id

    @property
    def grade_key(self) -> CellKey:
        return self.notebook_name, self.grade_id or ""

    @property
    def title(self) -> str:
        return self.cell_id if self.is_exercise else f"{self.notebook_name}_{self.cell_id}"


class GradingInputs(Struct, frozen=True):
    """What a record depends on. An empty value is unknown."""

    submission_digest: str = field(name="submission", default="")
    assignment_digest: str = field(name="assignment", default="")
    # Of this program, the Python that runs it, and its options.
    grader_digest: str = field(name="grader", default="")
    # Those that concern the whole submission: its author, its time, or its being a draft.
    review_reasons: tuple[str, ...] = field(name="review_reasons", default=())


class GradingRecord(Struct, frozen=True):
    student_id: str = field(name="student")
    answers: tuple[AnswerGrade, ...] = field(name="marks")
    notes: tuple[str, ...] = field(name="notes", default=())
    is_unreadable: bool = field(name="unreadable", default=False)
    inputs: GradingInputs = field(name="inputs", default=GradingInputs())
    # By notebook name, the SHA-256 of the solved file that was graded.
    file_digests: dict[str, str] = field(name="file_digests", default_factory=dict)
    # Of all submitted files, without the time of submission. Empty if unknown.
    contents_digest: str = field(name="contents_digest", default="")


def flag_for_review(answers: list[AnswerGrade], reason: str) -> list[AnswerGrade]:
    """Add `reason` to each of `answers` whose `score` is below `points`, or to the first if none is."""
    graded_answers = [answer for answer in answers if answer.grade_id]
    graded_answers = [answer for answer in graded_answers if answer.points] or graded_answers
    flagged_answers = [
        answer for answer in graded_answers if answer.score != answer.points
    ] or graded_answers[:1]
    return [
        msgspec.structs.replace(answer, review_reasons=(*answer.review_reasons, reason))
        if answer in flagged_answers
        else answer
        for answer in answers
    ]


def save_record(assignment: Assignment, record: GradingRecord) -> None:
    document = {"version": RECORD_VERSION} | msgspec.to_builtins(record)
    write_atomically(get_record_path(assignment, record.student_id), json.dumps(document, ensure_ascii=False))


def load_record(assignment: Assignment, student_id: str) -> GradingRecord | None:
    """Return None if the record is missing or damaged, which has the submission graded again."""
    path = get_record_path(assignment, student_id)
    try:
        document = msgspec.json.decode(path.read_bytes())
        version = document.get("version", 1)
        if version > RECORD_VERSION:
            raise create_version_error(path, version)
        if version == 1:
            # Its `digest` is two SHA-256 digests in hexadecimal: the program's, then the submission's.
            document["inputs"] = {"submission": document["digest"][64:]}
        # The file name decides the id: a grade sheet may have renamed the student since.
        return msgspec.convert(document | {"student": student_id}, GradingRecord)
    except OSError, ValueError, TypeError, KeyError, AttributeError:
        return None


def get_record_path(assignment: Assignment, student_id: str) -> Path:
    return assignment.results_directory / "records" / f"{student_id}.json"
