"""Networks that differ only in their hidden activation, trained on the digits data set."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from actlab import datasets
from actlab.activations import Activation, Array
from actlab.initialisation import initialize_xavier
from actlab.live.guard import NanResultError
from actlab.network import Network
from actlab.training import Training, compute_score

HIDDEN_WIDTH = 32
# With 32, each epoch would end on a batch of three examples, which makes the curves noisy.
BATCH_SIZE = 30
EPOCH_COUNT = 20
SEEDS = range(3)
LEARNING_RATES = (0.01, 0.03, 0.1, 0.3, 1, 3, 10)


@cache
def load_tuning_digits() -> datasets.Dataset:
    """Return the digits' training set, split into 1047 training and 300 validation examples."""
    return datasets.split_validation(datasets.digits())


def create_digits_network(activation: Activation, depth: int, scale: float = 1, seed: int = 0) -> Network:
    """Return a network with `depth` hidden layers and Xavier weights multiplied by `scale`."""

    def initialize_weights(n_in: int, n_out: int, rng: np.random.Generator) -> Array:
        return scale * initialize_xavier(n_in, n_out, rng)

    return Network.for_data(
        datasets.digits(), [HIDDEN_WIDTH] * depth, activation, start=initialize_weights, seed=seed
    )


@dataclass
class AccuracyTracker:
    """A training run, and its accuracy on `training.data.x_test` before training and after each epoch."""

    training: Training
    accuracies: list[float] = field(default_factory=list)
    nan_message: str = ""

    def train_to_epoch(self, epoch: int) -> float:
        """Train until `epoch`, unless it is already complete, and return its accuracy."""
        while len(self.accuracies) <= epoch:
            if self.accuracies:
                next(self.training.run_epochs(1), None)
            self.accuracies.append(self.compute_accuracy(self.training.data))
        return self.accuracies[epoch]

    def train_despite_nan(self, epoch: int) -> None:
        """Train until `epoch`. A NaN from a student function sets `nan_message`, and counts as divergence."""
        try:
            self.train_to_epoch(epoch)
        except NanResultError as error:
            self.training.diverged, self.nan_message = True, str(error)
            self.train_to_epoch(epoch)

    def compute_accuracy(self, data: datasets.Dataset) -> float:
        """Return the current accuracy on `data.x_test`, or the chance level after divergence."""
        if self.training.diverged:
            return 1 / data.classes
        return compute_score(self.training.network.predict(data.x_test), data.y_test, data.classes)


def create_tracker_groups(
    activations: Iterable[Activation], depth: int, rate: float, scale: float = 1, validation: bool = True
) -> list[list[AccuracyTracker]]:
    """Return, for each of `activations`, a tracker for each of `SEEDS`.

    If `validation` is true, they train on `load_tuning_digits()` and track the validation accuracy.
    """
    data = load_tuning_digits() if validation else datasets.digits()

    def create_tracker(activation: Activation, seed: int) -> AccuracyTracker:
        network = create_digits_network(activation, depth, scale, seed)
        return AccuracyTracker(
            Training(network, data, rate=rate, batch_size=BATCH_SIZE, seed=seed, record=False)
        )

    return [[create_tracker(activation, seed) for seed in SEEDS] for activation in activations]


def train_all_to_epoch(
    tracker_groups: Iterable[Iterable[AccuracyTracker]],
    epoch: int,
    train: Callable[[AccuracyTracker, int], object] = AccuracyTracker.train_to_epoch,
) -> Iterator[str]:
    """Train every tracker until `epoch`, yielding an empty caption after each to allow cancellation."""
    for tracker in chain.from_iterable(tracker_groups):
        train(tracker, epoch)
        yield ""


class TuningResult(NamedTuple):
    """The selected `rate`, and the mean accuracies of the runs that used it."""

    rate: float
    validation_accuracy: float
    test_accuracy: float


def select_best_rate(tracker_groups: Iterable[Sequence[AccuracyTracker]], epoch: int) -> TuningResult:
    """Select, by mean accuracy at `epoch`, among groups of `validation=True` trackers that share a rate."""

    def compute_validation_accuracy(trackers: Sequence[AccuracyTracker]) -> float:
        return float(np.mean([tracker.train_to_epoch(epoch) for tracker in trackers]))

    best_trackers = max(tracker_groups, key=compute_validation_accuracy)
    return TuningResult(
        best_trackers[0].training.rate,
        compute_validation_accuracy(best_trackers),
        float(np.mean([tracker.compute_accuracy(datasets.digits()) for tracker in best_trackers])),
    )
