"""Numeric and multiple-choice questions, and the parser for a typed answer."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

# Three decimals, allowing for rounded intermediate results.
_TOLERANCE = 0.0015
_NUMBER_PATTERN = re.compile(r"[+-]?(\d{1,15}(\.\d{0,20})?|\.\d{1,20})([eE][+-]?\d{1,2})?")


type Point = tuple[float, float]


@dataclass(frozen=True)
class Plot:
    """The data of a question's figure. The grid has a line at every tick."""

    x_label: str
    y_label: str
    x_ticks: tuple[float, ...]
    y_ticks: tuple[float, ...]
    # The points that the question needs. Without a `curve`, each is drawn as a bar.
    points: tuple[Point, ...]
    curve: tuple[Point, ...] = ()
    dashed_line: tuple[Point, ...] = ()


@dataclass(frozen=True)
class WrongAnswer:
    """`mistake` is Markdown that names the error which gives `value`."""

    value: float
    mistake: str


@dataclass(frozen=True)
class NumericQuestion:
    """`prompt` and `solution` are Markdown. `symbol` is the plain-text name of the requested quantity."""

    prompt: str
    symbol: str
    answer: float
    solution: str
    wrong_answers: tuple[WrongAnswer, ...] = ()
    plot: Plot | None = None
    tolerance: float = _TOLERANCE

    def is_correct(self, value: float) -> bool:
        return abs(value - self.answer) <= self.tolerance

    def is_ambiguous(self) -> bool:
        """Return whether some number is within `tolerance` of two of the listed answers."""
        values = sorted([self.answer, *(wrong_answer.value for wrong_answer in self.wrong_answers)])
        return any(upper - lower <= 2 * self.tolerance for lower, upper in pairwise(values))


@dataclass(frozen=True)
class Choice:
    """Both fields are Markdown. The right choice has no `mistake`."""

    text: str
    mistake: str | None = None


@dataclass(frozen=True)
class ChoiceQuestion:
    """Exactly one of `choices` is right. `solution` does not depend on their order."""

    prompt: str
    choices: tuple[Choice, ...]
    solution: str
    plot: Plot | None = None

    @property
    def answer(self) -> int:
        """The index of the right choice."""
        return [choice.mistake for choice in self.choices].index(None)

    def is_correct(self, value: float) -> bool:
        return value == self.answer

    def is_ambiguous(self) -> bool:
        return len({choice.text for choice in self.choices}) < len(self.choices)


type Question = NumericQuestion | ChoiceQuestion


def parse_number(text: str) -> float | None:
    """Parse a decimal with a point or a comma, or a fraction of two decimals. Return None otherwise."""
    normalized = re.sub(r"-\s+", "-", text.replace(",", ".").replace("−", "-"))
    parts = [part.strip() for part in normalized.split("/")]
    if len(parts) > 2 or not all(map(_NUMBER_PATTERN.fullmatch, parts)):
        return None
    numerator, denominator = map(Fraction, [*parts, "1"][:2])
    return float(numerator / denominator) if denominator else None
