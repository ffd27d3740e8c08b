"""Questions that are answered from a plot. Every point that must be read lies on the grid."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.random import Generator

from actlab import activations
from actlab.language import localize_text
from autograder.questions import mistakes
from autograder.questions.notation import (
    SMALL_INTEGERS,
    format_equations,
    format_factor,
    format_latex,
    sample_values,
)
from autograder.questions.question import NumericQuestion, Plot, Point, WrongAnswer

_X_TICKS = tuple(range(-5, 6))


def _create_ticks(start: float, stop: float, step: float = 1) -> tuple[float, ...]:
    return tuple(np.arange(start, stop + step / 2, step).round(6).tolist())


def _evaluate_points(function: Callable[[Any], Any], x_values: Iterable[float]) -> tuple[Point, ...]:
    x = np.fromiter(x_values, float)
    return tuple(zip(x.tolist(), function(x).round(9).tolist(), strict=True))


def _create_plot(function: Callable[[Any], Any], y_ticks: tuple[float, ...], *marked_x: float) -> Plot:
    """Plot a neuron's output `function` against its input, with a marker at each of `marked_x`."""
    curve = _evaluate_points(function, np.linspace(-5, 5, 201))
    return Plot("x", "a", _X_TICKS, y_ticks, _evaluate_points(function, marked_x), curve)


def _format_slope(first: Point, second: Point) -> str:
    rise, run = (f"{format_latex(second[axis])} - {format_factor(first[axis])}" for axis in (1, 0))
    return rf"\frac{{{rise}}}{{{run}}}"


def generate_cost_plot_question(rng: Generator) -> NumericQuestion:
    w, slope = sample_values(rng, SMALL_INTEGERS), sample_values(rng, (-3, -2, 2, 3))
    cost, rate = sample_values(rng, (6, 7, 8)), sample_values(rng, (0.1, 0.2, 0.4, 0.5))
    tangent = _evaluate_points(lambda x: cost + slope * (x - w), (-5, 5))
    curve = _evaluate_points(lambda x: cost + slope * (x - w) + (x - w) ** 2 / 2, np.linspace(-5, 5, 201))
    points = ((w, cost), (w - 2 * np.sign(slope), cost - 2 * abs(slope)))
    updated_weight = w - rate * slope
    return NumericQuestion(
        localize_text(
            r"The plot shows a cost $J(w)$ and its tangent (dashed) at the current weight. What is $w$ after "
            r"one step of gradient descent with $\eta = {rate}$?",
            r"Wykres przedstawia koszt $J(w)$ i styczną (linia przerywana) dla bieżącej wagi. Ile wynosi $w$ "
            r"po jednym kroku algorytmu gradientowego z $\eta = {rate}$?",
            rate=format_latex(rate),
        ),
        "w",
        updated_weight,
        format_equations(
            rf"w = {format_latex(w)}, \qquad J'(w) = {_format_slope(*points)} = {format_latex(slope)}",
            rf"w \leftarrow {format_latex(w)} - {format_latex(rate)} \cdot {format_factor(slope)} = "
            rf"{format_latex(updated_weight)}",
        ),
        (
            WrongAnswer(w + rate * slope, mistakes.ASCENT()),
            WrongAnswer(w - slope, mistakes.MISSING_LEARNING_RATE()),
            WrongAnswer(w - rate * cost, mistakes.VALUE_AS_SLOPE()),
            WrongAnswer(w - rate / slope, mistakes.INVERTED_SLOPE()),
        ),
        Plot("w", "J", _X_TICKS, _create_ticks(0, 10), points, curve, tangent),
    )


def generate_sigmoid_plot_question(rng: Generator) -> NumericQuestion:
    w = sample_values(rng, (-4, -3, -2.5, -2, -1.5, 1.5, 2, 2.5, 3, 4))
    threshold = sample_values(rng, SMALL_INTEGERS)
    b = -w * threshold
    return NumericQuestion(
        localize_text(
            r"The plot shows the output $a = \sigma(wx + b)$ of a neuron with $w = {w}$. What is $b$?",
            r"Wykres przedstawia wyjście $a = \sigma(wx + b)$ neuronu z $w = {w}$. Ile wynosi $b$?",
            w=format_latex(w),
        ),
        "b",
        b,
        localize_text(
            "The output is {half} where $wx + b = 0$, here at $x = {x}$:\n\n",
            "Wyjście wynosi {half} tam, gdzie $wx + b = 0$, czyli dla $x = {x}$:\n\n",
            half=0.5,
            x=format_latex(threshold),
        )
        + format_equations(
            rf"b = -wx = {format_factor(-w)} \cdot {format_factor(threshold)} = {format_latex(b)}"
        ),
        (
            WrongAnswer(-b, mistakes.BIAS_SIGN()),
            WrongAnswer(-threshold, mistakes.SHIFT_AS_BIAS()),
            WrongAnswer(
                b + 0.5,
                localize_text(
                    "The output $a$ was taken for the pre-activation, which is 0 at that point.",
                    "Pomylono wyjście $a$ z pobudzeniem, które w tym punkcie wynosi 0.",
                ),
            ),
        ),
        _create_plot(lambda x: activations.sigmoid(w * x + b), _create_ticks(0, 1, 0.25), threshold),
    )


