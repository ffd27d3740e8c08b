import pytest

from tests.support.courses import create_course


@pytest.fixture
def assignment(tmp_path):
    return create_course(tmp_path / "course", "--lang", "en", "--chapters", "2")


@pytest.fixture
def two_chapters(tmp_path):
    return create_course(tmp_path / "course", "--lang", "en", "--chapters", "2-3")


@pytest.fixture
def written(tmp_path):
    """A Polish assignment whose written answer has points."""
    return create_course(tmp_path / "course", "--lang", "pl", "--chapters", "2", "--written")
