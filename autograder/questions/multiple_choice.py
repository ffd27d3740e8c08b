"""Multiple-choice questions. Each wrong choice is the result of one named mistake."""

import numpy as np
from numpy.random import Generator

from actlab.language import Text, localize_text
from autograder.questions import mistakes
from autograder.questions.notation import (
    SMALL_INTEGERS,
    format_equations,
    format_factor,
    format_latex,
    sample_values,
)
from autograder.questions.question import Choice, ChoiceQuestion

# Each behaviour of descent, its condition on q = 1 − ηk, and the values of ηk that cause it.
_DESCENT_BEHAVIORS = (
    (
        Text("It approaches the minimum from one side.", "Zbliża się do minimum z jednej strony."),
        "0 < q < 1",
        (0.2, 0.4, 0.5, 0.8),
    ),
    (Text("It reaches the minimum in one step.", "Trafia w minimum w jednym kroku."), "q = 0", (1,)),
    (
        Text("It oscillates about the minimum and converges.", "Oscyluje wokół minimum i do niego zbiega."),
        "-1 < q < 0",
        (1.2, 1.5, 1.6, 1.8),
    ),
    (
        Text("It moves ever further from the minimum.", "Coraz bardziej oddala się od minimum."),
        "q < -1",
        (2.4, 2.5, 3, 4),
    ),
)


def _create_question(rng: Generator, prompt: str, solution: str, *choices: Choice) -> ChoiceQuestion:
    return ChoiceQuestion(prompt, tuple(choices[index] for index in rng.permutation(len(choices))), solution)


def _create_wrong_choice(text: str, en: str, pl: str) -> Choice:
    return Choice(text, localize_text(en, pl))


def generate_descent_behavior_question(rng: Generator) -> ChoiceQuestion:
    right_behavior, right_condition, products = _DESCENT_BEHAVIORS[rng.integers(len(_DESCENT_BEHAVIORS))]
    k, w = sample_values(rng, (2, 4, 5, 10, 20)), sample_values(rng, SMALL_INTEGERS)
    rate = sample_values(rng, products) / k
    mistake = Text(
        r"That needs ${condition}$, where $q = 1 - \eta k$ multiplies $w$ at each step.",
        r"Tak jest dla ${condition}$, gdzie $q = 1 - \eta k$ to czynnik, przez który każdy krok mnoży $w$.",
    )
    return _create_question(
        rng,
        localize_text(
            r"Gradient descent minimises $J = \tfrac12 k w^2$ with $k = {k}$. It "
            r"starts at $w = {w}$, and the "
            r"learning rate is $\eta = {rate}$. What does $w$ do?",
            r"Algorytm gradientowy minimalizuje $J = \tfrac12 k w^2$ dla $k = {k}$. Zaczyna od $w = {w}$, "
            r"a współczynnik uczenia to $\eta = {rate}$. Jak zachowuje się $w$?",
            k=format_latex(k),
            w=format_latex(w),
            rate=format_latex(rate),
        ),
        format_equations(
            r"w \leftarrow w - \eta k w = q w, \qquad "
            rf"q = 1 - {format_latex(rate)} \cdot {format_latex(k)} = "
            rf"{format_latex(1 - rate * k)}"
        )
        + localize_text("\n\nFor ${condition}$: ", "\n\nDla ${condition}$: ", condition=right_condition)
        + right_behavior().lower(),
        *(
            Choice(behavior(), None if behavior is right_behavior else mistake(condition=condition))
            for behavior, condition, _ in _DESCENT_BEHAVIORS
        ),
    )