def generate_tanh_plot_question(rng: Generator) -> NumericQuestion:
    w, marked_x = sample_values(rng, (-2, -0.5, 0.5, 2)), sample_values(rng, (-2, -1, 1, 2))
    a = sample_values(rng, (-0.8, -0.6, -0.4, -0.2, 0.2, 0.4, 0.6, 0.8))
    b = np.arctanh(a) - w * marked_x
    slope = w * activations.tanh_derivative(np.asarray(w * marked_x + b)).item()
    return NumericQuestion(
        localize_text(
            r"The plot shows the output $a = \tanh(wx + b)$ of a neuron with $w = {w}$. "
            r"Calculate $\partial a / \partial x$ at the marked point.",
            r"Wykres przedstawia wyjście $a = \tanh(wx + b)$ neuronu z $w = {w}$. "
            r"Oblicz $\partial a / \partial x$ w zaznaczonym punkcie.",
            w=format_latex(w),
        ),
        "∂a/∂x",
        slope,
        format_equations(
            rf"a = {format_latex(a)}, \qquad \frac{{\partial a}}{{\partial x}} = (1 - a^2)\,w = "
            rf"{format_latex(1 - a**2)} \cdot {format_factor(w)} = {format_latex(slope)}"
        ),
        (
            WrongAnswer(
                1 - a**2,
                localize_text(
                    r"The chain rule's last factor is missing: $\partial z / \partial x = w$.",
                    r"Brakuje ostatniego czynnika reguły łańcuchowej: $\partial z / \partial x = w$.",
                ),
            ),
            WrongAnswer(a * (1 - a) * w, mistakes.SIGMOID_SLOPE_FOR_TANH()),
            WrongAnswer((1 - a) * w, mistakes.MISSING_SQUARE()),
        ),
        _create_plot(lambda x: activations.tanh(w * x + b), _create_ticks(-1, 1, 0.2), marked_x),
    )


def generate_relu_plot_question(rng: Generator) -> NumericQuestion:
    # The output is 0 at x = 0, so the bias cannot be read from the vertical axis.
    direction, kink_distance = sample_values(rng, (-1, 1)), sample_values(rng, (1, 2, 3))
    w, kink = direction * sample_values(rng, (0.5, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5)), direction * kink_distance
    b = -w * kink
    plot = _create_plot(
        lambda x: activations.relu(w * x + b), _create_ticks(-1, 10), kink, kink + 2 * direction
    )
    return NumericQuestion(
        localize_text(
            r"The plot shows the output $a = \mathrm{ReLU}(wx + b)$ of a neuron. What is $b$?",
            r"Wykres przedstawia wyjście $a = \mathrm{ReLU}(wx + b)$ neuronu. Ile wynosi $b$?",
        ),
        "b",
        b,
        localize_text(
            "The sloping part gives $w$, and at the kink $wx + b = 0$:\n\n",
            "Część ukośna wyznacza $w$, a w punkcie załamania $wx + b = 0$:\n\n",
        )
        + format_equations(
            f"w = {_format_slope(*plot.points)} = {format_latex(w)}",
            rf"b = -wx = {format_factor(-w)} \cdot {format_factor(kink)} = {format_latex(b)}",
        ),
        (
            WrongAnswer(-b, mistakes.BIAS_SIGN()),
            WrongAnswer(-kink, mistakes.SHIFT_AS_BIAS()),
            WrongAnswer(
                0,
                localize_text(
                    "That is the output at $x = 0$, where ReLU has replaced the negative $b$ with 0.",
                    "To wyjście dla $x = 0$, gdzie ReLU zamieniło ujemne $b$ na 0.",
                ),
            ),
        ),
        plot,
    )


