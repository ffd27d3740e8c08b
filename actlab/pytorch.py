"""PyTorch's conventions, reproduced in NumPy. Nothing here imports torch."""

import math
from collections.abc import Sequence

import numpy as np

from actlab.activations import Array, relu, softmax
from actlab.costs import Cost, softmax_cross_entropy, softmax_cross_entropy_gradient


def from_torch(weights: Sequence[Array], biases: Sequence[Array], x: Array) -> Array:
    """Return the logits of `nn.Linear` layers with ReLU between them. Each weight is outputs × inputs."""
    for weight, bias in zip(weights, biases, strict=True):
        z = x @ weight.T + bias
        x = relu(z)
    return z


def sample_default_parameters(n_in: int, n_out: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return w (n_in × n_out) and b from the distribution that `nn.Linear` uses."""
    bound = 1 / math.sqrt(n_in)
    return rng.uniform(-bound, bound, (n_in, n_out)), rng.uniform(-bound, bound, n_out)


def double_softmax_floor(m: int) -> float:
    """Return the infimum of `DOUBLE_SOFTMAX_CROSS_ENTROPY` for `m` classes."""
    return math.log(1 + (m - 1) / math.e)


def _compute_double_softmax_gradient(z: Array, y: Array) -> Array:
    p = softmax(z)
    grad_p = softmax_cross_entropy_gradient(p, y)
    return p * (grad_p - (grad_p * p).sum(axis=1, keepdims=True))


# What `nn.CrossEntropyLoss` computes for a model that ends in `nn.Softmax`.
DOUBLE_SOFTMAX_CROSS_ENTROPY = Cost(
    lambda z, y: softmax_cross_entropy(softmax(z), y), _compute_double_softmax_gradient
)
