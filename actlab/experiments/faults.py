"""Networks with one fault each, the changes that may fix them, and their layer statistics."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from actlab.activations import RELU, SIGMOID, TANH, Array
from actlab.experiments.setups import Setup, load_validation_split, run_setup
from actlab.language import Text
from actlab.layer_statistics import layer_report
from actlab.network import Network

type LayerReport = Callable[[Array, Array, Array], tuple[float, float, float]]

DEPTH = 6
MAX_FAULTY_ACCURACY = 0.15
MIN_FIXED_ACCURACY = 0.8
MEASURED_EXAMPLE_COUNT = 256
HEALTHY_SETUP = Setup(depth=DEPTH, rate=0.05)


@dataclass(frozen=True)
class Fix:
    label: Text
    apply: Callable[[Setup], Setup]


FIXES = {
    "larger_weights": Fix(
        Text("weights × 10", "wagi × 10"), lambda setup: replace(setup, weight_scale=setup.weight_scale * 10)
    ),
    "smaller_weights": Fix(
        Text("weights ÷ 10", "wagi ÷ 10"), lambda setup: replace(setup, weight_scale=setup.weight_scale / 10)
    ),
    "larger_rate": Fix(Text("η × 100", "η × 100"), lambda setup: replace(setup, rate=setup.rate * 100)),
    "smaller_rate": Fix(Text("η ÷ 100", "η ÷ 100"), lambda setup: replace(setup, rate=setup.rate / 100)),
    "zero_biases": Fix(
        Text("zero biases", "zerowe wyrazy wolne"), lambda setup: replace(setup, hidden_bias=0)
    ),
    "tanh": Fix(Text("use tanh", "zmiana na tanh"), lambda setup: replace(setup, activation=TANH)),
}


@dataclass(frozen=True)
class Fault:
    """`inject(setup, t)` adds the fault with a severity t from 0 to 1. `evidence` says how to see it."""

    label: Text
    evidence: Text
    inject: Callable[[Setup, float], Setup]
    fix_name: str


FAULTS = {
    "small_weights": Fault(
        Text("weights too small", "za małe wagi"),
        Text(
            "The activations shrink in every layer, and the gradient is tiny in all of them alike.",
            "Aktywacje maleją z każdą warstwą, a gradient jest wszędzie podobnie znikomy.",
        ),
        lambda setup, t: replace(setup, weight_scale=0.09 + 0.03 * t),
        "larger_weights",
    ),
    "large_weights": Fault(
        Text("weights too large", "za duże wagi"),
        Text(
            "From the start the activations pile up at ±1, and the gradient grows towards the input.",
            "Aktywacje od początku skupiają się przy ±1, a gradient rośnie w stronę wejścia.",
        ),
        lambda setup, t: replace(setup, activation=TANH, weight_scale=8 + 5 * t),
        "smaller_weights",
    ),
    "small_slopes": Fault(
        Text("φ is not steep enough", "za małe nachylenie φ"),
        Text(
            "The activations stay near 0.5, yet the gradient shrinks in every layer on its way back.",
            "Aktywacje trzymają się blisko 0,5, a mimo to gradient maleje z każdą warstwą w drodze wstecz.",
        ),
        lambda setup, t: replace(setup, activation=SIGMOID, weight_scale=0.8 + 0.4 * t),
        "tanh",
    ),
    "dead_neurons": Fault(
        Text("dead from the start", "martwe od początku"),
        Text(
            "Before any training, whole layers output 0 and are flat, so no gradient gets through.",
            "Już przed uczeniem całe warstwy dają 0 i są płaskie, więc gradient przez nie nie przechodzi.",
        ),
        lambda setup, t: replace(setup, activation=RELU, hidden_bias=-0.6 - 0.6 * t),
        "zero_biases",
    ),
    "large_rate": Fault(
        Text("η too large", "za duże η"),
        Text(
            "It is healthy before training and damaged after it, so the steps did the damage.",
            "Przed uczeniem sieć jest zdrowa, a po nim uszkodzona, więc zaszkodziły jej same kroki.",
        ),
        lambda setup, t: replace(setup, rate=4 + 4 * t),
        "smaller_rate",
    ),
}

# A case and its fixes are trained once, however often the controls return to them.
run_cached_setup = lru_cache(maxsize=32)(run_setup)


def sample_faulty_setup(fault: Fault, rng: np.random.Generator) -> Setup:
    """Return a random setup that is measured to fail with `fault`, and to learn after the fault's fix."""
    for _ in range(50):
        activation = (RELU, TANH)[rng.integers(2)]
        healthy_setup = replace(HEALTHY_SETUP, activation=activation, seed=int(rng.integers(2**32)))
        setup = fault.inject(healthy_setup, rng.random())
        if (
            run_cached_setup(setup).validation_accuracy <= MAX_FAULTY_ACCURACY
            and run_cached_setup(FIXES[fault.fix_name].apply(setup)).validation_accuracy >= MIN_FIXED_ACCURACY
        ):
            return setup
    raise RuntimeError(f"None of 50 setups with fault {fault.label.en!r} failed and was then fixed.")


def measure_layers(
    network: Network, setup: Setup, report: LayerReport = layer_report
) -> tuple[list[Array], Array]:
    """Return each hidden layer's activations on one batch, and a row of `report` for each."""
    data = load_validation_split()
    x, y = data.x[:MEASURED_EXAMPLE_COUNT], data.targets[:MEASURED_EXAMPLE_COUNT]
    signals, gradients = network.forward(x)[:-1], network.backward(x, y, setup.cost)[:-1]
    rows = [
        report(signal.a, setup.activation.derivative(signal.z), gradient.grad_w)
        for signal, gradient in zip(signals, gradients, strict=True)
    ]
    return [signal.a for signal in signals], np.reshape(rows, (len(rows), 3))
