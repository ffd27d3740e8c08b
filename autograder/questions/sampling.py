"""Drawing unambiguous and varied instances of a question template."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import islice

from numpy.random import Generator

from autograder.questions.question import ChoiceQuestion, Question
from autograder.questions.registry import QuestionTemplate

_MAX_DRAW_COUNT = 1000
_MAX_CANDIDATE_COUNT = 100
# With four choices, at most three other versions can all have another answer.
_NEIGHBOR_COUNT = 3


def sample_question[Q: Question](template: QuestionTemplate[Q], rng: Generator) -> Q:
    """Return an instance in which no listed mistake gives the right answer or that of another mistake."""
    for _ in range(_MAX_DRAW_COUNT):
        if not (question := template.generate(rng)).is_ambiguous():
            return question
    raise RuntimeError(f"Template {template.id!r} gave {_MAX_DRAW_COUNT} ambiguous questions in a row")


def sample_versions[Q: Question](template: QuestionTemplate[Q], rng: Generator, count: int) -> list[Q]:
    """Return `count` instances, each with another answer than the three before it and, if possible, new."""
    questions: list[Q] = []
    use_counts: Counter[Hashable] = Counter()

    def compute_penalty(candidate: Q) -> tuple[bool, int]:
        shares_answer = any(candidate.is_correct(other.answer) for other in questions[-_NEIGHBOR_COUNT:])
        return shares_answer, use_counts[get_content_key(candidate)]

    for _ in range(count):
        candidates = []
        for _ in range(_MAX_CANDIDATE_COUNT):
            candidates.append(sample_question(template, rng))
            if not any(compute_penalty(candidates[-1])):
                break
        questions.append(min(candidates, key=compute_penalty))
        use_counts[get_content_key(questions[-1])] += 1
    return questions


def sample_distinct[Q: Question](
    template: QuestionTemplate[Q], rng: Generator, count: int, avoided: Sequence[Question] = ()
) -> list[Q]:
    """Return `count` different instances, or as many as there are.

    Those in `avoided` are left out, unless no other is found.
    """
    avoided_keys = set(map(get_content_key, avoided))
    unused: dict[Hashable, Q] = {}
    used: dict[Hashable, Q] = {}
    for _ in range(_MAX_DRAW_COUNT):
        question = sample_question(template, rng)
        key = get_content_key(question)
        (used if key in avoided_keys else unused).setdefault(key, question)
        if len(unused) == count:
            break
    return list(islice((unused or used).values(), count))


def get_content_key(question: Question) -> Hashable:
    """Return what a student sees of `question`, without the order of its choices."""
    choices = question.choices if isinstance(question, ChoiceQuestion) else ()
    return question.prompt, question.plot, frozenset(choice.text for choice in choices)
