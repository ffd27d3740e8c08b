"""`grade --sheet`: giving each submission its author's id from the roster, and the sheet's facts about it."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from msgspec import structs
from nbgrader.api import Gradebook

from actlab.language import localize_text
from autograder.course.model import Assignment
from autograder.course.roster import (
    GROUP_ID_PREFIX,
    RosterEntry,
    RosterUpdate,
    match_roster,
    read_roster,
    remove_unused_students,
    write_roster,
)
from autograder.grading.messages import format_names
from autograder.grading.renaming import Renaming
from autograder.grading.submissions import Receipt, Submission, load_submissions, read_receipt, write_receipt
from autograder.lms.matching import match_rows
from autograder.lms.names import normalize_group_name
from autograder.lms.sheets import GradeSheet, RowStatus, SheetRow, read_class_sheet
from autograder.lms.submitter import create_safe_id

_UNSUBMITTED_STATUSES = (RowStatus.DRAFT, RowStatus.REOPENED, RowStatus.NO_SUBMISSION)


class SheetImport:
    """Reads and validates the sheet at `path` when it is created. `apply` changes the course."""

    def __init__(self, path: Path, assignment: Assignment, gradebook: Gradebook) -> None:
        self._assignment, self._gradebook = assignment, gradebook
        self._sheet: GradeSheet = read_class_sheet(path)
        self._rows = [row for row in self._sheet.rows if row.student_number or row.email]
        self._entries = [
            RosterEntry(
                row.student_number and create_safe_id(row.student_number),
                row.email and create_safe_id(row.email),
                row.name,
            )
            for row in self._rows
        ]
        self._update: RosterUpdate = match_roster(read_roster(gradebook), self._entries)

    def restore_receipts(self) -> None:
        """Undo the new id in a receipt whose directory an interrupted run did not rename.

        Call it before a download is unpacked, which recognizes a submitter only if the two ids agree.
        """
        course = self._assignment.course
        for name in course.list_assignment_names() if self._update.new_ids else ():
            assignment = Assignment(course, name)
            for old_id, new_id in self._update.new_ids.items():
                directory = assignment.get_directory("submitted", old_id)
                receipt = read_receipt(directory)
                if receipt and receipt.submitter and receipt.submitter.id == new_id:
                    write_receipt(directory, _replace_ids(receipt, {new_id: old_id}))

    def apply(self) -> list[str]:
        """Update the roster and this assignment's submissions, and return warnings."""
        course = self._assignment.course
        submissions = load_submissions(self._assignment)
        ids_by_line = {
            row.line_number: id for row, id in zip(self._rows, self._update.student_ids, strict=True)
        }
        rows_by_submitter: dict[str, list[SheetRow]] = defaultdict(list)
        warnings = []
        for match in (
            match_rows(self._sheet, [s.submitter for s in submissions.values()]) if submissions else ()
        ):
            if match.submitter_id:
                rows_by_submitter[match.submitter_id].append(match.row)
            elif match.withhold_reason and match.row.status is RowStatus.GRADABLE:
                warnings.append(f"{match.row.student_id}: {match.withhold_reason}.")
        receipts = {
            student_id: _create_receipt(
                submissions[student_id], rows, ids_by_line, self._sheet.has_participant_ids
            )
            for student_id, rows in rows_by_submitter.items()
        }
        # Every assignment is validated before the first change.
        renamings = [self._plan_renaming(self._assignment, submissions, receipts)]
        for name in course.list_assignment_names() if self._update.new_ids else ():
            if name != self._assignment.name:
                other = Assignment(course, name)
                renamings.append(self._plan_renaming(other, load_submissions(other), {}))
        write_roster(self._gradebook, dict(zip(self._update.student_ids, self._entries, strict=True)))
        for renaming in renamings:
            renaming.apply()
        kept_ids = set(self._update.student_ids)
        remove_unused_students(self._gradebook, sorted({*receipts, *self._update.new_ids} - kept_ids))
        linked_ids = {
            id for id, receipt in receipts.items() if receipt.submitter and receipt.submitter.download_id
        }
        if unlinked_ids := sorted(submissions.keys() - linked_ids):
            warnings.append(
                localize_text(
                    "The sheet gives no student number or e-mail for these submissions: {ids}.",
                    "Arkusz nie podaje numeru albumu ani adresu e-mail dla tych prac: {ids}.",
                    ids=format_names(unlinked_ids),
                )
            )
        return warnings

    def _plan_renaming(
        self, assignment: Assignment, submissions: Mapping[str, Submission], receipts: Mapping[str, Receipt]
    ) -> Renaming:
        """`receipts` are those that the sheet gave. E-mail ids are replaced in them and in all others."""
        new_ids, new_receipts = self._update.new_ids, dict(receipts)
        for student_id, submission in submissions.items() if new_ids else ():
            receipt = receipts.get(student_id) or structs.replace(
                submission.receipt, submitter=submission.submitter
            )
            if (renamed := _replace_ids(receipt, new_ids)) != receipt:
                new_receipts[student_id] = renamed
        return Renaming(assignment, self._gradebook, submissions, new_receipts, new_ids)


def _create_receipt(
    submission: Submission, rows: list[SheetRow], ids_by_line: Mapping[int, str], is_moodle: bool
) -> Receipt:
    submitter = submission.submitter
    student_ids = tuple(ids_by_line.get(row.line_number, "") for row in rows)
    if all(student_ids):
        is_group = len(rows) > 1 or (
            rows[0].group_name
            and normalize_group_name(rows[0].group_name) == normalize_group_name(submitter.name)
        )
        group_id = create_safe_id(GROUP_ID_PREFIX + (rows[0].group_name or submitter.name or submitter.id))
        submitter = structs.replace(
            submitter,
            id=(submitter.id if submitter.id.startswith(GROUP_ID_PREFIX) else group_id)
            if is_group
            else student_ids[0],
            layout=submitter.layout or ("moodle" if is_moodle else ""),
            member_ids=student_ids if is_group else (),
            download_id=submitter.download_id or submitter.id,
        )
    if not is_moodle:
        return structs.replace(submission.receipt, submitter=submitter)
    return structs.replace(
        submission.receipt,
        submitter=submitter,
        sheet_time=max(filter(None, (row.submitted_at for row in rows)), default=None),
        is_draft=all(row.status in _UNSUBMITTED_STATUSES for row in rows),
        is_late_on_sheet=any(row.is_late for row in rows),
        seconds_late_on_sheet=max(filter(None, (row.seconds_late for row in rows)), default=None),
    )


def _replace_ids(receipt: Receipt, new_ids: Mapping[str, str]) -> Receipt:
    """Return `receipt` with `new_ids` applied to its submitter and the submitter's members."""
    if (old := receipt.submitter) is None:
        return receipt
    member_ids = tuple(new_ids.get(id, id) for id in old.member_ids)
    new = structs.replace(old, id=new_ids.get(old.id, old.id), member_ids=member_ids)
    return structs.replace(receipt, submitter=new)
