"""Estimated study times. `python -m coursebuild.timing [CHAPTER …]` prints them, and executes nothing.

The rates are assumptions, not measurements of students.
"""

import re
import sys
from collections import Counter
from dataclasses import dataclass

from actlab.language import Text
from autograder.course.cells import OPTIONAL_TAG
from coursebuild.prose import LessonError
from coursebuild.sections import LessonCell, read_tagged_cells
from coursebuild.source import list_chapters

WORDS_PER_MINUTE = 130
EXPLORER_MINUTES = 4
QUESTION_MINUTES = 1
WRITTEN_QUESTION_MINUTES = 5
PAPER_QUESTION_MINUTES = 5
# The playground's list of tasks.
_EXTRA_TASK_MINUTES = {"08_network": 20}
# An exercise that is in neither set is a derivation.
TRANSCRIPTION_MINUTES, NUMPY_MINUTES, DERIVATION_MINUTES = 4, 8, 12
_TRANSCRIPTION_EXERCISES = {
    *("pre_activation", "numerical_derivative", "descent_step", "sigmoid", "sigmoid_derivative"),
    *("tanh_derivative", "relu", "relu_derivative", "leaky_relu", "leaky_relu_derivative"),
    *("linear", "linear_derivative", "layer_forward", "layer_backward", "binary_cross_entropy"),
    *("cross_entropy_gradient", "elu", "gelu", "silu", "mish"),
}
_NUMPY_EXERCISES = {
    *("clip", "dead_neurons", "softmax", "softmax_jacobian", "softmax_cross_entropy", "numerical_gradient")
}


@dataclass(frozen=True)
class StudyTime:
    core_minutes: int
    total_minutes: int


def estimate_chapter_time(name: str) -> StudyTime:
    cells = read_tagged_cells(name)
    core_minutes = sum(estimate_cell_minutes(cell) for cell in cells if OPTIONAL_TAG not in cell.section_tags)
    total_minutes = sum(map(estimate_cell_minutes, cells)) + PAPER_QUESTION_MINUTES
    total_minutes += _EXTRA_TASK_MINUTES.get(name, 0)
    return StudyTime(round(core_minutes), round(total_minutes))


def estimate_cell_minutes(cell: LessonCell) -> float:
    if isinstance(cell.content, Text):
        task_minutes = {
            "predict": QUESTION_MINUTES,
            "quiz": QUESTION_MINUTES,
            "written": WRITTEN_QUESTION_MINUTES,
        }.get(cell.metadata.get("kind", ""), 0)
        return len(re.findall(r"\S*\w\S*", cell.content.en)) / WORDS_PER_MINUTE + task_minutes
    if exercise := cell.metadata.get("exercise"):
        if exercise in _TRANSCRIPTION_EXERCISES:
            return TRANSCRIPTION_MINUTES
        return NUMPY_MINUTES if exercise in _NUMPY_EXERCISES else DERIVATION_MINUTES
    return EXPLORER_MINUTES * len(re.findall(r"^explore\.", cell.content, re.MULTILINE))


def print_times(names: list[str]) -> None:
    totals: Counter[str] = Counter()
    print(f"{'minutes':<16}{'core':>6}{'whole':>7}")
    for name in names or list_chapters():
        try:
            time = estimate_chapter_time(name)
        except (LessonError, FileNotFoundError) as error:
            sys.exit(f"lessons/{name}.md: {error}")
        totals.update(core=time.core_minutes, whole=time.total_minutes)
        print(f"{name:<16}{time.core_minutes:>6}{time.total_minutes:>7}")
    print(f"{'total':<16}{totals['core']:>6}{totals['whole']:>7}")


if __name__ == "__main__":
    print_times(sys.argv[1:])
