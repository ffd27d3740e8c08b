"""The section's activations as parts of a composed one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import sympy
from sympy import Expr, Piecewise, Rational, Symbol

from autograder.exercises.variants.expression import Sigmoid, Softplus, Step, render_latex

# Powers of two keep a kink's position and a branch's slope exact in floating point.
LEAK_SLOPES = (Rational(1, 8), Rational(1, 4), Rational(1, 2))


@dataclass(frozen=True)
class Part:
    latex_name: str
    # From the argument and α.
    create_expression: Callable[[Symbol, Rational], Expr]
    latex_definition: str = ""

    def create_step(self, symbol: Symbol, argument: Symbol, alpha: Rational) -> Step:
        return Step(symbol, _apply_part(self, argument, alpha), self.latex_name)

    def render_definition(self, alpha: Rational) -> str:
        definition = self.latex_definition or render_latex(self.create_expression(Symbol("x"), alpha))
        return f"{self.latex_name}(x) = {definition}"


@cache
def _apply_part(part: Part, argument: Symbol, alpha: Rational) -> Expr:
    return part.create_expression(argument, alpha)


SIGMOID = Part(r"\sigma", lambda x, _: Sigmoid(x), r"\frac{1}{1 + e^{-x}}")
TANH = Part(r"\tanh", lambda x, _: sympy.tanh(x), r"\frac{e^x - e^{-x}}{e^x + e^{-x}}")
RELU = Part(r"\operatorname{ReLU}", lambda x, _: Piecewise((x, x > 0), (0, True)))
LEAKY_RELU = Part(r"\operatorname{LReLU}", lambda x, alpha: Piecewise((x, x > 0), (alpha * x, True)))
SOFTPLUS = Part(r"\operatorname{softplus}", lambda x, _: Softplus(x))
ELU = Part(r"\operatorname{ELU}", lambda x, _: Piecewise((x, x > 0), (sympy.exp(x) - 1, True)))