def generate_sigmoid_saturation_question(rng: Generator) -> ChoiceQuestion:
    w, center = sample_values(rng, (-3, -2, 2, 3)), sample_values(rng, (-4, -3, -2, 2, 3, 4))
    b = -w * center
    highest, lowest = center + np.sign(w) * rng.integers(5, 8, 2) * [1, -1]
    x = np.sort([center, 0, highest, lowest])
    return _create_question(
        rng,
        localize_text(
            r"A sigmoid neuron has $w = {w}$ and $b = {b}$. For which input is $\sigma'(z)$ the largest?",
            r"Neuron sigmoidalny ma $w = {w}$ i $b = {b}$. Dla którego wejścia $\sigma'(z)$ jest największa?",
            w=format_latex(w),
            b=format_latex(b),
        ),
        localize_text(
            "$\\sigma'(z)$ peaks at $z = 0$ and falls on both sides:\n\n",
            "$\\sigma'(z)$ ma maksimum w $z = 0$ i maleje po obu stronach:\n\n",
        )
        + format_equations(rf"x = {format_latex(x)}, \qquad z = wx + b = {format_latex(w * x + b)}"),
        Choice(f"$x = {format_latex(center)}$"),
        _create_wrong_choice(
            "$x = 0$",
            "The bias was ignored: the peak is at $z = 0$, not at $x = 0$.",
            "Pominięto wyraz wolny: maksimum jest w $z = 0$, a nie w $x = 0$.",
        ),
        _create_wrong_choice(
            f"$x = {format_latex(highest)}$",
            "The output is the largest there, but the neuron is saturated.",
            "Tam największe jest wyjście, ale neuron jest nasycony.",
        ),
        _create_wrong_choice(
            f"$x = {format_latex(lowest)}$",
            "The sigmoid saturates for very negative $z$ too.",
            "Sigmoida nasyca się także dla bardzo ujemnych $z$.",
        ),
    )


def generate_gradient_signs_question(rng: Generator) -> ChoiceQuestion:
    grad_z = sample_values(rng, (-5, -4, -3, -2, 2, 3, 4, 5))
    # A row of inputs per choice, so that the right one shares no more numbers than the others.
    inputs = rng.integers(1, 10, (4, 3)) / 10
    inputs[1, rng.integers(3)] *= -1
    inputs[2] *= -1
    inputs[3, rng.integers(3)] += 1
    right, mixed, opposite, too_large = (f"${format_latex(grad_z * row)}$" for row in inputs)
    return _create_question(
        rng,
        localize_text(
            r"A neuron's $n = 3$ inputs come from a sigmoid layer. For one example "
            r"$\partial J / \partial z = {grad}$. Which vector can be the gradient of "
            r"$J$ with respect to its weights?",
            r"Neuron ma $n = 3$ wejścia, które pochodzą z warstwy sigmoidalnej. Dla jednego przykładu "
            r"$\partial J / \partial z = {grad}$. Który wektor może być gradientem $J$ względem jego wag?",
            grad=format_latex(grad_z),
        ),
        format_equations(
            r"\frac{\partial J}{\partial w_i} = \frac{\partial J}{\partial z}\,x_i, \qquad 0 < x_i < 1"
        )
        + localize_text(
            "\n\nSo every component lies between $0$ and ${grad}$.",
            "\n\nKażda składowa leży więc między $0$ a ${grad}$.",
            grad=format_latex(grad_z),
        ),
        Choice(right),
        _create_wrong_choice(
            mixed,
            "Mixed signs need inputs of both signs, which tanh gives and the sigmoid does not.",
            "Różne znaki wymagają wejść obu znaków. Daje je tanh, ale nie sigmoida.",
        ),
        _create_wrong_choice(
            opposite,
            "These are the signs of the step, which is opposite to the gradient.",
            "To znaki kroku, który jest przeciwny do gradientu.",
        ),
        _create_wrong_choice(
            too_large,
            "One component needs an input above 1, which the sigmoid never gives.",
            "Jedna składowa wymaga wejścia większego od 1, a takiego sigmoida nie daje.",
        ),
    )


