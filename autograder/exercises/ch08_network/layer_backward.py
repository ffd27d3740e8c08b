"""The exercise `layer_backward`."""

from itertools import permutations
from typing import Any

import numpy as np

from actlab.activations import Array, Function
from actlab.language import Text
from actlab.layers import layer_backward
from autograder.exercise import AnyFunction, Case, Cases, Exercise, Mistake
from autograder.exercises.ch08_network.layer_forward import (
    COMMON_ACTIVATIONS,
    generate_layers,
    override_last_argument,
)


def generate_cases(rng: np.random.Generator) -> Cases:
    for x, w, b, grad_a, activation in generate_layers(rng):
        yield Case((x, w, x @ w + b, grad_a, activation.derivative))


def create_backward_pass(**replaced_steps: AnyFunction) -> AnyFunction:
    """Create a backward pass with `replaced_steps`, in which `a` is grad_a and `g` is grad_z."""
    steps: dict[str, AnyFunction] = {
        "grad_z": lambda x, z, a, slope: a * slope(z),
        "grad_x": lambda x, w, g, a: g @ w.T,
        "grad_w": lambda x, w, g, a: x.T @ g,
        "grad_b": lambda x, w, g, a: g.sum(axis=0),
    } | replaced_steps

    def run_backward_pass(x: Array, w: Array, z: Array, grad_a: Array, slope: Function) -> tuple[Any, ...]:
        grad_z = steps["grad_z"](x, z, grad_a, slope)
        return tuple(steps[name](x, w, grad_z, grad_a) for name in ("grad_x", "grad_w", "grad_b"))

    return run_backward_pass


def create_reordered_pass(order: tuple[int, ...]) -> AnyFunction:
    return lambda *arguments: tuple(layer_backward(*arguments)[index] for index in order)


_AVERAGED_GRAD_W = {"grad_w": lambda x, w, g, a: x.T @ g / len(x)}

_AVERAGED_GRAD_B = {"grad_b": lambda x, w, g, a: g.mean(axis=0)}

_STEPS_WITHOUT_SLOPE = {
    "grad_x": lambda x, w, g, a: a @ w.T,
    "grad_w": lambda x, w, g, a: x.T @ a,
    "grad_b": lambda x, w, g, a: a.sum(axis=0),
}


