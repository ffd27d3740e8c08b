"""The headers and cell values of Moodle's grading worksheet, in English and Polish."""

import re
from contextlib import suppress
from datetime import datetime

from autograder.lms.names import normalize_text
from autograder.lms.sheets.model import RowStatus
from autograder.lms.sheets.table import Table

ID_HEADERS = ("identifier", "identyfikator")
ENGLISH_GRADE_HEADER = "grade"
GRADE_HEADERS = (ENGLISH_GRADE_HEADER, "ocena")
MAXIMUM_HEADERS = ("maximum grade", "maksymalna ocena")
SCALE_HEADERS = ("scale", "skala")
STATUS_HEADERS = ("status",)
GROUP_HEADERS = ("group", "grupa")
COMMENT_HEADERS = ("feedback comments", "komentarz zwrotny", "komentarze zwrotne")
TIME_HEADERS = ("last modified (submission)", "ostatnia modyfikacja (przesłane rozwiązanie)")
_MONTH_PREFIXES = [
    *("jan sty", "feb lut", "mar", "apr kwi", "may maj", "jun cze"),
    *("jul lip", "aug sie", "sep wrz", "oct paź", "nov lis", "dec gru"),
]
_TIME = re.compile(
    r"(?:\w+, )?(?:(?P<day>\d\d?) (?P<month>\w+)|(?P<us_month>\w+) (?P<us_day>\d\d?),) (?P<year>\d{4}),? "
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?: (?P<half>am|pm))?"
)
_UNIT_SECONDS = {"d": 86_400, "h": 3_600, "g": 3_600, "m": 60, "s": 1}
_DURATION = re.compile(r"\b([0-9]{1,4}) (?=day|dni|dzie|hour|godz|min|se[ck])(\w)")
_EDITABLE_HEADER = re.compile(r"grade can be changed|(?=.*ocen)(?=.*moż).*zmi[ea]n.*")
_PARTICIPANT = re.compile(r"(?:participant|uczestnik) ?([0-9]+)")
_HIDDEN_NAME = re.compile(r"(?:participant|uczestnik)\s*[0-9]*(?:\s*\((.*)\))?", re.IGNORECASE)
_LATE = re.compile(r"\blate\b|po terminie|późn")
_STATUS_PREFIXES = {
    RowStatus.DRAFT: ("draft", "wersja robocza"),
    RowStatus.REOPENED: ("reopened", "ponownie otwart", "otwarte ponownie"),
    RowStatus.NO_SUBMISSION: ("no submission", "no attempt", "brak przesłan", "nie przesłano"),
}


def parse_participant_id(cell: str) -> str | None:
    match = _PARTICIPANT.fullmatch(normalize_text(cell))
    return match[1] if match else None


def parse_full_name(cell: str) -> str:
    """Under blind marking, `cell` is "Participant 8" or "Participant 8 (NAME)"."""
    match = _HIDDEN_NAME.fullmatch(cell)
    return (match[1] or "") if match else cell


def find_editable_column(table: Table) -> int | None:
    headers = map(normalize_text, table.header.cells)
    return next((index for index, header in enumerate(headers) if _EDITABLE_HEADER.fullmatch(header)), None)


def parse_status(status_cells: list[str], editable_cell: str) -> RowStatus:
    for status, prefixes in _STATUS_PREFIXES.items():
        if any(normalize_text(cell).startswith(prefixes) for cell in status_cells):
            return status
    is_locked = normalize_text(editable_cell) in ("no", "nie", "false", "fałsz")
    return RowStatus.LOCKED if is_locked else RowStatus.GRADABLE


def parse_time(cell: str) -> datetime | None:
    """Parse "Wednesday, 6 January 2027, 4:52 AM", its Polish form, or ISO 8601. Return None for any other."""
    with suppress(ValueError, StopIteration):
        if not (match := _TIME.fullmatch(normalize_text(cell))):
            return datetime.strptime(cell[:16], "%Y-%m-%d %H:%M")
        prefix, hour = (match["month"] or match["us_month"])[:3], int(match["hour"])
        month = next(number for number, names in enumerate(_MONTH_PREFIXES, 1) if prefix in names.split())
        if match["half"]:
            hour = hour % 12 + 12 * (match["half"] == "pm")
        return datetime(
            int(match["year"]), month, int(match["day"] or match["us_day"]), hour, int(match["minute"])
        )
    return None


def parse_seconds_late(status_cells: list[str]) -> int | None:
    """Return the duration in a status such as "Submitted for grading - 1 day 2 hours late", if it has one."""
    parts = (
        part for cell in status_cells for part in normalize_text(cell).split(" - ") if _LATE.search(part)
    )
    durations = [
        int(count) * _UNIT_SECONDS[unit] for part in parts for count, unit in _DURATION.findall(part)
    ]
    return sum(durations) if durations else None


def is_late(status_cells: list[str]) -> bool:
    return any(_LATE.search(normalize_text(cell)) for cell in status_cells)
