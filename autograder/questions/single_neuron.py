"""The calculations of chapters 0 to 5."""

import numpy as np
from numpy.random import Generator

from actlab import activations
from actlab.costs import create_squared_error_cost
from actlab.language import localize_text
from actlab.layers import layer_backward, layer_forward
from autograder.questions import mistakes
from autograder.questions.notation import (
    SIMPLE_WEIGHTS,
    SMALL_INTEGERS,
    format_equations,
    format_factor,
    format_latex,
    format_logarithm,
    format_ratio,
    format_weighted_sum,
    get_rounding_instruction,
    sample_odds,
    sample_values,
)
from autograder.questions.question import NumericQuestion, WrongAnswer


def generate_weighted_sum_question(rng: Generator) -> NumericQuestion:
    x, w, b = (
        sample_values(rng, SMALL_INTEGERS, 3),
        sample_values(rng, SIMPLE_WEIGHTS, 3),
        sample_values(rng, SMALL_INTEGERS),
    )
    z = layer_forward(x, w, b, activations.linear)[0].item()
    return NumericQuestion(
        localize_text(
            "With `x = np.array({x})`, `w = np.array({w})` and `b = {b}`, what is `(w * x).sum() + b`?",
            "Niech `x = np.array({x})`, `w = np.array({w})` oraz `b = {b}`. Ile wynosi `(w * x).sum() + b`?",
            x=str(x.astype(int).tolist()),
            w=str(w.tolist()),
            b=str(int(b)),
        ),
        localize_text("result", "wynik"),
        z,
        localize_text(
            "`w * x` multiplies element by element, and `.sum()` adds the products up.\n\n",
            "`w * x` mnoży element po elemencie, a `.sum()` dodaje te iloczyny.\n\n",
        )
        + format_equations(f"{format_weighted_sum(w, x, b)} = {format_latex(z)}"),
        (
            WrongAnswer(z - b, localize_text("`b` was not added.", "Nie dodano `b`.")),
            WrongAnswer(
                z + 2 * b,
                localize_text(
                    "`b` was added to every product. It is added once, after `.sum()`.",
                    "`b` dodano do każdego iloczynu. Dodaje się je raz, po `.sum()`.",
                ),
            ),
        ),
    )


def generate_descent_step_question(rng: Generator) -> NumericQuestion:
    x, w, b = (
        sample_values(rng, SMALL_INTEGERS, 2),
        sample_values(rng, SIMPLE_WEIGHTS, 2),
        sample_values(rng, SMALL_INTEGERS),
    )
    z = layer_forward(x, w, b, activations.linear)[0]
    y, rate = z + sample_values(rng, SMALL_INTEGERS), sample_values(rng, (0.1, 0.2, 0.5))
    gradient = create_squared_error_cost(activations.LINEAR).gradient(np.array([z]), y)[0] * x[0]
    updated_weight = w[0] - rate * gradient
    return NumericQuestion(
        localize_text(
            r"A neuron has $w = {w}$, $b = {b}$ and $\varphi(z) = z$. Its input is $x = {x}$, its target "
            r"$y = {y}$ and its cost $J = \tfrac12 (a - y)^2$. "
            r"What is $w_1$ after one step of gradient descent with $\eta = {rate}$?",
            r"Neuron ma $w = {w}$, $b = {b}$ i $\varphi(z) = z$. Na wejściu dostaje $x = {x}$, wartość "
            r"docelowa to $y = {y}$, a koszt $J = \tfrac12 (a - y)^2$. "
            r"Ile wynosi $w_1$ po jednym kroku algorytmu gradientowego z $\eta = {rate}$?",
            w=format_latex(w),
            b=format_latex(b),
            x=format_latex(x),
            y=format_latex(y),
            rate=format_latex(rate),
        ),
        "w₁",
        updated_weight,
        format_equations(
            f"a = z = {format_weighted_sum(w, x, b)} = {format_latex(z)}",
            rf"\frac{{\partial J}}{{\partial w_1}} = (a - y)\,\varphi'(z)\,x_1 = "
            rf"{format_factor(z - y)} \cdot 1 \cdot {format_factor(x[0])} = {format_latex(gradient)}",
            rf"w_1 \leftarrow {format_latex(w[0])} - {format_latex(rate)} \cdot "
            rf"{format_factor(gradient)} = {format_latex(updated_weight)}",
        ),
        (
            WrongAnswer(w[0] + rate * gradient, mistakes.ASCENT()),
            WrongAnswer(w[0] - gradient, mistakes.MISSING_LEARNING_RATE()),
            WrongAnswer(w[0] - rate * (z - y), mistakes.MISSING_INPUT()),
        ),
    )