MISTAKES = [
    Mistake(
        "no_slope",
        Text(
            "The slope φ′(z) is missing. The gradient must pass back through the "
            "activation before it reaches the weights.",
            "Brakuje pochodnej φ′(z). Zanim gradient dotrze do wag, musi "
            "przejść wstecz przez funkcję aktywacji.",
        ),
        [create_backward_pass(**_STEPS_WITHOUT_SLOPE)],
    ),
    Mistake(
        "slope_partly_used",
        Text(
            "Some of the results use grad_a where they need grad_z. All three lie "
            "behind the activation, so all need φ′(z).",
            "Część wyników korzysta z grad_a zamiast z grad_z. Wszystkie trzy "
            "leżą przed aktywacją, więc każdy wymaga φ′(z).",
        ),
        [
            create_backward_pass(**{name: _STEPS_WITHOUT_SLOPE[name] for name in step_names})
            for step_names in [*permutations(_STEPS_WITHOUT_SLOPE, 1), *permutations(_STEPS_WITHOUT_SLOPE, 2)]
        ],
    ),
    Mistake(
        "no_incoming_gradient",
        Text(
            "grad_a is never used. The chain rule multiplies the slope by the "
            "gradient that arrives from the next layer.",
            "Argument grad_a nie jest używany. Reguła łańcuchowa każe pomnożyć "
            "pochodną przez gradient z następnej warstwy.",
        ),
        [create_backward_pass(grad_z=lambda x, z, a, slope: slope(z))],
    ),
    Mistake(
        "slope_at_wrong_point",
        Text(
            "The slope is taken at the wrong point. phi_derivative takes z, "
            "and its result is multiplied by grad_a.",
            "Pochodna jest liczona w złym punkcie. Argumentem phi_derivative "
            "jest z, a wynik mnoży się przez grad_a.",
        ),
        [
            create_backward_pass(grad_z=lambda x, z, a, slope: slope(a)),
            create_backward_pass(grad_z=lambda x, z, a, slope: a * slope(a)),
            create_backward_pass(grad_z=lambda x, z, a, slope: z * slope(a)),
            create_backward_pass(grad_z=lambda x, z, a, slope: slope(a * z)),
            create_backward_pass(grad_z=lambda x, z, a, slope: a * slope(x)),
        ],
    ),
    Mistake(
        "slope_combined_wrongly",
        Text(
            "Each neuron's gradient meets only its own slope, so grad_a and φ′(z) "
            "are multiplied element by element, with *.",
            "Gradient każdego neuronu mnoży się tylko przez jego własną pochodną, "
            "czyli element po elemencie, operatorem *.",
        ),
        [
            create_backward_pass(grad_z=lambda x, z, a, slope: a @ slope(z)),
            create_backward_pass(grad_z=lambda x, z, a, slope: a @ slope(z).T),
            create_backward_pass(grad_z=lambda x, z, a, slope: a + slope(z)),
        ],
    ),
    Mistake(
        "fixed_activation",
        Text(
            "The same derivative is used whatever phi_derivative is. Call the function that you are given.",
            "Pochodna jest zawsze ta sama, niezależnie od phi_derivative. "
            "Wywołaj funkcję przekazaną w argumencie.",
        ),
        [override_last_argument(layer_backward, activation.derivative) for activation in COMMON_ACTIVATIONS],
    ),
    Mistake(
        "averaged_twice",
        Text(
            "The examples are averaged. Sum them: the cost's own gradient already carries the 1/N.",
            "Wyniki są uśredniane po przykładach, a trzeba je zsumować: "
            "czynnik 1/N jest już w gradiencie kosztu.",
        ),
        [
            create_backward_pass(**_AVERAGED_GRAD_W, **_AVERAGED_GRAD_B),
            create_backward_pass(**_AVERAGED_GRAD_W),
            create_backward_pass(**_AVERAGED_GRAD_B),
            create_backward_pass(grad_z=lambda x, z, a, slope: a * slope(z) / len(x)),
        ],
    ),
    Mistake(
        "bias_not_summed",
        Text(
            "grad_b still has a row for each example. They all share one bias, so add their rows up.",
            "W grad_b wciąż jest osobny wiersz dla każdego przykładu. Wyraz wolny "
            "jest wspólny, więc te wiersze trzeba zsumować.",
        ),
        [create_backward_pass(grad_b=lambda x, w, g, a: g)],
    ),
    Mistake(
        "bias_wrong_axis",
        Text(
            "grad_b is summed over the neurons. Sum over the examples only, which are axis 0.",
            "grad_b jest sumowany po neuronach. Sumuj tylko po przykładach, czyli wzdłuż osi 0.",
        ),
        [
            create_backward_pass(grad_b=lambda x, w, g, a: g.sum(axis=1)),
            create_backward_pass(grad_b=lambda x, w, g, a: g.sum()),
        ],
    ),
    Mistake(
        "bias_kept_axis",
        Text(
            "grad_b has the right numbers in shape (1, m). It needs the "
            "shape of b, (m,): leave out keepdims.",
            "grad_b ma dobre wartości, ale kształt (1, m). Powinien mieć "
            "kształt b, czyli (m,): usuń keepdims.",
        ),
        [create_backward_pass(grad_b=lambda x, w, g, a: g.sum(axis=0, keepdims=True))],
    ),
    Mistake(
        "weight_gradient_product",
        Text(
            "grad_w has a factor transposed or out of order. It must come out as "
            "(n, m), with the N examples summed away.",
            "W grad_w zawodzi transpozycja albo kolejność czynników. Wynik ma mieć "
            "kształt (n, m), a wymiar N ma zniknąć w sumie.",
        ),
        [
            create_backward_pass(grad_w=lambda x, w, g, a: g.T @ x),
            create_backward_pass(grad_w=lambda x, w, g, a: x @ g),
            create_backward_pass(grad_w=lambda x, w, g, a: g @ x.T),
            create_backward_pass(grad_w=lambda x, w, g, a: x @ g.T),
            create_backward_pass(grad_w=lambda x, w, g, a: g @ x),
        ],
    ),
    Mistake(
        "input_gradient_product",
        Text(
            "grad_x has a factor transposed or out of order. It must come out as "
            "(N, n), with the m neurons summed away.",
            "W grad_x zawodzi transpozycja albo kolejność czynników. Wynik ma mieć "
            "kształt (N, n), a wymiar m ma zniknąć w sumie.",
        ),
        [
            create_backward_pass(grad_x=lambda x, w, g, a: g @ w),
            create_backward_pass(grad_x=lambda x, w, g, a: w @ g.T),
            create_backward_pass(grad_x=lambda x, w, g, a: w.T @ g),
            create_backward_pass(grad_x=lambda x, w, g, a: w @ g),
            create_backward_pass(grad_x=lambda x, w, g, a: g.T @ w),
        ],
    ),
    Mistake(
        "no_transposes",
        Text(
            "Both products lack their transpose. Write down the shapes: a "
            "gradient has the shape of the thing it belongs to.",
            "W obu iloczynach brakuje transpozycji. Wypisz kształty: gradient ma "
            "taki kształt jak wielkość, której dotyczy.",
        ),
        [create_backward_pass(grad_x=lambda x, w, g, a: g @ w, grad_w=lambda x, w, g, a: x @ g)],
    ),
    Mistake(
        "elementwise_product",
        Text(
            "A product with x or w uses *, which sums nothing. Both are matrix products, @.",
            "Iloczyn z x albo w zapisano operatorem *, który niczego nie "
            "sumuje. Oba są iloczynami macierzy, czyli @.",
        ),
        [
            create_backward_pass(grad_x=lambda x, w, g, a: g * w.T),
            create_backward_pass(grad_w=lambda x, w, g, a: x.T * g),
            create_backward_pass(grad_x=lambda x, w, g, a: g * w.T, grad_w=lambda x, w, g, a: x.T * g),
            create_backward_pass(grad_x=lambda x, w, g, a: g * w, grad_w=lambda x, w, g, a: x * g),
        ],
    ),
    Mistake(
        "stops_at_z",
        Text(
            "The first result is grad_z. The previous layer needs it carried on through the weights, to x.",
            "Pierwszym wynikiem jest grad_z. Poprzednia warstwa potrzebuje "
            "gradientu przeniesionego dalej, przez wagi, do x.",
        ),
        [create_backward_pass(grad_x=lambda x, w, g, a: g)],
    ),
    Mistake(
        "descent_sign",
        Text(
            "Every sign is reversed. Return the gradients themselves; the minus belongs to the descent step.",
            "Wszystkie znaki są odwrócone. Zwróć same gradienty; minus "
            "pojawia się dopiero w kroku algorytmu.",
        ),
        [create_backward_pass(grad_z=lambda x, z, a, slope: -a * slope(z))],
    ),
    Mistake(
        "results_swapped",
        Text(
            "The results are right but out of order: return grad_x, grad_w, grad_b.",
            "Wyniki są dobre, ale w złej kolejności: zwróć grad_x, grad_w, grad_b.",
        ),
        [create_reordered_pass(order) for order in list(permutations(range(3)))[1:]],
    ),
    Mistake(
        "result_missing",
        Text(
            "One result is missing: return grad_x, grad_w and grad_b.",
            "Brakuje jednego wyniku: zwróć grad_x, grad_w i grad_b.",
        ),
        [create_reordered_pass(order) for order in permutations(range(3), 2)],
    ),
]


EXERCISES = [Exercise("layer_backward", layer_backward, generate_cases, MISTAKES)]
