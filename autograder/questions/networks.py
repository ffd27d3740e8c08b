"""The calculations of chapters 6 to 10."""

import numpy as np
from numpy.random import Generator

from actlab import activations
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


def generate_collapsed_layers_question(rng: Generator) -> NumericQuestion:
    w1, b1, w2, b2 = (
        sample_values(rng, SMALL_INTEGERS, 2),
        sample_values(rng, SMALL_INTEGERS, 2),
        sample_values(rng, SIMPLE_WEIGHTS, 2),
        sample_values(rng, SMALL_INTEGERS),
    )
    # The output for x = 0 is the bias.
    hidden = layer_forward(np.zeros(1), w1[None], b1, activations.linear)[1]
    bias = layer_forward(hidden, w2, b2, activations.linear)[1].item()
    return NumericQuestion(
        localize_text(
            r"One input $x$ feeds two linear neurons with weights $W_1 = {w1}$ and biases $b_1 = {b1}$. "
            r"They feed "
            r"a linear output neuron with weights $W_2 = {w2}$ and bias $b_2 = {b2}$. "
            r"The whole network equals $wx + b$. What is $b$?",
            r"Jedno wejście $x$ trafia do dwóch neuronów liniowych o wagach $W_1 = {w1}$ i wyrazach wolnych "
            r"$b_1 = {b1}$, a ich wyjścia do neuronu liniowego o wagach $W_2 = {w2}$ "
            r"i wyrazie wolnym $b_2 = {b2}$. "
            r"Cała sieć oblicza $wx + b$. Ile wynosi $b$?",
            w1=format_latex(w1),
            b1=format_latex(b1),
            w2=format_latex(w2),
            b2=format_latex(b2),
        ),
        "b",
        bias,
        format_equations(
            r"(x W_1 + b_1)\,W_2 + b_2 = x\,(W_1 W_2) + (b_1 W_2 + b_2)",
            f"b = b_1 W_2 + b_2 = {format_weighted_sum(b1, w2, b2)} = {format_latex(bias)}",
        ),
        (
            WrongAnswer(
                b1.sum() + b2,
                localize_text(
                    "The biases were only added up, but $b_1$ passes through $W_2$ first.",
                    "Wyrazy wolne tylko zsumowano, a $b_1$ przechodzi najpierw przez $W_2$.",
                ),
            ),
            WrongAnswer(
                bias - b2,
                localize_text(
                    "The output neuron's bias $b_2$ is missing.",
                    "Brakuje wyrazu wolnego $b_2$ neuronu wyjściowego.",
                ),
            ),
            WrongAnswer(
                w1 @ w2,
                localize_text(
                    "That is the weight $w = W_1 W_2$, not the bias.",
                    "To waga $w = W_1 W_2$, a nie wyraz wolny.",
                ),
            ),
        ),
    )


def generate_softmax_question(rng: Generator) -> NumericQuestion:
    weights = rng.permutation(
        [(2, 3, 5), (2, 2, 4), (3, 7, 10), (4, 6, 10), (2, 6, 8), (5, 7, 8)][rng.integers(6)]
    )
    shift, index = int(sample_values(rng, (100, 500, 1000))), int(rng.integers(3))
    p = activations.softmax(shift + np.log(weights))[index]
    return NumericQuestion(
        localize_text(
            "Three logits are $z_1 = {z1}$, $z_2 = {z2}$ and $z_3 = {z3}$. "
            "What is the softmax output $p_{i}$?",
            "Trzy logity to $z_1 = {z1}$, $z_2 = {z2}$ i $z_3 = {z3}$. Ile wynosi wyjście $p_{i}$ "
            "funkcji softmax?",
            i=index + 1,
            **{f"z{i}": f"{shift} + {format_logarithm(k)}" for i, k in enumerate(weights, 1)},
        )
        + get_rounding_instruction(),
        f"p{'₁₂₃'[index]}",
        p,
        localize_text(
            r"Subtracting {shift} from every logit changes nothing, and $e^{{\ln k}} = k$:",
            r"Odjęcie {shift} od każdego logitu niczego nie zmienia, a $e^{{\ln k}} = k$:",
            shift=shift,
        )
        + "\n\n"
        + format_equations(
            rf"p_{index + 1} = \frac{{{weights[index]}}}{{{' + '.join(map(str, weights))}}} = "
            rf"{format_latex(p)}"
        ),
        (
            WrongAnswer(
                1 / 3,
                localize_text(
                    "The logits were taken as nearly equal, but only their differences matter.",
                    "Uznano logity za prawie równe, a liczą się tylko różnice między nimi.",
                ),
            ),
            WrongAnswer(
                weights[index] / (weights.sum() - weights[index]),
                localize_text(
                    "The denominator lacks this class's own term. The sum is over all classes.",
                    "W mianowniku brakuje składnika tej klasy. Suma obejmuje wszystkie klasy.",
                ),
            ),
            WrongAnswer(
                float(weights[index]),
                localize_text(
                    "The exponential was not divided by the sum of all the exponentials.",
                    "Wartości funkcji wykładniczej nie podzielono przez sumę wszystkich takich wartości.",
                ),
            ),
        ),
    )