def _format_chain_rule_prompt(name: str, k: float, x: float) -> str:
    return (
        localize_text(
            r"A neuron computes $a = {name}(wx + b)$. For $x = {x}$ its pre-activation is $z = {z}$. "
            r"What is $\partial a / \partial w$?",
            r"Neuron oblicza $a = {name}(wx + b)$. Dla $x = {x}$ jego pobudzenie wynosi $z = {z}$. "
            r"Ile wynosi $\partial a / \partial w$?",
            name=name,
            x=format_latex(x),
            z=format_logarithm(k),
        )
        + get_rounding_instruction()
    )


def generate_sigmoid_gradient_question(rng: Generator) -> NumericQuestion:
    k, x = sample_odds(rng, (3, 4, 9, 19)), sample_values(rng, (-10, -5, -4, -2, 2, 4, 5, 10))
    z = np.asarray(np.log(k))
    a, slope = activations.sigmoid(z), activations.sigmoid_derivative(z)
    return NumericQuestion(
        _format_chain_rule_prompt(r"\sigma", k, x),
        "∂a/∂w",
        slope * x,
        format_equations(
            rf"e^{{-z}} = {format_ratio(1 / k)}, \qquad \sigma(z) = "
            rf"\frac{{1}}{{1 + {format_ratio(1 / k)}}} = {format_latex(a)}",
            rf"\sigma'(z) = \sigma(z)\,(1 - \sigma(z)) = "
            rf"{format_latex(a)} \cdot {format_latex(1 - a)} = {format_latex(slope)}",
            rf"\frac{{\partial a}}{{\partial w}} = \sigma'(z)\,x = "
            rf"{format_latex(slope)} \cdot {format_factor(x)} = "
            rf"{format_latex(slope * x)}",
        ),
        (
            WrongAnswer(float(slope), mistakes.MISSING_INPUT()),
            WrongAnswer(float(a * x), mistakes.VALUE_AS_SLOPE()),
            WrongAnswer(
                float((1 - a**2) * x),
                localize_text(
                    "$1 - a^2$ is the derivative of tanh. The sigmoid's is $a(1 - a)$.",
                    "$1 - a^2$ to pochodna tanh. Pochodna sigmoidy to $a(1 - a)$.",
                ),
            ),
        ),
    )


def generate_tanh_gradient_question(rng: Generator) -> NumericQuestion:
    k, x = sample_odds(rng, (2, 3, 7)), sample_values(rng, (-10, -5, -4, -3, -2, 2, 3, 4, 5, 10))
    z = np.asarray(np.log(k))
    a, slope = activations.tanh(z), activations.tanh_derivative(z)
    exp_z, exp_minus_z = format_ratio(k), format_ratio(1 / k)
    return NumericQuestion(
        _format_chain_rule_prompt(r"\tanh", k, x),
        "∂a/∂w",
        slope * x,
        format_equations(
            rf"e^z = {exp_z}, \qquad \tanh z = "
            rf"\frac{{{exp_z} - {exp_minus_z}}}{{{exp_z} + {exp_minus_z}}} = {format_latex(a)}",
            rf"\tanh' z = 1 - \tanh^2 z = 1 - {format_factor(a)}^2 = {format_latex(slope)}",
            rf"\frac{{\partial a}}{{\partial w}} = x \tanh' z = "
            rf"{format_factor(x)} \cdot {format_latex(slope)} = "
            rf"{format_latex(slope * x)}",
        ),
        (
            WrongAnswer(float(slope), mistakes.MISSING_INPUT()),
            WrongAnswer(float(a * (1 - a) * x), mistakes.SIGMOID_SLOPE_FOR_TANH()),
            WrongAnswer(float((1 - a) * x), mistakes.MISSING_SQUARE()),
        ),
    )


