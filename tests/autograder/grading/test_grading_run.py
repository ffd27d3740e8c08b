"""`autograder grade` over a course's life: reruns, new versions, crashes, lateness and stock nbgrader."""

import itertools
import os
import shutil
import subprocess
import sys
import textwrap
from datetime import datetime, timedelta
from functools import partial

import psutil
import pytest
from nbgrader.utils import notebook_hash

from actlab.paths import get_notebook_directory
from autograder.course.model import Course
from autograder.grading import grading_run, submission_grading, unpacking
from autograder.reports.results import write_results
from autograder.sandbox import launcher as launcher_module
from autograder.sandbox.launcher import Launcher
from tests.support.commands import read_gradebook_scores, run_nbgrader, snapshot_directory
from tests.support.submissions import (
    FRAGILE_SIGMOID,
    SIGMOID_FILENAME,
    TANH_FILENAME,
    WRONG_DERIVATIVE,
    WRONG_SIGMOID,
    NotebookBuilder,
    build_submission_files,
    create_markdown_cell,
    create_zip,
    enter_manual_score,
    linux_only,
    read_feedback_page,
    read_grades_csv,
    read_released_notebook,
    read_score_and_status,
    run_grade,
    write_download,
    write_submission,
)

pytestmark = [
    linux_only,
    pytest.mark.integration,
    pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning"),
]


def test_grade_matches_stock_nbgrader_per_exercise(written, tmp_path):
    write_submission(written, "right")
    write_submission(written, "wrong", sigmoid_derivative=WRONG_DERIVATIVE)
    # The derivative calls this sigmoid, and keeps its points.
    write_submission(written, "slip", sigmoid=WRONG_SIGMOID.replace("np.exp(z)", "np.exp(2 * z)"))
    write_submission(
        written,
        "fragile",
        sigmoid=FRAGILE_SIGMOID,
        sigmoid_derivative=read_released_notebook(written).copy_cell("sigmoid_derivative")["source"],
    )
    stock = Course(shutil.copytree(written.course.root, tmp_path / "stock")).find_assignment()
    run_nbgrader(stock.course.root, "autograde", stock.name)
    run_grade(written)
    assert read_gradebook_scores(written) == read_gradebook_scores(stock)
    assert [
        read_score_and_status(written, student)[0] for student in ("right", "slip", "wrong", "fragile")
    ] == [
        "8",
        "4",
        "4",
        "3",
    ]


def test_grade_skips_unchanged_and_keeps_manual_scores(two_chapters, monkeypatch):
    run_grade(
        two_chapters,
        build_submission_files(two_chapters, "ala", sigmoid_derivative=WRONG_DERIVATIVE)
        | build_submission_files(two_chapters, "ola", sigmoid=FRAGILE_SIGMOID),
    )
    for student in ("ala", "ola"):
        enter_manual_score(two_chapters, student, "sigmoid_derivative_check", 2, "<b>Close</b>")
    with monkeypatch.context() as patch:
        patch.setattr(submission_grading, "grade_attempt", None)
        assert "2 unchanged" in run_grade(two_chapters)
    assert read_score_and_status(two_chapters, "ala") == ("14", "graded")
    assert "&lt;b&gt;Close" in read_feedback_page(two_chapters, "ala")

    # Ala corrects the marked answer; Ola only adds a comment to hers. Ela submits later.
    commented = FRAGILE_SIGMOID + "  # fine?"
    run_grade(
        two_chapters,
        build_submission_files(two_chapters, "ala")
        | build_submission_files(two_chapters, "ola", sigmoid=commented)
        | build_submission_files(two_chapters, "ela"),
    )
    ala, ela, ola = read_grades_csv(two_chapters).values()
    assert (ala["sigmoid_derivative"], ala["status"]) == ("2", "review") and "has changed" in ala["note"]
    assert (ola["sigmoid_derivative"], ola["status"], ela["status"]) == ("2", "graded", "graded")
    assert "Close" in read_feedback_page(two_chapters, "ala")
    assert (
        b"z * (1 - z)" in (two_chapters.results_directory / "earlier/ala/1" / SIGMOID_FILENAME).read_bytes()
    )

    enter_manual_score(two_chapters, "ala", "sigmoid_derivative_check", 2)
    shutil.rmtree(two_chapters.get_directory("autograded", "ala"))
    assert "3 unchanged" in run_grade(two_chapters)
    assert (two_chapters.get_directory("autograded", "ala") / SIGMOID_FILENAME).is_file()
    assert read_score_and_status(two_chapters, "ala") == ("14", "graded")


