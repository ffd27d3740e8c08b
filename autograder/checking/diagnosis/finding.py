"""The result of a detector."""

from dataclasses import dataclass
from typing import Any

from actlab.language import localize_text
from autograder.checking.evidence import CaseResult


@dataclass(frozen=True)
class Finding:
    """A mistake id, the message for the student, and the case result that best illustrates it."""

    mistake: str | None
    message: str
    case_result: CaseResult | None


def create_finding(
    mistake: str | None, case_result: CaseResult | None, en: str, pl: str, /, **values: Any
) -> Finding:
    """Create a `Finding` whose message is `en` or `pl`, formatted with `values`."""
    return Finding(mistake, localize_text(en, pl, **values), case_result)
