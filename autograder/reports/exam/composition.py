"""Choosing an exam's kinds of question, and drawing its versions and its question bank."""

import math
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from actlab.language import localize_text
from autograder.errors import CourseError
from autograder.questions.question import Question
from autograder.questions.registry import EXAM_TEMPLATES, QuestionTemplate
from autograder.questions.sampling import sample_distinct, sample_versions

# The chapters that follow the textbook's section.
DEFAULT_CHAPTER_NUMBERS = range(1, 8)
BANK_INSTANCE_COUNT = 20
_TARGET_QUESTION_COUNT = 12


@dataclass(frozen=True)
class Exam:
    seed: int
    chapter_numbers: tuple[int, ...]
    # Each version has one instance of each of `templates`, in this order.
    templates: tuple[QuestionTemplate[Any], ...]
    versions: tuple[tuple[Question, ...], ...]
    # Every template of the chapters, by chapter.
    bank: dict[QuestionTemplate[Any], list[Question]]


def compose_exam(
    chapter_numbers: Sequence[int], version_count: int, seed: int, instance_count: int = BANK_INSTANCE_COUNT
) -> Exam:
    """Draw the questions in the current language. Their numbers do not depend on the language."""
    templates_by_chapter = list(map(_find_templates, chapter_numbers))
    printed = {
        template: sample_versions(template, _create_rng(seed, "versions", template.id), version_count)
        for template in _select_templates(templates_by_chapter, _create_rng(seed, "selection"))
    }
    bank = {
        template: sample_distinct(
            template, _create_rng(seed, "bank", template.id), instance_count, printed.get(template, ())
        )
        for templates in templates_by_chapter
        for template in templates
    }
    versions = tuple(zip(*printed.values(), strict=True))
    return Exam(seed, tuple(chapter_numbers), tuple(printed), versions, bank)


def _create_rng(seed: int, *labels: str) -> Generator:
    """Return a stream of its own for `labels`, so that a new template leaves the others' numbers alone."""
    return np.random.default_rng([seed, *(zlib.crc32(label.encode()) for label in labels)])


def _find_templates(chapter_number: int) -> list[QuestionTemplate[Any]]:
    if templates := [template for template in EXAM_TEMPLATES if template.chapter_number == chapter_number]:
        return templates
    raise CourseError(
        localize_text(
            "There are no questions on chapter {number}. The chapters with questions are: {known}.",
            "Nie ma pytań do rozdziału {number}. Rozdziały z pytaniami: {known}.",
            number=chapter_number,
            known=", ".join(map(str, sorted({template.chapter_number for template in EXAM_TEMPLATES}))),
        )
    )


def _select_templates(
    templates_by_chapter: Sequence[Sequence[QuestionTemplate[Any]]], rng: Generator
) -> list[QuestionTemplate[Any]]:
    """Take equally many templates from each chapter, always of the style that is rarest so far."""
    quota = math.ceil(_TARGET_QUESTION_COUNT / len(templates_by_chapter))
    style_counts: Counter[str] = Counter()
    selected = []
    for templates in templates_by_chapter:
        remaining = [templates[index] for index in rng.permutation(len(templates)).tolist()]
        for _ in range(min(quota, len(templates))):
            template = min(remaining, key=lambda candidate: style_counts[candidate.style])
            remaining.remove(template)
            style_counts[template.style] += 1
            selected.append(template)
    return selected
