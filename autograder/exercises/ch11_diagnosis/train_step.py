"""The exercise `train_step`."""

from itertools import permutations
from typing import Any

import numpy as np

from actlab.activations import Array, relu, softmax
from actlab.descent import Parameters, train_step
from actlab.language import Text
from autograder.exercise import AnyFunction, Case, Cases, Exercise, Mistake


def sample_problem(
    rng: np.random.Generator, example_count: int, n_in: int, width: int, class_count: int
) -> tuple[Array, Array, Parameters]:
    """Return x, y and parameters. No hidden z is near the kink, and each example has an active neuron."""
    shapes = (n_in, width), (width,), (width, class_count), (class_count,)
    while True:
        x = rng.normal(size=(example_count, n_in)).round(1)
        parameters = tuple(rng.normal(0, 0.7, shape).round(2) for shape in shapes)
        z1 = x @ parameters[0] + parameters[1]
        if np.abs(z1).min() > 1e-4 and (z1 > 0).any(axis=1).all():
            return x, np.eye(class_count)[rng.integers(class_count, size=example_count)], parameters


def generate_cases(rng: np.random.Generator) -> Cases:
    parameters = np.array([[1.0, -1.0]]), np.zeros(2), np.array([[1.0, 1.0], [0.0, 2.0]]), np.zeros(2)
    yield Case((np.array([[2.0]]), np.array([[1.0, 0.0]]), parameters, 0.1))
    for sizes, rate in (((2, 2, 2, 2), 0.5), ((3, 2, 4, 3), 0.1), ((1, 3, 2, 4), 1.0), ((7, 4, 5, 3), 0.03)):
        yield Case((*sample_problem(rng, *sizes), rate))
    # A slope threshold above zero fails here.
    yield Case((np.array([[1e-7]]), np.array([[0.0, 1.0]]), (*parameters[:2], np.eye(2), np.zeros(2)), 0.1))


def create_step(**replaced_parts: AnyFunction) -> AnyFunction:
    """Create a `train_step` in which `replaced_parts` override the right ones."""
    parts: dict[str, AnyFunction] = {
        "hidden": relu,
        "error": lambda z2, y: (softmax(z2) - y) / len(y),
        "returning_weights": lambda w2, new_w2: w2,
        "slope": lambda z1: z1 > 0,
        "output_input": lambda z1, a1: a1,
        "bias_gradient": lambda grad_z: grad_z.sum(axis=0),
        "update": lambda value, rate, gradient: value - rate * gradient,
    }
    parts |= replaced_parts

    def run_step(x: Array, y: Array, parameters: Parameters, rate: float) -> tuple[Any, ...]:
        w1, b1, w2, b2 = parameters
        z1 = x @ w1 + b1
        a1 = parts["hidden"](z1)
        grad_z2 = parts["error"](a1 @ w2 + b2, y)
        grad_w2 = parts["output_input"](z1, a1).T @ grad_z2
        grad_z1 = grad_z2 @ parts["returning_weights"](w2, w2 - rate * grad_w2).T * parts["slope"](z1)
        gradients = x.T @ grad_z1, parts["bias_gradient"](grad_z1), grad_w2, parts["bias_gradient"](grad_z2)
        return tuple(map(parts["update"], parameters, [rate] * 4, gradients, strict=True))

    return run_step


