"""Downloads and sheets for the tests of `autograder.lms`."""

import io
import json
import zipfile
from pathlib import Path

from actlab.files.archive import list_zip_files
from autograder.lms.downloads import split_download

MOODLE_DIRECTORY = Path(__file__).parents[2] / "data" / "moodle"


def create_notebook(chapter):
    return json.dumps({"cells": [], "metadata": {"actlab": {"chapter": chapter}}})


SIGMOID, TANH = create_notebook("02_sigmoid"), create_notebook("03_tanh")


def create_zip(contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def split_zip(contents, download_name="download"):
    """`contents` is a dict by path, or a list of paths. A listed path with "tanh" holds TANH."""
    if not isinstance(contents, dict):
        contents = {
            path: "" if path.endswith("/") else TANH if "tanh" in path else SIGMOID for path in contents
        }
    return split_download(list_zip_files(io.BytesIO(create_zip(contents))), download_name, "lab")


def split_moodle_export(name):
    return split_download(list_zip_files(MOODLE_DIRECTORY / f"{name}.zip"), name, "lab")


def get_paths_by_id(download):
    return {
        submission.submitter.id: sorted("/".join(file.parts) for file in submission.files)
        for submission in download.submissions
    }


def get_submitters(download):
    return [submission.submitter for submission in download.submissions]
