"""Splits a download into one submission per student or group. Each format has one adapter module."""

from autograder.lms.downloads import brightspace, canvas, ilias, moodle
from autograder.lms.downloads.detection import split_download
from autograder.lms.downloads.model import Download, DownloadedSubmission

# These identify a student by the system's own id, not by a student number or a login.
INTERNAL_ID_LAYOUTS = frozenset({brightspace.LAYOUT, canvas.LAYOUT, ilias.LAYOUT, moodle.LAYOUT})

__all__ = ["INTERNAL_ID_LAYOUTS", "Download", "DownloadedSubmission", "split_download"]
