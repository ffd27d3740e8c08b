"""The paths under which learning management systems accept uploaded feedback files."""

from autograder.lms.downloads import canvas, moodle
from autograder.lms.submitter import Submitter, create_safe_id


def get_feedback_upload_path(submitter: Submitter, filename: str) -> str:
    download_id = submitter.download_id or submitter.id
    if submitter.layout == moodle.LAYOUT:
        # Moodle splits the name at underscores, and ignores its first part.
        label = create_safe_id(submitter.name or "Participant").replace("_", " ")
        return f"{label}_{download_id}_assignsubmission_file/{filename}"
    if submitter.layout == canvas.LAYOUT and submitter.attachment_id:
        label = create_safe_id(submitter.name).replace("_", "") + "_" if submitter.name else ""
        return f"{label}{download_id}_{submitter.attachment_id}_{filename}"
    return f"{submitter.id}/{filename}"
