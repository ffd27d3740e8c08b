"""The exercise `collapse_layers`."""

import numpy as np

from actlab.affine import collapse_layers
from actlab.language import Text
from autograder.exercise import Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    # Square matrices first: with them a wrong order gives wrong values instead of an exception.
    square = [[1.0, 2.0], [0.0, -1.0]], [1.0, -2.0], [[3.0, 1.0], [-1.0, 2.0]], [0.5, 4.0]
    for arrays in (
        square,
        ([[2.0]], [1.0], [[3.0]], [-4.0]),
        ([[1, 2], [3, 4]], [1, -1], [[2], [-3]], [5]),
        ([[1, -2]], [3, 1], [[0.5], [0.25]], [1]),
    ):
        yield Case(tuple(map(np.array, arrays)))
    for input_count, hidden_count, output_count in (
        (3, 3, 3),
        (2, 4, 3),
        (3, 1, 2),
        (1, 5, 1),
        rng.integers(2, 8, 3),
    ):
        shapes = (input_count, hidden_count), hidden_count, (hidden_count, output_count), output_count
        yield Case(tuple(rng.normal(0, 2, shape).round(2) for shape in shapes))
    yield Case(tuple(rng.normal(0, 2, shape) for shape in ((3, 2), 2, (2, 4), 4)), strided=True)


MISTAKES = [
    Mistake(
        "bias_skips_second_layer",
        Text(
            "Your bias is b1 + b2. But b1 is added before the second layer, so it gets multiplied by w2 too.",
            "Twój wyraz wolny to b1 + b2. Tymczasem b1 dodaje się przed drugą warstwą, "
            "więc także jego mnożymy przez w2.",
        ),
        [lambda w1, b1, w2, b2: (w1 @ w2, b1 + b2)],
    ),
    Mistake(
        "bias_dropped",
        Text(
            "Your weights are right, but a bias is missing. Put x = 0 through both layers: "
            "what comes out is the new bias, and it depends on both b1 and b2.",
            "Wagi się zgadzają, ale brakuje jednego z wyrazów wolnych. Przepuść x = 0 przez obie warstwy: "
            "wynik to nowy wyraz wolny, który zależy i od b1, i od b2.",
        ),
        [
            lambda w1, b1, w2, b2: (w1 @ w2, b2),
            lambda w1, b1, w2, b2: (w1 @ w2, b1),
            lambda w1, b1, w2, b2: (w1 @ w2, b1 @ w2),
        ],
    ),
    Mistake(
        "second_bias_multiplied",
        Text(
            "Your function multiplies b2. It is added last, so nothing multiplies it.",
            "Twoja funkcja mnoży b2. Ten wyraz dodaje się na samym końcu, więc nic go już nie mnoży.",
        ),
        [
            lambda w1, b1, w2, b2: (w1 @ w2, (b1 + b2) @ w2),
            lambda w1, b1, w2, b2: (w1 @ w2, b1 @ w2 + b2 @ w2),
            lambda w1, b1, w2, b2: (w1 @ w2, b1 + b2 @ w2),
            lambda w1, b1, w2, b2: (w1 @ w2, b1 * b2),
            lambda w1, b1, w2, b2: (w1 @ w2, b1 @ b2),
        ],
    ),
    Mistake(
        "bias_through_first_layer",
        Text(
            "Your function multiplies b1 by w1. But b1 is added after w1 has acted: "
            "which weights does it still have to pass through?",
            "Twoja funkcja mnoży b1 przez w1. Tymczasem b1 dodaje się już po mnożeniu przez w1. "
            "Przez które wagi musi jeszcze przejść?",
        ),
        [lambda w1, b1, w2, b2: (w1 @ w2, b1 @ w1 + b2), lambda w1, b1, w2, b2: (w1 @ w2, b1 @ w1 @ w2 + b2)],
    ),
    Mistake(
        "reversed_product",
        Text(
            "A matrix product is in the wrong order. Here examples are rows, so a layer is x @ w: "
            "whatever comes earlier in the network stands on the left.",
            "Czynniki iloczynu macierzy stoją w złej kolejności. Przykłady są tu wierszami, więc warstwa to "
            "x @ w: to, co w sieci jest wcześniej, stoi po lewej stronie.",
        ),
        [
            lambda w1, b1, w2, b2: (w2 @ w1, w2 @ b1 + b2),
            lambda w1, b1, w2, b2: (w2 @ w1, b1 @ w2 + b2),
            lambda w1, b1, w2, b2: (w1 @ w2, w2 @ b1 + b2),
        ],
    ),
    Mistake(
        "elementwise_product",
        Text(
            "Your function multiplies element by element, with `*`. Layers need the matrix product, `@`.",
            "Twoja funkcja mnoży element po elemencie, operatorem `*`. "
            "Warstwy wymagają iloczynu macierzy, `@`.",
        ),
        [
            lambda w1, b1, w2, b2: (w1 * w2, b1 * w2 + b2),
            lambda w1, b1, w2, b2: (w1 * w2, b1 @ w2 + b2),
            lambda w1, b1, w2, b2: (w1 @ w2, b1 * w2 + b2),
        ],
    ),
    Mistake(
        "weights_added",
        Text(
            "Your function adds the weights. The second layer acts on the output of the first, "
            "so their weights multiply.",
            "Twoja funkcja dodaje wagi. Druga warstwa działa na wyjściu pierwszej, więc ich wagi się mnożą.",
        ),
        [lambda w1, b1, w2, b2: (w1 + w2, b1 + b2), lambda w1, b1, w2, b2: (w1 + w2, b1 @ w2 + b2)],
    ),
    Mistake(
        "not_the_pair",
        Text(
            "Return both parts, the weights first and the bias second: `return w, b`.",
            "Zwróć obie części, najpierw wagi, a potem wyraz wolny: `return w, b`.",
        ),
        [lambda *layers: collapse_layers(*layers)[::-1], lambda *layers: collapse_layers(*layers)[0]],
    ),
]


EXERCISES = [Exercise("collapse_layers", collapse_layers, generate_cases, MISTAKES)]
