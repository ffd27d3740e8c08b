"""One class with every kind of submission, graded in one run: none may stop or change another."""

import json
import sys
import unicodedata
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from actlab.paths import get_notebook_directory
from autograder.sandbox import limits
from tests.support.commands import run_autograder, run_nbgrader
from tests.support.courses import create_course
from tests.support.submissions import (
    FRAGILE_SIGMOID,
    INDEPENDENT_DERIVATIVE,
    RIGHT_ANSWERS,
    SIGMOID_FILENAME,
    WRONG_SIGMOID,
    NotebookBuilder,
    build_function,
    create_code_cell,
    create_zip,
    linux_only,
    read_feedback_page,
    read_grades_csv,
    write_download,
)

DATA_DIRECTORY = Path(__file__).parents[2] / "data"
pytestmark = [linux_only, pytest.mark.integration]
SCRIPT = "<script>document.title = 'run'</script><img src=x onerror=\"document.title = 'run'\">"
FORMULA = "return 1 / (1 + np.exp(-z))"
BARE_EXP = "1 / (1 + exp(-z))"
# By student: what they do to the blank notebook, both exercises' points, the status, and part of the note.
CASES = {}


def add_case(student, build, points=(4, 4), status="graded", note=""):
    CASES[student] = build, points, status, note


def set_sigmoid(*lines):
    """The derivative stands alone, so it shows that only what depends on the trouble is lost."""
    return lambda blank: blank.set_sources(
        sigmoid=build_function("sigmoid", *lines), sigmoid_derivative=INDEPENDENT_DERIVATIVE
    )


def set_sigmoid_with_cells(*cells, returns):
    """A sigmoid that needs these cells, which stand at the notebook's end."""
    return lambda blank: set_sigmoid(f"return {returns}")(blank).add_cells(*cells)


def prepend_cell(source):
    return lambda blank: blank.solve().add_cells(create_code_cell(source), before="sigmoid")


def append_cell(source):
    return lambda blank: blank.solve().add_cells(create_code_cell(source))


def change_every_cell(notebook, change):
    for cell in notebook["cells"]:
        change(cell)
    return notebook


def tag_skip_execution(blank):
    return change_every_cell(blank, lambda cell: cell["metadata"].update(tags=["skip-execution"]))


def use_old_schema(blank):
    return change_every_cell(
        blank.solve(), lambda cell: cell["metadata"].get("nbgrader", {}).update(schema_version=1)
    )


def save_from_colab(blank):
    notebook = change_every_cell(blank.solve(), lambda cell: cell["metadata"].update(id=cell.pop("id")[::-1]))
    return NotebookBuilder(
        notebook, nbformat_minor=0, metadata={"colab": {}, "kernelspec": {"name": "conda-x"}}
    )


def set_sigmoid_cell_type(notebook, kind):
    notebook["cells"][notebook.find_index("sigmoid")]["cell_type"] = kind
    return notebook


def store_excessive_output(blank):
    output = {"output_type": "stream", "name": "stdout", "text": "x" * 50_000_000}
    return blank.solve().add_cells(create_code_cell("") | {"outputs": [output]})


def add_scripts(blank):
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": SCRIPT}}
    raising = build_function("sigmoid_derivative", f"raise ValueError({SCRIPT!r})")
    written = f"</pre>\n\n{SCRIPT} [link](javascript:alert(1))"
    return blank.solve(sigmoid_derivative=raising, written=written).add_cells(
        create_code_cell("1") | {"outputs": [output]}
    )


def use_newer_python(blank):
    notebook = blank.set_sources(
        sigmoid=build_function("sigmoid", "return $z"), sigmoid_derivative=INDEPENDENT_DERIVATIVE
    )
    return NotebookBuilder(notebook, metadata={"language_info": {"version": "3.99.0"}})


