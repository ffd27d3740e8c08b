"""The exercise `layer_forward`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from actlab import activations
from actlab.activations import Array, Function
from actlab.language import Text
from actlab.layers import layer_forward
from autograder.checking.evidence import Evidence
from autograder.exercise import AnyFunction, Case, Cases, Convention, Exercise, Mistake

COMMON_ACTIVATIONS = (activations.RELU, activations.TANH, activations.SIGMOID)


def override_last_argument(function: AnyFunction, last_argument: Function) -> AnyFunction:
    """Wrap `function` so that its last argument is always `last_argument`."""
    return lambda *arguments: function(*arguments[:-1], last_argument)


def generate_layers(
    rng: np.random.Generator,
) -> Iterator[tuple[Array, Array, Array, Array, activations.Activation]]:
    """Yield (x, w, b, grad_a, activation). With square shapes a wrong transpose gives wrong values."""
    x, w = np.array([[1.0, 2.0], [3.0, -1.0]]), np.array([[1.0, -1.0], [0.5, 2.0]])
    yield x, w, np.array([0.5, -4.0]), np.array([[1.0, 2.0], [-3.0, 0.5]]), activations.RELU
    shapes = [
        (3, 3, 3),
        (2, 3, 4),
        (1, 2, 3),
        (4, 3, 1),
        (3, 1, 2),
        (1, 1, 1),
        rng.integers(5, 12, 3).tolist(),
    ]
    layer_activations = (
        activations.TANH,
        activations.SIGMOID,
        activations.LEAKY_RELU,
        activations.LINEAR,
        activations.SILU,
        activations.TANH,
        activations.ELU,
    )
    for (n, n_in, n_out), activation in zip(shapes, layer_activations, strict=True):
        x, w, b, grad_a = (
            rng.normal(0, 1, shape).round(2) for shape in ((n, n_in), (n_in, n_out), n_out, (n, n_out))
        )
        yield x, w, b, grad_a, activation


def generate_cases(rng: np.random.Generator) -> Cases:
    for x, w, b, _, activation in generate_layers(rng):
        yield Case((x, w, b, activation.function))
    yield Case((x, w, b, activations.softmax))


def create_forward_pass(compute_z: Callable[[Array, Array, Array], Array]) -> AnyFunction:
    return lambda x, w, b, phi: (compute_z(x, w, b), phi(compute_z(x, w, b)))


def create_forward_pass_returning(compute_result: Callable[[Array, Function], Any]) -> AnyFunction:
    return lambda x, w, b, phi: compute_result(x @ w + b, phi)


def _detect_returned_cache(evidence: Evidence) -> bool:
    """Whether every call returns a pair of an array and a tuple."""
    return all(
        isinstance(value := result.call_result.value, tuple) and list(map(type, value)) == [np.ndarray, tuple]
        for result in evidence.decisive_results
    )


def _detect_activation_as_name(evidence: Evidence) -> bool:
    """Whether the answer returns nothing for any function as `phi`, but does for a name."""
    if any(result.call_result.value is not None for result in evidence.decisive_results):
        return False
    x, w, b, _ = evidence.decisive_results[0].case.arguments
    results = evidence.run_cases(Case((x, w, b, name)) for name in ("relu", "sigmoid"))
    return any(result.call_result.value is not None for result in results)


ACTIVATION_NAME = Convention(
    "activation_as_name",
    Text(
        "Your code expects the activation's name, as text. Here phi is the function itself: call it.",
        "Twój kod oczekuje nazwy funkcji aktywacji w postaci tekstu. Tutaj phi to sama funkcja: wywołaj ją.",
    ),
    lambda x, w, b, phi: (x, w, b, phi.__name__) if phi.__name__ in ("relu", "sigmoid", "tanh") else None,
)

MISTAKES = [
    Mistake(ACTIVATION_NAME.id, ACTIVATION_NAME.message, when=_detect_activation_as_name),
    Mistake(
        "no_bias",
        Text(
            "The bias is missing from z: equation (1) ends with + b.",
            "W z brakuje wyrazu wolnego: wzór (1) kończy się na + b.",
        ),
        [create_forward_pass(lambda x, w, b: x @ w), lambda x, w, b, phi: (x @ w, phi(x @ w + b))],
    ),
    Mistake(
        "bias_after_activation",
        Text(
            "The bias is added after the activation. It is part of z, so it goes in before φ.",
            "Wyraz wolny jest dodawany po aktywacji. Stanowi on część z, więc trzeba go dodać przed φ.",
        ),
        [lambda x, w, b, phi: (x @ w, phi(x @ w) + b), lambda x, w, b, phi: (x @ w + b, phi(x @ w) + b)],
    ),
    Mistake(
        "bias_subtracted",
        Text(
            "The bias is subtracted. Equation (1) adds it.",
            "Wyraz wolny jest odejmowany, a we wzorze (1) się go dodaje.",
        ),
        [create_forward_pass(lambda x, w, b: x @ w - b)],
    ),
    Mistake(
        "bias_by_row",
        Text(
            "The biases run down the examples. Each belongs to a neuron, "
            "which is a column; b needs no reshaping.",
            "Wyrazy wolne trafiają do przykładów, a każdy należy do neuronu, czyli "
            "do kolumny. Kształtu b nie trzeba zmieniać.",
        ),
        [create_forward_pass(lambda x, w, b: x @ w + b[:, None])],
    ),
    Mistake(
        "elementwise_product",
        Text(
            "* multiplies element by element and sums nothing. A weighted sum "
            "for each neuron is the matrix product, @.",
            "Operator * mnoży element po elemencie i niczego nie sumuje. Sumy ważone dla "
            "wszystkich neuronów daje iloczyn macierzy, czyli @.",
        ),
        [create_forward_pass(lambda x, w, b: x * w + b)],
    ),
    Mistake(
        "product_order",
        Text(
            "The product is the wrong way round. Here examples are rows, so x "
            "comes first: (N, n) times (n, m).",
            "Czynniki iloczynu są w złej kolejności. Przykłady są tu wierszami, więc "
            "x stoi pierwszy: (N, n) razy (n, m).",
        ),
        [
            create_forward_pass(lambda x, w, b: w @ x + b),
            create_forward_pass(lambda x, w, b: w.T @ x + b),
            create_forward_pass(lambda x, w, b: w @ x.T + b),
            create_forward_pass(lambda x, w, b: w.T @ x.T + b),
        ],
    ),
    Mistake(
        "needless_transpose",
        Text(
            "A factor is transposed. x is (N, n) and w is (n, m), so they fit as they are.",
            "Jeden z czynników jest transponowany. Kształty x (N, n) i w (n, m) pasują do siebie bez tego.",
        ),
        [create_forward_pass(lambda x, w, b: x @ w.T + b), create_forward_pass(lambda x, w, b: x.T @ w + b)],
    ),
    Mistake(
        "no_activation",
        Text(
            "The activation is never applied: your a is just z.",
            "Funkcja aktywacji nie została użyta: twoje a to po prostu z.",
        ),
        [override_last_argument(layer_forward, activations.linear)],
    ),
    Mistake(
        "fixed_activation",
        Text(
            "The same activation is used whatever phi is. Call the function that you are given.",
            "Aktywacja jest zawsze ta sama, niezależnie od phi. Wywołaj funkcję przekazaną w argumencie.",
        ),
        [override_last_argument(layer_forward, activation.function) for activation in COMMON_ACTIVATIONS],
    ),
    Mistake(
        "activation_of_input",
        Text(
            "φ is applied to the input x. It belongs on the pre-activation z.",
            "Funkcja φ działa na wejście x, a powinna na pobudzenie z.",
        ),
        [
            lambda x, w, b, phi: (x @ w + b, phi(x)),
            lambda x, w, b, phi: (x @ w + b, phi(x) @ w + b),
            lambda x, w, b, phi: (phi(x) @ w + b,) * 2,
        ],
    ),
    Mistake(
        "results_swapped",
        Text(
            "The two results are swapped: return z first, then a.",
            "Wyniki są zamienione miejscami: zwróć najpierw z, potem a.",
        ),
        [create_forward_pass_returning(lambda z, phi: (phi(z), z))],
    ),
    Mistake(
        "one_result",
        Text(
            "Only one array comes back. Return both z and a: the backward pass will need z.",
            "Funkcja zwraca tylko jedną tablicę. Zwróć i z, i a: propagacja wsteczna będzie potrzebowała z.",
        ),
        [
            create_forward_pass_returning(lambda z, phi: phi(z)),
            create_forward_pass_returning(lambda z, phi: z),
        ],
    ),
    Mistake(
        "cache_returned",
        Text(
            "Your second result is a tuple of saved values. Return just two arrays: z first, then a.",
            "Drugi wynik to krotka zapamiętanych wartości. Zwróć tylko dwie tablice: najpierw z, potem a.",
        ),
        when=_detect_returned_cache,
    ),
    Mistake(
        "z_overwritten",
        Text(
            "Both results are the activation. The first must be z as it was before φ.",
            "Oba wyniki to wartości aktywacji. Pierwszym ma być z sprzed zastosowania φ.",
        ),
        [create_forward_pass_returning(lambda z, phi: (phi(z), phi(z)))],
    ),
]


EXERCISES = [
    Exercise("layer_forward", layer_forward, generate_cases, MISTAKES, conventions=[ACTIVATION_NAME])
]