def generate_relu_gradient_question(rng: Generator) -> NumericQuestion:
    # The kink lies between two inputs, so only some examples have a nonzero gradient.
    x = np.sort(rng.choice(np.array(SMALL_INTEGERS, dtype=float), 4, replace=False))
    w = sample_values(rng, (-2, 2))
    b = -w * (x[rng.integers(3)] + 0.5)
    z = layer_forward(x[:, None], np.array([w]), b, activations.relu)[0]
    grad_a = sample_values(rng, SMALL_INTEGERS, 4)
    gradient = layer_backward(
        x[:, None], np.array([[w]]), z[:, None], grad_a[:, None], activations.relu_derivative
    )[1].item()
    terms = " + ".join(
        rf"{format_factor(g)} \cdot {format_factor(xi)}"
        for g, xi in zip(grad_a[z > 0], x[z > 0], strict=True)
    )
    return NumericQuestion(
        localize_text(
            r"A ReLU neuron has $w = {w}$ and $b = {b}$. Four examples have the inputs $x = {x}$, "
            r"and for them "
            r"$\partial J / \partial a = {grad}$. What is $\partial J / \partial w$, "
            r"summed over the examples?",
            r"Neuron ReLU ma $w = {w}$ i $b = {b}$. Cztery przykłady mają wejścia $x = {x}$, a dla nich "
            r"$\partial J / \partial a = {grad}$. Ile wynosi $\partial J / \partial w$ "
            r"zsumowane po przykładach?",
            w=format_latex(w),
            b=format_latex(b),
            x=format_latex(x),
            grad=format_latex(grad_a),
        ),
        "∂J/∂w",
        gradient,
        format_equations(
            rf"z = wx + b = {format_latex(z)}, \qquad \varphi'(z) = "
            rf"{format_latex(activations.relu_derivative(z))}"
        )
        + localize_text(
            "\n\nOnly the examples with $z > 0$ pass any gradient:\n\n",
            "\n\nGradient przepuszczają tylko przykłady z $z > 0$:\n\n",
        )
        + format_equations(
            rf"\frac{{\partial J}}{{\partial w}} = "
            rf"\sum \frac{{\partial J}}{{\partial a}}\,\varphi'(z)\,x = {terms} = {format_latex(gradient)}"
        ),
        (
            WrongAnswer(
                grad_a @ x,
                localize_text(
                    "The examples with $z < 0$ were counted too, but their slope is 0.",
                    "Wliczono też przykłady z $z < 0$, a dla nich pochodna wynosi 0.",
                ),
            ),
            WrongAnswer(grad_a[z > 0].sum(), mistakes.MISSING_INPUT()),
            WrongAnswer(grad_a @ (activations.relu(z) * x), mistakes.VALUE_AS_SLOPE()),
        ),
    )


