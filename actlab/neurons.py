"""Detection of dead and saturated neurons from a layer's pre-activations `z` (examples × neurons)."""

import numpy as np
from numpy.typing import NDArray

from actlab.activations import RELU, Activation, Array

SATURATION_THRESHOLD = 0.05
# At these values of z, a derivative of exactly 0 is not caused by rounding.
FLAT_REGION_PROBES = np.linspace(-8, 8, 32)


@np.errstate(all="ignore")
def dead(activation: Activation, z: Array) -> NDArray[np.bool_]:
    """Return a mask of the neurons whose derivative is exactly 0 on every example."""
    return np.all(activation.derivative(z) == 0, axis=0) & _has_flat_region(activation)


def dead_neurons(z: Array) -> NDArray[np.bool_]:
    """Return the mask of dead neurons in a ReLU layer."""
    return dead(RELU, z)


@np.errstate(all="ignore")
def find_saturated_neurons(activation: Activation, z: Array) -> NDArray[np.bool_]:
    """Return a mask of live neurons whose mean slope is below `SATURATION_THRESHOLD` of the maximum."""
    max_slope = np.abs(activation.derivative(np.linspace(-3, 3, 61))).max()
    mean_slope = np.abs(activation.derivative(z)).mean(axis=0)
    return (mean_slope < SATURATION_THRESHOLD * max_slope) & ~(
        (mean_slope == 0) & _has_flat_region(activation)
    )


def _has_flat_region(activation: Activation) -> bool:
    """Return whether the derivative is truly 0 anywhere. For tanh, a 0 is only a rounding result."""
    return not activation.derivative(FLAT_REGION_PROBES).all()
