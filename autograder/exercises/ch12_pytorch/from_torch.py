"""The exercise `from_torch`."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from actlab.activations import Array, linear, relu, softmax
from actlab.language import Text
from actlab.pytorch import from_torch
from autograder.exercise import AnyFunction, Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    yield Case(([np.array([[1.0, 2.0], [0.0, -1.0]])], [np.array([0.5, 0.0])], np.array([[1.0, 3.0]])))
    for sizes, example_count in (((2, 2, 2), 2), ((3, 4, 2), 5), ((4, 3, 3, 2), 1), ((2, 6, 5, 6, 3), 4)):
        weights = [rng.normal(size=(n_out, n_in)).round(1) for n_in, n_out in pairwise(sizes)]
        biases = [rng.normal(size=n_out).round(1) for n_out in sizes[1:]]
        yield Case((weights, biases, rng.normal(size=(example_count, sizes[0])).round(1)))


def create_model(
    layer: AnyFunction = lambda x, weight, bias: x @ weight.T + bias,
    hidden: AnyFunction = relu,
    output: AnyFunction = linear,
) -> AnyFunction:
    def run_model(weights: Sequence[Array], biases: Sequence[Array], x: Array) -> Array:
        for weight, bias in zip(weights, biases, strict=True):
            z = layer(x, weight, bias)
            x = hidden(z)
        return output(z)

    return run_model


MISTAKES = [
    Mistake(
        "weights_not_transposed",
        Text(
            "PyTorch keeps a neuron's weights in a row, so multiply x by each weight matrix transposed.",
            "PyTorch trzyma wagi neuronu w wierszu, więc pomnóż x przez transpozycję każdej macierzy wag.",
        ),
        [
            create_model(lambda x, weight, bias: x @ weight + bias),
            create_model(lambda x, weight, bias: weight @ x + bias),
            create_model(lambda x, weight, bias: weight.T @ x + bias),
        ],
    ),
    Mistake(
        "reshape_for_transpose",
        Text(
            "reshape gives the right shape, but puts the weights in the wrong places. Use .T.",
            "reshape daje dobry kształt, ale ustawia wagi na złych miejscach. Użyj .T.",
        ),
        [create_model(lambda x, weight, bias: x @ weight.reshape(weight.shape[::-1]) + bias)],
    ),
    Mistake(
        "output_activated",
        Text(
            "The last layer goes through an activation. The model returns its raw logits.",
            "Ostatnia warstwa przechodzi przez funkcję aktywacji. Model zwraca surowe logity.",
        ),
        [create_model(output=relu), create_model(output=softmax)],
    ),
    Mistake(
        "no_hidden_activation",
        Text(
            "There is no ReLU between the layers, so they collapse into one.",
            "Między warstwami nie ma ReLU, więc składają się one w jedną.",
        ),
        [create_model(hidden=linear)],
    ),
    Mistake(
        "input_activated",
        Text(
            "ReLU is applied to the model's input too. It belongs only between layers.",
            "ReLU działa także na wejście modelu. Jej miejsce jest tylko między warstwami.",
        ),
        [lambda weights, biases, x: from_torch(weights, biases, relu(x))],
    ),
    Mistake(
        "no_bias",
        Text("The biases are never added.", "Wyrazy wolne nie są dodawane."),
        [create_model(lambda x, weight, bias: x @ weight.T)],
    ),
    Mistake(
        "first_layer_only",
        Text(
            "Only the first layer runs. Is return inside the loop?",
            "Działa tylko pierwsza warstwa. Czy return nie stoi wewnątrz pętli?",
        ),
        [lambda weights, biases, x: from_torch(weights[:1], biases[:1], x)],
    ),
]

EXERCISES = [Exercise("from_torch", from_torch, generate_cases, MISTAKES)]
