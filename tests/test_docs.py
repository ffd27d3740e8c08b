"""The README and the contributor's guide show what exists. The other guides' tests run their commands."""

import re
import subprocess
from shutil import which
from textwrap import dedent

import pytest

from coursebuild.source import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read_page(path):
    return (ROOT / path).read_text(encoding="utf-8")


def list_code_blocks(path, kind):
    return [
        dedent(block).strip() for block in re.findall(rf"```{kind}\n(.*?) *```", read_page(path), re.DOTALL)
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_docs_links_resolve(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", read_page(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", read_page(path), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w ]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


@pytest.mark.skipif(not which("make"), reason="no make on PATH")
def test_docs_make_targets_exist():
    targets = {
        target
        for page in PAGES
        for target in re.findall(r"(?:`|^)make ([\w-]+)", read_page(page), re.MULTILINE)
    }
    assert {"lab", "test"} <= targets
    subprocess.run(["make", "--dry-run", *targets], cwd=ROOT, check=True, capture_output=True)


def test_readme_sample_equals_tested_guide_sample():
    assert list_code_blocks("README.md", "sh")[-1] == list_code_blocks("docs/instructors.md", "sh")[0]


def test_contributors_guide_quotes_source():
    definition, exercise = list_code_blocks("docs/contributors.md", "python")
    assert definition in read_page("actlab/activations.py")
    assert exercise in read_page("autograder/exercises/ch10_modern/mish.py")
