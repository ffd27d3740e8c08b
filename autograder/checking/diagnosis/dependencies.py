"""Mistakes in what the answer calls."""

from autograder.checking.diagnosis.finding import Finding, create_finding
from autograder.checking.evidence import Evidence


def detect_borrowed_function(evidence: Evidence) -> Finding | None:
    if not evidence.borrowed_path:
        return None
    return create_finding(
        "borrowed",
        None,
        "Your answer calls `{path}`, a ready-made version of this very exercise, so it earns "
        "nothing: the point is to write it yourself. All of NumPy and `math`, and your own earlier "
        "answers, are yours to use.",
        "Twoja odpowiedź wywołuje `{path}`, czyli gotowe rozwiązanie tego właśnie ćwiczenia, więc "
        "nie dostaje punktów: chodzi o to, by napisać je samodzielnie. Możesz korzystać z całego "
        "NumPy, z modułu `math` i ze swoich wcześniejszych odpowiedzi.",
        path=evidence.borrowed_path,
    )
