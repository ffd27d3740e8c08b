"""Forward and backward propagation of random values through a stack of untrained layers."""

from functools import cache
from typing import NamedTuple

import numpy as np

from actlab.activations import Activation, Array
from actlab.layers import layer_backward, layer_forward

WIDTH = 50
DEPTH = 20
EXAMPLE_COUNT = 64


class PropagationResult(NamedTuple):
    """The RMS of a and of its gradient, from the input (index 0) to the last layer, and each layer's z."""

    signal: Array
    gradient: Array
    z: list[Array]


@cache
def _sample_inputs_and_weights(seed: int) -> tuple[Array, Array, Array]:
    rng = np.random.default_rng(seed)
    x, grad = rng.normal(size=(2, EXAMPLE_COUNT, WIDTH))
    return x / _compute_rms(x), grad / _compute_rms(grad), rng.normal(size=(DEPTH, WIDTH, WIDTH))


def _compute_rms(values: Array) -> float:
    return float(np.sqrt(np.vdot(values, values) / values.size))


def propagate_signal(activation: Activation, std: float, seed: int = 0) -> PropagationResult:
    """Propagate a random input and output gradient, both of RMS 1, with zero biases and weights of `std`."""
    x, grad, unit_weights = _sample_inputs_and_weights(seed)
    weights, zero_bias = std * unit_weights, np.zeros(WIDTH)
    signals, pre_activations, gradients = [x], [], [grad]
    for w in weights:
        z, a = layer_forward(signals[-1], w, zero_bias, activation.function)
        pre_activations.append(z)
        signals.append(a)
    for x, w, z in zip(signals[-2::-1], weights[::-1], pre_activations[::-1], strict=True):
        gradients.append(layer_backward(x, w, z, gradients[-1], activation.derivative)[0])
    return PropagationResult(
        np.array([*map(_compute_rms, signals)]),
        np.array([*map(_compute_rms, gradients[::-1])]),
        pre_activations,
    )
