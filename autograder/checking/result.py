"""The result of checking one answer, as data."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from autograder.execution.calls import ExceptionInfo
from autograder.exercise import FRAGILE_SHARE

type Verdict = Literal["right", "fragile", "wrong", "missing"]

# From worst to best.
VERDICT_RANKS = {"missing": 0, "wrong": 0, "fragile": 1, "right": 2}


@dataclass(frozen=True, eq=False)
class Counterexample:
    """The smallest failing call that was found. The values are `sanitize_value` copies."""

    # By parameter name.
    arguments: dict[str, Any]
    expected: Any
    actual: Any
    raised: ExceptionInfo | None = None
    # The arguments that the call mutated, with their values after it.
    mutated_arguments: dict[str, Any] | None = None
    # Which elements of `actual` are wrong, flattened; None if its shape is wrong.
    mismatch_mask: NDArray[np.bool_] | None = None


@dataclass(frozen=True, eq=False)
class Curve:
    """An elementwise answer and its reference, sampled at the inputs `z`."""

    z: NDArray[Any]
    expected_values: NDArray[np.float64]
    actual_values: NDArray[np.float64]
    mismatch_mask: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class CheckResult:
    exercise: str
    verdict: Verdict
    # A stable id, the same for the same kind of mistake in every exercise; None when the cause is unknown.
    mistake: str | None
    # Plain text in the language active during the check: one paragraph per line, `code` in backticks.
    message: str
    counterexample: Counterexample | None = None
    curve: Curve | None = None

    @property
    def share(self) -> float:
        """The fraction of the exercise's points that the verdict earns."""
        return {"right": 1.0, "fragile": FRAGILE_SHARE}.get(self.verdict, 0.0)
