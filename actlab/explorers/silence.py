"""The probability that a narrow, deep ReLU network outputs only zeros: formula and simulation."""

from collections.abc import Callable, Iterator

import numpy as np

from actlab import initialisation
from actlab.activations import Array, Function, relu
from actlab.language import localize_text
from actlab.live.controls import create_range_slider
from actlab.live.style import CLASS_COLORS, FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import View, explorer

MAX_DEPTH = 20
ROUND_COUNT = 10
NETWORKS_PER_ROUND = 1000


def simulate_zero_output_fractions(phi: Function, width: int, seed: int = 0) -> Iterator[Array]:
    """After each round, yield the fraction of all sampled networks with all-zero output, by depth."""
    rng = np.random.default_rng(seed)
    fraction_sums = np.zeros(MAX_DEPTH)
    for round_count in range(1, ROUND_COUNT + 1):
        a: Array = np.ones((NETWORKS_PER_ROUND, width))
        for layer in range(MAX_DEPTH):
            w = rng.uniform(-1, 1, (NETWORKS_PER_ROUND, width, width))
            a = phi(np.einsum("ni,nij->nj", a, w))
            fraction_sums[layer] += np.mean(~a.any(axis=1))
        yield fraction_sums / round_count


@explorer
def silence(
    probability: Callable[[int, int], float] = initialisation.silence_probability, phi: Function = relu
) -> View:
    view = View(localize_text("Networks that are silent from the start", "Sieci milczące od początku"))
    (axes,) = view.axes
    depths = range(1, MAX_DEPTH + 1)
    axes.set(
        xlabel=localize_text("number of layers L", "liczba warstw L"),
        xlim=(0.5, MAX_DEPTH + 0.5),
        xticks=depths,
        ylabel=localize_text("share of silent networks", "udział sieci milczących"),
        ylim=(-0.03, 1.03),
    )
    depth_line = view.add_line(axes, ":", color=MUTED_COLOR, linewidth=1.2)
    formula_line = view.add_line(axes, color=CLASS_COLORS[1], label=localize_text("formula", "wzór"))
    simulation_markers = view.add_line(
        axes, "o", color=FOREGROUND_COLOR, markersize=4, label=localize_text("simulation", "symulacja")
    )
    view.add_legend()
    fraction_cache: dict[int, Array] = {}

    def update_frame(width: int, depth: int) -> Iterator[str]:
        predicted = [probability(width, k) for k in depths]
        formula_line.set_data(depths, predicted)
        depth_line.set_data([depth, depth], [0, 1])
        rounds = (
            [(ROUND_COUNT, fraction_cache[width])]
            if width in fraction_cache
            else enumerate(simulate_zero_output_fractions(phi, width), 1)
        )
        for round_count, fractions in rounds:
            simulation_markers.set_data(depths, fractions)
            yield localize_text(
                "m = {width}, L = {depth}: the formula gives {predicted:.3f}, and among {networks} random "
                "networks the silent share is {share:.3f}.",
                "m = {width}, L = {depth}: wzór daje {predicted:.3f}, a wśród {networks} losowych sieci "
                "udział milczących wynosi {share:.3f}.",
                width=width,
                depth=depth,
                predicted=predicted[depth - 1],
                networks=round_count * NETWORKS_PER_ROUND,
                share=fractions[depth - 1],
            )
        fraction_cache[width] = fractions

    return view.bind_controls(
        update_frame,
        width=create_range_slider(localize_text("width m", "szerokość m"), 1, 10, 1, 3),
        depth=create_range_slider(localize_text("layers L", "warstwy L"), 1, MAX_DEPTH, 1, 9),
    )
