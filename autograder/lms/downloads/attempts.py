"""Combines a student's attempts into one submission."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from actlab.files.archive import FileEntry
from actlab.language import localize_text
from autograder.lms.downloads.entries import read_chapter_keys
from autograder.lms.downloads.model import Download, DownloadedSubmission, warn_unmatched_files
from autograder.lms.submitter import Submitter


def merge_attempts[Key: int | datetime](
    attempts: Mapping[Submitter, Mapping[Key, list[FileEntry]]],
    unmatched_files: Iterable[FileEntry],
) -> Download:
    """Take each submitter's latest attempt, plus the earlier files that no later attempt replaces.

    A file is replaced by one with the same path or the same chapters. The others are kept, with a warning,
    because students also upload one chapter per attempt. An attempt's key is its number or its time.
    """
    download = Download([])
    for submitter, files_by_attempt in attempts.items():
        latest_key, *earlier_keys = sorted(files_by_attempt, reverse=True)
        files = list(files_by_attempt[latest_key])
        submitted_at = latest_key if isinstance(latest_key, datetime) else None
        paths = {file.parts for file in files}
        chapters = (
            {chapter for file in files for chapter in read_chapter_keys(file)} if earlier_keys else set()
        )
        for key in earlier_keys:
            candidates = [
                (file, read_chapter_keys(file)) for file in files_by_attempt[key] if file.parts not in paths
            ]
            kept_files = [
                file for file, found in candidates if file.name and not (found and found <= chapters)
            ]
            files += kept_files
            paths.update(file.parts for file in kept_files)
            chapters.update(*(found for _, found in candidates))
            download.warnings += [
                localize_text(
                    "{id}: “{path}” is only in an earlier attempt, and is graded with the latest one.",
                    "{id}: plik „{path}” jest tylko we wcześniejszej próbie i zostanie oceniony z ostatnią.",
                    id=submitter.id,
                    path="/".join(file.parts),
                )
                for file in kept_files
            ]
        download.submissions.append(DownloadedSubmission(submitter, files, submitted_at=submitted_at))
    download.warnings += warn_unmatched_files(unmatched_files)
    return download
