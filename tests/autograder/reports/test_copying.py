"""A made-up class with planted copies: the report lists each of them, and no honest pair."""

from random import Random

import pytest
from bs4 import BeautifulSoup

from actlab.paths import get_notebook_directory
from tests.support.courses import create_course
from tests.support.submissions import (
    FRAGILE_SIGMOID,
    RIGHT_ANSWERS,
    SIGMOID_FILENAME,
    WRONG_DERIVATIVE,
    WRONG_SIGMOID,
    NotebookBuilder,
    build_function,
    linux_only,
    read_grades_csv,
    read_released_notebook,
    run_grade,
)

pytestmark = [linux_only, pytest.mark.integration]
# Honest answers share the subject's phrases, as real ones do.
SENTENCE_PARTS = [
    [
        "When z is large",
        "For inputs far from zero",
        "In both tails",
        "Once a neuron saturates",
        "If the weighted sum is big",
        "Near 0 or 1",
        "With huge weights",
    ],
    [
        "the sigmoid is almost flat",
        "the curve barely changes",
        "its slope nearly vanishes",
        "the derivative is close to zero",
        "we get a tiny tangent",
        "a(1 - a) is minute",
        "outputs stop responding",
    ],
    [
        "so the gradient is small",
        "and the chain rule multiplies by it",
        "which shrinks every update",
        "therefore backpropagation passes little",
        "hence each step is short",
        "leaving hardly any signal",
        "making corrections negligible",
    ],
    [
        "and learning slows down",
        "until training stalls",
        "even if the answer is wrong",
        "although the error stays high",
        "and weights get stuck",
        "so many epochs are needed",
        "whatever the learning rate",
    ],
    [
        "I saw it in the figure",
        "as the explorer showed",
        "which surprised me",
        "unlike near the origin",
        "cross-entropy helps here",
        "deep stacks suffer most",
        "small initial values avoid this",
    ],
]
SIGMOIDS = [RIGHT_ANSWERS["sigmoid"]] * 4 + [
    FRAGILE_SIGMOID,
    WRONG_SIGMOID,
    build_function("sigmoid", "return 1 / 1 + np.exp(-z)"),
    build_function("sigmoid", "import math", "return 1 / (1 + math.exp(-z))"),
    build_function("sigmoid", "return 1 / (1 + 2.718 ** -z)"),
]
ESSAY = "A saturated unit sits on a plateau, so nudging its weights changes little and descent crawls along."
ODD_CODE = build_function("sigmoid", "top = 1.37", "return top / (1 + np.exp(-z))")


def write_honest_text(index):
    """No two of the first 343 texts share more than two of their five parts."""
    a, b, c = index % 7, index // 7 % 7, index // 49
    return ", ".join(options[(a + b * x + c * x * x) % 7] for x, options in enumerate(SENTENCE_PARTS)) + "."


@pytest.mark.parametrize("class_size", [16, pytest.param(120, marks=pytest.mark.slow)])
def test_report_lists_planted_copies_and_no_honest_pair(tmp_path, class_size):
    assignment = create_course(tmp_path / "course", "--lang", "en", "--chapters", "2")
    blank, random = read_released_notebook(assignment), Random(0)
    notebooks = {
        f"s{index}": blank.copy()
        .solve(
            sigmoid=random.choice(SIGMOIDS),
            sigmoid_derivative=random.choice([RIGHT_ANSWERS["sigmoid_derivative"], WRONG_DERIVATIVE]),
            written=write_honest_text(index) if index % 5 else "The gradient vanishes.",
        )
        .update_cell("sigmoid", execution_count=index + 1)
        for index in range(class_size)
    }
    notebooks |= {"blank1": blank, "blank2": blank}
    notebooks |= dict.fromkeys(("file1", "file2", "file3"), blank.copy().solve())
    notebooks["public"] = NotebookBuilder.read(get_notebook_directory("solutions", "en") / SIGMOID_FILENAME)
    notebooks["text1"] = blank.copy().solve(written=ESSAY)
    notebooks["text2"] = blank.copy().solve(written=f"I think {ESSAY.replace('crawls', 'creeps')} <script>")
    notebooks["code1"] = blank.copy().solve(sigmoid=ODD_CODE)
    notebooks["code2"] = blank.copy().solve(sigmoid=ODD_CODE.replace("top", "c") + "  # mine")
    run_grade(assignment, {f"{id}/{SIGMOID_FILENAME}": notebook for id, notebook in notebooks.items()})

    page = BeautifulSoup((assignment.results_directory / "report.html").read_bytes(), "html.parser")
    findings = {
        tuple(link.get_text() for link in finding.summary.find_all("a")): finding.strong.get_text()
        for finding in page.select("details.copying")
    }
    assert findings == {
        ("file1", "file2", "file3"): "Identical files",
        ("public",): "A copy of the solution",
        ("text1", "text2"): "Near-identical written answers",
        ("code1", "code2"): "The same unusual wrong code",
    }
    assert "top = 1.37" in page.get_text() and not page.select("script")
    rows = read_grades_csv(assignment)
    assert {(rows[id]["score"], rows[id]["status"]) for id in ("file1", "public", "text2")} == {
        ("8", "graded")
    }
