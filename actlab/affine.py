"""Composition of layers without an activation into one affine map."""

from actlab.activations import Array


def collapse_layers(w1: Array, b1: Array, w2: Array, b2: Array) -> tuple[Array, Array]:
    """Return the w and b for which x @ w + b equals (x @ w1 + b1) @ w2 + b2."""
    return w1 @ w2, b1 @ w2 + b2
