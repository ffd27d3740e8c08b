"""Gradient descent on a network with one hidden ReLU layer and a softmax output, as pure functions.

`parameters` is the tuple (w1, b1, w2, b2). Rows of `x` are examples, and rows of `y` are one-hot.
"""

from actlab.activations import Array, relu, relu_derivative
from actlab.costs import softmax_cross_entropy_gradient

type Parameters = tuple[Array, ...]


def train_step(x: Array, y: Array, parameters: Parameters, rate: float) -> Parameters:
    """Return `parameters` after one step on the mean cross-entropy of the batch."""
    w1, b1, w2, b2 = parameters
    z1 = x @ w1 + b1
    a1 = relu(z1)
    grad_z2 = softmax_cross_entropy_gradient(a1 @ w2 + b2, y)
    grad_z1 = (grad_z2 @ w2.T) * relu_derivative(z1)
    gradients = x.T @ grad_z1, grad_z1.sum(axis=0), a1.T @ grad_z2, grad_z2.sum(axis=0)
    return tuple(value - rate * gradient for value, gradient in zip(parameters, gradients, strict=True))


def train_epoch(x: Array, y: Array, parameters: Parameters, rate: float, batch_size: int) -> Parameters:
    """Return `parameters` after one step on each consecutive batch, including a shorter last one."""
    for start_index in range(0, len(x), batch_size):
        rows = slice(start_index, start_index + batch_size)
        parameters = train_step(x[rows], y[rows], parameters, rate)
    return parameters
