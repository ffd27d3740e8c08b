"""`autograder exam` by stage, in CPU seconds, at the default size and at ten times the versions."""

from time import process_time

from autograder.reports.exam.composition import DEFAULT_CHAPTER_NUMBERS, compose_exam
from autograder.reports.exam.documents import BANK_FILENAME, render_documents
from autograder.reports.exam.plots import _draw_background, _encode_plot, encode_plot


def benchmark_exam(version_count: int) -> None:
    _encode_plot.cache_clear()
    _draw_background.cache_clear()
    start = process_time()
    exam = compose_exam(DEFAULT_CHAPTER_NUMBERS, version_count, seed=0)
    composed = process_time()
    plots = {question.plot for group in (*exam.versions, *exam.bank.values()) for question in group}
    images = [encode_plot(plot) for plot in plots if plot]
    drawn = process_time()
    bank = render_documents(exam)[BANK_FILENAME].encode()
    print(
        f"{version_count:3} versions: questions {composed - start:.1f} s, "
        f"{len(images)} plots {drawn - composed:.1f} s, documents {process_time() - drawn:.1f} s; "
        f"bank of {sum(map(len, exam.bank.values()))} questions, {len(bank) / 1e6:.2f} MB"
    )


if __name__ == "__main__":
    for count in (4, 40):
        benchmark_exam(count)
