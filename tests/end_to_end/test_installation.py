"""Binder's files, the commands in docs/learners.md, and installing into an empty environment."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
import venv

import pytest
import yaml
from packaging.requirements import Requirement
from typer.testing import CliRunner

from actlab import cli as actlab_cli
from actlab.workspace import launch
from actlab.workspace.backup import create_backup
from actlab.workspace.install import install_chapters
from autograder import cli as autograder_cli
from coursebuild.source import ROOT, list_lessons
from tests.support.learners import (
    CHAPTER_FILENAME,
    FRAGILE_SIGMOID,
    RIGHT_SIGMOID,
    fetch_url,
    run_polish_jupyterlab,
    write_sources,
)

LEARNER_GUIDE = (ROOT / "docs" / "learners.md").read_text(encoding="utf-8")
COMMANDS = [
    shlex.split(line)
    for block in re.findall("```sh\n(.*?)```", LEARNER_GUIDE, re.S)
    for line in block.splitlines()
]
APPS = {"actlab": actlab_cli.app, "autograder": autograder_cli.app}


def run_command(program, *arguments):
    result = CliRunner().invoke(APPS[program], list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def read_scores(course, student):
    rows = (course / "results" / "activations" / "grades.csv").read_text(encoding="utf-8-sig").splitlines()
    return [float(row.split(",")[1]) for row in rows[1:] if row.startswith(student)], len(rows) - 1


def test_binder_environment_matches_dependencies():
    def parse_specifiers(lines):
        return {requirement.name: requirement.specifier for requirement in map(Requirement, lines)}

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    python, pip, from_pypi = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    assert python == "python" + project["requires-python"].removeprefix(">") and pip == "pip"
    assert parse_specifiers(from_pypi["pip"]) == parse_specifiers(project["dependencies"])


def test_binder_links_target_page_created_by_post_build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = re.search("^ *actlab .*", (ROOT / "postBuild").read_text(encoding="utf-8"), re.M)[0]
    run_command(*shlex.split(command.replace("$language", "en")))
    (page,) = set(re.findall(r"urlpath=lab/tree/([^`]+)", LEARNER_GUIDE))
    assert (tmp_path / page).is_file()


def test_learner_guide_commands_run(tmp_path, monkeypatch):
    launch_calls = []
    monkeypatch.setattr(
        launch, "launch_jupyterlab", lambda directory, *rest: launch_calls.append((directory.name, *rest))
    )
    monkeypatch.chdir(tmp_path)
    for name, value in {"HOME": tmp_path, "USERPROFILE": tmp_path, "LC_ALL": "C"}.items():
        monkeypatch.setenv(name, str(value))
    outputs = [run_command(*command) for command in COMMANDS if command[0] != "pip"]
    assert launch_calls == [
        ("actlab-course", "en", False, []),
        ("my-course", "pl", True, []),
        ("my-course", "pl", False, ["--port=8900"]),
        ("my-course", "en", True, []),
    ]
    assert "Next: Begin" in outputs[-1]


@pytest.mark.parametrize("is_single_file", [True, False], ids=["by itself", "in a directory of submissions"])
@pytest.mark.integration
def test_grade_accepts_backup_as_submission(tmp_path, is_single_file):
    workspace, course, submission = (
        tmp_path / "work",
        tmp_path / "course",
        tmp_path / "submissions" / "s1.zip",
    )
    install_chapters(workspace, "pl")
    write_sources(workspace / CHAPTER_FILENAME, sigmoid=RIGHT_SIGMOID)
    install_chapters(workspace, "en", update=True)
    write_sources(workspace / CHAPTER_FILENAME, sigmoid=FRAGILE_SIGMOID)
    submission.parent.mkdir()
    submission.write_bytes(create_backup(workspace).content)
    run_command("autograder", "init", course, "--lang", "en", "--chapters", "2")
    run_command("autograder", "grade", course, submission if is_single_file else submission.parent)
    assert read_scores(course, "s1") == ([3], 1)


@pytest.mark.slow
@pytest.mark.timeout(1500)
@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.integration
def test_install_works_in_empty_environment(tmp_path, source):
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")

    def run_installed(program, *arguments):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        process = subprocess.run(
            [scripts / program, *arguments], cwd=tmp_path, env=environment, capture_output=True
        )
        assert process.returncode == 0, (process.stdout + process.stderr).decode()
        return process.stdout.decode()

    path_command, git_command = (command for command in COMMANDS if command[0] == "pip")
    if source == "wheel":
        run_installed("pip", "wheel", "--no-deps", ROOT)
        run_installed(*path_command[:-1], next(tmp_path.glob("actlab-*.whl")))
    else:
        run_installed(*git_command[:-1], git_command[-1].replace("GIT_URL", ROOT.as_uri()))

    with run_polish_jupyterlab(tmp_path, [scripts / "actlab"]) as server:
        assert b"Funkcje aktywacji" in fetch_url(*server, "api/contents/index.ipynb")
        assert b"createPlugin" in fetch_url(*server, "lab/extensions/actlab/src/plugin.js")
    assert (tmp_path / "env/share/jupyter/labextensions/actlab/src/plugin.js").is_file()
    workspace = tmp_path / "actlab-course"
    assert sorted(path.stem for path in workspace.glob("*.ipynb")) == list_lessons()
    write_sources(workspace / CHAPTER_FILENAME, sigmoid=RIGHT_SIGMOID)
    assert re.search(r"niesprawdzone +sigmoid\s", run_installed("autograder", "status", workspace))
    (tmp_path / "s1.zip").write_bytes(create_backup(workspace).content)
    run_installed("autograder", "init", "course", "--lang", "en")
    run_installed("autograder", "grade", "course", "s1.zip")
    assert read_scores(tmp_path / "course", "s1") == ([4], 1)

    # The answer is right only if the worker is denied each of these files, which all exist.
    [library_directory] = (tmp_path / "env").rglob("site-packages/actlab")
    secret_paths = [
        library_directory / "notebooks/solutions/en" / CHAPTER_FILENAME,
        library_directory.parent / "autograder/checking/evaluation.py",
        library_directory.parent / "autograder/sandbox/server.py",
        tmp_path / "course/source/activations" / CHAPTER_FILENAME,
        tmp_path / "course/gradebook.db",
    ]
    assert all(path.is_file() for path in secret_paths)
    probe = (
        f"denied_count = 0\nfor path in {list(map(str, secret_paths))}:\n    try:\n        open(path)\n"
        "    except PermissionError:\n        denied_count += 1\n"
    )
    write_sources(workspace / CHAPTER_FILENAME, sigmoid=f"{probe}{RIGHT_SIGMOID} * (denied_count == 5)")
    (tmp_path / "s1.zip").write_bytes(create_backup(workspace).content)
    run_installed("autograder", "grade", "course", "s1.zip")
    assert read_scores(tmp_path / "course", "s1") == ([4], 1)
