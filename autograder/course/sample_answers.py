"""Right, fragile and wrong answers for the sample class."""

import re
from random import Random
from typing import Literal

type AnswerKind = Literal["right", "fragile", "wrong", "blank"]

# By exercise, the expressions that replace the solution. `generate_answer` covers the other exercises.
RETURN_EXPRESSIONS: dict[str, dict[AnswerKind, list[str]]] = {
    "sigmoid": {
        "right": ["0.5 * (1 + np.tanh(z / 2))", "np.exp(-np.logaddexp(0, -z))"],
        "fragile": ["np.exp(z) / (1 + np.exp(z))"],
        "wrong": ["1 / (1 + np.exp(z))", "1 / 1 + np.exp(-z)"],
    },
    "sigmoid_derivative": {
        "right": ["0.25 * (1 - np.tanh(z / 2) ** 2)"],
        "fragile": ["np.exp(-z) / (1 + np.exp(-z)) ** 2"],
        "wrong": ["z * (1 - z)", "sigmoid(z) * (1 + sigmoid(z))"],
    },
    "tanh": {
        "right": ["2 / (1 + np.exp(-2 * z)) - 1"],
        "fragile": ["(np.exp(z) - np.exp(-z)) / (np.exp(z) + np.exp(-z))"],
        "wrong": ["np.tan(z)", "2 / (1 + np.exp(-z)) - 1"],
    },
    "tanh_derivative": {"right": ["1 / np.cosh(z) ** 2"], "wrong": ["1 - z**2", "1 - np.tanh(z)"]},
    "relu": {"right": ["np.where(z > 0, z, 0)", "z * (z > 0)"], "wrong": ["max(0, z)", "np.abs(z)"]},
    "relu_derivative": {"right": ["z >= 0", "np.heaviside(z, 0.5)"], "wrong": ["np.sign(z)"]},
    "leaky_relu": {
        "right": ["np.where(z > 0, z, alpha * z)"],
        "wrong": ["np.maximum(0.01 * z, z)", "np.maximum(alpha, z)"],
    },
    "leaky_relu_derivative": {"wrong": ["np.where(z > 0, 1, 0.01)", "np.where(z > 0, 1, alpha * z)"]},
    "linear_derivative": {"wrong": ["1", "np.zeros_like(z)"]},
    "softmax": {
        "fragile": ["np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)"],
        "wrong": ["np.exp(z) / np.exp(z).sum()", "z / z.sum(axis=-1, keepdims=True)"],
    },
    "softmax_jacobian": {"wrong": ["np.diag(softmax(z) * (1 - softmax(z)))"]},
}
_SOLUTION = re.compile(r"^( *)#+ BEGIN SOLUTION.*?END SOLUTION[^\n]*", re.MULTILINE | re.DOTALL)
_MARKER = re.compile(r"^ *#+ (?:BEGIN|END) SOLUTION *\n?", re.MULTILINE)
_RETURN = re.compile(r"^( +)return ", re.MULTILINE)


def remove_solution_markers(solution: str) -> str:
    return _MARKER.sub("", solution).rstrip()


def generate_answer(exercise_name: str, solution: str, kind: AnswerKind, random: Random) -> str:
    """An exercise that has no fragile form gets a right answer instead."""
    expressions = RETURN_EXPRESSIONS.get(exercise_name, {}).get(kind, [])
    answers = [_SOLUTION.sub(rf"\1return {expression}", solution) for expression in expressions]
    if kind == "right" or not answers:
        answer_without_return = _RETURN.sub(r"\1result = ", remove_solution_markers(solution))
        answers.append(answer_without_return if kind == "wrong" else remove_solution_markers(solution))
    return random.choice(answers)
