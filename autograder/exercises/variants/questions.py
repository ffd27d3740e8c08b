"""Questions of understanding about a student's own function or network.

Each is answered by a function of a parameter, so the example that a failed check shows is not the answer.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import sympy

from actlab.language import Text
from autograder.exercise import Case, Cases
from autograder.exercises.variants.elementwise import ComposedActivation
from autograder.exercises.variants.expression import Z, render_latex
from autograder.exercises.variants.seeding import SeededChoices
from autograder.exercises.variants.softmax import SoftmaxVariant
from autograder.exercises.variants.task import DerivedMistake, Task, create_task

QUESTION_PARAMETERS = {
    2: ["margin"],
    3: ["fraction"],
    4: ["low", "high"],
    5: ["x"],
    6: ["t"],
    7: ["p"],
    9: ["std"],
    10: ["gap"],
}
_HALVES = (0.5, 1.5, 2.0, 2.5, 3.0)
# By chapter: the statement, the working, and the code of the limit of |u|.
_SATURATION_QUESTIONS = {
    2: (
        Text(
            "Your activation contains $\\sigma({argument})$. Outside one interval of z, that sigmoid is "
            "saturated: it is closer than `margin` to 0 or to 1.",
            "Twoja funkcja zawiera $\\sigma({argument})$. Poza pewnym przedziałem z ta sigmoida jest "
            "nasycona: różni się od 0 lub od 1 o mniej niż `margin`.",
        ),
        r"\sigma(u) = 1 - \mathrm{margin} \iff u = \ln\frac{1 - \mathrm{margin}}{\mathrm{margin}}",
        "np.log((1 - margin) / margin)",
    ),
    3: (
        Text(
            "Your activation contains $\\tanh({argument})$. Outside one interval of z, it is saturated: the "
            "magnitude of its slope is less than `fraction` of its greatest.",
            "Twoja funkcja zawiera $\\tanh({argument})$. Poza pewnym przedziałem z jest on nasycony: moduł "
            "jego nachylenia jest mniejszy niż `fraction` razy moduł największy.",
        ),
        r"1 - \tanh^2 u = \mathrm{fraction} \iff |u| = \operatorname{artanh}\sqrt{1 - \mathrm{fraction}}",
        "np.arctanh(np.sqrt(1 - fraction))",
    ),
    10: (
        Text(
            "Your activation contains $\\operatorname{{softplus}}({argument})$. Outside one interval of z, "
            "it differs by less than `gap` from the ReLU of the same argument.",
            "Twoja funkcja zawiera $\\operatorname{{softplus}}({argument})$. Poza pewnym przedziałem z różni "
            "się on od ReLU tego samego argumentu o mniej niż `gap`.",
        ),
        r"\ln(1 + e^{-|u|}) = \mathrm{gap} \iff |u| = -\ln(e^{\mathrm{gap}} - 1)",
        "-np.log(np.expm1(gap))",
    ),
}
_BIAS_IGNORED = Text(
    "The bias, which shifts the argument, is left out.", "Pominięto wyraz wolny, który przesuwa argument."
)


def create_question(
    choices: SeededChoices, chapter: int, activation: ComposedActivation | SoftmaxVariant
) -> Task:
    if isinstance(activation, SoftmaxVariant):
        return _create_logit_increment_task(choices, activation)
    if chapter in _SATURATION_QUESTIONS:
        return _create_saturation_task(chapter, activation)
    if chapter == 4:
        return _create_dead_neurons_task(choices)
    if chapter == 6:
        return _create_collapsed_layers_task(choices)
    return (_create_chain_gradient_task if chapter == 5 else _create_signal_growth_task)(
        choices, float(activation.alpha)
    )


def _create_question_task(
    chapter: int,
    body: Sequence[str],
    mistakes: Mapping[str, tuple[Text, str, str]],
    cases: Callable[[np.random.Generator], Cases],
    render_statement: Callable[[], str],
    render_working: Callable[[], str],
) -> Task:
    """Each of `mistakes` is a message, a fragment of `body`, and the code that replaces that fragment."""
    derived_mistakes = [
        DerivedMistake(id, message, [partial(_replace_fragment, body, old, new)])
        for id, (message, old, new) in mistakes.items()
    ]
    parameters = QUESTION_PARAMETERS[chapter]
    return create_task(
        f"question_{chapter}", parameters, body, cases, derived_mistakes, render_statement, render_working
    )


def _replace_fragment(body: Sequence[str], old: str, new: str) -> list[str]:
    return [line.replace(old, new) for line in body]


def _generate_scalar_cases(values: Sequence[float], rng: np.random.Generator) -> Cases:
    for value in (*values, *rng.uniform(min(values), max(values), 6)):
        yield Case((float(value),))


def _choose_numbers(choices: SeededChoices, count: int, magnitudes: Sequence[float] = _HALVES) -> list[float]:
    return [choices.choose_sign() * choices.choose_item(magnitudes) for _ in range(count)]


def _create_saturation_task(chapter: int, activation: ComposedActivation) -> Task:
    statement, equation, limit_code = _SATURATION_QUESTIONS[chapter]
    argument = activation.first_argument
    scale, shift = float(argument.coeff(Z)), float(argument.coeff(Z, 0))
    instruction = Text(
        " `question_{chapter}({parameter})` returns that interval's ends as a tuple `(low, high)`, for a "
        "number `{parameter}` between 0 and 0.5.",
        " Funkcja `question_{chapter}({parameter})` ma zwracać końce tego przedziału jako krotkę `(low, "
        "high)`, dla liczby `{parameter}` między 0 a 0,5.",
    )
    working = Text(
        "With $u = {argument}$: $${equation}.$$ By symmetry the ends are at ±|u|. Solve for z, and sort "
        "them.",
        "Dla $u = {argument}$: $${equation}.$$ Z symetrii końce leżą w ±|u|. Wyznaczamy z i porządkujemy "
        "wyniki.",
    )
    return _create_question_task(
        chapter,
        [
            f"limit = {limit_code}",
            f"scale, shift = {scale}, {shift}",
            "ends = (-limit - shift) / scale, (limit - shift) / scale",
            "return min(ends), max(ends)",
        ],
        {
            "argument_for_input": (
                Text(
                    "This is the interval of the part's argument. Solve for z, using its scale and shift.",
                    "To przedział argumentu tego składnika. Wyznacz z, uwzględniając skalę i przesunięcie.",
                ),
                f"{scale}, {shift}",
                "1, 0",
            ),
            "bias_ignored": (_BIAS_IGNORED, " - shift", ""),
            "shift_sign": (
                Text(
                    "The shift has the wrong sign: az + b = u gives z = (u − b) / a.",
                    "Przesunięcie ma zły znak: z równania az + b = u wynika z = (u − b) / a.",
                ),
                "- shift",
                "+ shift",
            ),
            "ends_swapped": (
                Text(
                    "The ends are in the wrong order. A negative scale reverses an inequality.",
                    "Końce są w złej kolejności. Ujemna skala odwraca nierówność.",
                ),
                "min(ends), max(ends)",
                "max(ends), min(ends)",
            ),
        },
        partial(_generate_scalar_cases, (0.1, 0.01, 0.4)),
        lambda: (
            statement(argument=render_latex(argument))
            + instruction(chapter=chapter, parameter=QUESTION_PARAMETERS[chapter][0])
        ),
        lambda: working(argument=render_latex(argument), equation=equation),
    )


def _create_dead_neurons_task(choices: SeededChoices) -> Task:
    signs = choices.choose_distinct_items([(1, -1), (-1, 1), (1, 1), (-1, -1), (1, -1), (-1, -1)], 6)
    weights = [[sign * choices.choose_item((1, 2, 3, 4)) for sign in row] for row in signs]
    # No sum of integers cancels a half, so the fixed cases have no ties.
    biases = [-choices.choose_item((0.5, 1.5, 2.5, 3.5, 4.5)) for _ in signs]

    def generate_cases(rng: np.random.Generator) -> Cases:
        for low in range(-4, 4):
            for width in (1, 3):
                yield Case((float(low), float(low + width)))
        for low in np.arange(-4.99, 5, 0.25):
            yield Case((float(low), float(low + rng.uniform(0.005, 0.5))))

    statement = Text(
        "Your layer has six ReLU neurons. Neuron i computes ReLU(W[i] · x + b[i]), with\n\n"
        "```python\nW = np.array({weights})\nb = np.array({biases})\n```\n\n"
        "Each of the two inputs can be any number from `low` to `high`. `question_4(low, high)` returns an "
        "array of six booleans: whether each neuron is dead, so gives 0 for every such input.",
        "Twoja warstwa ma sześć neuronów ReLU. Neuron i oblicza ReLU(W[i] · x + b[i]), gdzie\n\n"
        "```python\nW = np.array({weights})\nb = np.array({biases})\n```\n\n"
        "Każde z dwóch wejść może być dowolną liczbą od `low` do `high`. Funkcja `question_4(low, high)` ma "
        "zwracać tablicę sześciu wartości logicznych: czy dany neuron jest martwy, czyli daje 0 dla każdego "
        "takiego wejścia.",
    )
    return _create_question_task(
        4,
        [
            f"W = np.array({weights})",
            f"b = np.array({biases})",
            "largest = np.maximum(W * low, W * high).sum(axis=1) + b",
            "return largest <= 0",
        ],
        {
            "alive_for_dead": (
                Text("True marks the living neurons here.", "Wartość True oznacza u ciebie neurony żywe."),
                "<= 0",
                "> 0",
            ),
            "one_corner": (
                Text(
                    "Only the input (high, high) is tried. A negative weight gives the most at `low`.",
                    "Sprawdzasz tylko wejście (high, high). Ujemna waga daje najwięcej dla `low`.",
                ),
                "np.maximum(W * low, W * high)",
                "(W * high)",
            ),
            "any_for_all": (
                Text(
                    "These neurons give 0 for some input. A dead one gives 0 for every input.",
                    "Te neurony dają 0 dla pewnego wejścia. Martwy neuron daje 0 dla każdego.",
                ),
                "np.maximum",
                "np.minimum",
            ),
            "bias_ignored": (_BIAS_IGNORED, " + b", ""),
        },
        generate_cases,
        lambda: statement(weights=weights, biases=biases),
        Text(
            "A neuron is dead if its largest pre-activation is at most 0. Each term is largest at `high` for "
            "a positive weight, and at `low` for a negative one.",
            "Neuron jest martwy, gdy jego największe pobudzenie nie przekracza 0. Każdy składnik jest "
            "największy dla `high` przy wadze dodatniej, a dla `low` przy ujemnej.",
        ),
    )


def _create_chain_gradient_task(choices: SeededChoices, alpha: float) -> Task:
    magnitudes = [choices.choose_item((1.25, 1.5, 2.0, 2.5, 3.0)) for _ in range(3)]
    weights = [choices.choose_sign() * magnitudes[0], -magnitudes[1], choices.choose_sign() * magnitudes[2]]
    biases = _choose_numbers(choices, 3, (0.25, 0.5, 1.0, 1.5))

    def is_differentiable_at(a: float) -> bool:
        for weight, bias in zip(weights, biases, strict=True):
            z = weight * a + bias
            if abs(z) < 1e-9:
                return False
            a = max(z, alpha * z)
        return True

    def generate_cases(rng: np.random.Generator) -> Cases:
        cases = _generate_scalar_cases((0.73, -1.37, 0.11, -0.13, 3.19, -3.07, 9.7, -9.7), rng)
        yield from (case for case in cases if is_differentiable_at(*case.arguments))

    statement = Text(
        "Your network is a chain of three Leaky ReLU neurons with α = {alpha}. Each computes "
        "LReLU(w · a + b) from the previous output a, and the first from x. In order,\n\n"
        "```python\nweights = {weights}\nbiases = {biases}\n```\n\n"
        "How much of a gradient gets through? `question_5(x)` returns the derivative of the last output with "
        "respect to the number `x`.",
        "Twoja sieć to łańcuch trzech neuronów Leaky ReLU z α = {alpha}. Każdy oblicza LReLU(w · a + b) "
        "z poprzedniego wyjścia a, pierwszy zaś z x. Kolejno\n\n"
        "```python\nweights = {weights}\nbiases = {biases}\n```\n\n"
        "Jaka część gradientu przez nią przechodzi? Funkcja `question_5(x)` ma zwracać pochodną ostatniego "
        "wyjścia względem liczby `x`.",
    )
    return _create_question_task(
        5,
        [
            "a, gradient = x, 1.0",
            f"for w, b in zip({weights}, {biases}):",
            "    z = w * a + b",
            f"    slope = 1.0 if z > 0 else {alpha}",
            "    a, gradient = slope * z, gradient * slope * w",
            "return gradient",
        ],
        {
            "inner_derivative_missing": (
                Text(
                    "The weights are missing: each neuron multiplies the gradient by its slope and its "
                    "weight.",
                    "Brakuje wag: każdy neuron mnoży gradient przez swoje nachylenie i przez swoją wagę.",
                ),
                "slope * w",
                "slope",
            ),
            "branch_from_input": (
                Text(
                    "Each slope is chosen by the sign of x. It depends on that neuron's own pre-activation.",
                    "Każde nachylenie wybierasz według znaku x, a zależy ono od pobudzenia danego neuronu.",
                ),
                "if z > 0",
                "if x > 0",
            ),
        },
        generate_cases,
        lambda: statement(alpha=alpha, weights=weights, biases=biases),
        Text(
            "By the chain rule, each neuron contributes its weight times its slope: 1 if its pre-activation "
            "is positive, and α otherwise.",
            "Zgodnie z regułą łańcuchową każdy neuron wnosi swoją wagę razy nachylenie: 1 przy pobudzeniu "
            "dodatnim, a α w przeciwnym razie.",
        ),
    )


def _create_collapsed_layers_task(choices: SeededChoices) -> Task:
    first, first_bias, middle, middle_bias, last, last_bias = (
        [int(number) for number in _choose_numbers(choices, count, (1, 2, 3, 4))]
        for count in (2, 2, 4, 2, 2, 1)
    )
    entries: list[Any] = list(middle)
    entries[choices.choose_item(range(4))] = sympy.Symbol("t")
    layers = [
        f"W1, b1 = np.array({first}), np.array({first_bias})",
        f"W2, b2 = np.array({[entries[:2], entries[2:]]}), np.array({middle_bias})",
        f"W3, b3 = np.array({last}), {last_bias[0]}",
    ]
    statement = Text(
        "Your network has three linear layers, `y = W3 @ (W2 @ (W1 * x + b1) + b2) + b3`, where one weight "
        "is the number `t`:\n\n```python\n{layers}\n```\n\nIt collapses into one neuron, y = w · x + b. "
        "`question_6(t)` returns the tuple `(w, b)`.",
        "Twoja sieć ma trzy warstwy liniowe, `y = W3 @ (W2 @ (W1 * x + b1) + b2) + b3`, a jedną z wag jest "
        "liczba `t`:\n\n```python\n{layers}\n```\n\nSieć redukuje się do jednego neuronu, y = w · x + b. "
        "Funkcja `question_6(t)` ma zwracać krotkę `(w, b)`.",
    )
    bias_message = Text(
        "Each bias is also multiplied by the weights of all the layers after it.",
        "Każdy wyraz wolny jest jeszcze mnożony przez wagi wszystkich dalszych warstw.",
    )
    return _create_question_task(
        6,
        [*layers, "return W3 @ W2 @ W1, W3 @ (W2 @ b1 + b2) + b3"],
        {
            "biases_added": (bias_message, "W3 @ (W2 @ b1 + b2)", "b1.sum() + b2.sum()"),
            "first_bias_not_multiplied": (bias_message, "W2 @ b1", "b1"),
            "bias_ignored": (_BIAS_IGNORED, "W3 @ (W2 @ b1 + b2) + ", ""),
        },
        partial(_generate_scalar_cases, (1.0, 0.0, -2.5, 4.0)),
        lambda: statement(layers="\n".join(layers)),
        Text(
            "Multiplying out gives w = W3 W2 W1. The bias is the output for x = 0.",
            "Po wymnożeniu w = W3 W2 W1. Wyraz wolny to wyjście dla x = 0.",
        ),
    )


def _create_logit_increment_task(choices: SeededChoices, softmax: SoftmaxVariant) -> Task:
    logits, temperature = _choose_numbers(choices, 4), float(softmax.temperature)
    statement = Text(
        "A classifier computes the ordinary softmax(z / T), with your T = {temperature} and the logits "
        "`z = {logits}`. What must be added to the first logit for its probability to become `p`? "
        "`question_7(p)` returns that number.",
        "Klasyfikator oblicza zwykły softmax(z / T), z twoim T = {temperature} i logitami `z = {logits}`. "
        "Ile trzeba dodać do pierwszego logitu, aby jego prawdopodobieństwo wyniosło `p`? Funkcja "
        "`question_7(p)` ma zwracać tę liczbę.",
    )
    return _create_question_task(
        7,
        [
            f"z, T = np.array({logits}), {temperature}",
            "others = np.exp(z[1:] / T).sum()",
            "return T * np.log(others * p / (1 - p)) - z[0]",
        ],
        {
            "temperature_ignored": (
                Text("The temperature is left out.", "Pominięto temperaturę."),
                f"), {temperature}",
                "), 1",
            ),
            "logit_for_increment": (
                Text(
                    "This is the new logit. The question asks what to add to the present one.",
                    "To nowy logit, a pytanie dotyczy tego, ile dodać do obecnego.",
                ),
                " - z[0]",
                "",
            ),
            "denominator_fixed": (
                Text(
                    "Raising a logit raises the denominator too, so the odds p / (1 − p) appear, not p "
                    "alone.",
                    "Wzrost logitu zwiększa też mianownik, więc we wzorze pojawia się p / (1 − p), a nie "
                    "samo p.",
                ),
                "others * p / (1 - p)",
                "np.exp(z / T).sum() * p",
            ),
        },
        partial(_generate_scalar_cases, (0.5, 0.05, 0.99)),
        lambda: statement(temperature=temperature, logits=logits),
        Text(
            "Let S be the sum of the other exponentials, and E the first. Then p = E / (E + S) gives "
            "E = S · p / (1 − p), so the new logit is T ln E.",
            "Niech S będzie sumą pozostałych składników mianownika, a E pierwszym. Z p = E / (E + S) wynika "
            "E = S · p / (1 − p), więc nowy logit to T ln E.",
        ),
    )


def _create_signal_growth_task(choices: SeededChoices, alpha: float) -> Task:
    widths = choices.choose_distinct_items(range(10, 130, 5), 4)
    statement = Text(
        "Your network has {inputs} inputs and three layers, of {widths} neurons. The first is ReLU, the "
        "second Leaky ReLU with α = {alpha}, and the third linear. Its weights are independent and normal, "
        "with mean 0 and standard deviation `std`, and its biases are 0. `question_9(std)` returns the "
        "factor by which the network multiplies the signal's expected mean square.",
        "Twoja sieć ma {inputs} wejść i trzy warstwy o liczbach neuronów {widths}. Pierwsza to ReLU, druga "
        "Leaky ReLU z α = {alpha}, a trzecia jest liniowa. Wagi są niezależne i mają rozkład normalny o "
        "średniej 0 i odchyleniu standardowym `std`, a wyrazy wolne są zerami. Funkcja `question_9(std)` ma "
        "zwracać czynnik, przez który sieć mnoży wartość oczekiwaną średniego kwadratu sygnału.",
    )
    shares = f"0.5 * (1 + {alpha} ** 2) / 2"
    return _create_question_task(
        9,
        [f"return np.prod({widths[:3]}) * (std**2) ** 3 * {shares}"],
        {
            "outputs_for_inputs": (
                Text(
                    "Each layer's factor has its number of inputs, not its number of neurons.",
                    "W czynniku każdej warstwy występuje liczba jej wejść, a nie liczba neuronów.",
                ),
                str(widths[:3]),
                str(widths[1:]),
            ),
            "activations_ignored": (
                Text(
                    "The activations are left out: each passes only a share of the mean square.",
                    "Pominięto funkcje aktywacji: każda przepuszcza tylko część średniego kwadratu.",
                ),
                shares,
                "1",
            ),
            "std_for_variance": (
                Text(
                    "The mean square grows with the weights' variance, which is `std` squared.",
                    "Średni kwadrat rośnie z wariancją wag, czyli z kwadratem `std`.",
                ),
                "(std**2)",
                "std",
            ),
        },
        partial(_generate_scalar_cases, (0.25, 0.1, 1.5)),
        lambda: statement(inputs=widths[0], widths=", ".join(map(str, widths[1:])), alpha=alpha),
        Text(
            "A layer with n inputs multiplies the mean square by n · std². ReLU then keeps ½ of it, Leaky "
            "ReLU (1 + α²) / 2, and a linear layer all of it.",
            "Warstwa o n wejściach mnoży średni kwadrat przez n · std². ReLU zachowuje potem ½ tej wartości, "
            "Leaky ReLU (1 + α²) / 2, a warstwa liniowa całość.",
        ),
    )
