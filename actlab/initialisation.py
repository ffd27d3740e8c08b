"""Weight initialisation.

A `StdRule`, `rule(n_in, n_out)`, returns the weights' standard deviation. An `Initializer`,
`initializer(n_in, n_out, rng)`, returns the n_in × n_out weights; `Network` takes one as `start`.
"""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from actlab.activations import Array, Function

type StdRule = Callable[[int, int], float]
type Initializer = Callable[[int, int, np.random.Generator], Array]


def xavier_std(n_in: int, n_out: int) -> float:
    return math.sqrt(2 / (n_in + n_out))


def he_std(n_in: int, n_out: int) -> float:
    return math.sqrt(2 / n_in)


def create_normal_initializer(std_rule: StdRule) -> Initializer:
    def initialize_weights(n_in: int, n_out: int, rng: np.random.Generator) -> Array:
        return rng.normal(0, std_rule(n_in, n_out), (n_in, n_out))

    return initialize_weights


initialize_xavier = create_normal_initializer(xavier_std)
initialize_he = create_normal_initializer(he_std)


def gain(phi: Function, z: Array) -> float:
    """Return the factor that scales phi(z) to the mean square of `z`."""
    return math.sqrt(np.mean(z**2) / np.mean(phi(z) ** 2))


def normal_sample(size: int = 10_000) -> Array:
    """Return `size` quantiles of the standard normal distribution: a symmetric, deterministic sample."""
    quantile = NormalDist().inv_cdf
    return np.array([quantile((rank + 0.5) / size) for rank in range(size)])


def silence_probability(width: int, depth: int) -> float:
    """Return the probability that untrained ReLU layers with zero biases map a nonzero input to zeros."""
    return 1 - (1 - 0.5**width) ** depth
