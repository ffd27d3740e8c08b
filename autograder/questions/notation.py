"""Sampling numbers that are easy to calculate with, and formatting them as LaTeX."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from actlab.language import format_number, localize_text

SMALL_INTEGERS = (-3, -2, -1, 1, 2, 3)
SIMPLE_WEIGHTS = (-2, -1, -0.5, 0.5, 1, 2)


def sample_values(rng: Generator, values: Sequence[float], count: int | None = None) -> Any:
    return rng.choice(np.array(values, dtype=float), count)


def format_weighted_sum(w: Any, x: Any, b: float) -> str:
    return " + ".join(
        [
            *(rf"{format_factor(wi)} \cdot {format_factor(xi)}" for wi, xi in zip(w, x, strict=True)),
            format_factor(b),
        ]
    )


def format_equations(*equations: str) -> str:
    return "\n\n".join(f"$${step}$$" for step in equations)


def get_rounding_instruction() -> str:
    return localize_text(" Three decimals are enough.", " Wystarczą trzy miejsca po przecinku.")


def format_logarithm(k: float) -> str:
    return rf"\ln {format_latex(k)}" if k >= 1 else rf"-\ln {format_latex(1 / k)}"


def sample_odds(rng: Generator, values: Sequence[float]) -> float:
    """Return one of `values`, or its reciprocal."""
    return float(sample_values(rng, values) ** sample_values(rng, (-1, 1)))


def format_ratio(k: float) -> str:
    return format_latex(k) if k >= 1 else rf"\tfrac{{1}}{{{format_latex(1 / k)}}}"


def format_latex(value: Any) -> str:
    """Format a number or a vector to at most four decimals."""
    if np.ndim(value):
        separator = "," if "." in format_number(0.5) else ";"
        # Braces keep the vector on one line, and each minus sign close to its number.
        return "{(" + rf"{separator}\ ".join(f"{{{format_latex(element)}}}" for element in value) + ")}"
    return format_number(round(float(value), 4), "g").replace(",", "{,}").replace("−", "-")


def format_factor(value: Any) -> str:
    """Format `value` as LaTeX, in parentheses if it is negative."""
    return f"({format_latex(value)})" if value < 0 else format_latex(value)
