"""The text of my_answers.py: saving, renaming, edits, concurrent writers and restoring."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actlab.workspace.answer_module import (
    EditedAnswerError,
    add_answer,
    merge_modules,
    parse_sections,
    read_module,
    update_module,
)
from actlab.workspace.backup import create_backup
from actlab.workspace.install import install_chapters
from actlab.workspace.restore import restore_backup


def execute_module(text):
    exec(text, namespace := {})
    return namespace


def create_module(*names, text=""):
    for name in names:
        text = add_answer(text, name, f"def {name}(z):\n    return {name!r}\n")
    return text


def create_source(name, factor):
    return (
        f"SCALE = {factor}\n\n\ndef helper(z):\n    return SCALE * z  # scaled\n\n\n"
        f"def {name}(z, SCALE=0):\n    return helper(z) + SCALE\n"
    )


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["first", "second", "third"]), st.integers(1, 3)), max_size=6))
def test_add_answer_keeps_each_answer_with_its_helpers(saves):
    text = ""
    for name, factor in saves:
        text = add_answer(text, name, create_source(name, factor))
    module = execute_module(text)
    assert {name: module[name](1, SCALE=10) - 10 for name, _ in saves} == dict(saves)
    assert text.count("# scaled") == len(dict(saves))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from(["# --- a [0f]\n", "# --- end", "\n", "x = 1\n", "ż"])).map("".join))
def test_parse_sections_loses_no_text(text):
    assert "".join(section.format() for section in parse_sections(text)) == text


def test_add_answer_renames_conflicting_import_and_helper_named_as_answer():
    text = add_answer("", "a", "from math import floor as b\n\n\ndef a(z):\n    return b(z)\n")
    text = add_answer(text, "b", "from math import ceil as a\n\n\ndef b(z):\n    return a(z)\n")
    module = execute_module(text)
    assert (module["a"](1.5), module["b"](1.5)) == (1, 2)


def test_add_answer_refers_to_saved_answer_and_is_idempotent():
    source = "def a(z):\n    return 'a'\n\n\ndef b(z):\n    return a(z)\n"
    text = add_answer(create_module("a"), "b", source)
    assert text.count("def a") == 1 and execute_module(text)["b"](0) == "a"
    assert create_module("a", text=add_answer(text, "b", source)) == text


@pytest.mark.parametrize("edit", ["return 'edited'", "return ("])
def test_add_answer_keeps_edits(edit):
    text = create_module("a").replace("return 'a'", edit) + "def mine(z):\n    pass\n"
    for name in ("a", "mine"):
        with pytest.raises(EditedAnswerError):
            create_module(name, text=text)
    assert create_module("b", text=text).startswith(text)


def test_update_module_keeps_answers_of_concurrent_writers(tmp_path):
    names = [f"answer{index}" for index in range(6)]
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda n: update_module(tmp_path, lambda text: create_module(n, text=text)), names))
    assert execute_module(read_module(tmp_path)).keys() >= set(names)


def test_merge_modules_conflicts_only_if_both_are_edited():
    local, backup = create_module("a", "b"), create_module("b", "c")
    edited_local, edited_backup = local.replace("'b'", "'local'"), backup.replace("'b'", "'backup'")
    for texts, expected in (
        ((local, backup), "b"),
        ((edited_local, backup), "local"),
        ((local, edited_backup), "backup"),
    ):
        module = execute_module(merge_modules(*texts))
        assert [module[name](0) for name in "abc"] == ["a", expected, "c"]
    assert merge_modules(edited_local, edited_backup) is None


@pytest.mark.integration
def test_restore_backup_merges_answer_module(tmp_path):
    for name in "ab":
        install_chapters(tmp_path / name, "en")
        update_module(tmp_path / name, lambda _, name=name: create_module(name))
    backup = create_backup(tmp_path / "a")
    assert "my_answers.py" in backup.included_names and not backup.excluded_names
    for expected_names in (["my_answers.py"], []):
        result = restore_backup(backup.content, tmp_path / "b")
        assert (result.written, result.conflicts, result.failed) == (expected_names, {}, {})
    assert execute_module(read_module(tmp_path / "b")).keys() >= {"a", "b"}
