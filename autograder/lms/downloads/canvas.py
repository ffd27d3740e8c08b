"""Canvas: `NAME[_LATE]_USERID_ATTACHMENTID_FILE`, or `[LATE_]anon_ANONYMOUSID_ATTACHMENTID_FILE`.

Text and link entries have no attachment id. A group has its own NAME, and the USERID of one member.
"""

import re
from collections import defaultdict
from dataclasses import replace

from msgspec import structs

from actlab.files.archive import FileEntry
from autograder.lms.downloads.entries import (
    has_repeated_chapter,
    is_gradable,
    is_zip,
    partition_files,
    read_chapter_keys,
    require_majority,
)
from autograder.lms.downloads.labels import find_student_number
from autograder.lms.downloads.model import (
    UNKNOWN_OWNERS,
    Download,
    DownloadedSubmission,
    LayoutError,
    add_submitter,
    warn_unmatched_files,
)
from autograder.lms.submitter import Submitter

LAYOUT = "canvas"
# Shorter numbers are typical of a lab, a chapter or a team, and rare as Canvas's ids.
MIN_TYPICAL_ID_LENGTH = 3
_FILE = r"_(?:(?P<attachment>[0-9]+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
_ANONYMOUS_ENTRY = re.compile(rf"(?P<late>LATE_)?(?P<name>)(?P<id>anon_[A-Za-z0-9]+){_FILE}")
_ENTRY = re.compile(rf"(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<id>[0-9]+){_FILE}")
# A name that ends with a number, such as "team_1".
_NUMBERED_NAME_ENTRY = re.compile(rf"(?P<name>.*?_[0-9]{{1,2}})(?P<late>)_(?P<id>[0-9]+){_FILE}")
_RESUBMITTED_MODULE_SUFFIX = re.compile(r"-[0-9]+(?=\.py$)")


def parse_download(files: list[FileEntry]) -> Download | None:
    matched, unmatched = partition_files(files, _parse_entry)
    matched = _reparse_numbered_names(matched)
    if not _has_canvas_ids([match for _, match in matched]):
        return None
    submissions: dict[str, DownloadedSubmission] = {}
    for file, match in matched:
        submitter = Submitter(match["id"], match["name"], LAYOUT, is_anonymous=match.re is _ANONYMOUS_ENTRY)
        submission = add_submitter(submissions, submitter)
        submission.submitter = structs.replace(
            submitter, attachment_id=match["attachment"] or submission.submitter.attachment_id
        )
        submission.marked_late |= bool(match["late"])
        # Canvas renames a resubmitted helpers.py to helpers-1.py, which no notebook could import.
        submission.files.append(replace(file, parts=(_RESUBMITTED_MODULE_SUFFIX.sub("", match["file"]),)))
    require_majority(len(submissions), unmatched)
    has_repeats = _has_repeated_attachment([match for _, match in matched])
    for user_id, submission in submissions.items():
        if len(submissions) == 1 or has_repeats or not _is_typical_id(user_id):
            _require_one_student(submission)
    return Download(list(submissions.values()), warn_unmatched_files(unmatched))


def _parse_entry(file: FileEntry) -> re.Match[str] | None:
    if len(file.parts) > 1:
        return None
    return _ANONYMOUS_ENTRY.fullmatch(file.name) or _ENTRY.fullmatch(file.name)


def _is_typical_id(number: str | None) -> bool:
    """None, the attachment id of a text entry, is typical."""
    return number is None or len(number) >= MIN_TYPICAL_ID_LENGTH


def _reparse_numbered_names(
    matched: list[tuple[FileEntry, re.Match[str]]],
) -> list[tuple[FileEntry, re.Match[str]]]:
    """Read `team_1_501_9001_FILE` as user 501, if there is a `team_2` or no other user id is as short."""
    alternatives = {}
    ids_by_name: dict[str, set[str]] = defaultdict(set)
    for file, match in matched:
        alternative = _NUMBERED_NAME_ENTRY.fullmatch(file.name)
        is_shifted = alternative and alternative["name"] == f"{match['name']}_{match['id']}"
        if alternative and is_shifted and _is_typical_id(alternative["attachment"]):
            alternatives[file.name] = alternative
            ids_by_name[match["name"]].add(match["id"])
    other_ids = [match["id"] for file, match in matched if file.name not in alternatives]
    has_only_typical_ids = all(map(_is_typical_id, other_ids)) if other_ids else len(ids_by_name) == 1
    return [
        (file, alternatives.get(file.name, match))
        if has_only_typical_ids or len(ids_by_name[match["name"]]) > 1
        else (file, match)
        for file, match in matched
    ]


def _has_canvas_ids(matches: list[re.Match[str]]) -> bool:
    """Return False for names such as `lab_2_1_NAME.zip`, whose numbers identify no user and no file."""
    names = {match["name"] for match in matches}
    user_ids = {match["id"] for match in matches}
    if not matches or (len(user_ids) == 1 and _has_repeated_attachment(matches)):
        return False
    if any(_is_typical_id(match["attachment"]) for match in matches):
        return True
    if len(user_ids) == 1:
        return bool(find_student_number(*user_ids))
    return len(names) > 1 or all(map(_is_typical_id, user_ids))


def _has_repeated_attachment(matches: list[re.Match[str]]) -> bool:
    attachments = [(match["id"], match["attachment"]) for match in matches if match["attachment"]]
    return len(set(attachments)) < len(attachments)


def _require_one_student(submission: DownloadedSubmission) -> None:
    """`lab_2_STUDENTNUMBER_NAME.zip` for a whole class also reads as the files of one user."""
    files = {
        re.sub(r"-[0-9]+(?=\.\w+$)", "", file.name): file for file in submission.files if is_gradable(file)
    }
    if len(files) < 2:
        return
    chapters = {name: read_chapter_keys(file) for name, file in files.items()}
    unknown_zip_count = sum(is_zip(file) and not chapters[name] for name, file in files.items())
    if unknown_zip_count > 1 or has_repeated_chapter(chapters.values()):
        raise LayoutError(UNKNOWN_OWNERS, files)
