"""Training runs on the digits, each described by one `Setup` and scored on a validation split."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from actlab import datasets
from actlab.activations import RELU, Activation, Function
from actlab.adam import AdamTraining
from actlab.costs import SOFTMAX_CROSS_ENTROPY, Cost
from actlab.initialisation import initialize_he, initialize_xavier
from actlab.network import Network
from actlab.normalisation import create_normalised_passes
from actlab.pytorch import sample_default_parameters
from actlab.training import Training, compute_score

BATCH_SIZE = 32
# Leaves 1024 training examples, a multiple of BATCH_SIZE.
VALIDATION_EXAMPLE_COUNT = 323
EPOCH_COUNT = 10
DESCENT_RATES = (0.01, 0.03, 0.1, 0.3, 1, 3, 10)
ADAM_RATES = (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1)


@dataclass(frozen=True)
class Setup:
    activation: Activation = RELU
    depth: int = 6
    width: int = 32
    # Multiplies He's weights for ReLU, and Xavier's for any other activation.
    weight_scale: float = 1
    hidden_bias: float = 0
    # Overrides `weight_scale` and `hidden_bias`.
    uses_torch_defaults: bool = False
    normalise: Function | None = None
    uses_adam: bool = False
    cost: Cost = SOFTMAX_CROSS_ENTROPY
    rate: float = 0.1
    seed: int = 0


class RunResult(NamedTuple):
    """`costs` (training) and `accuracies` (validation) start before epoch 1, and end early on divergence."""

    setup: Setup
    network: Network
    costs: list[float]
    accuracies: list[float]
    diverged: bool

    @property
    def validation_accuracy(self) -> float:
        return 1 / datasets.digits().classes if self.diverged else self.accuracies[-1]

    def compute_test_accuracy(self) -> float:
        data = datasets.digits()
        if self.diverged:
            return 1 / data.classes
        return compute_score(self.network.predict(data.x_test), data.y_test, data.classes)


@cache
def load_validation_split() -> datasets.Dataset:
    """Return the digits' training set, split again: `x_test` and `y_test` are the validation set."""
    return datasets.split_validation(datasets.digits(), VALIDATION_EXAMPLE_COUNT)


def create_network(setup: Setup) -> Network:
    network = Network.for_data(
        datasets.digits(),
        [setup.width] * setup.depth,
        setup.activation,
        start=initialize_he if setup.activation.name == "relu" else initialize_xavier,
        seed=setup.seed,
        **(create_normalised_passes(setup.normalise) if setup.normalise else {}),
    )
    for layer in network.layers:
        layer.w *= setup.weight_scale
    for layer in network.hidden_layers:
        layer.b += setup.hidden_bias
    if setup.uses_torch_defaults:
        rng = np.random.default_rng(setup.seed)
        for layer in network.layers:
            layer.w, layer.b = sample_default_parameters(len(layer.w), len(layer.b), rng)
    return network


def generate_run_results(setup: Setup) -> Iterator[RunResult]:
    """Train, yielding the result so far before the first epoch and after each. They share one network."""
    data, network = load_validation_split(), create_network(setup)
    training = (AdamTraining if setup.uses_adam else Training)(
        network, data, rate=setup.rate, batch_size=BATCH_SIZE, cost=setup.cost, seed=setup.seed
    )
    for epoch in range(EPOCH_COUNT + 1):
        if epoch:
            next(training.run_epochs(1), None)
        costs = [metrics.cost for metrics in training.history]
        accuracies = [metrics.test_score for metrics in training.history]
        yield RunResult(setup, network, costs, accuracies, training.diverged)


def run_setup(setup: Setup) -> RunResult:
    return list(generate_run_results(setup))[-1]


def list_rate_variants(setup: Setup) -> list[Setup]:
    """Return `setup` at each learning rate that suits its optimiser."""
    return [replace(setup, rate=rate) for rate in (ADAM_RATES if setup.uses_adam else DESCENT_RATES)]


def select_best_run(results: Iterable[RunResult]) -> RunResult:
    return max(results, key=lambda result: result.validation_accuracy)
