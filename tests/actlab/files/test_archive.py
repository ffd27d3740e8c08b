import io
import sys
import zipfile

import pytest

from actlab.files import archive
from actlab.files.archive import ArchiveError, list_directory_files, list_zip_files


def create_zip(contents, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as zip_file:
        for name, content in contents.items():
            zip_file.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "cp852"])
def test_list_zip_files_decodes_names_without_utf8_flag(encoding):
    name = "Żółć".encode(encoding)
    content = create_zip({"#" * len(name) + "/a.ipynb": ""}).replace(b"#" * len(name), name)
    assert list_zip_files(io.BytesIO(content))[0].parts == ("Żółć", "a.ipynb")


@pytest.mark.parametrize("name", ["../a.ipynb", "ala/../../a.ipynb", "/etc/a", "C:/a", "ala\\..\\..\\a"])
def test_list_zip_files_rejects_path_outside_directory(name):
    with pytest.raises(ArchiveError, match=r"a(\.ipynb)?” would be unpacked outside"):
        list_zip_files(io.BytesIO(create_zip({name: ""})))


def test_list_zip_files_enforces_limits_before_decompressing(monkeypatch):
    monkeypatch.setattr(archive, "_open_member", lambda *member: pytest.fail("unpacked"))
    monkeypatch.setattr(archive, "MAX_FILE_COUNT", 3)
    monkeypatch.setattr(archive, "MAX_TOTAL_BYTES", archive.MEGABYTE)
    with pytest.raises(ArchiveError, match="more than 3 files"):
        list_zip_files(io.BytesIO(create_zip(dict.fromkeys("abcd", ""))))
    with pytest.raises(ArchiveError, match="more than 1 MB; its largest file is “ala/bomb”"):
        list_zip_files(io.BytesIO(create_zip({"a": "", "ala/bomb": bytes(2 * archive.MEGABYTE)})))


def test_read_rejects_incorrect_declared_size():
    size = 3_000_001
    content = create_zip({"a": bytes(size)}).replace(size.to_bytes(4, "little"), (10).to_bytes(4, "little"))
    with pytest.raises(ArchiveError, match="cannot be read"):
        list_zip_files(io.BytesIO(content))[0].read()


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need privileges on Windows")
def test_list_directory_files_skips_symbolic_links(tmp_path):
    (tmp_path / "solution.ipynb").write_text("{}", encoding="utf-8")
    (tmp_path / "ala").mkdir()
    (tmp_path / "ala/mine.ipynb").symlink_to(tmp_path / "solution.ipynb")
    (tmp_path / "ala/all").symlink_to(tmp_path)
    assert list_directory_files(tmp_path / "ala") == []


def test_read_rejects_unsupported_compression_method():
    [file] = list_zip_files(io.BytesIO(create_zip({"a.ipynb": "{}"}, zipfile.ZIP_BZIP2)))
    with pytest.raises(ArchiveError, match=r"'a\.ipynb' uses unsupported compression method 12; expected 0"):
        file.read()
