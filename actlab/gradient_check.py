"""Finite-difference gradients, for verifying backpropagation."""

from collections.abc import Callable
from functools import partial

import numpy as np

from actlab.activations import Array
from actlab.costs import Cost
from actlab.network import Network


def numerical_gradient(f: Callable[[Array], float], w: Array, h: float) -> Array:
    """Return the central differences of the scalar function `f` for each entry of `w`."""
    gradient = np.zeros(w.shape)
    for index in np.ndindex(w.shape):
        perturbation = np.zeros(w.shape)
        perturbation[index] = h
        gradient[index] = (f(w + perturbation) - f(w - perturbation)) / (2 * h)
    return gradient


def compute_gradient_errors(
    network: Network,
    x: Array,
    y: Array,
    cost: Cost,
    numerical: Callable[..., Array] = numerical_gradient,
    h: float = 1e-5,
) -> list[float]:
    """Return each layer's relative difference, from 0 to 1, between backpropagation and `numerical`."""

    def compute_cost_with_parameter(index: int, parameter_name: str, values: Array) -> float:
        network_copy = network.copy()
        setattr(network_copy.layers[index], parameter_name, values)
        return network_copy.compute_cost(x, y, cost)

    errors = []
    for index, (layer, gradients) in enumerate(
        zip(network.layers, network.backward(x, y, cost), strict=True)
    ):
        analytic = np.append(gradients.grad_w, gradients.grad_b)
        estimated = np.append(
            numerical(partial(compute_cost_with_parameter, index, "w"), layer.w.copy(), h),
            numerical(partial(compute_cost_with_parameter, index, "b"), layer.b.copy(), h),
        )
        norm_sum = np.linalg.norm(analytic) + np.linalg.norm(estimated)
        errors.append(float(np.linalg.norm(analytic - estimated) / norm_sum) if norm_sum else 0.0)
    return errors


# Test functions for `numerical_gradient`. Like a cost, `sine_of_sum` is not separable.


def sum_of_cubes(w: Array) -> float:
    return float(np.sum(w**3))


def sine_of_sum(w: Array) -> float:
    return float(np.sin(np.sum(w)) + np.sum(w**2))
