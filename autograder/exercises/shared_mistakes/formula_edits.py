"""Mistakes that are one edit away from a textbook formula, such as a wrong sign or a missing factor."""

import ast
from collections.abc import Iterator
from copy import replace
from functools import cache, partial
from types import CodeType
from typing import Any

import numpy as np

from actlab.activations import normal_cdf, sigmoid, softplus
from actlab.language import Text
from autograder.checking.evidence import Evidence
from autograder.exercise import Mistake

FUNCTIONS = {
    **{name: getattr(np, name) for name in ("cosh", "exp", "log", "sinh", "sqrt", "tanh", "pi")},
    "sigmoid": sigmoid,
    "softplus": softplus,
    "cdf": normal_cdf,
}
# Outside this range, two spellings of one formula differ by rounding.
MIN_INPUT, MAX_INPUT = 0.1, 5

_MISH_NUMERATOR = "exp(3 * z) + 4 * exp(2 * z) + (6 + 4 * z) * exp(z) + 4 * (1 + z)"
# The usual forms of each exercise's reference.
TEXTBOOK_FORMULAS = {
    "sigmoid": ("1 / (1 + exp(-z))", "exp(z) / (1 + exp(z))"),
    "sigmoid_derivative": (
        "sigmoid(z) * (1 - sigmoid(z))",
        "exp(-z) / (1 + exp(-z)) ** 2",
        "1 / (1 + exp(-z)) * (1 - 1 / (1 + exp(-z)))",
    ),
    "tanh": (
        "(exp(z) - exp(-z)) / (exp(z) + exp(-z))",
        "(exp(2 * z) - 1) / (exp(2 * z) + 1)",
        "(1 - exp(-2 * z)) / (1 + exp(-2 * z))",
        "2 / (1 + exp(-2 * z)) - 1",
    ),
    "tanh_derivative": (
        "1 - tanh(z) ** 2",
        "(1 - tanh(z)) * (1 + tanh(z))",
        "1 / cosh(z) ** 2",
        "4 / (exp(z) + exp(-z)) ** 2",
        "1 - (exp(z) - exp(-z)) ** 2 / (exp(z) + exp(-z)) ** 2",
        "4 * exp(2 * z) / (exp(2 * z) + 1) ** 2",
    ),
    "softplus": ("log(1 + exp(z))", "z + log(1 + exp(-z))"),
    "softplus_derivative": ("1 / (1 + exp(-z))", "exp(z) / (1 + exp(z))"),
    "gelu": ("z * cdf(z)",),
    "gelu_derivative": ("cdf(z) + z * exp(-z ** 2 / 2) / sqrt(2 * pi)",),
    "silu": ("z / (1 + exp(-z))", "z * sigmoid(z)"),
    "silu_derivative": (
        "sigmoid(z) + z * sigmoid(z) * (1 - sigmoid(z))",
        "sigmoid(z) * (1 + z * (1 - sigmoid(z)))",
        "z * sigmoid(z) + sigmoid(z) * (1 - z * sigmoid(z))",
        "(1 + exp(-z) + z * exp(-z)) / (1 + exp(-z)) ** 2",
    ),
    "mish": ("z * tanh(log(1 + exp(z)))", "z * tanh(softplus(z))"),
    "mish_derivative": (
        "tanh(softplus(z)) + z * (1 - tanh(softplus(z)) ** 2) * sigmoid(z)",
        "tanh(softplus(z)) + z * sigmoid(z) / cosh(softplus(z)) ** 2",
        f"exp(z) * ({_MISH_NUMERATOR}) / (2 * exp(z) + exp(2 * z) + 2) ** 2",
    ),
}

# An answer that matches several kinds of edit gets the first.
_EDITS = {
    "plus_for_minus": Text("one sign is reversed", "jeden znak jest odwrócony"),
    "square_missing": Text("one power is missing or wrong", "brakuje jednej potęgi albo jest ona błędna"),
    "wrong_constant": Text("one constant is wrong", "jedna stała jest błędna"),
    "term_missing": Text("one term of a sum is left out", "pominięto jeden składnik sumy"),
    "factor_missing": Text("one factor is left out", "pominięto jeden czynnik"),
    "brackets": Text("one pair of brackets is left out", "pominięto jedną parę nawiasów"),
    "wrong_operation": Text("one operator is replaced by another", "jedno działanie zastąpiono innym"),
    "half_substituted": Text(
        "z and a function of z are confused in one place", "w jednym miejscu pomylono z i funkcję od z"
    ),
    "similar_name": Text("one function is replaced by another", "jedną funkcję zastąpiono inną"),
}