def generate_backpropagation_question(rng: Generator) -> NumericQuestion:
    x, w2 = sample_values(rng, (-2, -1, 2, 3)), sample_values(rng, (-2, -0.5, 0.5, 2))
    w1 = np.sign(x) * sample_values(rng, (1, 2))
    first_weights, second_weights, zero = np.array([[w1]]), np.array([[w2]]), np.zeros(1)
    z1, a1 = layer_forward(np.array([[x]]), first_weights, zero, activations.relu)
    z2, a2 = layer_forward(a1, second_weights, zero, activations.linear)
    y = a2.item() + sample_values(rng, SMALL_INTEGERS)
    grad_a1 = layer_backward(a1, second_weights, z2, a2 - y, activations.linear_derivative)[0]
    gradient = layer_backward(np.array([[x]]), first_weights, z1, grad_a1, activations.relu_derivative)[
        1
    ].item()
    return NumericQuestion(
        localize_text(
            r"A network computes $a_1 = \mathrm{{ReLU}}(w_1 x)$, then $a_2 = w_2 a_1$, with $w_1 = {w1}$ and "
            r"$w_2 = {w2}$. For $x = {x}$, $y = {y}$ and $J = \tfrac12 (a_2 - y)^2$, "
            r"what is $\partial J / \partial w_1$?",
            r"Sieć oblicza $a_1 = \mathrm{{ReLU}}(w_1 x)$, a potem $a_2 = w_2 a_1$, przy czym $w_1 = {w1}$ i "
            r"$w_2 = {w2}$. Ile wynosi $\partial J / \partial w_1$ dla $x = {x}$, $y = {y}$ i "
            r"$J = \tfrac12 (a_2 - y)^2$?",
            w1=format_latex(w1),
            w2=format_latex(w2),
            x=format_latex(x),
            y=format_latex(y),
        ),
        "∂J/∂w₁",
        gradient,
        format_equations(
            rf"z_1 = w_1 x = {format_latex(z1.item())}, \qquad a_1 = {format_latex(a1.item())}, \qquad "
            rf"a_2 = {format_latex(a2.item())}",
            rf"\frac{{\partial J}}{{\partial a_1}} = (a_2 - y)\,w_2 = "
            rf"{format_factor(a2.item() - y)} \cdot {format_factor(w2)} = {format_latex(grad_a1.item())}",
            rf"\frac{{\partial J}}{{\partial w_1}} = "
            rf"\frac{{\partial J}}{{\partial a_1}}\,\mathrm{{ReLU}}'(z_1)\,x = "
            rf"{format_factor(grad_a1.item())} \cdot 1 \cdot {format_factor(x)} = {format_latex(gradient)}",
        ),
        (
            WrongAnswer(-gradient, mistakes.SWAPPED_ERROR()),
            WrongAnswer(gradient / x, mistakes.MISSING_INPUT()),
            WrongAnswer(
                gradient / w2,
                localize_text(
                    "The factor $w_2$ is missing: the gradient passes back through that weight.",
                    "Brakuje czynnika $w_2$: gradient wraca przez tę wagę.",
                ),
            ),
        ),
    )