def test_grade_digests_zip_members_again_only_if_changed(two_chapters, monkeypatch):
    right, wrong = (
        build_submission_files(two_chapters, "ala", sigmoid=FRAGILE_SIGMOID.replace("1 +", f"1 {sign}"))
        for sign in "+-"
    )
    assert right != wrong and list(map(len, right.values())) == list(map(len, wrong.values()))
    download_path = write_download(two_chapters.course.root.parent, right, "class.zip")
    run_grade(two_chapters, None, download_path)
    score = read_score_and_status(two_chapters, "ala")
    with monkeypatch.context() as patch:
        patch.setattr(unpacking, "compute_files_digest", None)
        assert "1 unchanged" in run_grade(two_chapters, None, download_path)
    assert "Replaced by this download" in run_grade(two_chapters, wrong, name="class.zip")
    assert read_score_and_status(two_chapters, "ala") != score


def test_grade_flags_missing_notebook_that_may_exist(two_chapters):
    run_grade(
        two_chapters,
        build_submission_files(two_chapters, "resent") | build_submission_files(two_chapters, "other"),
    )
    solved = read_released_notebook(two_chapters).solve()
    merged = (
        read_released_notebook(two_chapters)
        .solve()
        .add_cells(
            *map(
                read_released_notebook(two_chapters, TANH_FILENAME).solve().copy_cell,
                ("tanh", "tanh_derivative"),
            )
        )
        .strip_metadata()
    )
    files = {f"{student}/{SIGMOID_FILENAME}": solved for student in ("skipped", "pdf", "resent")}
    run_grade(two_chapters, files | {"pdf/tanh.pdf": "%PDF", f"merged/{SIGMOID_FILENAME}": merged})
    grades = read_grades_csv(two_chapters)
    assert {student: (row["tanh"], row["status"]) for student, row in grades.items()} == {
        "skipped": ("0", "graded"),
        "pdf": ("", "review"),
        "resent": ("0", "review"),
        "merged": ("4", "graded"),
        "other": ("4", "graded"),
    }
    assert all(
        "Not submitted: 03_tanh" in grades[student]["note"] for student in ("skipped", "pdf", "resent")
    )
    assert "were found in" in grades["merged"]["note"]


def test_grade_accepts_learner_backup_alone_or_in_class(two_chapters):
    files = {
        path.name: NotebookBuilder.read(path).solve()
        for path in get_notebook_directory("chapters", "pl").glob("*.ipynb")
    }
    assert {"index.ipynb", "summary.ipynb"} < files.keys()
    run_grade(two_chapters, files | {"manifest.json": "{}"}, name="ala.zip")
    run_grade(
        two_chapters,
        {"Ola Żak_7_assignsubmission_file/work.zip": create_zip(files)}
        | build_submission_files(two_chapters, "X_8_assignsubmission_file"),
    )
    assert {(row["score"], row["status"], row["note"]) for row in read_grades_csv(two_chapters).values()} == {
        ("16", "graded", "")
    }
    assert list(read_grades_csv(two_chapters)) == ["7", "8", "ala"]


def test_grade_leaves_written_answers_for_review(written):
    stripped = (
        read_released_notebook(written)
        .solve()
        .remove_cell("written")
        .add_cells(create_markdown_cell("Bo pochodna znika."))
        .strip_metadata()
    )
    english = NotebookBuilder.read(get_notebook_directory("chapters", "en") / SIGMOID_FILENAME).solve()
    files = {
        f"ola/{SIGMOID_FILENAME}": stripped,
        f"ela/{SIGMOID_FILENAME}": english,
        f"ula/{SIGMOID_FILENAME}": "{",
    }
    assert "tylko na punkty: 2" in run_grade(
        written, build_submission_files(written, "ala", written="Nasycenie.") | files
    )
    grades = read_grades_csv(written)
    assert [row["02_sigmoid_written"] for row in grades.values()] == ["", "0", "", ""]
    assert [row["status"] for row in grades.values()] == ["review", "graded", "review", "unreadable"]
    assert "Bo pochodna znika." in (written.get_directory("autograded", "ola") / SIGMOID_FILENAME).read_text(
        encoding="utf-8"
    )
    enter_manual_score(written, "ala", "written", 1.5, "Dobrze")
    for grade_id in ("sigmoid_check", "sigmoid_derivative_check", "written"):
        enter_manual_score(written, "ula", grade_id, 1)
    run_grade(written)
    assert (read_score_and_status(written, "ala"), read_score_and_status(written, "ula")) == (
        ("9.5", "graded"),
        ("3", "graded"),
    )
    assert "9,5" in read_feedback_page(written, "ala") and "Dobrze" in read_feedback_page(written, "ala")


