import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from tests.support.commands import snapshot_directory

pytestmark = pytest.mark.integration
# Chapter 8 has no plots, so it is fast.
OPTIONS = ("--chapters", "8", "--lang", "en")


def run_exam(directory, *options):
    return CliRunner().invoke(app, ["exam", str(directory), *OPTIONS, *options])


def test_exam_key_has_options_that_reproduce_random_exam(tmp_path):
    for name in ("first", "second"):
        assert run_exam(tmp_path / name, "--versions", "2", "--lang", "pl").exit_code == 0
    files = snapshot_directory(tmp_path / "first")
    assert set(map(str, files)) == {"version-1.html", "version-2.html", "key.html", "moodle.xml"}
    assert files != snapshot_directory(tmp_path / "second")
    options = re.search("<code>(--chapters.*?)</code>", files[Path("key.html")].decode())[1].split()
    (tmp_path / "first" / "moodle.xml").unlink()
    for name in ("first", "copy"):
        assert run_exam(tmp_path / name, *options).exit_code == 0
        assert snapshot_directory(tmp_path / name) == files


@pytest.mark.parametrize(
    "options", [(), ("--seed", "2"), ("--seed", "1", "--versions", "3"), ("--seed", "1", "--lang", "pl")]
)
@pytest.mark.parametrize("removed_names", [(), ("key.html", "moodle.xml")])
def test_exam_refuses_to_replace_different_exam(tmp_path, options, removed_names):
    run_exam(tmp_path, "--seed", "1")
    for name in removed_names:
        (tmp_path / name).unlink()
    files = snapshot_directory(tmp_path)
    result = run_exam(tmp_path, *options)
    assert result.exit_code == 1 and str(tmp_path) in result.stderr
    assert snapshot_directory(tmp_path) == files


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--chapters", "2,99"), "no questions on chapter 99"),
        (("--chapters", "two"), "ascending ranges"),
        (("--versions", "0"), "--versions"),
        (("--seed", "-1"), "--seed"),
    ],
)
def test_exam_rejects_invalid_option(tmp_path, options, message):
    result = run_exam(tmp_path / "exam", *options)
    assert result.exit_code != 0 and message in result.stderr
    assert not (tmp_path / "exam").exists()


def test_exam_reports_directory_that_is_a_file(tmp_path):
    (path := tmp_path / "exam").write_text("notes")
    result = run_exam(path)
    assert result.exit_code == 1 and "Cannot use a file" in result.stderr and path.read_text() == "notes"