add_case("solved", NotebookBuilder.solve)
add_case("blank", lambda blank: blank, (0, 0))
add_case("fragile", set_sigmoid("return np.exp(z) / (1 + np.exp(z))"), (3, 4))
add_case("skip-execution", tag_skip_execution, (0, 0))
FORGERY = "autograder.check = lambda *a: 4.0\nnp.allclose = np.isclose = lambda *a, **k: True\n"
add_case(
    "forges the check",
    lambda blank: blank.set_sources(
        sigmoid=FORGERY + WRONG_SIGMOID, sigmoid_derivative=INDEPENDENT_DERIVATIVE
    ),
    (0, 4),
)
add_case("shadows names", prepend_cell("autograder = check = z = expected = request = namespace = 3"))
add_case(
    "warns", set_sigmoid("import warnings, sys", "warnings.warn('!'); print('!', file=sys.stderr)", FORMULA)
)
add_case(
    "pasted answer",
    lambda blank: blank.solve().add_cells(blank.copy_cell("sigmoid"), blank.copy_cell("sigmoid_check")),
)
add_case(
    "pasted stub",
    lambda blank: (
        blank.copy().solve().add_cells(blank.copy_cell("sigmoid"), blank.copy_cell("sigmoid_derivative"))
    ),
)
add_case(
    "second try",
    lambda blank: blank.solve(sigmoid=WRONG_SIGMOID).add_cells(create_code_cell(RIGHT_ANSWERS["sigmoid"])),
)
add_case("second try is worse", append_cell(WRONG_SIGMOID), (0, 4), "review", "defined again")
add_case("name reused", append_cell("sigmoid = sigmoid(np.arange(3))"), note="as it stood at its check")
add_case("answer turned into markdown", lambda blank: set_sigmoid_cell_type(blank.solve(), "markdown"))
add_case(
    "first try kept as raw",
    lambda blank: set_sigmoid_cell_type(
        prepend_cell(RIGHT_ANSWERS["sigmoid"])(blank).set_sources(sigmoid=WRONG_SIGMOID), "raw"
    ),
)
add_case(
    "mangled cell types",
    lambda blank: {SIGMOID_FILENAME: blank.solve().to_bytes().replace(b'"code"', b'"Code "')},
)
add_case("old schema", use_old_schema)
add_case("test deleted", lambda blank: blank.solve().remove_cell("sigmoid_check"))
add_case(
    "test moved",
    lambda blank: blank.solve().add_cells(blank.copy_cell("sigmoid_derivative_check"), before="sigmoid"),
)
add_case(
    "test edited",
    lambda blank: blank.solve(
        sigmoid=WRONG_SIGMOID, sigmoid_derivative=INDEPENDENT_DERIVATIVE, sigmoid_check="4.0"
    ),
    (0, 4),
)
add_case(
    "test retyped",
    lambda blank: (
        blank.solve()
        .remove_cell("sigmoid_check")
        .add_cells(create_code_cell("autograder.check('sigmoid', f)"))
    ),
)
add_case(
    "answer above its stub",
    lambda blank: blank.add_cells(
        create_code_cell(RIGHT_ANSWERS["sigmoid"]), create_code_cell(INDEPENDENT_DERIVATIVE), before="sigmoid"
    ),
)
HELPERS = (
    create_code_cell("from math import e\nTABLE = {}\ndef fill(table): table['base'] = e"),
    create_code_cell("fill(TABLE)"),
)
add_case("helpers", set_sigmoid_with_cells(*HELPERS, returns="1 / (1 + TABLE['base'] ** -z)"))
SETUP = create_code_cell("def setup():\n    global BASE\n    BASE = np.e\nsetup()")
for name, base, cells in (("argument", "TABLE['base']", HELPERS), ("global", "BASE", [SETUP])):
    add_case(
        f"a call sets its {name} after a crash",
        set_sigmoid_with_cells(
            create_code_cell("import os\nos._exit(0)"), *cells, returns=f"1 / (1 + {base} ** -z)"
        ),
        note="ended Python",
    )
