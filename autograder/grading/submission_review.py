"""Reasons to review a whole submission, whatever its answers are."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from math import ceil

from actlab.language import localize_text
from autograder.grading.submissions import TIMESTAMP_FILENAME, Receipt, Submission
from autograder.lms.downloads import INTERNAL_ID_LAYOUTS


def list_submission_reasons(
    submission: Submission,
    number_conflicts: Mapping[str, str],
    deadlines: Sequence[datetime],
    has_late_penalty: bool,
    may_have_unmatched_extension: bool,
) -> Iterator[str]:
    """`deadlines` are the due date, if there is one, without and with the student's extension, in UTC."""
    receipt, timestamp = submission.receipt, submission.timestamp
    if conflict := number_conflicts.get(submission.student_id):
        yield conflict
    if receipt.is_draft:
        yield localize_text(
            "The sheet says that this is a draft, which was never submitted.",
            "Według arkusza to wersja robocza, której nie przesłano.",
        )
    is_called_late = receipt.is_marked_late or receipt.is_late_on_sheet
    has_timestamp_text = submission.exchange_files.get(TIMESTAMP_FILENAME, "").strip()
    if timestamp is None and (has_timestamp_text or (is_called_late and has_late_penalty)):
        yield localize_text(
            "No late penalty was applied, because timestamp.txt is missing or is not a date.",
            "Nie naliczono kary za spóźnienie, bo brakuje pliku timestamp.txt albo nie ma w nim daty.",
        )
    elif timestamp is None and has_late_penalty and _may_be_late(receipt, deadlines):
        yield localize_text(
            "It may be late: the zip's time is after the due date, but may be the download's. "
            "Grade with --sheet to read the time of submission.",
            "Praca może być spóźniona: czas w pliku zip wypada po terminie, ale może to być czas pobrania. "
            "Oceń z opcją --sheet, aby odczytać czas oddania.",
        )
    if has_late_penalty and timestamp and deadlines and not _agrees_with_sheet(receipt, timestamp, deadlines):
        yield localize_text(
            "The course's due date and the sheet disagree on how late it is, as they do after an extension "
            "or in another time zone.",
            "Termin w kursie i arkusz różnie określają spóźnienie, jak bywa po przedłużeniu terminu albo w "
            "innej strefie czasowej.",
        )
    if has_late_penalty and may_have_unmatched_extension:
        # Students read this too, so it names no other student.
        yield localize_text(
            "It is late, but an extension that matches no submission may be its author's. Grade with a "
            "--sheet that has student numbers and e-mails.",
            "Praca jest spóźniona, ale jej autora może dotyczyć przedłużenie, które nie pasuje do żadnej "
            "pracy. Oceń z opcją --sheet i arkuszem z numerami albumów oraz adresami e-mail.",
        )


def has_only_internal_id(submission: Submission) -> bool:
    """Return whether its id means nothing in another assignment, as Moodle's participant id does."""
    submitter = submission.submitter
    # Version 1 stored no layout, and a name only for Moodle and Canvas.
    is_internal = submitter.layout in INTERNAL_ID_LAYOUTS or (not submitter.layout and bool(submitter.name))
    return is_internal and not submitter.download_id


def _may_be_late(receipt: Receipt, deadlines: Sequence[datetime]) -> bool:
    if not (deadlines and receipt.latest_possible_time) or receipt.is_late_on_sheet is False:
        return False
    return receipt.latest_possible_time.astimezone(UTC).replace(tzinfo=None) > max(deadlines)


def _agrees_with_sheet(receipt: Receipt, timestamp: datetime, deadlines: Sequence[datetime]) -> bool:
    """Return whether the sheet gives the same number of late days, counted from any of `deadlines`."""
    if receipt.is_late_on_sheet is False:
        return timestamp <= max(deadlines)
    if (stated_seconds := receipt.seconds_late_on_sheet) is None:
        return True
    # The sheet rounds down: to hours from a day up, and otherwise at most to minutes.
    resolution = 3_600 if stated_seconds >= 86_400 else 60
    stated_days = {ceil(seconds / 86_400) for seconds in (stated_seconds, stated_seconds + resolution)}
    # The sheet's time of submission has no seconds.
    delays = [(timestamp - deadline).total_seconds() + offset for deadline in deadlines for offset in (0, 59)]
    return any(ceil(delay / 86_400) in stated_days for delay in delays)
