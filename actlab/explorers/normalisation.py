"""Networks that fail under plain gradient descent, trained with RMSNorm, with Adam, and with both."""

from collections.abc import Iterator
from dataclasses import replace

from actlab.activations import RELU, SIGMOID, TANH, Function
from actlab.experiments.setups import ADAM_RATES, DESCENT_RATES, Setup
from actlab.explorers._rate_sweep import RateSweepView, create_seed_slider
from actlab.language import localize_text
from actlab.live.controls import create_dropdown
from actlab.live.view import View, explorer
from actlab.normalisation import rms_norm

DEPTH = 4
SATURATED_SETUP = Setup(TANH, DEPTH, weight_scale=10)
SIGMOID_SETUP = Setup(SIGMOID, DEPTH)
SMALL_WEIGHTS_SETUP = Setup(RELU, DEPTH, weight_scale=0.1)
HEALTHY_SETUP = Setup(RELU, DEPTH)


def list_variants(setup: Setup, normalise: Function = rms_norm) -> list[Setup]:
    """Return `setup` unchanged, with `normalise`, with Adam, and with both."""
    return [
        replace(setup, normalise=function, uses_adam=uses_adam)
        for uses_adam in (False, True)
        for function in (None, normalise)
    ]


@explorer
def normalisation(normalise: Function = rms_norm) -> View:
    view = RateSweepView(
        localize_text("Normalisation and Adam, on the digits", "Normalizacja i Adam na zbiorze cyfr"),
        [localize_text("plain descent", "zwykły algorytm"), "RMSNorm", "Adam", "RMSNorm + Adam"],
        (ADAM_RATES[0], DESCENT_RATES[-1]),
    )
    # A saturated network starts with a cost near 20.
    view.cost_axes.set(ylim=(0.01, 40), yscale="log")
    view.add_legend(5, columnspacing=1.2)

    def update_frame(setup: Setup, seed: int) -> Iterator[str]:
        yield from view.draw_setups(list_variants(setup, normalise), seed)

    setups = {
        localize_text("tanh, weights × 10", "tanh, wagi × 10"): SATURATED_SETUP,
        SIGMOID.label: SIGMOID_SETUP,
        localize_text("ReLU, weights ÷ 10", "ReLU, wagi ÷ 10"): SMALL_WEIGHTS_SETUP,
        localize_text("ReLU, healthy", "ReLU, zdrowa"): HEALTHY_SETUP,
    }
    return view.bind_controls(
        update_frame,
        setup=create_dropdown(localize_text("network", "sieć"), setups),
        seed=create_seed_slider(),
    )
