"""RMSNorm without a learned gain, and the layer passes that apply it before a hidden activation."""

from typing import Any

import numpy as np

from actlab.activations import Array, Function, linear, linear_derivative
from actlab.layers import layer_backward

EPSILON = 1e-8


def _compute_divisor(z: Array) -> Array:
    return np.sqrt((z * z).sum(axis=-1, keepdims=True) / z.shape[-1] + EPSILON)


def rms_norm(z: Array) -> Array:
    """Divide each row of `z` by its root mean square."""
    return z / _compute_divisor(z)


def rms_norm_backward(z: Array, grad_u: Array) -> Array:
    """Return the gradient with respect to `z`, given the gradient with respect to u = rms_norm(z)."""
    divisor = _compute_divisor(z)
    u = z / divisor
    return (grad_u - u * (grad_u * u).sum(axis=-1, keepdims=True) / z.shape[-1]) / divisor


def create_normalised_passes(normalise: Function = rms_norm) -> dict[str, Any]:
    """Return the `forward` and `backward` options of `Network`. Linear layers, so the logits, are skipped."""

    def run_forward(x: Array, w: Array, b: Array, phi: Function) -> tuple[Array, Array]:
        z = x @ w + b
        return z, z if phi is linear else phi(normalise(z))

    def run_backward(
        x: Array, w: Array, z: Array, grad_a: Array, phi_derivative: Function
    ) -> tuple[Array, Array, Array]:
        if phi_derivative is not linear_derivative:
            grad_a = rms_norm_backward(z, grad_a * phi_derivative(rms_norm(z)))
        return layer_backward(x, w, z, grad_a, linear_derivative)

    return {"forward": run_forward, "backward": run_backward}
