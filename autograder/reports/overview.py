"""Statistics of the whole class, for report.html."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from urllib.parse import quote

from actlab.grouping import group_by_key
from autograder.course.model import Assignment
from autograder.grading.final_grades import FinalGrade
from autograder.grading.marking import count_pending_answers, is_only_awaiting_points, list_problem_grades
from autograder.grading.record import AnswerGrade
from autograder.reports.copying import CopyFinding, find_copying

FEEDBACK_FILENAME = "feedback.html"
# Relative to the results directory.
MARKING_PAGE_PATH = "marking/marking.html"
HISTOGRAM_BIN_COUNT = 10
MAX_MISTAKE_COUNT = 10


@dataclass(frozen=True)
class CommonMistake:
    student_count: int
    exercise_names: list[str]
    example: AnswerGrade


@dataclass(frozen=True)
class ClassOverview:
    assignment: Assignment
    grades: Sequence[FinalGrade]

    @property
    def status_counts(self) -> Counter[str]:
        return Counter(map(self.get_displayed_status, self.grades))

    @property
    def problem_grades(self) -> list[FinalGrade]:
        return list_problem_grades(self.grades)

    @property
    def pending_answer_count(self) -> int:
        return count_pending_answers(self.grades)

    @property
    def max_score(self) -> float:
        return self.grades[0].max_score

    @property
    def scores(self) -> list[float]:
        return [grade.score for grade in self.grades if grade.score is not None]

    @property
    def median_score(self) -> float | None:
        return median(self.scores) if self.scores else None

    @property
    def histogram(self) -> list[int]:
        """How many scores fall in each tenth of `max_score`. The last bin includes `max_score`."""
        bin_width = (self.max_score or 1) / HISTOGRAM_BIN_COUNT
        counts = Counter(min(int(score / bin_width + 1e-9), HISTOGRAM_BIN_COUNT - 1) for score in self.scores)
        return [counts[index] for index in range(HISTOGRAM_BIN_COUNT)]

    @property
    def verdict_counts(self) -> dict[str, Counter[str]]:
        """By exercise name."""
        counts: dict[str, Counter[str]] = {}
        for _, answer in self._list_exercise_answers():
            counts.setdefault(answer.cell_id, Counter())[answer.verdict] += 1
        return counts

    @property
    def common_mistakes(self) -> list[CommonMistake]:
        """Named mistakes in any exercise, by descending `student_count`, each with its shortest example."""
        occurrences_by_mistake = group_by_key(
            (answer.mistake, (student_id, answer))
            for student_id, answer in self._list_exercise_answers()
            if answer.mistake and answer.verdict in ("wrong", "fragile")
        )
        mistakes = [
            CommonMistake(
                len({student_id for student_id, _ in occurrences}),
                [name for name, _ in Counter(answer.cell_id for _, answer in occurrences).most_common()],
                min((answer for _, answer in occurrences), key=lambda answer: len(answer.text)),
            )
            for occurrences in occurrences_by_mistake.values()
        ]
        return sorted(mistakes, key=lambda mistake: -mistake.student_count)[:MAX_MISTAKE_COUNT]

    @property
    def undiagnosed_count(self) -> int:
        return sum(
            answer.verdict == "wrong" and not answer.mistake for _, answer in self._list_exercise_answers()
        )

    @property
    def copy_findings(self) -> list[CopyFinding]:
        return find_copying(self.assignment, self.grades)

    @staticmethod
    def get_displayed_status(grade: FinalGrade) -> str:
        """Return `grade.status`, or "awaiting" for a review that needs only points."""
        return "awaiting" if is_only_awaiting_points(grade) else grade.status

    def get_feedback_url(self, student_id: str) -> str:
        """Return the student's feedback page, relative to the report."""
        path = self.assignment.get_directory("feedback", student_id) / FEEDBACK_FILENAME
        return quote(Path(os.path.relpath(path, self.assignment.results_directory)).as_posix())

    def _list_exercise_answers(self) -> list[tuple[str, AnswerGrade]]:
        """Return each scored answer to an exercise, with its student's id."""
        return [
            (grade.student_id, final.answer)
            for grade in self.grades
            for final in grade.answers
            if final.answer.is_exercise and final.answer.score is not None
        ]
