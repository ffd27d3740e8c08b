"""Reference implementations of the exercises in chapters 0 and 1."""

import numpy as np

from actlab.activations import Activation, Array, Function
from actlab.language import Text


def clip(z: Array) -> Array:
    return np.clip(z, -1.0, 1.0)


def pre_activation(x: Array, w: Array, b: float) -> Array:
    """Return one neuron's z for each row of `x`."""
    return x @ w + b


def numerical_derivative(f: Function, z: Array, h: float) -> Array:
    return (f(z + h) - f(z - h)) / (2 * h)


def descent_step(w: Array, gradient: Array, rate: float) -> Array:
    return w - rate * gradient


def step(z: Array) -> Array:
    return np.heaviside(z, 0.0)


def step_derivative(z: Array) -> Array:
    return np.zeros(np.shape(z))


# Not registered: its derivative is 0, so a network that uses it cannot be trained.
STEP = Activation(
    "step", step, step_derivative, Text("step function", "funkcja skokowa"), colour="#8c6bd6", dashes="-."
)