MISTAKES = [
    Mistake(
        "ascent",
        Text(
            "Your step goes up the gradient, so the cost rises. The error is output minus target, "
            "and the step is subtracted.",
            "Twój krok idzie zgodnie z gradientem, więc koszt rośnie. Błąd to wyjście minus wartość "
            "docelowa, a krok się odejmuje.",
        ),
        [lambda x, y, parameters, rate: train_step(x, y, parameters, -rate)],
    ),
    Mistake(
        "wrong_batch_factor",
        Text(
            "The step has the wrong length. Divide the output's error by the number of examples N, once.",
            "Krok ma złą długość. Błąd wyjścia dzieli się przez liczbę przykładów N, i to tylko raz.",
        ),
        [
            create_step(error=lambda z2, y: softmax(z2) - y),
            create_step(error=lambda z2, y: (softmax(z2) - y) / y.size),
            create_step(error=lambda z2, y: (softmax(z2) - y) / len(y) ** 2),
        ],
    ),
    Mistake(
        "bias_averaged",
        Text(
            "The bias gradients are averaged over the rows. Sum them: the 1/N is already in the error.",
            "Gradienty wyrazów wolnych są uśredniane po wierszach. "
            "Zsumuj je: czynnik 1/N jest już w błędzie.",
        ),
        [create_step(bias_gradient=lambda grad_z: grad_z.mean(axis=0))],
    ),
    Mistake(
        "bias_wrong_axis",
        Text(
            "A bias gradient has one number per neuron. Sum the rows with axis=0, and without keepdims.",
            "Gradient wyrazów wolnych ma po jednej liczbie na neuron. Sumuj z axis=0, bez keepdims.",
        ),
        [
            create_step(bias_gradient=lambda grad_z: grad_z),
            create_step(bias_gradient=lambda grad_z: grad_z.sum()),
            create_step(bias_gradient=lambda grad_z: grad_z.sum(axis=1)),
            create_step(bias_gradient=lambda grad_z: grad_z.sum(axis=0, keepdims=True)),
        ],
    ),
    Mistake(
        "biases_unchanged",
        Text(
            "The weights move, but the biases do not. They take a step too.",
            "Wagi się zmieniają, ale wyrazy wolne nie. One także wykonują krok.",
        ),
        [create_step(bias_gradient=lambda grad_z: 0)],
    ),
    Mistake(
        "no_slope",
        Text(
            "ReLU's slope is missing on the way back. A neuron with z1 < 0 passes no gradient.",
            "W drodze wstecz brakuje pochodnej ReLU. Neuron, w którym z1 < 0, nie przepuszcza gradientu.",
        ),
        [create_step(slope=lambda z1: 1)],
    ),
    Mistake(
        "value_for_slope",
        Text(
            "The gradient is multiplied by the neuron's value. It needs ReLU's slope, which is 0 or 1.",
            "Gradient jest mnożony przez wartość neuronu. Potrzebna jest pochodna ReLU, czyli 0 albo 1.",
        ),
        [create_step(slope=relu), create_step(slope=lambda z1: z1)],
    ),
    Mistake(
        "no_hidden_activation",
        Text(
            "The second layer gets z1 where it needs a1 = ReLU(z1), in the forward pass or in its gradient.",
            "Druga warstwa dostaje z1 zamiast a1 = ReLU(z1): w propagacji w przód albo w swoim gradiencie.",
        ),
        [
            create_step(hidden=lambda z1: z1),
            create_step(hidden=lambda z1: z1, slope=lambda z1: 1),
            create_step(output_input=lambda z1, a1: z1),
        ],
    ),
    Mistake(
        "no_softmax",
        Text(
            "The error compares the logits with the target. Turn them into probabilities with softmax first.",
            "Błąd porównuje z wartością docelową same logity. Najpierw zastosuj do nich softmax.",
        ),
        [create_step(error=lambda z2, y: (z2 - y) / len(y))],
    ),
    Mistake(
        "updated_too_early",
        Text(
            "The gradient goes back through a w2 that has already moved. Compute every gradient first.",
            "Gradient wraca przez w2 już po zmianie. Najpierw oblicz wszystkie gradienty.",
        ),
        [create_step(returning_weights=lambda w2, new_w2: new_w2)],
    ),
    Mistake(
        "rate_ignored",
        Text(
            "The step does not depend on rate. Multiply each gradient by it.",
            "Krok nie zależy od rate. Pomnóż przez ten argument każdy gradient.",
        ),
        [
            lambda x, y, parameters, rate, fixed=fixed: train_step(x, y, parameters, fixed)
            for fixed in (1, 0.1)
        ],
    ),
    Mistake(
        "gradients_returned",
        Text(
            "These are the gradients, or the steps. Return the parameters after the step.",
            "To są gradienty albo same kroki. Zwróć parametry po wykonaniu kroku.",
        ),
        [
            create_step(update=lambda value, rate, gradient: gradient),
            create_step(update=lambda value, rate, gradient: rate * gradient),
            create_step(update=lambda value, rate, gradient: -rate * gradient),
        ],
    ),
    Mistake(
        "results_reordered",
        Text(
            "The four arrays are right, but out of order. Return w1, b1, w2, b2.",
            "Cztery tablice są dobre, ale w złej kolejności. Zwróć w1, b1, w2, b2.",
        ),
        [
            lambda *arguments, order=order: tuple(train_step(*arguments)[index] for index in order)
            for order in list(permutations(range(4)))[1:]
        ],
    ),
]

EXERCISES = [Exercise("train_step", train_step, generate_cases, MISTAKES)]
