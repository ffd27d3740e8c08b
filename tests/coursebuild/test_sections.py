"""Optional sections, and the study times that follow from them."""

import jupytext
import pytest

from autograder.course.cells import has_tag
from autograder.course.chapters import resolve_optional_sections
from coursebuild import sections
from coursebuild.lesson import create_solution_notebook
from coursebuild.prose import LessonError
from coursebuild.timing import StudyTime, estimate_chapter_time

LESSON = """\
[en]
# Title

In {minutes}:
[pl]
# Tytuł

W ciągu {minutes}:

```{code-cell}
explore.first()
```

+++ {"optional": true}

[en]
Core remark.

## Extra
[pl]
Uwaga.

## Dodatek

```{code-cell}
:exercise: softmax

def softmax(z): ...
```

[en]
Extra remark.

## Question
[pl]
Uwaga dodatkowa.

## Pytanie

+++ {"kind": "written"}

[en]
Answer.
[pl]
Odpowiedź.

+++

[en]
## Summary
[pl]
## Podsumowanie
"""


@pytest.fixture
def use_lesson(monkeypatch):
    def replace_lessons(source):
        monkeypatch.setattr(sections, "read_lesson_cells", lambda _: jupytext.reads(source, "md:myst").cells)

    replace_lessons(LESSON)
    return replace_lessons


def get_prose(cells):
    return [cell.source for cell in cells if cell.cell_type == "markdown" and not has_tag(cell, "self-study")]


def test_optional_section_spans_from_its_heading_to_the_next(use_lesson):
    cells = create_solution_notebook("02_sigmoid", "en").cells
    optional_cells = [cell for cell in cells if has_tag(cell, "optional")]
    assert get_prose(optional_cells) == [
        "## Extra (optional)",
        "Extra remark.",
        "## Question (optional)",
        "Answer.",
    ]
    assert {"softmax", "softmax_check", "on_paper"} <= {cell.id for cell in optional_cells}
    assert len({cell.id for cell in cells}) == len(cells)


def test_study_time_separates_core_from_optional_parts(use_lesson):
    # One explorer; then a NumPy exercise, the written question and the question on paper.
    assert estimate_chapter_time("02_sigmoid") == StudyTime(4, 4 + 8 + 5 + 5)
    assert (
        create_solution_notebook("02_sigmoid", "pl")
        .cells[0]
        .source.endswith("W ciągu około 4 minut (22 z częściami dodatkowymi):")
    )


def test_optional_chapter_is_labelled_only_in_title(use_lesson):
    prose = get_prose(create_solution_notebook("09_depth", "en").cells)
    assert prose[:2] == ["# Title (optional)\n\nIn about 22 minutes:", "Core remark.\n\n## Extra"]


@pytest.mark.parametrize(
    ("core", "written", "minutes", "expected_prose"),
    [
        (True, False, 4, []),
        (True, True, 4, ["## Question", "Answer."]),
        (False, False, 22, ["## Extra", "Extra remark.", "## Question", "Answer."]),
    ],
)
def test_resolve_optional_sections_leaves_no_label(use_lesson, core, written, minutes, expected_prose):
    notebook = create_solution_notebook("02_sigmoid", "en")
    resolve_optional_sections(notebook, core, written)
    introduction = f"# Title\n\nIn about {minutes} minutes:"
    assert get_prose(notebook.cells)[:-1] == [introduction, "Core remark.", *expected_prose, "## Summary"]


@pytest.mark.parametrize(
    "source",
    [LESSON.replace("## Dodatek", "Dodatek"), LESSON.replace("## Dodatek", "").replace("## Extra", "")],
)
def test_read_tagged_cells_rejects_missing_heading(use_lesson, source):
    use_lesson(source)
    with pytest.raises(LessonError, match="## heading"):
        sections.read_tagged_cells("02_sigmoid")
