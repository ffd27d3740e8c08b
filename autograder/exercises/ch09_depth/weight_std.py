"""The exercises `xavier_std` and `he_std`."""

from collections.abc import Callable
from math import sqrt

import numpy as np

from actlab.initialisation import he_std, xavier_std
from actlab.language import Text
from autograder.checking.evidence import Evidence
from autograder.exercise import Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    fixed_sizes = [(8, 24), (24, 8), (50, 50), (64, 10), (1, 1), (1, 7), (7, 1), (784, 128)]
    for n_in, n_out in [*fixed_sizes, *rng.integers(1, 300, (6, 2)).tolist()]:
        yield Case((n_in, n_out))


def _detect_returned_weights(evidence: Evidence) -> bool:
    return any(
        isinstance(result.call_result.value, np.ndarray)
        and result.call_result.value.shape == result.case.arguments
        for result in evidence.decisive_results
    )


def _create_shared_mistakes(reference: Callable[[int, int], float]) -> list[Mistake]:
    return [
        Mistake(
            "variance_for_std",
            Text(
                "This is the variance s². The standard deviation s is its square root.",
                "To jest wariancja s². Odchylenie standardowe s jest jej pierwiastkiem.",
            ),
            [lambda n_in, n_out: reference(n_in, n_out) ** 2],
        ),
        Mistake(
            "uniform_limit",
            Text(
                "This is √3 times too large: it is the limit for weights drawn uniformly from an interval. "
                "The exercise asks for their standard deviation.",
                "Wynik jest √3 raza za duży: to kraniec przedziału przy losowaniu wag z rozkładu "
                "jednostajnego. W ćwiczeniu chodzi o ich odchylenie standardowe.",
            ),
            [lambda n_in, n_out: sqrt(3) * reference(n_in, n_out)],
        ),
        Mistake(
            "fraction_inverted",
            Text(
                "The fraction is upside down. A neuron that adds up more inputs needs smaller weights.",
                "Ułamek jest odwrócony. Neuron, który sumuje więcej wejść, potrzebuje mniejszych wag.",
            ),
            [lambda n_in, n_out: 1 / reference(n_in, n_out)],
        ),
        Mistake(
            "root_misses_two",
            Text(
                "The 2 is outside the square root. It belongs to the variance, "
                "so it goes under the root too.",
                "Dwójka stoi poza pierwiastkiem. Jest częścią wariancji, "
                "więc też musi być pod pierwiastkiem.",
            ),
            [lambda n_in, n_out: sqrt(2) * reference(n_in, n_out)],
        ),
        Mistake(
            "root_as_halving",
            Text(
                "This is half the variance. Python reads `x ** 1/2` as `(x ** 1) / 2`; a root is `x ** 0.5`.",
                "To połowa wariancji. Python czyta `x ** 1/2` jako `(x ** 1) / 2`; "
                "pierwiastek to `x ** 0.5`.",
            ),
            [lambda n_in, n_out: reference(n_in, n_out) ** 2 / 2],
        ),
        Mistake(
            "weights_for_std",
            Text(
                "You return the weights themselves. Return one number, their standard deviation: "
                "the network draws the weights.",
                "Zwracasz same wagi. Zwróć jedną liczbę, ich odchylenie standardowe: wagi wylosuje sieć.",
            ),
            when=_detect_returned_weights,
        ),
    ]


XAVIER_MISTAKES = [
    *_create_shared_mistakes(xavier_std),
    Mistake(
        "one_direction_only",
        Text(
            "This keeps the size in one direction only. Xavier's rule uses both n_in and n_out.",
            "Taki wybór zachowuje wielkość tylko w jednym kierunku. Reguła Xaviera używa i n_in, i n_out.",
        ),
        [lambda n_in, n_out: n_in**-0.5, lambda n_in, n_out: n_out**-0.5],
    ),
    Mistake(
        "sum_for_mean",
        Text(
            "Here the two factors add up to 1. It is their mean that should be 1.",
            "U ciebie suma obu czynników wynosi 1, a równa 1 ma być ich średnia.",
        ),
        [lambda n_in, n_out: (n_in + n_out) ** -0.5],
    ),
    Mistake(
        "variances_averaged",
        Text(
            "You average the two ideal answers. Average the two factors, n_in·s² and n_out·s², instead, "
            "and then solve for s.",
            "Uśredniasz dwa idealne rozwiązania. Uśrednij raczej oba czynniki, n_in·s² i n_out·s², "
            "a dopiero potem wyznacz s.",
        ),
        [
            lambda n_in, n_out: sqrt((1 / n_in + 1 / n_out) / 2),
            lambda n_in, n_out: (n_in**-0.5 + n_out**-0.5) / 2,
        ],
    ),
    Mistake(
        "sum_not_bracketed",
        Text(
            "Only one of the sizes is in the denominator. Put brackets around n_in + n_out.",
            "W mianowniku jest tylko jeden z rozmiarów. Weź n_in + n_out w nawias.",
        ),
        [lambda n_in, n_out: sqrt(2 / n_in + n_out), lambda n_in, n_out: sqrt(2 / n_out + n_in)],
    ),
    Mistake(
        "he_for_xavier",
        Text(
            "This is He's rule, which ignores n_out. Xavier's rule uses both sizes.",
            "To reguła He, która pomija n_out. Reguła Xaviera używa obu rozmiarów.",
        ),
        [he_std],
    ),
]


HE_MISTAKES = [
    *_create_shared_mistakes(he_std),
    Mistake(
        "halving_ignored",
        Text(
            "This suits a layer with no activation. ReLU halves the mean square, and the weights must "
            "make up for it.",
            "To wartość dla warstwy bez aktywacji. ReLU zmniejsza średni kwadrat o połowę, "
            "a wagi muszą to wyrównać.",
        ),
        [lambda n_in, n_out: n_in**-0.5],
    ),
    Mistake(
        "halved_again",
        Text(
            "Your weights halve the mean square once more. ReLU already halves it, so they must double it.",
            "Twoje wagi jeszcze raz zmniejszają średni kwadrat o połowę. Robi to już ReLU, "
            "więc wagi muszą go podwoić.",
        ),
        [lambda n_in, n_out: (2 * n_in) ** -0.5],
    ),
    Mistake(
        "fan_out_for_fan_in",
        Text(
            "You use n_out, which keeps the gradient's size. The exercise asks for the forward pass, "
            "where a neuron adds up n_in terms.",
            "Używasz n_out, co zachowuje wielkość gradientu. W ćwiczeniu chodzi o propagację w przód, "
            "w której neuron sumuje n_in składników.",
        ),
        [lambda n_in, n_out: he_std(n_out, n_in)],
    ),
    Mistake(
        "xavier_for_he",
        Text(
            "You average over both directions, as Xavier's rule does. Here only the forward pass counts, "
            "so n_out plays no part.",
            "Uśredniasz oba kierunki, jak w regule Xaviera. Tutaj liczy się tylko propagacja w przód, "
            "więc n_out nie gra roli.",
        ),
        [xavier_std],
    ),
]


EXERCISES = [
    Exercise("xavier_std", xavier_std, generate_cases, XAVIER_MISTAKES),
    Exercise("he_std", he_std, generate_cases, HE_MISTAKES, builds_on=["xavier_std"]),
]
