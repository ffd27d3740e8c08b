"""Mistakes in activations of the form z · gate(z), and in their derivatives."""

from actlab.activations import (
    Function,
)
from actlab.language import Text
from autograder.exercise import Mistake

GATE_ONLY_MESSAGE = Text(
    "This is only the gate, a number between 0 and 1. Multiply it by z.",
    "To sama bramka, czyli liczba między 0 a 1. Pomnóż ją przez z.",
)


def create_product_rule_mistakes(gate: Function, slope: Function) -> list[Mistake]:
    return [
        Mistake(
            "gate_held_constant",
            Text(
                "You treat the gate as a constant. It depends on z too, "
                "so the product rule has a second term.",
                "Traktujesz bramkę jak stałą. Ona też zależy od z, więc pochodna iloczynu ma drugi składnik.",
            ),
            [gate],
        ),
        Mistake(
            "first_term_missing",
            Text(
                "You differentiate only the gate. The product rule gives two terms: (uv)′ = u′v + uv′.",
                "Różniczkujesz tylko bramkę. Pochodna iloczynu ma dwa składniki: (uv)′ = u′v + uv′.",
            ),
            [slope, lambda z: z * slope(z)],
        ),
        Mistake(
            "factor_z_missing",
            Text(
                "In the second term, the gate's derivative must be multiplied by z.",
                "W drugim składniku pochodną bramki trzeba pomnożyć przez z.",
            ),
            [lambda z: gate(z) + slope(z)],
        ),
        Mistake(
            "terms_subtracted",
            Text(
                "The term with the gate's derivative has the wrong sign. The product rule adds its terms.",
                "Składnik z pochodną bramki ma zły znak. We wzorze na pochodną iloczynu "
                "składniki się dodaje.",
            ),
            [lambda z: gate(z) - z * slope(z)],
        ),
        Mistake(
            "function_for_gate",
            Text(
                "The first term is the gate alone. You have the whole activation there, z included.",
                "Pierwszym składnikiem jest sama bramka, a u ciebie stoi tam cała funkcja, "
                "razem z czynnikiem z.",
            ),
            [lambda z: z * gate(z) + z * slope(z)],
        ),
    ]
