"""Creating and restoring backups of a learner's directory."""

import html
import os
import zipfile
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import autograder
from actlab.files.archive import ArchiveError
from actlab.workspace import backup
from actlab.workspace.install import install_chapters
from actlab.workspace.restore import restore_backup
from tests.support.learners import (
    CHAPTER_FILENAME,
    FRAGILE_SIGMOID,
    RIGHT_SIGMOID,
    WRONG_DERIVATIVE,
    attach_image,
    read_files,
    read_sources,
    write_sources,
)


@pytest.fixture
def new_workspace(tmp_path):
    install_chapters(tmp_path / "fresh", "en")
    return tmp_path / "fresh"


@pytest.fixture
def edited_workspace(tmp_path):
    install_chapters(tmp_path / "worked", "en")
    write_sources(tmp_path / "worked" / CHAPTER_FILENAME, sigmoid=RIGHT_SIGMOID)
    return tmp_path / "worked"


def create_zip(files, comment=b""):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = comment
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def upload_file(panel, name, content):
    panel.upload._handle_custom_msg({"name": name}, [memoryview(content)])


def test_restore_overwrites_newer_unedited_chapters(edited_workspace, new_workspace):
    (edited_workspace / "moje").mkdir()
    (edited_workspace / "moje" / "żółw.txt").write_bytes(b"notes")
    os.utime(edited_workspace / CHAPTER_FILENAME, (0, 0))
    result = restore_backup(backup.create_backup(edited_workspace).content, new_workspace)
    assert sorted(result.written) == [CHAPTER_FILENAME, "moje/żółw.txt"] and not result.conflicts
    assert read_files(new_workspace) == read_files(edited_workspace)


def test_create_backup_lists_excluded_files(edited_workspace, monkeypatch):
    notebooks = set(read_files(edited_workspace))
    monkeypatch.setattr(backup, "MAX_TOTAL_BYTES", sum(map(len, read_files(edited_workspace).values())) + 10)
    (edited_workspace / "earlier").mkdir()
    for name, size in {"0-data.csv": 11, "old.zip": 1, "earlier/02_sigmoid-1.ipynb": 1, ".env": 1}.items():
        (edited_workspace / name).write_bytes(b"x" * size)
    created = backup.create_backup(edited_workspace)
    assert set(zipfile.ZipFile(BytesIO(created.content)).namelist()) == notebooks
    assert sorted(created.excluded_names) == ["0-data.csv", "earlier/02_sigmoid-1.ipynb", "old.zip"]


@pytest.mark.parametrize(
    ("local_sources", "written", "conflicts"),
    [
        ({"sigmoid": FRAGILE_SIGMOID}, [], [CHAPTER_FILENAME]),
        ({"sigmoid_derivative": WRONG_DERIVATIVE}, [], [CHAPTER_FILENAME]),
        ({"scratch": "x = 1"}, [], [CHAPTER_FILENAME]),
        ({"sigmoid": RIGHT_SIGMOID, "sigmoid_derivative": WRONG_DERIVATIVE}, [], []),
        ({"scratch": ""}, [CHAPTER_FILENAME], []),
    ],
)
def test_restore_preserves_work_missing_from_backup(
    edited_workspace, new_workspace, local_sources, written, conflicts
):
    write_sources(new_workspace / CHAPTER_FILENAME, **local_sources)
    expected_files = read_files(new_workspace)
    result = restore_backup(backup.create_backup(edited_workspace).content, new_workspace)
    assert (result.written, list(result.conflicts)) == (written, conflicts)
    assert (read_files(new_workspace) == expected_files) == (not written)


def test_restore_skips_unsaved_and_damaged_notebooks(edited_workspace, new_workspace):
    (edited_workspace / "summary.ipynb").write_bytes(b'{"cells": [')
    expected_files = read_files(new_workspace)
    result = restore_backup(
        backup.create_backup(edited_workspace).content, new_workspace, unsaved_filenames=[CHAPTER_FILENAME]
    )
    assert "unsaved" in result.failed[CHAPTER_FILENAME] and "truncated" in result.failed["summary.ipynb"]
    assert read_files(new_workspace) == expected_files


def test_restore_strips_macos_wrapper_directory(edited_workspace, new_workspace):
    chapter = (edited_workspace / CHAPTER_FILENAME).read_bytes()
    files = {
        "work/": b"",
        f"work/{CHAPTER_FILENAME}": chapter,
        "work/.DS_Store": b"",
        f"__MACOSX/work/._{CHAPTER_FILENAME}": b"",
    }
    assert restore_backup(create_zip(files), new_workspace).written == [CHAPTER_FILENAME]