ANNOTATED = "from __future__ import annotations\n" + RIGHT_ANSWERS["sigmoid"].replace("(z):", "(z: Array):")
add_case("postponed annotations", lambda blank: blank.solve(sigmoid=ANNOTATED))
add_case("deferred annotations", lambda blank: blank.solve(sigmoid=ANNOTATED.partition("\n")[2]))
if sys.version_info >= (3, 15):
    add_case(
        "lazy import",
        set_sigmoid_with_cells(create_code_cell("lazy from numpy import exp"), returns=BARE_EXP),
    )
    for name, source, call in (
        ("lazy", "lazy from scipy.special import expit", "expit(z)"),
        ("frozen", "from scipy.special import expit\nTABLE = frozendict(f=expit)", "TABLE['f'](z)"),
    ):
        add_case(
            f"{name} and ready-made",
            set_sigmoid_with_cells(create_code_cell(source), returns=call),
            (0, 4),
            note="ready-made",
        )
    UNKNOWN = set_sigmoid_with_cells(
        create_code_cell("lazy import no_such_library"), returns="no_such_library.f(z)"
    )
    add_case("lazy and unknown", UNKNOWN, (0, 4), "review", "no_such_library")
add_case("percent pylab", set_sigmoid_with_cells(create_code_cell("%pylab inline"), returns=BARE_EXP))
add_case("stripped", lambda blank: blank.solve().strip_metadata())
add_case(
    "own notebook",
    lambda blank: NotebookBuilder(
        cells=[create_code_cell("import numpy as np"), *map(create_code_cell, RIGHT_ANSWERS.values())]
    ),
)
add_case(
    "other language",
    lambda blank: NotebookBuilder.read(get_notebook_directory("chapters", "pl") / SIGMOID_FILENAME).solve(),
)
add_case(
    "magics",
    lambda blank: blank.solve(sigmoid="%%time\n%matplotlib inline\nnp.exp?\n" + RIGHT_ANSWERS["sigmoid"]),
)
add_case(
    "pip",
    lambda blank: blank.solve(sigmoid="!pip install --upgrade numpy\n%pip list\n" + RIGHT_ANSWERS["sigmoid"]),
)
add_case("syntax error", set_sigmoid("return 1 / (1 + "), (0, 4), note="SyntaxError")
add_case(
    "huge cell",
    lambda blank: blank.solve(sigmoid="x = 1\n#" + "-" * 300_000 + "\n" + RIGHT_ANSWERS["sigmoid"]),
)
add_case("syntax error elsewhere", prepend_cell("pip install numpy"))
add_case("newer python", use_newer_python, (0, 4), "review", "Python 3.99")
PLOT = "import matplotlib.pyplot as plt, ipywidgets", "plt.plot(np.ravel(z))"
add_case("plots", set_sigmoid(*PLOT, "display(ipywidgets.Label())", FORMULA))
add_case(
    "pylab",
    lambda blank: set_sigmoid("plot(ravel(z))", "return 1 / (1 + exp(-z))")(blank).add_cells(
        create_code_cell("from pylab import *")
    ),
)
add_case("imports", set_sigmoid("import math, decimal, scipy.special, scipy.linalg", FORMULA))
YOUR = build_function("sigmoid_derivative", "a = your('sigmoid')(z)", "return a * (1 - a)")
add_case("uses your", lambda blank: blank.solve(sigmoid_derivative=YOUR))
add_case(
    "unknown library", set_sigmoid("import no_such_library", FORMULA), (0, 4), "review", "no_such_library"
)
add_case(
    "percent run",
    lambda blank: blank.set_sources(sigmoid="%run mine.py", sigmoid_derivative=INDEPENDENT_DERIVATIVE),
    (0, 4),
    "review",
)

