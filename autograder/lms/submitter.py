"""The student or group that a download names as the author of a submission."""

import hashlib
import ntpath

import msgspec

from actlab.files.archive import sanitize_filename

MAX_ID_BYTES = 150


class Submitter(msgspec.Struct, frozen=True):
    """Stored as JSON: the field names and the values of `layout` are stored keys."""

    # Safe as a directory name.
    id: str
    name: str = ""
    # The `LAYOUT` of an adapter in `downloads`. Empty if no download recorded it.
    layout: str = ""
    # For a group whose members the download lists.
    member_ids: tuple[str, ...] = ()
    # Other ids that a grade sheet may use for the student or a member, such as a login.
    aliases: tuple[str, ...] = ()
    # The download hides the student's name.
    is_anonymous: bool = False
    # The id that the download gave it, once a sheet has replaced `id` by the roster's.
    download_id: str = ""
    # Canvas's id of one submitted file, which an uploaded feedback file must repeat.
    attachment_id: str = ""


def create_safe_id(raw_id: str) -> str:
    """Return `raw_id` as a portable directory name. An overlong id is truncated and ends with its digest."""
    safe_id = sanitize_filename(raw_id).replace("/", "_").replace("\\", "_").strip(" .") or "_"
    encoded = safe_id.encode()
    if len(encoded) > MAX_ID_BYTES:
        digest = hashlib.sha256(encoded).hexdigest()[:16]
        safe_id = f"{encoded[: MAX_ID_BYTES - len(digest) - 1].decode(errors='ignore')}-{digest}"
    return f"_{safe_id}" if ntpath.isreserved(safe_id) else safe_id
