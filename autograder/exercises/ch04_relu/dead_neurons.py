"""The exercise `dead_neurons`."""

import numpy as np

from actlab.activations import Array
from actlab.language import Text
from actlab.neurons import dead_neurons
from autograder.exercise import Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    example = [[-1.0, 2.0, -3.0], [-0.5, 1.0, 0.5]]
    rarely_positive = -rng.uniform(1, 3, (400, 3))
    rarely_positive[[-1, 170], [0, 2]] = 1e-12, 0.5
    for z in (
        example,
        [[-1.0, 2.0], [-3.0, -4.0]],
        [[-2.0, 0.5, -1.0]],
        [[-2.0], [-1.0]],
        [[-2.0], [1.0], [-3.0]],
        [[1.0, 2.0], [3.0, 0.5]],
        [[-1.0, -2.0], [-3.0, -1e-12]],
        [[-1, 3, -2, -5], [-4, -1, -2, 1], [-2, -6, -1, -3]],
        [[0.0, 0.0, -1.0, 0.0], [-1.0, 2.0, -2.0, 0.0]],
        rarely_positive,
        rng.normal(0, 1, (6, 12)) + rng.uniform(-4, 1, 12),
        rng.normal(0, 1, (9, 9)) + rng.uniform(-4, 1, 9),
        rng.integers(-9, 3, (3, 20)),
    ):
        yield Case((np.array(z),))
    yield Case((np.array(example),), strided=True)


def compute_accepted_masks(z: Array) -> tuple[np.ndarray, np.ndarray]:
    """Accept either answer for a neuron whose largest z is exactly 0, where the slope is a convention."""
    return z.max(axis=0) < 0, dead_neurons(z)


MISTAKES = [
    Mistake(
        "any_example",
        Text(
            "Your function calls a neuron dead when z is negative for any one example. "
            "Healthy neurons do that "
            "too. A dead one is negative for every example.",
            "Twoja funkcja uznaje neuron za martwy, gdy pobudzenie jest ujemne choćby dla jednego "
            "przykładu. Tak bywa także w zdrowych neuronach. W martwym jest ujemne dla każdego przykładu.",
        ),
        [lambda z: (z < 0).any(axis=0), lambda z: (z <= 0).any(axis=0)],
    ),
    Mistake(
        "mostly_negative",
        Text(
            "Your function calls a neuron dead when z is negative on average, or for most examples. "
            "One example with z > 0 is enough to give it a gradient.",
            "Twoja funkcja uznaje neuron za martwy, gdy ujemne jest pobudzenie średnie albo "
            "większość pobudzeń. "
            "Tymczasem jeden przykład z dodatnim pobudzeniem wystarczy, by gradient był niezerowy.",
        ),
        [
            *(
                lambda z, average=average, compare=compare: compare(average(z, axis=0), 0)
                for average in (np.mean, np.median)
                for compare in (np.less, np.less_equal)
            ),
            *(
                lambda z, fraction=fraction, compare=compare: compare(z, 0).mean(axis=0) > fraction
                for fraction in (0.5, 0.9, 0.95, 0.99)
                for compare in (np.less, np.less_equal)
            ),
        ],
    ),
    Mistake(
        "per_example",
        Text(
            "Your function gives one answer for each row, and the rows are examples. "
            "A neuron is a column, so look down the columns: check your `axis`.",
            "Twoja funkcja daje po jednej odpowiedzi na wiersz, a wiersze to przykłady. "
            "Neuronowi odpowiada kolumna, więc sprawdź argument `axis`.",
        ),
        [
            lambda z, reduce=reduce, compare=compare: reduce(compare(z, 0), axis=1)
            for reduce in (np.all, np.any)
            for compare in (np.less, np.less_equal, np.greater)
        ],
    ),
    Mistake(
        "whole_layer",
        Text(
            "Your function gives one answer for the whole layer. "
            "Without `axis`, NumPy reduces the whole table; "
            "each column needs its own answer.",
            "Twoja funkcja daje jedną odpowiedź dla całej warstwy. Bez argumentu `axis` NumPy redukuje całą "
            "tablicę, a każda kolumna wymaga osobnej odpowiedzi.",
        ),
        [lambda z: (z < 0).all(), lambda z: (z <= 0).all()],
    ),
    Mistake(
        "not_reduced",
        Text(
            "Your function marks every negative entry. That is the first step: "
            "now reduce each column to one answer.",
            "Twoja funkcja zaznacza każdy ujemny element. To pierwszy krok: "
            "teraz sprowadź każdą kolumnę do jednej odpowiedzi.",
        ),
        [lambda z: z < 0, lambda z: z <= 0],
    ),
    Mistake(
        "marks_the_living",
        Text(
            "Your function marks neurons with a positive z. True should mean dead: no example has z > 0.",
            "Twoja funkcja zaznacza neurony o dodatnim pobudzeniu. True ma oznaczać neuron martwy, "
            "czyli taki, w którym żaden przykład nie daje z > 0.",
        ),
        [
            lambda z, reduce=reduce, compare=compare: reduce(compare(z, 0), axis=0)
            for reduce in (np.any, np.all)
            for compare in (np.greater, np.greater_equal)
        ],
    ),
    Mistake(
        "looks_for_zeros",
        Text(
            "Your function looks for zeros. That is how a dead neuron's outputs look, "
            "but the table holds pre-activations, which are negative.",
            "Twoja funkcja szuka zer. Tak wyglądają wyjścia martwego neuronu, "
            "ale tablica zawiera pobudzenia, a te są ujemne.",
        ),
        [lambda z: (z == 0).all(axis=0), lambda z: z.max(axis=0) == 0],
    ),
    Mistake(
        "compared_too_late",
        Text(
            "Your function finds the columns that contain a zero. Given plain numbers, `np.all` only asks "
            "whether they are all nonzero. Compare first, and give it the mask.",
            "Twoja funkcja znajduje kolumny zawierające zero. Dla zwykłych liczb `np.all` sprawdza tylko, "
            "czy wszystkie są niezerowe. Najpierw wykonaj porównanie, a tej funkcji przekaż maskę.",
        ),
        [lambda z: z.all(axis=0) <= 0],
    ),
    Mistake(
        "not_compared",
        Text(
            "You have a useful number for each neuron. One comparison is missing, "
            "to turn it into True or False.",
            "Masz już dla każdego neuronu przydatną liczbę. Brakuje jednego porównania, "
            "które zamieni ją na True albo False.",
        ),
        [
            lambda z: z.max(axis=0),
            *(
                lambda z, compare=compare: compare(z, 0).sum(axis=0)
                for compare in (np.less, np.less_equal, np.greater)
            ),
        ],
    ),
    Mistake(
        "not_a_mask",
        Text(
            "You find the right neurons, but return their count or their positions. "
            "Return True or False for each neuron.",
            "Znajdujesz właściwe neurony, ale zwracasz ich liczbę albo numery. "
            "Zwróć True albo False dla każdego neuronu.",
        ),
        [
            lambda z, convert=convert, bound_index=bound_index: convert(
                compute_accepted_masks(z)[bound_index]
            )
            for convert in (np.sum, np.flatnonzero, np.nonzero)
            for bound_index in (0, 1)
        ],
    ),
]


EXERCISES = [
    Exercise(
        "dead_neurons",
        dead_neurons,
        generate_cases,
        MISTAKES,
        builds_on=["relu", "relu_derivative"],
        ready_made=["actlab.neurons.dead"],
        bounds=compute_accepted_masks,
    )
]