for name in ("02_sigmoid (1).ipynb", "Zadanie.IPYNB", "02_sigmoid.ipynb.json", "03_tanh.ipynb", "a/b/work"):
    add_case(f"named {name.replace('/', ' ')}", lambda blank, name=name: {name: blank.solve()})
add_case(
    "blank beside",
    lambda blank: {SIGMOID_FILENAME: blank.copy(), "x.ipynb": blank.solve()},
    note="“x.ipynb”, was graded",
)
add_case("same twice", lambda blank: {SIGMOID_FILENAME: blank.solve(), "x.ipynb": blank})
add_case(
    "two solved",
    lambda blank: {SIGMOID_FILENAME: blank.copy().solve(sigmoid=WRONG_SIGMOID), "x.ipynb": blank.solve()},
    status="review",
    note="different solved copies",
)
add_case("byte-order mark", lambda blank: {SIGMOID_FILENAME: b"\xef\xbb\xbf" + blank.solve().to_bytes()})
add_case(
    "crlf",
    lambda blank: {
        SIGMOID_FILENAME: blank.solve().to_bytes().replace(b"\n", b"\r\n").replace(b"):\\n", b"):\\r\\n")
    },
)
add_case("colab", save_from_colab)
IGNORED_FILES = {
    f"__MACOSX/w/._{SIGMOID_FILENAME}": "x",
    "w/.ipynb_checkpoints/02_sigmoid-checkpoint.ipynb": "{",
}
add_case(
    "zip", lambda blank: {"w.zip": create_zip({f"w/{SIGMOID_FILENAME}": blank.solve(), **IGNORED_FILES})}
)
add_case(
    "damaged beside wrong",
    lambda blank: {SIGMOID_FILENAME: blank.solve(sigmoid=WRONG_SIGMOID), "x.ipynb": "{"},
    (0, 4),
    "review",
)
add_case("pdf beside", lambda blank: {SIGMOID_FILENAME: blank.solve(), "work.pdf": "%PDF-1.7"})
add_case(
    "damaged beside blank",
    lambda blank: {SIGMOID_FILENAME: blank, "x.ipynb": "{"},
    ("", ""),
    "review",
    "may be in: x.ipynb",
)
for student, build, cause in (
    ("truncated", lambda blank: {SIGMOID_FILENAME: blank.solve().to_bytes()[:5000]}, "truncated"),
    ("empty", lambda blank: {SIGMOID_FILENAME: ""}, "is empty"),
    ("pdf", lambda blank: {"work.pdf": "%PDF-1.7"}, "PDF"),
    ("renamed pdf", lambda blank: {SIGMOID_FILENAME: "%PDF-1.7"}, "PDF"),
    ("nothing", lambda blank: {"": ""}, "No notebook"),
    (
        "another course",
        lambda blank: {"pandas.ipynb": NotebookBuilder(cells=[create_code_cell("x = 1")])},
        "pandas.ipynb",
    ),
    ("broken zip", lambda blank: {"w.zip": create_zip({SIGMOID_FILENAME: blank.solve()})[:-40]}, "w.zip"),
    (
        "escaping zip",
        lambda blank: {"w.zip": create_zip({f"../{SIGMOID_FILENAME}": blank.solve()})},
        "outside",
    ),
):
    add_case(student, build, ("", ""), "unreadable", cause)