def generate_deep_gradient_question(rng: Generator) -> NumericQuestion:
    w, depth, start = (
        sample_values(rng, (-8, -2, 2, 8, 12)),
        int(rng.integers(3, 6)),
        sample_values(rng, (4, 8, 16)),
    )
    zero, grad = np.zeros((1, 1)), np.array([[start]])
    for _ in range(depth):
        grad = layer_backward(zero, np.array([[w]]), zero, grad, activations.sigmoid_derivative)[0]
    gain = w * activations.sigmoid_derivative(zero).item()
    return NumericQuestion(
        localize_text(
            r"A chain has {depth} layers of one sigmoid neuron each. Every weight is ${w}$, "
            r"and the biases make "
            r"every $z = 0$. At the last output $\partial J / \partial a = {start}$. "
            r"What is $\partial J / \partial x$ at the input?",
            r"Sieć ma głębokość {depth} i po jednym neuronie sigmoidalnym w warstwie. "
            r"Każda waga wynosi ${w}$, a wyrazy "
            r"wolne są takie, że wszędzie $z = 0$. Na ostatnim wyjściu $\partial J / \partial a = {start}$. "
            r"Ile wynosi $\partial J / \partial x$ na wejściu?",
            depth=depth,
            w=format_latex(w),
            start=format_latex(start),
        ),
        "∂J/∂x",
        grad.item(),
        localize_text(
            "Each layer multiplies the gradient by its weight and its slope:\n\n",
            "Każda warstwa mnoży gradient przez swoją wagę i pochodną:\n\n",
        )
        + format_equations(
            rf"w\,\sigma'(0) = {format_latex(w)} \cdot \tfrac14 = {format_latex(gain)}",
            rf"\frac{{\partial J}}{{\partial x}} = "
            rf"{format_latex(start)} \cdot {format_factor(gain)}^{depth} = "
            rf"{format_latex(grad.item())}",
        ),
        (
            WrongAnswer(
                start * w**depth,
                localize_text(
                    r"The slopes are missing: each layer also contributes $\sigma'(0)$.",
                    r"Brakuje pochodnych: każda warstwa wnosi też czynnik $\sigma'(0)$.",
                ),
            ),
            WrongAnswer(start * (w / 2) ** depth, mistakes.VALUE_AS_SLOPE()),
            WrongAnswer(
                start * gain,
                localize_text("Only one layer was counted.", "Uwzględniono tylko jedną warstwę."),
            ),
        ),
    )


def generate_silu_derivative_question(rng: Generator) -> NumericQuestion:
    k = sample_odds(rng, (1.5, 3, 4, 9, 19))
    z = np.log(k)
    gate, slope = activations.sigmoid(np.asarray(z)), activations.silu_derivative(np.asarray(z)).item()
    return NumericQuestion(
        localize_text(
            r"SiLU is $\varphi(z) = z\,\sigma(z)$. What is $\varphi'(z)$ at $z = {z} \approx {value}$? "
            "Give three decimals.",
            r"SiLU to $\varphi(z) = z\,\sigma(z)$. Ile wynosi $\varphi'(z)$ dla $z = {z} \approx {value}$? "
            "Podaj trzy miejsca po przecinku.",
            z=format_logarithm(k),
            value=format_latex(round(z, 3)),
        ),
        "φ′(z)",
        slope,
        format_equations(rf"\sigma(z) = \frac{{1}}{{1 + {format_ratio(1 / k)}}} = {format_latex(gate)}")
        + localize_text("\n\nBy the product rule:\n\n", "\n\nZe wzoru na pochodną iloczynu:\n\n")
        + format_equations(
            rf"\varphi'(z) = \sigma(z) + z\,\sigma(z)\,(1 - \sigma(z)) \approx "
            rf"{format_latex(gate)} + {format_factor(round(z, 3))} \cdot {format_latex(gate)} \cdot "
            rf"{format_latex(1 - gate)} "
            rf"\approx {format_latex(round(slope, 3))}"
        ),
        (
            WrongAnswer(
                float(gate),
                localize_text(
                    r"The product rule's second term, $z\,\sigma'(z)$, is missing.",
                    r"Brakuje drugiego składnika pochodnej iloczynu, $z\,\sigma'(z)$.",
                ),
            ),
            WrongAnswer(
                float(slope - gate),
                localize_text(
                    r"The product rule's first term, $\sigma(z)$, is missing.",
                    r"Brakuje pierwszego składnika pochodnej iloczynu, $\sigma(z)$.",
                ),
            ),
            WrongAnswer(float(z * gate), mistakes.VALUE_AS_SLOPE()),
        ),
    )


