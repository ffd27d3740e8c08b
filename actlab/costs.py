"""Costs, computed from the output layer's pre-activations z (the logits) so that they cannot overflow.

The targets y have the shape of z, examples × outputs. A cost is summed over outputs and averaged over
examples, and its gradient is with respect to z.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from actlab.activations import Activation, Array, Function, sigmoid, softmax, softplus
from actlab.language import Text


@dataclass(frozen=True)
class Cost:
    """A cost function and its gradient with respect to z. Both take (z, y)."""

    function: Callable[[Array, Array], float]
    gradient: Function
    title: Text = Text("cost", "koszt")  # noqa: RUF009 (a Text is immutable)


def cross_entropy_gradient(z: Array, y: Array, phi: Function) -> Array:
    """Return the gradient of either cross-entropy; `phi` is the sigmoid or softmax."""
    return (phi(z) - y) / len(z)


def binary_cross_entropy(z: Array, y: Array) -> float:
    return float(np.sum(softplus(z) - y * z) / len(z))


def binary_cross_entropy_gradient(z: Array, y: Array) -> Array:
    return cross_entropy_gradient(z, y, sigmoid)


def softmax_cross_entropy(z: Array, y: Array) -> float:
    shifted = z - z.max(axis=1, keepdims=True)
    log_p = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return float(-np.sum(y * log_p) / len(z))


def softmax_cross_entropy_gradient(z: Array, y: Array) -> Array:
    return cross_entropy_gradient(z, y, softmax)


_CROSS_ENTROPY = Text("cross-entropy", "entropia krzyżowa")
BINARY_CROSS_ENTROPY = Cost(binary_cross_entropy, binary_cross_entropy_gradient, _CROSS_ENTROPY)
SOFTMAX_CROSS_ENTROPY = Cost(softmax_cross_entropy, softmax_cross_entropy_gradient, _CROSS_ENTROPY)


def create_squared_error_cost(output: Activation) -> Cost:
    """Return the cost ½‖`output.function(z)` − y‖² for any output activation."""

    def compute_cost(z: Array, y: Array) -> float:
        return float(np.sum((output.function(z) - y) ** 2) / (2 * len(z)))

    def compute_gradient(z: Array, y: Array) -> Array:
        grad_a = (output.function(z) - y) / len(z)
        if output.elementwise:
            return grad_a * output.derivative(z)
        return np.array([grad @ output.derivative(row) for grad, row in zip(grad_a, z, strict=True)])

    return Cost(compute_cost, compute_gradient, Text("squared error", "błąd kwadratowy"))


def get_default_cost(output: Activation, class_count: int) -> Cost:
    """Return cross-entropy for classification with a sigmoid or softmax `output`, else squared error."""
    if class_count and output.name == "sigmoid":
        return BINARY_CROSS_ENTROPY
    if class_count > 2 and output.name == "softmax":
        return SOFTMAX_CROSS_ENTROPY
    return create_squared_error_cost(output)