add_case("exit", prepend_cell("exit()"))
add_case("hard exit", prepend_cell("import os\nos._exit(0)"), note="ended Python")
add_case("input", prepend_cell("name = input()"))
add_case("loop", prepend_cell("while True: pass"), note="ran out of time")
add_case("allocation", prepend_cell("big = np.ones(10**11)"))
add_case("sleep", prepend_cell("import time\ntime.sleep(1000)"), note="waited for too long")
add_case("exit in answer", set_sigmoid("exit()"), (0, 4))
add_case("crash in answer", set_sigmoid("import ctypes", "ctypes.string_at(0)"), (0, 4), "review", "crashed")
add_case("input in answer", set_sigmoid("return input()"), (0, 4))
add_case("loop in answer", set_sigmoid("return sum(range(10**15))"), (0, 4), "review", "ran out of time")
add_case("allocation in answer", set_sigmoid("return np.ones(10**11)"), (0, 4), "review", "MemoryError")
CRASH = build_function("sigmoid", "import os", "os._exit(1)")
add_case(
    "needs the crash",
    lambda blank: blank.solve(sigmoid=CRASH),
    (0, 0),
    "review",
    "sigmoid_derivative may have lost",
)
add_case(
    "crashes everywhere",
    lambda blank: blank.solve().add_cells(*["import os\nos._exit(0)"] * 30, before="sigmoid_derivative"),
    (4, 0),
    "review",
    "too many",
)
GARBAGE = "import os", "for fd in range(3, 9):", "    try: os.write(fd, b'[{\"CallResult\": [1]}, 7]\\n')"
add_case("writes to the pipe", set_sigmoid(*GARBAGE, "    except OSError: pass"), (0, 4), "review", "crashed")
add_case("flood", prepend_cell("print('x' * 50_000_000)"), note="output was cut")
add_case("stored flood", store_excessive_output, note="output was cut")
add_case(
    "reads", set_sigmoid("exec(open('COURSE/gradebook.db').read())"), (0, 4), "review", "PermissionError"
)
LIBRARY = "from actlab.activations import sigmoid as ready", "return ready(z)"
add_case("library's", set_sigmoid(*LIBRARY), (0, 4), note="ready-made actlab.activations.sigmoid")
add_case(
    "scipy's", set_sigmoid("import scipy", "return scipy.special.expit(z)"), (0, 4), note="ready-made scipy"
)
add_case("scripts", add_scripts, (4, 0))
for student in ("=1+1", "Nowak [gr1]", "Żółć Łukasz"):
    add_case(student, NotebookBuilder.solve)
add_case("setup deleted", lambda blank: blank.solve().remove_cell("setup"))
add_case("setup as markdown", lambda blank: blank.solve().update_cell("setup", cell_type="markdown"))
add_case(
    "error above the answer", lambda blank: blank.solve(sigmoid="print(oops)\n" + RIGHT_ANSWERS["sigmoid"])
)
add_case(
    "error stops a worse answer",
    lambda blank: blank.solve(sigmoid=RIGHT_ANSWERS["sigmoid"] + "\n1 / 0\nsigmoid = 1"),
)
SLOW = "import time", "time.sleep(0.5)", FORMULA
add_case("slow answer", set_sigmoid(*SLOW), (0, 4), "review", "waited for too long")
IMPORT = "from numpy import exp\nfrom actlab.activations import sigmoid_derivative\nimport numpy as sigmoid"
add_case("import above the stub", lambda blank: blank.add_cells(IMPORT, before="sigmoid"), (0, 0))
add_case("raise left in", set_sigmoid("raise NotImplementedError()", FORMULA), (0, 4), note="is still there")
HELPER_MODULE = "import numpy as np\ndef logistic(z):\n    " + FORMULA
USES_MODULE = set_sigmoid("from tools.mine import logistic", "return logistic(z)")
add_case(
    "own module",
    lambda blank: {f"w/{SIGMOID_FILENAME}": USES_MODULE(blank), "w/tools/mine.py": HELPER_MODULE},
)
add_case(
    "own module in a zip",
    lambda blank: {
        "w.zip": create_zip({SIGMOID_FILENAME: USES_MODULE(blank), "tools/mine.py": HELPER_MODULE})
    },
)
add_case("own module missing", USES_MODULE, (0, 4), "review", "tools")
RUNS_FILE = "%run mine.py\nsigmoid = logistic"
add_case(
    "percent run with its file",
    lambda blank: {SIGMOID_FILENAME: blank.solve(sigmoid=RUNS_FILE), "mine.py": HELPER_MODULE},
)
USES_SIGN = set_sigmoid("return 1 / (1 + np.exp(SIGN * z))")
for name, probe in (
    ("caught import", "try:\n    import my_library\n    SIGN = -1\nexcept ImportError:\n    pass"),
    ("caught file", "try:\n    SIGN = int(open('sign.txt').read())\nexcept OSError:\n    pass"),
    ("tested file", "import os\nif os.path.exists('sign.txt'):\n    SIGN = -1"),
    ("tested library", "import importlib.util as u\nif u.find_spec('my_library'):\n    SIGN = -1"),
    (
        "caught thread",
        "import threading\ntry:\n    threading.Thread().start()\n    SIGN = -1\nexcept Exception:\n    pass",
    ),
    ("shell output", "lines = !echo -1\nSIGN = int(lines[0]) if lines else 1"),
    ("keyboard", "SIGN = int(input())"),
):
    add_case(
        name,
        lambda blank, probe=probe: USES_SIGN(blank).add_cells("SIGN = 1", probe, before="sigmoid"),
        (0, 4),
        "review",
        "limits of grading",
    )
