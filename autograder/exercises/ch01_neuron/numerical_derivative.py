"""The exercise `numerical_derivative`."""

import numpy as np

from actlab.activations import relu, sigmoid, softplus, tanh
from actlab.basics import numerical_derivative
from actlab.language import Text
from autograder.exercise import Case, Cases, Exercise, Mistake


def generate_cases(rng: np.random.Generator) -> Cases:
    z = np.array([-1.0, 0.25, 2.0])
    # A large h distinguishes the difference formulas; with a small h they nearly agree.
    yield Case((tanh, z, 0.5))
    yield Case((sigmoid, z, 0.1))
    yield Case((relu, z, 2.0))
    yield Case((tanh, z[1:2], 0.001))
    yield Case((softplus, np.array([[-1.5, 0.0, 1.0], [0.5, 3.0, -2.0]]), 0.25))
    yield Case((tanh, np.array([-2, 0, 1], dtype=np.int64), 0.25))
    for function in (sigmoid, softplus):
        yield Case((function, rng.normal(0, 2, 6), float(rng.uniform(0.05, 0.9))))


MISTAKES = (
    Mistake(
        "one_sided_quotient",
        Text(
            "This quotient steps to one side of `z` only. It does estimate the slope, but far less "
            "accurately than the central one asked for, which steps to both sides.",
            "Ten iloraz robi krok tylko w jedną stronę od `z`. Przybliża nachylenie, ale znacznie gorzej "
            "niż wymagany tu iloraz centralny, który robi krok w obie strony.",
        ),
        [
            lambda f, z, h: (f(z + h) - f(z)) / h,
            lambda f, z, h: (f(z) - f(z - h)) / h,
            lambda f, z, h: (f(z + h) - f(z)) / (2 * h),
        ],
    ),
    Mistake(
        "divided_by_h",
        Text(
            "The result is twice too large. The points `z - h` and `z + h` are 2h apart, not h.",
            "Wynik jest dwa razy za duży. Punkty `z - h` i `z + h` dzieli odległość 2h, a nie h.",
        ),
        [lambda f, z, h: (f(z + h) - f(z - h)) / h],
    ),
    Mistake(
        "denominator_unbracketed",
        Text(
            "Python reads `/ 2 * h` as: divide by 2, then multiply by h. The denominator needs brackets.",
            "Zapis `/ 2 * h` znaczy w Pythonie: podziel przez 2, a potem pomnóż przez h. Mianownik trzeba "
            "ująć w nawias.",
        ),
        [lambda f, z, h: (f(z + h) - f(z - h)) / 2 * h],
    ),
    Mistake(
        "numerator_unbracketed",
        Text(
            "Only the second value of `f` gets divided. Put the whole difference in brackets.",
            "Dzielona jest tylko druga wartość `f`. Ujmij w nawias całą różnicę.",
        ),
        [lambda f, z, h: f(z + h) - f(z - h) / (2 * h), lambda f, z, h: f(z + h) - f(z - h) / 2 * h],
    ),
    Mistake(
        "difference_reversed",
        Text(
            "The sign is reversed. Subtract the value on the left from the value on the right.",
            "Znak jest odwrotny. Od wartości po prawej stronie odejmij wartość po lewej.",
        ),
        [lambda f, z, h: (f(z - h) - f(z + h)) / (2 * h)],
    ),
    Mistake(
        "values_added",
        Text(
            "The two values of `f` are added. A slope needs their difference.",
            "Obie wartości `f` są dodawane, a do nachylenia potrzebna jest ich różnica.",
        ),
        [lambda f, z, h: (f(z + h) + f(z - h)) / (2 * h)],
    ),
    Mistake(
        "rise_without_run",
        Text(
            "This is how much `f` rises. To get a slope, divide it by the distance between the two points.",
            "To sam przyrost `f`. Żeby dostać nachylenie, podziel go przez odległość między punktami.",
        ),
        [lambda f, z, h: f(z + h) - f(z - h), lambda f, z, h: (f(z + h) - f(z - h)) / 2],
    ),
    Mistake(
        "step_outside_call",
        Text(
            "The result is always 1: your numerator is just 2h. Move `z` by `h` first, and then call `f` on "
            "each of the two points.",
            "Wynik zawsze wynosi 1: twój licznik to po prostu 2h. Najpierw przesuń `z` o `h`, a dopiero "
            "potem wywołaj `f` w każdym z dwóch punktów.",
        ),
        [lambda f, z, h: np.ones(z.shape)],
    ),
    Mistake(
        "function_fixed",
        Text(
            "This measures the slope of one fixed function. Call the `f` that you are given.",
            "To nachylenie jednej, ustalonej funkcji. Wywołaj funkcję `f` otrzymaną jako argument.",
        ),
        [
            lambda f, z, h, fixed_function=fixed_function: numerical_derivative(fixed_function, z, h)
            for fixed_function in (tanh, lambda z: z**3)
        ],
    ),
    Mistake(
        "other_step",
        Text(
            "This is a central quotient, but with another step. Go exactly `h` to each side, using the `h` "
            "that your function is given.",
            "To iloraz centralny, ale z innym krokiem. Odsuń się w każdą stronę dokładnie o `h`, które "
            "funkcja dostaje jako argument.",
        ),
        [
            lambda f, z, h: numerical_derivative(f, z, h / 2),
            *(
                lambda f, z, h, power=power: numerical_derivative(f, z, float(f"1e-{power}"))
                for power in range(1, 9)
            ),
        ],
    ),
)

EXERCISES = [Exercise("numerical_derivative", numerical_derivative, generate_cases, MISTAKES)]