def generate_dead_neuron_question(rng: Generator) -> ChoiceQuestion:
    x = np.sort(rng.choice(np.arange(2.0, 10), 4, replace=False))
    w = sample_values(rng, (2, 4), 4) * [rng.choice([-1, 1]), 1, -1, 1]
    # The neuron's z is 0 at its kink, and positive on the side that the sign of w gives.
    kinks = np.array([x[-1] + 0.5 if w[0] > 0 else x[0] - 0.5, x[-1] - 0.5, x[0] + 0.5, x[0] - 0.5])
    b = -w * kinks
    dead, last_active, first_active, always_active = (
        rf"$w = {format_latex(weight)}$, $b = {format_latex(bias)}$"
        for weight, bias in zip(w, b, strict=True)
    )
    active_once = Text(
        "It has $z > 0$ for $x = {x}$, and one example is enough to give it a gradient.",
        "Ma $z > 0$ dla $x = {x}$, a jeden przykład wystarcza, by dostał gradient.",
    )
    return _create_question(
        rng,
        localize_text(
            "A training set has $N = 4$ examples, with the inputs $x = {x}$. Which ReLU neuron is dead?",
            "Zbiór uczący ma $N = 4$ przykłady o wejściach $x = {x}$. Który neuron ReLU jest martwy?",
            x=format_latex(x),
        ),
        localize_text(
            "A dead neuron has the slope 0 for every training example. For {neuron}:\n\n",
            "Martwy neuron ma pochodną 0 dla każdego przykładu uczącego. Dla {neuron}:\n\n",
            neuron=dead,
        )
        + format_equations(f"z = wx + b = {format_latex(w[0] * x + b[0])}"),
        Choice(dead),
        Choice(last_active, active_once(x=format_latex(x[-1]))),
        Choice(first_active, active_once(x=format_latex(x[0]))),
        _create_wrong_choice(
            always_active,
            "A negative bias is not enough: this neuron has $z > 0$ for every example.",
            "Ujemny wyraz wolny nie wystarcza: ten neuron ma $z > 0$ dla każdego przykładu.",
        ),
    )


def generate_leaky_relu_revival_question(rng: Generator) -> ChoiceQuestion:
    alpha, z = sample_values(rng, (0.01, 0.02, 0.05, 0.1, 0.2)), sample_values(rng, (-5, -4, -3, -2))
    grad_a, rate = sample_values(rng, (-4, -3, -2, 2, 3, 4)), sample_values(rng, (0.5, 2))

    def describe_change(change: float) -> str:
        text = (
            Text("It rises by ${size}$.", "Rośnie o ${size}$.")
            if change > 0
            else Text("It falls by ${size}$.", "Maleje o ${size}$.")
        )
        return text(size=format_latex(abs(change)))

    step = -rate * grad_a * alpha
    return _create_question(
        rng,
        localize_text(
            r"A Leaky ReLU neuron with $\alpha = {alpha}$ has $z = {z}$ and "
            r"$\partial J / \partial a = {grad}$. "
            r"What happens to its bias in one step of gradient descent with $\eta = {rate}$?",
            r"Neuron Leaky ReLU z $\alpha = {alpha}$ ma $z = {z}$ i "
            r"$\partial J / \partial a = {grad}$. Co dzieje "
            r"się z jego wyrazem wolnym w jednym kroku algorytmu gradientowego z $\eta = {rate}$?",
            alpha=format_latex(alpha),
            z=format_latex(z),
            grad=format_latex(grad_a),
            rate=format_latex(rate),
        ),
        format_equations(
            rf"\Delta b = -\eta\,\frac{{\partial J}}{{\partial a}}\,\alpha = -{format_latex(rate)} \cdot "
            rf"{format_factor(grad_a)} \cdot {format_latex(alpha)} = {format_latex(step)}"
        ),
        Choice(describe_change(step)),
        Choice(describe_change(-step), mistakes.ASCENT()),
        Choice(describe_change(step / alpha), mistakes.MISSING_ALPHA()),
        Choice(localize_text("It does not change.", "Nie zmienia się."), mistakes.RELU_FOR_LEAKY_RELU()),
    )