def _generate_root_edits(node: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.UnaryOp(operand=operand):
            yield "plus_for_minus", operand
        case ast.Constant(value=int(value)):
            for other in {1, 2, 3, 4} - {value}:
                yield "wrong_constant", ast.Constant(other)
        case ast.Call(func=ast.Name(id=name), args=[argument]):
            yield "half_substituted", argument
            yield "half_substituted", replace(node, args=[node])
            yield "plus_for_minus", replace(node, args=[ast.UnaryOp(ast.USub(), argument)])
            for other_name in {"tanh", "cosh", "sinh", "sigmoid", "softplus"} - {name}:
                yield "similar_name", replace(node, func=ast.Name(other_name))
        case ast.BinOp(left, ast.Pow(), right):
            yield "square_missing", left
            yield "square_missing", ast.BinOp(left, ast.Mult(), right)
            yield "square_missing", ast.BinOp(left, ast.Pow(), ast.UnaryOp(ast.USub(), right))
        case ast.BinOp(left, ast.Add() | ast.Sub() as operator, right):
            yield (
                "plus_for_minus",
                replace(node, op=ast.Sub() if isinstance(operator, ast.Add) else ast.Add()),
            )
            yield "plus_for_minus", ast.BinOp(right, ast.Sub(), left)
            yield "term_missing", left
            yield "term_missing", right
            yield "wrong_operation", replace(node, op=ast.Mult())
        case ast.BinOp(left, operator, right):
            yield "factor_missing", left
            for other_operator in ast.Mult(), ast.Div(), ast.Add():
                yield "wrong_operation", replace(node, op=other_operator)
            if isinstance(operator, ast.Mult):
                yield "factor_missing", right
            if isinstance(left, ast.BinOp) and isinstance(left.op, ast.Add | ast.Sub):
                yield "brackets", replace(left, right=replace(node, left=left.right))
            if isinstance(right, ast.BinOp) and not isinstance(right.op, ast.Pow):
                yield "brackets", replace(right, left=replace(node, right=right.left))


def _generate_edits(node: Any) -> Iterator[tuple[str, ast.expr]]:
    """Yield (id of the edit, edited copy) for each edit at any depth of `node`."""
    yield from _generate_root_edits(node)
    for field, child in ast.iter_fields(node):
        if field == "args":
            yield from ((kind, replace(node, args=[edited])) for kind, edited in _generate_edits(child[0]))
        elif isinstance(child, ast.expr):
            yield from ((kind, replace(node, **{field: edited})) for kind, edited in _generate_edits(child))


def _list_edited_sources(formula: str) -> list[tuple[str, str]]:
    tree = ast.parse(formula, mode="eval").body
    return [(kind, ast.unparse(edited)) for kind, edited in _generate_edits(tree)]


@cache
def _compile_edits(formula: str) -> list[tuple[str, CodeType]]:
    """Compile each edit of `formula`, and `formula` with each edit of a function that it calls."""
    sources = _list_edited_sources(formula)
    for name in ("sigmoid", "softplus"):
        if f"{name}(z)" in formula:
            sources += [
                (kind, formula.replace(f"{name}(z)", f"({source})"))
                for kind, source in _list_edited_sources(TEXTBOOK_FORMULAS[name][0])
            ]
    return [(kind, compile(source, "<formula>", "eval")) for kind, source in sources]


def _matches_edit(formulas: tuple[str, ...], kind: str, evidence: Evidence) -> bool:
    if evidence.is_fragile or len(evidence.comparable_results) < len(evidence.diagnostic_results):
        return False
    mask = (
        (np.abs(evidence.z) >= MIN_INPUT)
        & (np.abs(evidence.z) <= MAX_INPUT)
        & np.isfinite(evidence.actual_values)
    )
    actual_values, expected_values = evidence.actual_values[mask], evidence.expected_values[mask]
    # A constant, scaled or shifted result has a detector with a more specific message.
    if not evidence.mismatch_mask[mask].any() or any(
        np.ptp(values) < 1e-6
        for values in (actual_values, actual_values - expected_values, actual_values / expected_values)
    ):
        return False
    variables: dict[str, Any] = {**FUNCTIONS, "z": evidence.z[mask]}
    return any(
        edit_kind == kind and np.allclose(eval(code, variables), actual_values, 1e-8, 1e-11)
        for formula in formulas
        for edit_kind, code in _compile_edits(formula)
    )


def create_edit_mistakes(name: str) -> list[Mistake]:
    """Create one mistake per kind of edit, or none if the exercise `name` has no textbook formula."""
    if name not in TEXTBOOK_FORMULAS:
        return []
    return [
        Mistake(
            kind,
            Text(
                f"Your values are those of the right formula with one slip: {text.en}. Your code may spell "
                "the formula differently, so compare it with your derivation term by term.",
                f"Twoje wartości odpowiadają poprawnemu wzorowi z jedną pomyłką: {text.pl}. W twoim kodzie "
                "wzór może mieć inną postać, więc porównaj go z wyprowadzeniem składnik po składniku.",
            ),
            when=partial(_matches_edit, TEXTBOOK_FORMULAS[name], kind),
        )
        for kind, text in _EDITS.items()
    ]
