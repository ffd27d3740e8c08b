from collections import Counter

import pytest

from actlab.language import override_language
from autograder.questions.sampling import get_content_key
from autograder.reports.exam.composition import DEFAULT_CHAPTER_NUMBERS, compose_exam


@pytest.mark.parametrize("seed", range(5))
def test_compose_exam_balances_chapters_and_styles_and_varies_answers(seed):
    exam = compose_exam(DEFAULT_CHAPTER_NUMBERS, 4, seed, instance_count=1)
    assert [template.chapter_number for template in exam.templates] == sorted([*range(1, 8)] * 2)
    assert sorted(Counter(template.style for template in exam.templates).values()) == [4, 5, 5]
    for questions in zip(*exam.versions, strict=True):
        assert len({round(question.answer, 3) for question in questions}) == 4
        assert len(set(map(get_content_key, questions))) == 4


def test_compose_exam_keeps_printed_questions_out_of_bank():
    exam = compose_exam([2], 10, seed=0)
    printed_keys = {get_content_key(question) for version in exam.versions for question in version}
    assert len(exam.templates) == len(exam.bank) == 4 and len(printed_keys) == 40
    for questions in exam.bank.values():
        assert len(set(map(get_content_key, questions)) - printed_keys) == 20


def test_compose_exam_draws_same_numbers_in_both_languages():
    def list_answers(language, seed):
        with override_language(language):
            exam = compose_exam(DEFAULT_CHAPTER_NUMBERS, 2, seed, instance_count=1)
        return [question.answer for version in exam.versions for question in version]

    assert list_answers("en", 1) == list_answers("pl", 1) != list_answers("en", 2)
