"""The checks' explanation of an exception, for a student function that fails inside a figure."""

import re

from autograder.execution.calls import describe_exception


def explain_exception(error: BaseException) -> str:
    # Imported lazily, so that a chapter's first cell does not load the detectors.
    from autograder.checking.diagnosis.errors import GENERAL_PATTERNS, format_exception

    raised = describe_exception(error)
    # The explanations refer to a line of the student's code.
    explanations = [
        text()
        for pattern, _, text in GENERAL_PATTERNS
        if raised.function and re.match(pattern, f"{raised.type}: {raised.message}")
    ]
    return "\n".join([*explanations[:1], format_exception(raised)])