def test_grade_joins_cells_below_written_answer(written):
    notebook = (
        read_released_notebook(written)
        .solve(written="Po pierwsze.")
        .add_cells(create_markdown_cell("Notatka."), before="sigmoid")
    )
    insert_index = notebook.find_index("written") + 1
    notebook["cells"][insert_index:insert_index] = [
        create_markdown_cell(""),
        create_markdown_cell("Po drugie."),
    ]
    run_grade(written, {f"ala/{SIGMOID_FILENAME}": notebook})
    autograded_text = (written.get_directory("autograded", "ala") / SIGMOID_FILENAME).read_text(
        encoding="utf-8"
    )
    assert r"Po pierwsze.\n\nPo drugie." in autograded_text and "Notatka." not in autograded_text


def test_grade_applies_due_date_and_extensions(two_chapters):
    with (two_chapters.course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("\nc.LateSubmissionPlugin.penalty_method = 'zero'\n")
    with two_chapters.course.open_gradebook() as gradebook:
        gradebook.update_or_create_assignment(two_chapters.name, duedate=datetime(2030, 1, 10))
    for student, timestamp in (
        ("early", "2030-01-09 12:00:00 UTC"),
        ("late", "2030-01-10 02:00:00 UTC"),
        ("odd", "?"),
    ):
        write_submission(two_chapters, student, {"timestamp.txt": timestamp})
    canvas = {
        f"ala_LATE_501_900{index}_{name}": read_released_notebook(two_chapters, name).solve()
        for index, name in enumerate((SIGMOID_FILENAME, TANH_FILENAME))
    }
    assert "No timestamp.txt, so no late penalty: 501." in run_grade(
        two_chapters, canvas | {"ala_501_9002_timestamp.txt": "2020"}
    )
    assert [read_score_and_status(two_chapters, student) for student in ("early", "late", "odd", "501")] == [
        ("16", "graded"),
        ("0", "graded"),
        ("16", "review"),
        ("16", "review"),
    ]
    assert "Late by 2.00 h; points deducted: 16" in read_grades_csv(two_chapters)["late"]["note"]
    assert "marks it as late" in read_grades_csv(two_chapters)["501"]["note"]
    with two_chapters.course.open_gradebook() as gradebook:
        late = gradebook.find_submission(two_chapters.name, "late")
        assert late.late_submission_penalty == 16
        late.extension = timedelta(days=1)
        gradebook.db.commit()
    run_grade(two_chapters)
    assert read_score_and_status(two_chapters, "late") == ("16", "graded")


def test_grade_feedback_is_released_by_exchange(two_chapters, tmp_path):
    write_submission(
        two_chapters, "ala", {"timestamp.txt": "2030-01-09 12:00:00 UTC", "submission_secret.txt": "abc"}
    )
    run_grade(two_chapters)
    exchange = tmp_path / "exchange"
    exchange.mkdir()
    options = f"--Exchange.root={exchange}", "--course=c"
    run_nbgrader(two_chapters.course.root, "release_feedback", two_chapters.name, *options)
    released = exchange / "c/feedback" / f"{notebook_hash(secret='abc', notebook_id='03_tanh')}.html"
    assert released.read_text(encoding="utf-8") == read_feedback_page(two_chapters, "ala")


class SimulatedKill(BaseException):
    pass


@pytest.mark.slow
def test_grade_recovers_from_kill_at_any_write(written, tmp_path, monkeypatch):
    """The run that is interrupted replaces a version with manual points, and adds a student."""
    run_grade(written, build_submission_files(written, "ala", sigmoid_derivative=WRONG_DERIVATIVE))
    enter_manual_score(written, "ala", "sigmoid_derivative_check", 1)
    archive = write_download(
        tmp_path,
        build_submission_files(written, "ala")
        | build_submission_files(written, "ola", sigmoid=FRAGILE_SIGMOID),
    )
    remaining_write_count = 0

    def add_kill(step):
        def write_or_kill(*arguments):
            nonlocal remaining_write_count
            remaining_write_count -= 1
            if remaining_write_count == 0:
                raise SimulatedKill
            return step(*arguments)

        return write_or_kill

    for name in ("replace", "rename"):
        monkeypatch.setattr(os, name, add_kill(getattr(os, name)))
    outcomes = []
    # One fork server for all these runs.
    with Launcher([]) as launcher:

        def grade_and_report(assignment):
            write_results(assignment, grading_run.grade_assignment(assignment, launcher, archive).grades)

        for kill_index in itertools.count():
            copy = Course(shutil.copytree(written.course.root, tmp_path / str(kill_index))).find_assignment()
            remaining_write_count = kill_index
            try:
                grade_and_report(copy)
            except SimulatedKill:
                grade_and_report(copy)
            else:
                if kill_index:
                    break
            outcomes.append(
                (read_grades_csv(copy), read_gradebook_scores(copy), read_feedback_page(copy, "ala"))
            )
    assert len(outcomes) > 10 and all(outcome == outcomes[0] for outcome in outcomes)
    assert [(row["score"], row["status"]) for row in outcomes[0][0].values()] == [
        ("5", "review"),
        ("7", "graded"),
    ]


@pytest.mark.parametrize("process_threshold", [1, 99], ids=["processes", "threads"])
def test_grade_lock_excludes_others_and_ends_with_process(two_chapters, process_threshold):
    write_submission(two_chapters, "ala")
    write_submission(two_chapters, "ola", sigmoid=FRAGILE_SIGMOID)
    script = textwrap.dedent("""
        import pathlib, sys
        from autograder.course.model import Course
        from autograder.grading import pool
        from autograder.grading.grading_run import grade_assignment
        from autograder.grading.lock import lock_assignment
        from autograder.sandbox.launcher import Launcher

        pool.MIN_ITEM_COUNT_FOR_PROCESSES = int(sys.argv[2])
        assignment = Course(pathlib.Path(sys.argv[1])).find_assignment()
        with lock_assignment(assignment), Launcher([]) as launcher:
            grade_assignment(assignment, launcher, report_progress=lambda n, _: n and input("paused\\n"))
    """)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", script, two_chapters.course.root, str(process_threshold)]
    with subprocess.Popen(command, **pipes) as grader:
        assert grader.stdout.readline() == b"paused\n"
        assert "being graded or exported already" in run_grade(two_chapters, fails=True)
        descendants = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    _, survivors = psutil.wait_procs(descendants, timeout=30)
    assert descendants and not [process for process in survivors if process.status() != psutil.STATUS_ZOMBIE]
    assert "1 unchanged" in run_grade(two_chapters)
    assert [read_score_and_status(two_chapters, student) for student in ("ala", "ola")] == [
        ("16", "graded"),
        ("15", "graded"),
    ]


def test_grade_stores_finished_submissions_when_interrupted(two_chapters, monkeypatch):
    monkeypatch.setattr(grading_run, "_COMMIT_INTERVAL_SECONDS", 3600)
    for student_id in ("ala", "ela", "ola", "ula"):
        write_submission(two_chapters, student_id)

    def interrupt_at_third(completed_count, total_count):
        if completed_count == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), Launcher([]) as launcher:
        grading_run.grade_assignment(two_chapters, launcher, report_progress=interrupt_at_third)
    assert "4 (3 unchanged)" in run_grade(two_chapters)