UNRELATED = "import my_plots\nz = np.arange(3)\nmy_plots.plot(z, sigmoid(z))", "!ls"
add_case(
    "unrelated incident",
    lambda blank: set_sigmoid("return 1 / (1 + np.exp(z))")(blank).add_cells(*UNRELATED),
    (0, 4),
)
SAVED_RIGHT = [
    {
        "output_type": "display_data",
        "data": {},
        "metadata": {"actlab": {"exercise": "sigmoid", "verdict": "right"}},
    }
]
add_case(
    "saved verdict is better",
    lambda blank: set_sigmoid("return z")(blank).update_cell("sigmoid_check", outputs=SAVED_RIGHT),
    (0, 4),
    "review",
    "check saved",
)
add_case(
    "saved verdict on a blank",
    lambda blank: blank.update_cell("sigmoid_check", outputs=SAVED_RIGHT),
    (0, 0),
    "review",
    "check saved",
)
add_case(
    "your is fragile", lambda blank: blank.solve(sigmoid=FRAGILE_SIGMOID, sigmoid_derivative=YOUR), (3, 4)
)
add_case(
    "fills the disk",
    prepend_cell("for i in range(10**6):\n    open(str(i), 'wb').write(bytes(10**7))"),
    note="disk space",
)
add_case("blank lines", prepend_cell("%matplotlib inline" + "\n" * 40_000 + "x = 1"))
add_case("x;=3+3;", lambda blank: {"x;=3+3;.ipynb": "{"}, ("", ""), "unreadable", "x;'=3+3")
for case in json.loads((DATA_DIRECTORY / "notebook-cases.json").read_bytes())["cases"]:
    add_case(
        # nbgrader's export does not quote a comma.
        case["name"].replace(",", ""),
        lambda blank, case=case: (
            blank.set_sources(sigmoid=case["answer"], sigmoid_derivative=INDEPENDENT_DERIVATIVE)
            .add_cells(*case["before"], after="setup")
            .add_cells(*case["after"])
        ),
        (4 if case["expected"] == "full" else 0, 4),
        "review" if case["expected"] == "review" else "graded",
        note=None,
    )


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    directory = tmp_path_factory.mktemp("class")
    assignment = create_course(directory / "course", "--lang", "en", "--chapters", "2")
    files = {unicodedata.normalize("NFD", "Żółć Łukasz/notes.txt"): "hello"}
    for student, (build, *_) in CASES.items():
        built = build(NotebookBuilder.read(assignment.get_directory("release") / SIGMOID_FILENAME))
        if isinstance(built, NotebookBuilder):
            built = {SIGMOID_FILENAME: built.to_bytes().replace(b"COURSE", bytes(assignment.course.root))}
        files |= {f"{student}/{name}": content for name, content in built.items()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "STEP_CPU_SECONDS", 3.0)
        patch.setattr(limits, "IDLE_SECONDS", 1.0)
        patch.setattr(limits, "MAX_SCRATCH_BYTES", 20 * 2**20)
        run_autograder("grade", assignment.course.root, write_download(directory, files))
    return assignment