def generate_leaky_relu_step_question(rng: Generator) -> NumericQuestion:
    alpha, b, y = (
        sample_values(rng, (0.1, 0.2, 0.5)),
        sample_values(rng, (-8, -6, -4)),
        sample_values(rng, (1, 2, 3)),
    )
    w, x = sample_values(rng, (-1, 1)), sample_values(rng, (-2, 2))
    z, a = layer_forward(np.array([x]), np.array([w]), b, lambda z: activations.leaky_relu(z, alpha))
    gradient = (a - y) * activations.leaky_relu_derivative(z, alpha)
    return NumericQuestion(
        localize_text(
            r"A Leaky ReLU neuron has $\alpha = {alpha}$, $w = {w}$ and $b = {b}$. For $x = {x}$ "
            r"the target is "
            r"$y = {y}$, and $J = \tfrac12 (a - y)^2$. What is $b$ after one step with $\eta = 1$?",
            r"Neuron Leaky ReLU ma $\alpha = {alpha}$, $w = {w}$ i $b = {b}$. Dla $x = {x}$ "
            r"wartość docelowa to "
            r"$y = {y}$, a $J = \tfrac12 (a - y)^2$. Ile wynosi $b$ po jednym kroku z $\eta = 1$?",
            alpha=format_latex(alpha),
            w=format_latex(w),
            b=format_latex(b),
            x=format_latex(x),
            y=format_latex(y),
        ),
        "b",
        b - gradient,
        format_equations(
            rf"z = {format_weighted_sum([w], [x], b)} = {format_latex(z)} < 0, \qquad a = \alpha z = "
            rf"{format_latex(a)}",
            rf"\frac{{\partial J}}{{\partial b}} = (a - y)\,\alpha = "
            rf"{format_factor(a - y)} \cdot {format_latex(alpha)} = "
            rf"{format_latex(gradient)}",
            rf"b \leftarrow {format_latex(b)} - 1 \cdot {format_factor(gradient)} = "
            rf"{format_latex(b - gradient)}",
        )
        + localize_text(
            "\n\nWith plain ReLU the slope would be 0, and $b$ would not move.",
            "\n\nW zwykłym ReLU pochodna wynosiłaby 0 i $b$ by się nie zmieniło.",
        ),
        (
            WrongAnswer(b, mistakes.RELU_FOR_LEAKY_RELU()),
            WrongAnswer(b - (a - y), mistakes.MISSING_ALPHA()),
            WrongAnswer(b + gradient, mistakes.ASCENT()),
        ),
    )


def generate_difference_quotient_question(rng: Generator) -> NumericQuestion:
    c, z = sample_values(rng, (-3, -2, 2, 3, 4)), sample_values(rng, (-4, -3, -2, 2, 3, 4))
    h = sample_values(rng, (1, 2))
    left, center, right = c * np.array([z - h, z, z + h]) ** 3
    quotient = (right - left) / (2 * h)
    return NumericQuestion(
        localize_text(
            "Estimate the derivative of $f(z) = {c}z^3$ at $z = {z}$ by the central difference quotient "
            "with $h = {h}$.",
            "Oszacuj pochodną funkcji $f(z) = {c}z^3$ w punkcie $z = {z}$ za pomocą centralnego ilorazu "
            "różnicowego z $h = {h}$.",
            c=format_latex(c),
            z=format_latex(z),
            h=format_latex(h),
        ),
        "f′(z)",
        quotient,
        format_equations(
            rf"\frac{{f(z + h) - f(z - h)}}{{2h}} = "
            rf"\frac{{{format_latex(right)} - {format_factor(left)}}}{{{format_latex(2 * h)}}} = "
            rf"{format_latex(quotient)}"
        ),
        (
            WrongAnswer(
                2 * quotient,
                localize_text(
                    "The difference was divided by $h$, but the points are $2h$ apart.",
                    "Różnicę podzielono przez $h$, a punkty są odległe o $2h$.",
                ),
            ),
            WrongAnswer(
                (right - center) / h,
                localize_text(
                    "That is the one-sided quotient, from $f(z + h)$ and $f(z)$.",
                    "To iloraz jednostronny, z $f(z + h)$ i $f(z)$.",
                ),
            ),
            WrongAnswer(
                3 * c * z**2,
                localize_text(
                    "That is the exact derivative, not its estimate.",
                    "To dokładna pochodna, a nie jej oszacowanie.",
                ),
            ),
        ),
    )


