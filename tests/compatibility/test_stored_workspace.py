"""A learner's backup from each release restores whole. In work.zip, chapter 2 is solved but was never run."""

import gzip
from pathlib import Path

import pytest

from actlab.workspace.install import install_chapters
from actlab.workspace.notebook import WorkspaceNotebook
from actlab.workspace.restore import restore_backup
from tests.support.learners import get_states

RELEASES = sorted(path.parent for path in (Path(__file__).parents[1] / "stored").glob("*/work.zip"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_stored_backup_restores_and_shows_progress(release, tmp_path):
    install_chapters(tmp_path, "pl")
    result = restore_backup((release / "work.zip").read_bytes(), tmp_path)
    assert result.written == ["02_sigmoid.ipynb"] and not result.conflicts and not result.failed
    started = {name: state for name, state in get_states(tmp_path).items() if state != "missing"}
    assert started == {"sigmoid": "unchecked", "sigmoid_derivative": "unchecked"}


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_stored_summary_attachments_are_not_work(release):
    content = gzip.decompress((release / "summary.ipynb.gz").read_bytes())
    assert b'"attachments"' in content
    assert WorkspaceNotebook.parse(content).collect_work() == set()