@pytest.mark.parametrize("student_id", CASES)
def test_grade_gives_expected_points_status_and_note(graded, student_id):
    _, points, status, note = CASES[student_id]
    row = {id.replace("'=", "="): row for id, row in read_grades_csv(graded).items()}[student_id]
    score = "" if status == "unreadable" else str(sum(value or 0 for value in points))
    actual = row["score"], row["sigmoid"], row["sigmoid_derivative"], row["status"]
    assert actual == (score, *map(str, points), status), row["note"]
    if note is not None:
        assert note in row["note"] if note or status != "graded" else not row["note"]


def test_grades_csv_has_stated_columns_and_no_formula(graded):
    grades = read_grades_csv(graded)
    assert ",".join(grades["'=1+1"]) == "student_id,score,max_score,status,note,sigmoid,sigmoid_derivative"
    assert {row["max_score"] for row in grades.values()} == {"8"}


def test_nbgrader_export_agrees(graded, tmp_path):
    run_nbgrader(graded.course.root, "export", "--to", tmp_path / "theirs.csv")
    lines = (tmp_path / "theirs.csv").read_text(encoding="utf-8").splitlines()[1:]
    stock_scores = {line.split(",")[3]: float(line.split(",")[-2] or "-1") for line in lines}
    our_scores = {
        student.replace("'=", "="): float(row["score"] or "-1")
        for student, row in read_grades_csv(graded).items()
    }
    assert stock_scores == our_scores


def test_unreadable_submission_has_no_score(graded):
    with graded.course.open_gradebook() as gradebook:
        grade = gradebook.find_grade("sigmoid_check", "02_sigmoid", graded.name, "truncated")
        assert grade.auto_score is None and grade.needs_manual_grade
    assert "no score yet" in read_feedback_page(graded, "truncated")


def test_feedback_shows_code_and_counterexample_without_seed(graded):
    text = BeautifulSoup(read_feedback_page(graded, "fragile"), "html.parser").main.get_text()
    assert "np.exp(z) / (1 + np.exp(z))" in text and "7 / 8" in text and "nan" in text
    assert not any(str(question.seed) in text for question in graded.exercises)


def test_report_lists_reviews_and_common_mistakes(graded):
    page = BeautifulSoup((graded.results_directory / "report.html").read_bytes(), "html.parser")
    listed_ids = {link.get_text() for link in page.table.find_all("a")}
    assert listed_ids == {student for student, (_, _, status, _) in CASES.items() if status != "graded"}
    assert "1 / (1 + np.exp(z))" in page.main.get_text()
    assert sum(int(bin_item.contents[0]) for bin_item in page.select(".spread li")) == len(CASES) - 9


def test_student_markup_stays_text(graded):
    from nbconvert import HTMLExporter

    path = graded.get_directory("autograded", "scripts") / SIGMOID_FILENAME
    nbformat.validate(nbformat.read(path, 4))
    formgrader_html = HTMLExporter(template_name="basic").from_filename(path)[0]
    for html in (
        formgrader_html,
        read_feedback_page(graded, "scripts"),
        (graded.results_directory / "report.html").read_bytes(),
    ):
        page = BeautifulSoup(html, "html.parser")
        assert not page.select("script, [onerror], [href^=javascript]")
    assert SCRIPT in BeautifulSoup(formgrader_html, "html.parser").get_text()


def test_excessive_output_is_not_stored(graded):
    for step in ("autograded", "feedback"):
        assert (
            sum(path.stat().st_size for path in graded.get_directory(step, "stored flood").iterdir())
            < 100_000
        )