@pytest.mark.integration
def test_restore_rejects_invalid_archives_without_writing(edited_workspace, new_workspace, tmp_path):
    valid_files = {CHAPTER_FILENAME: (edited_workspace / CHAPTER_FILENAME).read_bytes()}
    expected_files = read_files(tmp_path)
    for content, cause in (
        (valid_files[CHAPTER_FILENAME], "not a zip"),
        (create_zip(valid_files)[:-30], "truncated"),
        (create_zip(valid_files | {"../outside.txt": b""}), "outside its"),
        (create_zip({"photo.jpg": b""}), "no notebook of this course"),
        (create_zip({}), "no notebook of this course"),
        (create_zip(valid_files, backup.ZIP_COMMENT_PREFIX + b"2"), "newer actlab"),
        (create_zip(valid_files | {"zeros": bytes(backup.MAX_TOTAL_BYTES)}), "more than 1000 files or 50 MB"),
    ):
        with pytest.raises(ArchiveError, match=cause):
            restore_backup(content, new_workspace)
    assert read_files(tmp_path) == expected_files


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(index=st.integers(-150, 150), byte=st.integers(0, 255))
@pytest.mark.integration
def test_restore_never_writes_corrupted_content(edited_workspace, index, byte):
    expected_content = (edited_workspace / CHAPTER_FILENAME).read_bytes()
    valid_zip = create_zip({CHAPTER_FILENAME: expected_content})
    damaged_zip = bytearray(valid_zip)
    damaged_zip[index] = byte
    with TemporaryDirectory() as directory:
        try:
            result = restore_backup(bytes(damaged_zip), Path(directory))
        except ArchiveError:
            assert damaged_zip != valid_zip and read_files(Path(directory)) == {}
        else:
            assert len(result.written) == 1
            assert read_files(Path(directory)) == {result.written[0]: expected_content}
        assert restore_backup(valid_zip, Path(directory, "control")).written == [CHAPTER_FILENAME]


@pytest.mark.parametrize("text", ["![plot](attachment:plot.png)", None], ids=["edited cell", "course's cell"])
@pytest.mark.parametrize(("local_image", "is_conflict"), [("bmV3", True), ("b2xk\n", False)])
def test_restore_compares_attachments(edited_workspace, new_workspace, text, local_image, is_conflict):
    for workspace, image in ((edited_workspace, "b2xk"), (new_workspace, local_image)):
        write_sources(
            workspace / CHAPTER_FILENAME, sigmoid=RIGHT_SIGMOID, **({"written": text} if text else {})
        )
        attach_image(workspace / CHAPTER_FILENAME, "written", image)
    expected_files = read_files(new_workspace)
    result = restore_backup(backup.create_backup(edited_workspace).content, new_workspace)
    assert list(result.conflicts) == [CHAPTER_FILENAME] * is_conflict
    assert read_files(new_workspace) == expected_files


@pytest.mark.integration
def test_create_backup_includes_notebook_after_10000_files(edited_workspace):
    for index in range(10_001):
        (edited_workspace / f"{index}.txt").touch()
    (edited_workspace / "notes").mkdir()
    (edited_workspace / "notes" / "mine.ipynb").write_text("{}")
    created = backup.create_backup(edited_workspace)
    assert "notes/mine.ipynb" in zipfile.ZipFile(BytesIO(created.content)).namelist()
    assert sorted(created.included_names + created.excluded_names) == sorted(read_files(edited_workspace))


def test_download_panel_lists_every_excluded_notebook(edited_workspace, monkeypatch):
    monkeypatch.setattr(backup, "MAX_FILE_COUNT", 0)
    names = [f"copy{index}.ipynb" for index in range(30)]
    for name in names:
        (edited_workspace / name).touch()
    panel = autograder.download_work(edited_workspace)
    panel.button.click()
    assert all(name in html.unescape(panel.report.text) for name in names)


@pytest.mark.skipif(os.name == "nt", reason="creating a symbolic link needs a privilege")
def test_create_backup_lists_linked_directory(edited_workspace, new_workspace):
    (edited_workspace / "linked").symlink_to(new_workspace)
    assert backup.create_backup(edited_workspace).excluded_names == ["linked"]


def test_restore_panel_archives_replaced_file(edited_workspace, new_workspace):
    write_sources(new_workspace / CHAPTER_FILENAME, sigmoid=FRAGILE_SIGMOID)
    panel = autograder.course_map(new_workspace).restore
    upload_file(panel, "<b>x</b>.zip", b"junk")
    assert "Nothing was restored" in panel.report.text and "<b>" not in panel.report.text
    upload_file(panel, "work.zip", backup.create_backup(edited_workspace).content)
    assert (
        "Kept as they are" in panel.report.text
        and read_sources(new_workspace / CHAPTER_FILENAME)["sigmoid"] == FRAGILE_SIGMOID
    )
    panel.replace_button.click()
    assert read_sources(new_workspace / CHAPTER_FILENAME)["sigmoid"] == RIGHT_SIGMOID
    assert read_sources(new_workspace / "earlier" / "02_sigmoid-1.ipynb")["sigmoid"] == FRAGILE_SIGMOID


@pytest.mark.parametrize(("unsaved", "warning"), [(None, "Only saved work"), (["notes"], "are not saved")])
def test_download_panel_warns_about_unsaved_work(edited_workspace, unsaved, warning):
    panel = autograder.download_work(edited_workspace)
    panel.bridge.unsaved_paths = unsaved
    panel.button.click()
    assert warning in panel.report.text
    # Without a browser, the zip is written to the directory.
    assert CHAPTER_FILENAME in zipfile.ZipFile(next(edited_workspace.glob("actlab-*.zip"))).namelist()
