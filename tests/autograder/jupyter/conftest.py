import pytest

from actlab.workspace.install import install_chapters


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    install_chapters(tmp_path, "en")
    monkeypatch.chdir(tmp_path)
    return tmp_path