def generate_linear_capacity_question(rng: Generator) -> ChoiceQuestion:
    depth, width = int(rng.integers(2, 10)), int(sample_values(rng, (8, 16, 32, 64)))
    (c1, c2, c3, c4), (d1, d2, d3, d4) = rng.integers(2, 10, (2, 4))
    return _create_question(
        rng,
        localize_text(
            "A network has $n = 2$ inputs, {depth} hidden layers of {width} neurons and $m = 1$ output. "
            "Every activation is linear. Which function can it compute exactly?",
            "Sieć ma $n = 2$ wejścia i $m = 1$ wyjście. Liczba warstw ukrytych to {depth}, "
            "a ich szerokość to {width}. "
            "Wszystkie funkcje aktywacji są liniowe. Którą funkcję może obliczać dokładnie?",
            depth=depth,
            width=width,
        ),
        localize_text(
            "Linear layers compose to one affine map, $w_1 x_1 + w_2 x_2 + b$, whatever their number.",
            "Złożenie dowolnej liczby warstw liniowych to jedno przekształcenie "
            "afiniczne, $w_1 x_1 + w_2 x_2 + b$.",
        ),
        Choice(rf"${c1}\,(x_1 - x_2) + {d1}$"),
        _create_wrong_choice(
            rf"${c2}\,x_1 x_2 + {d2}$",
            "Layers multiply inputs by weights, never by each other.",
            "Warstwy mnożą wejścia przez wagi, nigdy przez siebie nawzajem.",
        ),
        _create_wrong_choice(
            rf"${c3}\,|x_1 - x_2| + {d3}$",
            "The absolute value has a kink, which needs a nonlinearity such as ReLU.",
            "Wartość bezwzględna ma załamanie, a to wymaga nieliniowości, np. ReLU.",
        ),
        _create_wrong_choice(
            rf"${c4}\,(x_1 - x_2)^2 + {d4}$",
            "Stacking linear layers does not raise the degree.",
            "Składanie warstw liniowych nie podnosi stopnia wielomianu.",
        ),
    )


def generate_softmax_shift_question(rng: Generator) -> ChoiceQuestion:
    z, shift = rng.choice(np.arange(-3.0, 6), 3, replace=False), sample_values(rng, (-3, -2, 2, 3, 4))
    same, scaled, negated, partly_shifted = (
        f"${format_latex(logits)}$" for logits in (z + shift, abs(shift) * z, -z, z + shift * (z == z.max()))
    )
    return _create_question(
        rng,
        localize_text(
            "Which logits give the same softmax outputs as $z = {z}$?",
            "Które logity dają te same wyjścia funkcji softmax co $z = {z}$?",
            z=format_latex(z),
        ),
        localize_text(
            "Adding $c = {shift}$ to every logit changes nothing:\n\n",
            "Dodanie $c = {shift}$ do każdego logitu niczego nie zmienia:\n\n",
            shift=format_latex(shift),
        )
        + format_equations(
            r"\frac{e^{z_i + c}}{\sum_j e^{z_j + c}} = \frac{e^c\,e^{z_i}}{e^c \sum_j e^{z_j}} = p_i"
        ),
        Choice(same),
        _create_wrong_choice(
            scaled,
            "Scaling the logits scales their differences, like a change of temperature.",
            "Mnożenie logitów zmienia różnice między nimi, tak jak zmiana temperatury.",
        ),
        _create_wrong_choice(
            negated,
            "Negating the logits reverses the order of the classes.",
            "Zmiana znaku logitów odwraca kolejność klas.",
        ),
        _create_wrong_choice(
            partly_shifted,
            "Only one logit is shifted, so the differences change.",
            "Przesunięto tylko jeden logit, więc różnice się zmieniają.",
        ),
    )
