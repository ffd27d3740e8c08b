"""Brightspace: `USERID-N - NAME - DATE/FILE` per attempt, or flat as `USERID-N - NAME - DATE - FILE`."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from actlab.files.archive import FileEntry
from actlab.language import Text
from autograder.lms.downloads.attempts import merge_attempts
from autograder.lms.downloads.entries import partition_files, require_majority
from autograder.lms.downloads.model import (
    Download,
    DownloadedSubmission,
    LayoutError,
    add_submitter,
)
from autograder.lms.submitter import Submitter

LAYOUT = "brightspace"
_ENTRY = re.compile(
    r"(?P<id>[0-9]+)-[0-9]+ - (?P<name>.+?) ?- (?P<date>[^-]{0,20}[0-9]{4}|[0-9]{4}-[0-9]{2}-[0-9]{2}),?\s"
    r"(?P<hour>[0-9]{1,2})[_.]?(?P<minute>[0-9]{2})(?:\s?(?P<period>[AaPp])\.?[Mm]\.?)?(?: ?- (?P<file>.+))?"
)
_DATE_FORMATS = ("%b %d %Y", "%d %b %Y", "%Y-%m-%d")
_UNORDERED_ATTEMPTS = Text(
    "The latest attempt is unknown, because the dates of {names} are not in English.",
    "Nie wiadomo, która próba jest ostatnia, bo daty w {names} nie są zapisane po angielsku.",
)


def parse_download(files: list[FileEntry]) -> Download | None:
    matched, unmatched = partition_files(files, lambda file: _ENTRY.fullmatch(file.parts[0]))
    if not matched:
        return None
    submissions: dict[str, DownloadedSubmission] = {}
    attempts: dict[Submitter, dict[datetime, list[FileEntry]]] = defaultdict(lambda: defaultdict(list))
    date_texts: dict[Submitter, set[str]] = defaultdict(set)
    for file, match in matched:
        # A group's attempt is named "GROUP - UPLOADER".
        submitter = Submitter(match["id"], match["name"].partition(" - ")[0], LAYOUT)
        add_submitter(submissions, submitter)
        parts = file.parts[1:] or (match["file"] or file.name,)
        attempts[submitter][_parse_time(match) or datetime.min].append(replace(file, parts=parts))
        date_texts[submitter].add(match.string[: match.end("minute")] + (match["period"] or ""))
    for submitter, texts in date_texts.items():
        if datetime.min in attempts[submitter] and len(texts) > 1:
            raise LayoutError(_UNORDERED_ATTEMPTS, texts)
    require_majority(len(attempts), unmatched)
    download = merge_attempts(attempts, [file for file in unmatched if file.parts != ("index.html",)])
    for submission in download.submissions:
        if submission.submitted_at == datetime.min:
            submission.submitted_at = None
    return download


def _parse_time(match: re.Match[str]) -> datetime | None:
    # "September" and "Sept." both become "Sep".
    date_text = re.sub(r"([A-Za-z]{3})[a-z]*\.?", r"\1", match["date"].replace(",", ""))
    hour = int(match["hour"])
    if match["period"]:
        hour = hour % 12 + (12 if match["period"] in "Pp" else 0)
    for date_format in _DATE_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(date_text, date_format).replace(hour=hour, minute=int(match["minute"]))
    return None