def generate_cross_entropy_gradient_question(rng: Generator) -> NumericQuestion:
    a, y = sample_values(rng, (0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9)), sample_values(rng, (0, 1))
    x = sample_values(rng, (-4, -3, -2, 2, 3, 4))
    gradient = (a - y) * x
    return NumericQuestion(
        localize_text(
            r"For $x = {x}$ a sigmoid neuron outputs $a = {a}$. The target is $y = {y}$, and the cost $J$ is "
            r"the cross-entropy. What is $\partial J / \partial w$?",
            r"Dla $x = {x}$ neuron sigmoidalny daje na wyjściu $a = {a}$. Wartość docelowa to $y = {y}$, "
            r"a kosztem $J$ jest entropia krzyżowa. Ile wynosi $\partial J / \partial w$?",
            x=format_latex(x),
            a=format_latex(a),
            y=format_latex(y),
        ),
        "∂J/∂w",
        gradient,
        format_equations(
            rf"\frac{{\partial J}}{{\partial w}} = \frac{{a - y}}{{a(1 - a)}}\,\sigma'(z)\,x = (a - y)\,x = "
            rf"{format_factor(a - y)} \cdot {format_factor(x)} = {format_latex(gradient)}"
        ),
        (
            WrongAnswer(
                gradient * a * (1 - a),
                localize_text(
                    r"That is the squared error's gradient. The cross-entropy cancels $\sigma'(z)$.",
                    r"To gradient błędu kwadratowego. Przy entropii krzyżowej $\sigma'(z)$ się skraca.",
                ),
            ),
            WrongAnswer(-gradient, mistakes.SWAPPED_ERROR()),
            WrongAnswer(a - y, mistakes.MISSING_INPUT()),
        ),
    )


def generate_tanh_from_sigmoid_question(rng: Generator) -> NumericQuestion:
    z = sample_values(rng, (-1, 1)) * rng.integers(2, 27) / 10
    arguments = z * np.array([0.5, 1, 2])
    values = activations.sigmoid(arguments).round(4)
    answer = 2 * values[2] - 1
    return NumericQuestion(
        localize_text(
            r"You know that {values}. What is $\tanh z$ at $z = {z}$?",
            r"Wiadomo, że {values}. Ile wynosi $\tanh z$ dla $z = {z}$?",
            values=", ".join(
                rf"$\sigma({format_latex(argument)}) \approx {format_latex(value)}$"
                for argument, value in zip(arguments, values, strict=True)
            ),
            z=format_latex(z),
        )
        + get_rounding_instruction(),
        "tanh z",
        answer,
        format_equations(
            rf"\tanh z = 2\,\sigma(2z) - 1 \approx 2 \cdot {format_latex(values[2])} - 1 = "
            rf"{format_latex(answer)}"
        ),
        (
            WrongAnswer(
                2 * values[1] - 1,
                localize_text(
                    r"The argument was not doubled: the identity has $\sigma(2z)$.",
                    r"Nie podwojono argumentu: we wzorze występuje $\sigma(2z)$.",
                ),
            ),
            WrongAnswer(
                2 * values[0] - 1,
                localize_text(
                    "The argument was halved instead of doubled.",
                    "Argument podzielono przez 2, zamiast go podwoić.",
                ),
            ),
            WrongAnswer(
                2 * values[2],
                localize_text(
                    "1 was not subtracted, so the curve is not centred on zero.",
                    "Nie odjęto 1, więc wykres nie jest symetryczny względem zera.",
                ),
            ),
        ),
    )


