"""The exercise `pre_activation`."""

import numpy as np

from actlab.activations import relu, sigmoid, tanh
from actlab.basics import pre_activation
from actlab.language import Text
from autograder.exercise import Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    x, w = np.array([[2.0, -1.0], [0.0, 3.0], [1.0, 1.0]]), np.array([0.5, 1.5])
    yield Case((x, w, 1.0))
    yield Case((x[:1], w, 1.0))
    # With a square matrix, swapping rows and columns raises no exception.
    yield Case((x[:2], w, -2.5))
    yield Case((x[:, :1], w[:1], -0.25))
    yield Case((x, w, 0.0))
    yield Case((x.astype(np.int64), w, 0.25))
    yield Case((x.astype(np.int64), np.array([2, -3], dtype=np.int64), 0.5))
    for example_count, input_count in ((2, 5), (4, 4), (rng.integers(6, 12), 3)):
        yield Case(
            (
                rng.normal(0, 3, (example_count, input_count)),
                rng.normal(0, 2, input_count),
                float(rng.normal(0, 2)),
            )
        )


MISTAKES = (
    Mistake(
        "bias_missing",
        Text(
            "The weighted sum is right, but the bias `b` is never added.",
            "Suma ważona się zgadza, ale brakuje w niej wyrazu wolnego `b`.",
        ),
        [lambda x, w, b: x @ w],
    ),
    Mistake(
        "bias_subtracted",
        Text(
            "The bias is subtracted, as some books do with a threshold. Equation (1) adds it.",
            "Wyraz wolny jest odejmowany, jak próg w niektórych książkach. We wzorze (1) się go dodaje.",
        ),
        [lambda x, w, b: x @ w - b],
    ),
    Mistake(
        "bias_inside_sum",
        Text(
            "The bias is inside the sum, so it counts once for every input. Add it once, after summing.",
            "Wyraz wolny znalazł się wewnątrz sumy, więc liczy się raz dla każdego wejścia. Dodaj go "
            "jeden raz, po zsumowaniu.",
        ),
        [lambda x, w, b: (x * w + b).sum(axis=1), lambda x, w, b: x @ (w + b), lambda x, w, b: (x + b) @ w],
    ),
    Mistake(
        "products_not_summed",
        Text(
            "`*` multiplies each input by its weight, but adds nothing up. Each row must become one number.",
            "Operator `*` mnoży każde wejście przez jego wagę, ale niczego nie sumuje. Z każdego wiersza "
            "ma powstać jedna liczba.",
        ),
        [lambda x, w, b: x * w + b],
    ),
    Mistake(
        "examples_summed_together",
        Text(
            "The sum runs over the whole table, so all the examples merge into one number. Sum each row "
            "on its own.",
            "Suma obejmuje całą tabelę, więc wszystkie przykłady zlewają się w jedną liczbę. Zsumuj każdy "
            "wiersz osobno.",
        ),
        [lambda x, w, b: (x * w).sum() + b, lambda x, w, b: (x @ w + b).sum()],
    ),
    Mistake(
        "summed_down_columns",
        Text(
            "The sum runs down the columns, across examples. Each example is a row, so sum along the rows. "
            "With `@` the order matters: the table comes first.",
            "Suma biegnie w dół kolumn, czyli po przykładach. Przykład to wiersz, więc sumuj wzdłuż "
            "wierszy. Przy `@` liczy się kolejność: najpierw tabela.",
        ),
        [lambda x, w, b: (x * w).sum(axis=0) + b, lambda x, w, b: w @ x + b],
    ),
    Mistake(
        "rows_taken_for_inputs",
        Text(
            "`x[0]` is the first row, a whole example, and not the input x₁. The inputs are the columns, and "
            "there can be any number of them.",
            "`x[0]` to pierwszy wiersz, czyli cały przykład, a nie wejście x₁. Wejścia to kolumny i może ich "
            "być dowolnie wiele.",
        ),
        [
            lambda x, w, b: x[0] * w[0] + x[1] * w[1] + b,
            lambda x, w, b: sum(x[i] * w[i] for i in range(len(w))) + b,
        ],
    ),
    Mistake(
        "two_inputs_only",
        Text(
            "This works for exactly two inputs, as in the example. A neuron can have any number of them.",
            "To działa tylko dla dwóch wejść, jak w przykładzie. Neuron może ich mieć dowolnie wiele.",
        ),
        [lambda x, w, b: x[:, 0] * w[0] + x[:, 1] * w[1] + b],
    ),
    Mistake(
        "inputs_averaged",
        Text(
            "The weighted inputs are averaged. Equation (1) sums them, with no division.",
            "Ważone wejścia są uśredniane. We wzorze (1) się je sumuje, bez dzielenia.",
        ),
        [lambda x, w, b: (x * w).mean(axis=1) + b],
    ),
    Mistake(
        "activation_applied",
        Text(
            "This is already the output a = φ(z) of equation (2). Return z, from before the activation.",
            "To już wyjście a = φ(z) ze wzoru (2). Zwróć z, czyli wartość sprzed funkcji aktywacji.",
        ),
        [lambda x, w, b, phi=phi: phi(x @ w + b) for phi in (sigmoid, tanh, relu)],
    ),
)

EXERCISES = [Exercise("pre_activation", pre_activation, generate_cases, MISTAKES)]
