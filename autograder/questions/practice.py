"""Questions on normalisation and on PyTorch's conventions (chapters 11 and 12)."""

import numpy as np
from numpy.random import Generator

from actlab.language import localize_text
from actlab.normalisation import rms_norm
from actlab.pytorch import from_torch
from autograder.questions.notation import (
    SMALL_INTEGERS,
    format_equations,
    format_factor,
    format_latex,
    format_weighted_sum,
    sample_values,
)
from autograder.questions.question import NumericQuestion, WrongAnswer

# Each has a root mean square of 2.5 or 5, so that the quotients terminate.
_ROWS = ((1, 2, 2, 4), (1, 1, 7, 7), (1, 3, 3, 9), (1, 5, 5, 7))


def generate_rms_norm_question(rng: Generator) -> NumericQuestion:
    z = rng.permutation(_ROWS[rng.integers(len(_ROWS))]) * sample_values(rng, (-1, 1), 4)
    mean_square, u = np.mean(z**2), round(rms_norm(z)[0].item(), 6)
    squares = " + ".join(f"{format_factor(value)}^2" for value in z)
    return NumericQuestion(
        localize_text(
            r"For one example, a layer has $z = {z}$. RMSNorm turns it into $u$. "
            r"What is its first entry, $u_1$? Ignore $\varepsilon$.",
            r"Dla pewnego przykładu warstwa ma $z = {z}$. RMSNorm zamienia ten wektor na $u$. "
            r"Ile wynosi jego pierwszy element, $u_1$? Pomiń $\varepsilon$.",
            z=format_latex(z),
        ),
        "u₁",
        u,
        format_equations(
            rf"\tfrac14 \left({squares}\right) = {format_latex(mean_square)}",
            rf"u_1 = \frac{{{format_latex(z[0])}}}{{\sqrt{{{format_latex(mean_square)}}}}} "
            f"= {format_latex(u)}",
        ),
        (
            WrongAnswer(
                z[0] / mean_square,
                localize_text(
                    "The square root of the mean square is missing.",
                    "Brakuje pierwiastka ze średniego kwadratu.",
                ),
            ),
            WrongAnswer(
                z[0] / np.linalg.norm(z),
                localize_text(
                    "The squares are summed, not averaged.", "Kwadraty zsumowano, zamiast je uśrednić."
                ),
            ),
            WrongAnswer(
                z[0] / np.mean(np.abs(z)),
                localize_text(
                    "The absolute values are averaged, not the squares.",
                    "Uśredniono moduły zamiast kwadratów.",
                ),
            ),
        ),
    )


def generate_torch_layer_question(rng: Generator) -> NumericQuestion:
    weight = rng.permutation(np.array(SMALL_INTEGERS, dtype=float))[:4].reshape(2, 2)
    bias, x = sample_values(rng, SMALL_INTEGERS, 2), sample_values(rng, SMALL_INTEGERS, 2)
    z = from_torch([weight], [bias], x)[0].item()
    return NumericQuestion(
        localize_text(
            "A layer `nn.Linear(2, 2)` has `weight = {weight}` and `bias = {bias}`. "
            "What is its first output, $z_1$, for $x = {x}$?",
            "Warstwa `nn.Linear(2, 2)` ma `weight = {weight}` oraz `bias = {bias}`. "
            "Ile wynosi jej pierwsze wyjście, $z_1$, dla $x = {x}$?",
            weight=str(weight.astype(int).tolist()),
            bias=str(bias.astype(int).tolist()),
            x=format_latex(x),
        ),
        "z₁",
        z,
        localize_text(
            "In PyTorch the first neuron's weights are the first row of `weight`:\n\n",
            "W PyTorch wagi pierwszego neuronu to pierwszy wiersz tablicy `weight`:\n\n",
        )
        + format_equations(f"z_1 = {format_weighted_sum(weight[0], x, bias[0])} = {format_latex(z)}"),
        (
            WrongAnswer(
                x @ weight[:, 0] + bias[0],
                localize_text(
                    "The first column is used, but PyTorch keeps a neuron's weights in a row.",
                    "Użyto pierwszej kolumny, a PyTorch trzyma wagi neuronu w wierszu.",
                ),
            ),
            WrongAnswer(z - bias[0], localize_text("The bias is missing.", "Brakuje wyrazu wolnego.")),
            WrongAnswer(
                x @ weight[1] + bias[1],
                localize_text("This is the second neuron's output.", "To wyjście drugiego neuronu."),
            ),
        ),
    )
