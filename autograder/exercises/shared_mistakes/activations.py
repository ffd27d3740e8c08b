"""Mistakes that every activation exercise and every derivative exercise lists."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from actlab.activations import ACTIVATIONS, SIGMOID, Activation
from actlab.language import Text
from autograder.exercise import AnyFunction, Mistake

FUNCTION_FOR_DERIVATIVE_MESSAGE = Text(
    "This is the activation itself, not its derivative. The derivative says how steep the curve "
    "is at z, not how high.",
    "To sama funkcja aktywacji, a nie jej pochodna. Pochodna mówi, jak stroma jest krzywa "
    "w punkcie z, a nie jak wysoko leży.",
)


def _create_common_mistakes(reference: AnyFunction, activation: Activation) -> list[Mistake]:
    return [
        Mistake(
            "sign",
            Text(
                "Your curve is the right one mirrored, left for right, as if z had the opposite sign. "
                "Check each minus beside z, and which way your comparisons point.",
                "Twoja krzywa to lustrzane odbicie poprawnej, jakby z miało przeciwny znak. "
                "Sprawdź każdy minus przy z oraz zwroty nierówności.",
            ),
            [lambda z, *parameters: reference(np.negative(z), *parameters)],
        ),
        Mistake(
            "integer_truncation",
            Text(
                "Your function cuts the fraction off z before using it. Do not turn z into integers.",
                "Twoja funkcja obcina część ułamkową z, zanim go użyje. Nie zamieniaj z na liczby całkowite.",
            ),
            [lambda z, *parameters: reference(np.trunc(z), *parameters)],
        ),
        *_create_other_activation_mistakes(reference, activation),
    ]


def _create_other_activation_mistakes(reference: AnyFunction, activation: Activation) -> Iterator[Mistake]:
    """Yield a mistake for each other curve. Only one that the course has already introduced is named."""
    activations = list(ACTIVATIONS.values())
    is_introduced = activation in activations
    for other in activations:
        is_introduced = is_introduced and other is not activation
        # Many unrelated mistakes return z or 1, so those do not indicate the linear activation.
        if not other.elementwise or other is activation or other.name == "linear":
            continue
        functions = [other.function] if reference is activation.function else [other.derivative]
        # The sigmoid is also a later activation's derivative, but a student knows it as the sigmoid.
        if other is SIGMOID and reference is activation.derivative:
            functions.append(other.function)
        for function in functions:
            if is_introduced:
                message = Text(
                    f"This is `{function.__name__}`, not `{reference.__name__}`. Was it copied from another "
                    "exercise?",
                    f"To jest `{function.__name__}`, a nie `{reference.__name__}`. Czy to kod z innego "
                    "ćwiczenia?",
                )
            else:
                message = Text(
                    f"This formula belongs to another activation, not to `{reference.__name__}`. Compare "
                    "your code with this chapter's formula.",
                    f"Ten wzór dotyczy innej funkcji aktywacji, a nie `{reference.__name__}`. Porównaj kod "
                    "ze wzorem z tego rozdziału.",
                )
            yield Mistake("other_activation", message, [lambda z, *_, function=function: function(z)])


def create_function_mistakes(activation: Activation) -> list[Mistake]:
    return [
        Mistake(
            "derivative_for_function",
            Text(
                "This is the function's slope, not its value. The derivative has an exercise of its own.",
                "To nachylenie funkcji, a nie jej wartość. Pochodna ma osobne ćwiczenie.",
            ),
            [activation.derivative],
        ),
        Mistake(
            "input_returned",
            Text(
                "Your function returns z unchanged. Is the result of your calculation stored, and "
                "returned? A NumPy function gives back a new array, and assigning to a loop's variable "
                "changes no array.",
                "Twoja funkcja zwraca niezmienione z. Czy wynik obliczeń jest zapisywany i zwracany? "
                "Funkcja NumPy oddaje nową tablicę, a przypisanie do zmiennej pętli nie zmienia żadnej "
                "tablicy.",
            ),
            [lambda z, *_: z],
        ),
        *_create_common_mistakes(activation.function, activation),
    ]


def create_derivative_mistakes(activation: Activation) -> list[Mistake]:
    function, derivative = activation.function, activation.derivative
    return [
        Mistake(
            "function_for_derivative",
            FUNCTION_FOR_DERIVATIVE_MESSAGE,
            [function],
        ),
        Mistake(
            "applied_twice",
            Text(
                "You take the slope at the activation's output instead of at z, so the activation is "
                "applied twice.",
                "Liczysz pochodną w punkcie równym wyjściu aktywacji zamiast w z, więc aktywacja działa "
                "dwa razy.",
            ),
            [lambda z, *parameters: derivative(function(z, *parameters), *parameters)],
        ),
        Mistake(
            "numerical_derivative",
            Text(
                "This is a difference quotient, which only approximates the slope. Work out the exact "
                "formula.",
                "To iloraz różnicowy, który tylko przybliża pochodną. Wyprowadź dokładny wzór.",
            ),
            [
                partial(_compute_difference_quotient, function, 10.0**-power, backward_step_count)
                for power in range(2, 10)
                for backward_step_count in (0, 1)
            ],
        ),
        Mistake(
            "numerical_derivative",
            Text(
                "`np.gradient` and `np.diff` compare neighbouring elements of an array. The derivative at "
                "z depends on z alone: work out its formula.",
                "`np.gradient` i `np.diff` porównują sąsiednie elementy tablicy. Pochodna w punkcie z "
                "zależy tylko od z: wyprowadź jej wzór.",
            ),
            [
                lambda z, *parameters: np.gradient(function(z, *parameters)),
                lambda z, *parameters: np.gradient(function(z, *parameters), z),
                lambda z, *parameters: np.diff(function(z, *parameters)),
            ],
        ),
        *_create_common_mistakes(derivative, activation),
    ]


def _compute_difference_quotient(
    function: AnyFunction, h: float, backward_step_count: int, z: Any, *parameters: float
) -> Any:
    return (function(z + h, *parameters) - function(z - backward_step_count * h, *parameters)) / (
        (1 + backward_step_count) * h
    )
