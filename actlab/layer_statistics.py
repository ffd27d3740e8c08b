"""Statistics of one layer on one batch, for diagnosing a network."""

import numpy as np

from actlab.activations import Array, Function

FLAT_SLOPE_THRESHOLD = 0.05


def layer_report(a: Array, slopes: Array, grad_w: Array) -> tuple[float, float, float]:
    """Return the RMS of `a`, the fraction of `slopes` that are nearly zero, and the RMS of `grad_w`."""
    return (
        float(np.sqrt(np.mean(a**2))),
        float(np.mean(np.abs(slopes) < FLAT_SLOPE_THRESHOLD)),
        float(np.sqrt(np.mean(grad_w**2))),
    )


def negative_slope_share(z: Array, phi_derivative: Function) -> float:
    """Return the fraction of the elements of `z` at which `phi_derivative` is negative."""
    return float(np.mean(phi_derivative(z) < 0))