def test_grade_rejects_unsafe_archive_without_changes(two_chapters):
    assert "no submissions" in run_grade(two_chapters, fails=True)
    before = snapshot_directory(two_chapters.course.root.parent)
    output = run_grade(
        two_chapters, build_submission_files(two_chapters, "ala") | {"ala/../../evil.ipynb": ""}, fails=True
    )
    assert "submissions.zip was not unpacked" in output and "evil.ipynb" in output
    (two_chapters.course.root.parent / "submissions.zip").unlink()
    assert snapshot_directory(two_chapters.course.root.parent) == before


def test_grade_requires_confinement_or_option(two_chapters, monkeypatch):
    monkeypatch.setattr(launcher_module, "Launcher", partial(Launcher, use_fork=False))
    output = run_grade(two_chapters, build_submission_files(two_chapters, "ala"), fails=True)
    assert (
        "WSL" in output
        and "--unconfined" in output
        and not two_chapters.get_directory("submitted", "ala").exists()
    )
    run_grade(two_chapters, build_submission_files(two_chapters, "ala"), "--unconfined")
    assert read_score_and_status(two_chapters, "ala") == ("16", "graded")


def test_grade_retries_submission_after_internal_error(two_chapters, monkeypatch):
    grade_attempt = submission_grading.grade_attempt

    def fail_on_wrong_derivative(launcher, attempt, *files):
        assert not any("(1 - z)" in cell.source for cell in attempt.cells if cell.kind == "code")
        return grade_attempt(launcher, attempt, *files)

    with monkeypatch.context() as patch:
        patch.setattr(submission_grading, "grade_attempt", fail_on_wrong_derivative)
        run_grade(
            two_chapters,
            build_submission_files(two_chapters, "ala", sigmoid_derivative=WRONG_DERIVATIVE)
            | build_submission_files(two_chapters, "ola"),
        )
    assert [read_score_and_status(two_chapters, student) for student in ("ala", "ola")] == [
        ("", "unreadable"),
        ("16", "graded"),
    ]
    run_grade(two_chapters)
    assert read_score_and_status(two_chapters, "ala") == ("12", "graded")
