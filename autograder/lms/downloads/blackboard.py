"""Blackboard: `TITLE_USERNAME_attempt_DATETIME_FILE`, and a receipt `….txt` per attempt."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from actlab.files.archive import ArchiveError, FileEntry
from autograder.lms.downloads.attempts import merge_attempts
from autograder.lms.downloads.entries import partition_files, require_majority
from autograder.lms.downloads.model import SEVERAL_ASSIGNMENTS, Download, LayoutError
from autograder.lms.names import find_common_prefix
from autograder.lms.submitter import Submitter

LAYOUT = "blackboard"
MAX_RECEIPT_BYTES = 1000
_ENTRY = re.compile(
    r"(?P<prefix>.+?)_(?i:attempt|próba|versuch|poging|intento|tentative|tentativa)_"
    r"(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(?P<file>.+))"
)
_RECEIPT_HEADING = re.compile(r"[^:\n]+: *(?P<name>.*?) *\((?P<username>[^()\n]+)\)\s*$", re.MULTILINE)


def parse_download(files: list[FileEntry]) -> Download | None:
    matched, unmatched = partition_files(files, _parse_entry)
    if not matched:
        return None
    names: dict[str, str] = {}
    titles = set()
    for file, (prefix, _, filename) in matched:
        heading = None if filename else _read_receipt(file)
        if heading and prefix.endswith(f"_{heading['username']}"):
            names[prefix] = heading["name"]
            titles.add(prefix.removesuffix(f"_{heading['username']}"))
    # Both the title and a username may contain underscores. Without a receipt, the title is what all share.
    prefixes = {prefix for _, (prefix, _, _) in matched}
    title = min(titles) if titles else find_common_prefix(prefixes).rpartition("_")[0]
    if len(titles) > 1 or not all(prefix.startswith(f"{title}_") for prefix in prefixes):
        raise LayoutError(SEVERAL_ASSIGNMENTS, {prefix.rpartition("_")[0] for prefix in prefixes})
    attempts: dict[Submitter, dict[datetime, list[FileEntry]]] = defaultdict(lambda: defaultdict(list))
    for file, (prefix, submitted_at, filename) in matched:
        submitter = Submitter(prefix.removeprefix(f"{title}_"), names.get(prefix, ""), LAYOUT)
        attempts[submitter][submitted_at] += [replace(file, parts=(filename,))] if filename else []
    require_majority(len(attempts), unmatched)
    return merge_attempts(attempts, unmatched)


def _parse_entry(file: FileEntry) -> tuple[str, datetime, str | None] | None:
    """Return `TITLE_USERNAME`, the attempt's time, and the file's name, which is None for a receipt."""
    if len(file.parts) == 1 and (match := _ENTRY.fullmatch(file.name)) and "_" in match["prefix"]:
        with suppress(ValueError):
            return match["prefix"], datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S"), match["file"]
    return None


def _read_receipt(file: FileEntry) -> re.Match[str] | None:
    """Parse the first line, `Name: NAME (USERNAME)`."""
    try:
        return _RECEIPT_HEADING.match(file.read(MAX_RECEIPT_BYTES).decode("utf-8-sig", "replace"))
    except ArchiveError:
        return None