def generate_leaky_relu_plot_question(rng: Generator) -> NumericQuestion:
    kink, distance = sample_values(rng, (-1, 1, 2, 3)), sample_values(rng, (2, 4, 5))
    depth = rng.integers(1, 2 * distance) / 2
    marked_x = kink - distance
    if marked_x < -5 or depth > 3:
        return generate_leaky_relu_plot_question(rng)
    alpha = depth / distance
    plot = _create_plot(
        lambda x: activations.leaky_relu(x - kink, alpha), _create_ticks(-3, 2, 0.5), marked_x, kink
    )
    return NumericQuestion(
        localize_text(
            r"The plot shows the output $a = \varphi(x + b)$ of a Leaky ReLU neuron. What is $\alpha$?",
            r"Wykres przedstawia wyjście $a = \varphi(x + b)$ neuronu Leaky ReLU. Ile wynosi $\alpha$?",
        ),
        "α",
        alpha,
        localize_text(
            "$\\alpha$ is the slope to the left of the kink:\n\n",
            "$\\alpha$ to nachylenie na lewo od punktu załamania:\n\n",
        )
        + format_equations(rf"\alpha = {_format_slope(*plot.points)} = {format_latex(alpha)}"),
        (
            WrongAnswer(
                -alpha,
                localize_text(
                    "The outputs there are negative, but they rise, so the slope is positive.",
                    "Wyjścia są tam ujemne, ale rosną, więc nachylenie jest dodatnie.",
                ),
            ),
            WrongAnswer(1 / alpha, mistakes.INVERTED_SLOPE()),
            WrongAnswer(
                0.01,
                localize_text(
                    r"That is the usual $\alpha$, not the one in the plot.",
                    r"To typowa wartość $\alpha$, a nie ta z wykresu.",
                ),
            ),
        ),
        plot,
    )


def generate_linear_plot_question(rng: Generator) -> NumericQuestion:
    slope, intercept = sample_values(rng, (-2, -1.5, -0.5, 0.5, 1.5, 2)), sample_values(rng, (-1, 1))
    w1 = sample_values(rng, (-4, -2, -0.5, 0.5, 2, 4))
    plot = _create_plot(lambda x: slope * x + intercept, _create_ticks(-5, 5), 0, 2)
    return NumericQuestion(
        localize_text(
            r"The plot shows the output $a = w_2\,(w_1 x + b_1) + b_2$ of two linear layers with "
            r"$w_1 = {w1}$. What is $w_2$?",
            r"Wykres przedstawia wyjście $a = w_2\,(w_1 x + b_1) + b_2$ dwóch warstw liniowych, przy czym "
            r"$w_1 = {w1}$. Ile wynosi $w_2$?",
            w1=format_latex(w1),
        ),
        "w₂",
        slope / w1,
        format_equations(
            f"w_1 w_2 = {_format_slope(*plot.points)} = {format_latex(slope)}",
            rf"w_2 = \frac{{{format_latex(slope)}}}{{{format_latex(w1)}}} = {format_latex(slope / w1)}",
        ),
        (
            WrongAnswer(
                slope,
                localize_text(
                    "That is the slope of the whole network, $w_1 w_2$.",
                    "To nachylenie całej sieci, czyli $w_1 w_2$.",
                ),
            ),
            WrongAnswer(
                slope - w1,
                localize_text(
                    "The weights of successive layers multiply. They do not add.",
                    "Wagi kolejnych warstw się mnoży, a nie dodaje.",
                ),
            ),
            WrongAnswer(1 / slope / w1, mistakes.INVERTED_SLOPE()),
        ),
        plot,
    )


def generate_softmax_plot_question(rng: Generator) -> NumericQuestion:
    *shown, missing = (1 + rng.multinomial(16, rng.dirichlet(np.full(4, 4)))) / 20
    total = sum(shown)
    return NumericQuestion(
        localize_text(
            "A softmax layer has $M = 4$ outputs. The plot shows the first three. What is $p_4$?",
            "Warstwa softmax ma $M = 4$ wyjścia. Wykres przedstawia trzy pierwsze. Ile wynosi $p_4$?",
        ),
        "p₄",
        missing,
        localize_text("The outputs sum to one:\n\n", "Wyjścia sumują się do jedności:\n\n")
        + format_equations(f"p_4 = 1 - ({' + '.join(map(format_latex, shown))}) = {format_latex(missing)}"),
        (
            WrongAnswer(
                -total,
                localize_text(
                    "The outputs are positive and sum to one, not to zero.",
                    "Wyjścia są dodatnie i sumują się do jedności, a nie do zera.",
                ),
            ),
            WrongAnswer(
                total,
                localize_text(
                    "That is the sum of the other three outputs.", "To suma pozostałych trzech wyjść."
                ),
            ),
            WrongAnswer(
                0,
                localize_text(
                    "A softmax output is never 0. The fourth bar is only hidden.",
                    "Wyjście softmax nigdy nie jest zerem. Czwarty słupek jest tylko ukryty.",
                ),
            ),
        ),
        Plot(
            "i",
            "p",
            (1, 2, 3, 4),
            _create_ticks(0, max(0.5, max(shown) + 0.05), 0.05),
            tuple(enumerate(shown, 1)),
        ),
    )
