"""Moodle: `NAME_ID_assignsubmission_PLUGIN/FILE`, or flat as `NAME_ID_assignsubmission_PLUGIN_FILE`.

ID is a participant's or a group's. Only the grading worksheet tells which.
"""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta

from actlab.files.archive import FileEntry
from autograder.lms.downloads.entries import partition_files, require_majority
from autograder.lms.downloads.model import Download, DownloadedSubmission, add_submitter, warn_unmatched_files
from autograder.lms.names import is_same_name, normalize_group_name
from autograder.lms.submitter import Submitter

LAYOUT = "moodle"
DEFAULT_GROUP_NAMES = ("Default group", "Domyślna grupa", "Grupa domyślna")
# Moodle's own id for the students in no group, which it omits from their directory's name.
DEFAULT_GROUP_ID = "0"
# File times within this interval may all be the time of the download.
MAX_DOWNLOAD_DURATION = timedelta(minutes=5)
_ANONYMOUS_NAMES = ("Participant", "Uczestnik")
_ENTRY = re.compile(r"(?P<name>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)")


def parse_download(files: list[FileEntry]) -> Download | None:
    matched, unmatched = partition_files(files, lambda file: _ENTRY.fullmatch(file.parts[0]))
    if not matched:
        return None
    submissions: dict[str, DownloadedSubmission] = {}
    upload_times: dict[str, list[datetime]] = defaultdict(list)
    for file, match in matched:
        is_anonymous = match["name"] in _ANONYMOUS_NAMES
        name = "" if is_anonymous else match["name"]
        submitter = Submitter(match["id"] or DEFAULT_GROUP_ID, name, LAYOUT, is_anonymous=is_anonymous)
        add_submitter(submissions, submitter).files.append(
            replace(file, parts=file.parts[1:] or (match["file"],))
        )
        # Online text has the time of the download.
        if match["plugin"] == "file" and (upload_time := _get_file_time(file)):
            upload_times[submitter.id].append(upload_time)
    require_majority(len(submissions), unmatched)
    all_times = [file_time for file, _ in matched if (file_time := _get_file_time(file))]
    are_upload_times = all_times and max(all_times) - min(all_times) > MAX_DOWNLOAD_DURATION
    for submitter_id, times in upload_times.items():
        if are_upload_times:
            submissions[submitter_id].submitted_at = max(times)
        else:
            submissions[submitter_id].latest_possible_time = max(times)
    return Download(list(submissions.values()), warn_unmatched_files(unmatched))


def is_default_group(group_name: str) -> bool:
    return normalize_group_name(group_name) in map(normalize_group_name, DEFAULT_GROUP_NAMES)


def is_member_copy(submitter_name: str, student_name: str, group_name: str) -> bool:
    """Whether `submitter_name` is `GROUP-NAME`, as Moodle up to 4.0 names each member's copy.

    `student_name` and `group_name` are empty if unknown.
    """
    for hyphen in re.finditer("-", submitter_name):
        prefix, suffix = submitter_name[: hyphen.start()], submitter_name[hyphen.end() :]
        if group_name and normalize_group_name(prefix) != normalize_group_name(group_name):
            continue
        if suffix in _ANONYMOUS_NAMES or is_same_name(suffix, student_name):
            return True
    return False


def _get_file_time(file: FileEntry) -> datetime | None:
    # 1980 is the zip format's default year.
    if not file.name or not file.modified_at or file.modified_at[0] == 1980:
        return None
    try:
        return datetime(*file.modified_at)
    except ValueError:
        return None
