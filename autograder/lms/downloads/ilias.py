"""ILIAS: `Abgaben/[Team N/]SURNAME_NAME_LOGIN_ID/FILE`."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

from actlab.files.archive import ArchiveError, FileEntry
from autograder.lms.downloads.entries import group_by_directory, require_majority
from autograder.lms.downloads.model import Download, DownloadedSubmission, warn_unmatched_files
from autograder.lms.submitter import Submitter

LAYOUT = "ilias"
_SUBMISSION_DIRECTORIES = ("Abgaben", "Submissions")
_MEMBER = re.compile(r"(?P<name>[^_]*_[^_]*)_(?P<login>.+)_(?P<id>[0-9]+)")
_TEAM = re.compile(r"Team[ _][0-9]+")


def parse_download(files: list[FileEntry], directory_name: str) -> Download | None:
    """`directory_name` is the name of the directory that holds `files`."""
    if directory_name not in _SUBMISSION_DIRECTORIES:
        return None
    directories, unmatched = group_by_directory(files)
    submissions = []
    for name, contents in directories.items():
        if student := _parse_member(name):
            submissions.append(DownloadedSubmission(student, contents))
        elif _TEAM.fullmatch(name):
            submissions.append(_merge_team(name, contents))
        else:
            unmatched += [replace(file, parts=(name, *file.parts)) for file in contents]
    if not submissions:
        return None
    require_majority(len(submissions), unmatched)
    return Download(submissions, warn_unmatched_files(unmatched))


def _parse_member(directory_name: str) -> Submitter | None:
    if not (match := _MEMBER.fullmatch(directory_name)):
        return None
    if "_" in match["login"]:
        # The underscore may be part of the name or of the login, so neither is known.
        return Submitter(match["id"], layout=LAYOUT)
    return Submitter(match["id"], match["name"].replace("_", " "), LAYOUT, aliases=(match["login"],))


def _merge_team(team_name: str, files: list[FileEntry]) -> DownloadedSubmission:
    """Combine the members' directories, with one copy of each identical file."""
    directories, team_files = group_by_directory(files)
    members = []
    for name, contents in directories.items():
        if member := _parse_member(name):
            members.append(member)
        team_files += contents if member else [replace(file, parts=(name, *file.parts)) for file in contents]
    copies: dict[tuple[str, ...], dict[bytes | int, FileEntry]] = defaultdict(dict)
    for index, file in enumerate(team_files):
        content_key: bytes | int = index
        with suppress(ArchiveError):
            content_key = sha256(file.read()).digest()
        copies[file.parts].setdefault(content_key, file)
    member_ids = tuple(member.id for member in members)
    logins = tuple(login for member in members for login in member.aliases)
    return DownloadedSubmission(
        Submitter(team_name, team_name, LAYOUT, member_ids, logins),
        [file for versions in copies.values() for file in versions.values()],
    )