def generate_collapsed_parameters_question(rng: Generator) -> NumericQuestion:
    n, m, width = int(rng.integers(3, 10)), int(rng.integers(2, 7)), int(sample_values(rng, (10, 20, 50)))
    return NumericQuestion(
        localize_text(
            "A network has $n = {n}$ inputs, a hidden layer of {width} linear neurons and $m = {m}$ linear "
            "outputs. It is collapsed into a single layer. How many weights and biases does that layer have "
            "in total?",
            "Sieć o liczbie wejść $n = {n}$ i liczbie wyjść $m = {m}$ ma warstwę ukrytą z {width} neuronów. "
            "Wszystkie neurony są liniowe. Sprowadzamy ją do jednej warstwy. Ile wag i wyrazów wolnych ma "
            "łącznie ta warstwa?",
            n=n,
            m=m,
            width=width,
        ),
        localize_text("count", "liczba"),
        n * m + m,
        localize_text(
            r"$W = W_1 W_2$ has the shape $n \times m$ whatever the hidden "
            r"width, and each output has a bias:",
            r"$W = W_1 W_2$ ma wymiary $n \times m$ bez względu na szerokość "
            r"warstwy ukrytej, a każde wyjście "
            "ma wyraz wolny:",
        )
        + "\n\n"
        + format_equations(rf"nm + m = {n} \cdot {m} + {m} = {n * m + m}"),
        (
            WrongAnswer(
                n * m, localize_text("The biases were not counted.", "Nie policzono wyrazów wolnych.")
            ),
            WrongAnswer(
                n * m + n,
                localize_text(
                    "There is one bias per output, not per input.",
                    "Wyraz wolny przypada na każde wyjście, a nie na wejście.",
                ),
            ),
            WrongAnswer(
                (n + 1) * width + (width + 1) * m,
                localize_text(
                    "That is the count before the layers are collapsed.",
                    "To liczba parametrów przed sprowadzeniem sieci do jednej warstwy.",
                ),
            ),
        ),
    )


def generate_softmax_jacobian_question(rng: Generator) -> NumericQuestion:
    p = (1 + rng.multinomial(7, np.full(3, 1 / 3))) / 10
    i, j = map(int, rng.permutation(3)[:2])
    derivative = activations.softmax_jacobian(np.log(p))[i, j]
    return NumericQuestion(
        localize_text(
            r"A softmax layer outputs $p = {p}$. What is $\partial p_{i} / \partial z_{j}$?",
            r"Warstwa softmax daje na wyjściu $p = {p}$. Ile wynosi $\partial p_{i} / \partial z_{j}$?",
            p=format_latex(p),
            i=i + 1,
            j=j + 1,
        ),
        f"∂p{'₁₂₃'[i]}/∂z{'₁₂₃'[j]}",
        derivative,
        format_equations(
            rf"\frac{{\partial p_{i + 1}}}{{\partial z_{j + 1}}} = -p_{i + 1}\,p_{j + 1} = "
            rf"-{format_latex(p[i])} \cdot {format_latex(p[j])} = {format_latex(derivative)}"
        ),
        (
            WrongAnswer(
                -derivative,
                localize_text(
                    "The minus sign is missing: raising one logit lowers the other outputs.",
                    "Brakuje minusa: wzrost jednego logitu zmniejsza pozostałe wyjścia.",
                ),
            ),
            WrongAnswer(
                p[i] * (1 - p[i]),
                localize_text(
                    "$p_i(1 - p_i)$ holds only on the diagonal of the Jacobian matrix.",
                    "Wzór $p_i(1 - p_i)$ obowiązuje tylko na przekątnej macierzy Jacobiego.",
                ),
            ),
            WrongAnswer(
                0,
                localize_text(
                    "Softmax is not elementwise: every logit is in every denominator.",
                    "Softmax nie działa element po elemencie: każdy logit jest w każdym mianowniku.",
                ),
            ),
        ),
    )
