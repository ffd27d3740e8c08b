"""Piecewise linear functions built from ReLU neurons: sums of hinges, and compositions of folds."""

import numpy as np

from actlab.activations import Array, Function, relu


def hinge_weights(knots: Array, values: Array) -> Array:
    """Return the w for which values[0] + Σ w[i]·ReLU(x − knots[i]) equals `values` at increasing `knots`."""
    return np.diff(np.diff(values) / np.diff(knots), prepend=0)


def compute_hinge_outputs(x: Array, knots: Array, weights: Array, phi: Function = relu) -> Array:
    """Return weights[i]·phi(x − knots[i]), with a row per element of `x` and a column per weight."""
    return phi(x[:, None] - knots[:-1]) * weights


def fold(x: Array) -> Array:
    """Return the output of two ReLU neurons that map each half of [0, 1] onto the whole interval."""
    return 2 * relu(x) - 4 * relu(x - 0.5)