def generate_relu_output_question(rng: Generator) -> NumericQuestion:
    x, z = (
        sample_values(rng, (-3, -2, 2, 3)),
        rng.permutation(sample_values(rng, (1, 2, 3, 4), 3) * [-1, 1, 1]),
    )
    w1, w2 = sample_values(rng, (-2, -1, 1, 2), 3), sample_values(rng, SMALL_INTEGERS, 3)
    b1, b2, a = z - x * w1, sample_values(rng, SMALL_INTEGERS), activations.relu(z)
    output = a @ w2 + b2
    return NumericQuestion(
        localize_text(
            "The input $x = {x}$ feeds three ReLU neurons with weights $W_1 = {w1}$ and biases $b_1 = {b1}$. "
            "They feed a linear neuron with weights $W_2 = {w2}$ and bias $b_2 = {b2}$. What is its output?",
            "Wejście $x = {x}$ trafia do trzech neuronów ReLU o wagach $W_1 = {w1}$ i wyrazach wolnych "
            "$b_1 = {b1}$, a ich wyjścia do neuronu liniowego o wagach $W_2 = {w2}$ i wyrazie wolnym "
            "$b_2 = {b2}$. Ile wynosi jego wyjście?",
            x=format_latex(x),
            w1=format_latex(w1),
            b1=format_latex(b1),
            w2=format_latex(w2),
            b2=format_latex(b2),
        ),
        "a₂",
        output,
        format_equations(
            rf"z_1 = x W_1 + b_1 = {format_latex(z)}, \qquad a_1 = \max(0, z_1) = {format_latex(a)}",
            f"a_2 = a_1 W_2 + b_2 = {format_weighted_sum(a, w2, b2)} = {format_latex(output)}",
        ),
        (
            WrongAnswer(
                z @ w2 + b2,
                localize_text(
                    "ReLU was not applied: a negative pre-activation becomes 0.",
                    "Nie zastosowano ReLU: ujemne pobudzenie zamienia się w 0.",
                ),
            ),
            WrongAnswer(
                abs(z) @ w2 + b2,
                localize_text(
                    "ReLU was taken for the absolute value.", "Pomylono ReLU z wartością bezwzględną."
                ),
            ),
            WrongAnswer(
                (z > 0) @ w2 + b2,
                localize_text(
                    "ReLU's derivative was used in place of its value.",
                    "Zamiast wartości ReLU użyto jego pochodnej.",
                ),
            ),
        ),
    )


def generate_leaky_relu_chain_question(rng: Generator) -> NumericQuestion:
    alpha, start = sample_values(rng, (0.1, 0.2, 0.3, 0.5)), sample_values(rng, (-20, -10, -5, 5, 10, 20))
    z = rng.permutation(sample_values(rng, (1, 2, 3, 4), 4) * [-1, -1, 1, 1])
    slopes = activations.leaky_relu_derivative(z, alpha)
    gradient = start * slopes.prod()
    return NumericQuestion(
        localize_text(
            r"A chain has four layers of one Leaky ReLU neuron each, with "
            r"$\alpha = {alpha}$ and every weight "
            r"equal to 1. The biases make the pre-activations $z = {z}$. At the last output "
            r"$\partial J / \partial a = {start}$. What is $\partial J / \partial x$ at the input?",
            r"Sieć ma cztery warstwy po jednym neuronie Leaky ReLU z "
            r"$\alpha = {alpha}$, a każda waga wynosi 1. "
            r"Wyrazy wolne są takie, że pobudzenia to $z = {z}$. Na ostatnim wyjściu "
            r"$\partial J / \partial a = {start}$. Ile wynosi $\partial J / \partial x$ na wejściu?",
            alpha=format_latex(alpha),
            z=format_latex(z),
            start=format_latex(start),
        ),
        "∂J/∂x",
        gradient,
        format_equations(
            rf"\varphi'(z) = {format_latex(slopes)}",
            rf"\frac{{\partial J}}{{\partial x}} = {r' \cdot '.join(map(format_factor, [start, *slopes]))} = "
            rf"{format_latex(gradient)}",
        ),
        (
            WrongAnswer(0, mistakes.RELU_FOR_LEAKY_RELU()),
            WrongAnswer(start, mistakes.MISSING_ALPHA()),
            WrongAnswer(
                start * alpha,
                localize_text(
                    r"$\alpha$ was applied once, but every layer with $z < 0$ contributes it.",
                    r"Czynnika $\alpha$ użyto raz, a wnosi go każda warstwa z $z < 0$.",
                ),
            ),
            WrongAnswer(
                start * alpha**4,
                localize_text(
                    r"$\alpha$ was applied in every layer, but for $z > 0$ the slope is 1.",
                    r"Czynnika $\alpha$ użyto w każdej warstwie, a dla $z > 0$ pochodna wynosi 1.",
                ),
            ),
        ),
    )
