"""Plain stochastic gradient descent on a `Network`, to completion or incrementally.

    run = train(Network.for_data(data, [32], RELU), data, epochs=20, rate=0.1)
    run.test_score, run.diverged, run.network
    [record.cost for record in run.history]     # before training, then after each epoch

    run = Training(network, data, rate=0.5, batch_size=None)
    for epoch in run.run_epochs(150): ...       # or run.run_steps(n); both are infinite without n

Training changes the network in place. Divergence never warns or raises: `run.diverged` becomes true, the
generators end, and `history` keeps only the epochs before it.
"""

import math
from collections.abc import Iterator
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from actlab.activations import Array
from actlab.costs import Cost, get_default_cost
from actlab.datasets import Dataset
from actlab.language import localize_text
from actlab.network import Network

# A run does not recover from logits this large, and stopping here keeps all values finite.
MAX_LOGIT = 1e15


class EpochMetrics(NamedTuple):
    """Costs exclude the L1 and L2 penalties. A score is accuracy for classification, R² for regression."""

    epoch: int
    cost: float
    test_cost: float
    score: float
    test_score: float


def predict_classes(outputs: Array) -> np.ndarray:
    return outputs.argmax(axis=1) if outputs.shape[1] > 1 else (outputs[:, 0] > 0.5).astype(int)


def compute_score(outputs: Array, y: np.ndarray, class_count: int) -> float:
    if class_count:
        return float(np.mean(predict_classes(outputs) == y))
    return float(1 - np.mean((outputs[:, 0] - y) ** 2) / y.var())


class Training:
    """A training run. `rate`, `batch_size`, `l1` and `l2` may be changed between steps.

    `batch_size=None` uses all the data in each step. `l1` and `l2` add l1·Σ|w| + ½·l2·Σw² to the cost;
    biases are not penalised. `cost` defaults to `get_default_cost`. `seed` determines the batch order, and
    `shuffle=False` disables shuffling. `record=False` leaves `history` empty and saves a third of the time.
    """

    def __init__(
        self,
        network: Network,
        data: Dataset,
        *,
        rate: float = 0.1,
        batch_size: int | None = 32,
        l1: float = 0.0,
        l2: float = 0.0,
        cost: Cost | None = None,
        seed: int = 0,
        shuffle: bool = True,
        record: bool = True,
    ) -> None:
        _validate_training_arguments(network, data, batch_size)
        self.network, self.data = network, data
        self.rate, self.batch_size, self.l1, self.l2 = rate, batch_size, l1, l2
        self.cost = cost or get_default_cost(network.output_activation, data.classes)
        self.epoch = 0
        self.step_count = 0
        self.diverged = False
        self.history: list[EpochMetrics] = []
        self._rng = np.random.default_rng(seed) if shuffle else None
        self._records_history = record
        self._batches = self._generate_batches()
        self._record_metrics()

    def run_epochs(self, limit: int | None = None) -> Iterator[int]:
        """Train for `limit` more epochs, yielding the number of finished epochs after each."""
        for _ in islice(count(), limit):
            self._train_step_or_epoch(whole_epoch=True)
            if self.diverged:
                return
            yield self.epoch

    def run_steps(self, limit: int | None = None) -> Iterator[int]:
        """Train on `limit` more batches, yielding the number of steps taken after each."""
        for _ in islice(count(), limit):
            self._train_step_or_epoch(whole_epoch=False)
            if self.diverged:
                return
            yield self.step_count

    @np.errstate(all="ignore")
    def compute_metrics(self) -> EpochMetrics:
        """Return the network's current costs and scores. After divergence they may be inf or NaN."""
        data = self.data
        try:
            train_signals, test_signals = (
                self.network.forward(data.x)[-1],
                self.network.forward(data.x_test)[-1],
            )
            return EpochMetrics(
                self.epoch,
                float(self.cost.function(train_signals.z, data.targets)),
                float(self.cost.function(test_signals.z, data.test_targets)),
                compute_score(train_signals.a, data.y, data.classes),
                compute_score(test_signals.a, data.y_test, data.classes),
            )
        except OverflowError:
            return EpochMetrics(self.epoch, np.nan, np.nan, np.nan, np.nan)

    @property
    def test_score(self) -> float:
        return self.compute_metrics().test_score

    @property
    def divergence_epoch(self) -> int:
        """The 1-based epoch in which training diverged. Valid only if `diverged` is true."""
        return max(len(self.history), 1) if self._records_history else self.epoch + 1

    def _generate_batches(self) -> Iterator[tuple[Array, Array, bool]]:
        """Yield inputs, targets, and whether the batch is the last of its epoch."""
        x, y = self.data.x, self.data.targets
        while True:
            order = self._rng.permutation(len(x)) if self._rng else np.arange(len(x))
            batch_size = self.batch_size or len(x)
            for start_index in range(0, len(x), batch_size):
                # Copying one batch at a time keeps it in the processor's cache.
                indices = order[start_index : start_index + batch_size]
                yield x.take(indices, 0), y.take(indices, 0), start_index + batch_size >= len(x)

    @np.errstate(all="ignore")
    def _train_step_or_epoch(self, whole_epoch: bool) -> None:
        while not self.diverged:
            x, y, ends_epoch = next(self._batches)
            try:
                self._apply_gradient_step(x, y)
            except OverflowError:
                # A student function that uses `math` raises OverflowError where NumPy returns infinity.
                self.diverged = True
            if ends_epoch and not self.diverged:
                self.epoch += 1
                self._record_metrics()
            if ends_epoch or not whole_epoch:
                return

    def _apply_gradient_step(self, x: Array, y: Array) -> None:
        signals = self.network.forward_to_logits(x)
        logits = signals[-1].z
        if _exceeds_max_logit(logits):
            self.diverged = True
            return
        gradient = self.cost.gradient(logits, y)
        # The library's backward pass is linear in `gradient`, so one product scales every layer's step.
        is_prescaled = self.network.uses_library_backward
        if is_prescaled:
            gradient = self.rate * gradient
        for layer, (_, step_w, step_b) in self.network.generate_gradients(signals, gradient, False):
            if not is_prescaled:
                step_w, step_b = self.rate * step_w, self.rate * step_b
            if self.l2:
                step_w = step_w + self.rate * self.l2 * layer.w
            if self.l1:
                step_w = step_w + self.rate * self.l1 * np.sign(layer.w)
            layer.w -= step_w
            layer.b -= step_b
        self.step_count += 1

    def _record_metrics(self) -> None:
        if not self._records_history:
            return
        metrics = self.compute_metrics()
        if not metrics.cost < MAX_LOGIT:
            # A numerically unstable cost function can return NaN although training has not diverged.
            self.diverged = math.isnan(metrics.score) or _exceeds_max_logit(
                self.network.forward(self.data.x)[-1].z
            )
        if not self.diverged:
            self.history.append(metrics)

    def __repr__(self) -> str:
        if self.diverged:
            return localize_text(
                "Training diverged in epoch {epoch}.",
                "Uczenie stało się rozbieżne w epoce {epoch}.",
                epoch=self.divergence_epoch,
            )
        return localize_text(
            "Epoch {now.epoch}: cost {now.cost:.3f}, test cost {now.test_cost:.3f}, "
            "test {score} {now.test_score:.3f}",
            "Epoka {now.epoch}: koszt {now.cost:.3f}; na zbiorze testowym koszt {now.test_cost:.3f}, "
            "{score} {now.test_score:.3f}",
            now=self.compute_metrics(),
            score=get_score_name(self.data),
        )


def _exceeds_max_logit(logits: Array) -> bool:
    return not np.vdot(logits, logits) < MAX_LOGIT**2


def get_score_name(data: Dataset) -> str:
    return localize_text("accuracy", "dokładność") if data.classes else "R²"


def _validate_training_arguments(network: Network, data: Dataset, batch_size: int | None) -> None:
    # A wrong output count would broadcast against the targets without an error.
    network_sizes = len(network.layers[0].w), len(network.layers[-1].b)
    if network_sizes != (data.input_count, data.output_count):
        raise ValueError(
            localize_text(
                "The network's inputs and outputs number {has}, but the data needs {needs}.",
                "Liczby wejść i wyjść sieci to {has}, a dane wymagają {needs}.",
                has=network_sizes,
                needs=(data.input_count, data.output_count),
            )
        )
    if batch_size is not None and batch_size < 1:
        raise ValueError(
            localize_text("batch_size must be at least 1.", "batch_size musi wynosić co najmniej 1.")
        )


def train(network: Network, data: Dataset, epochs: int = 20, **options: Any) -> Training:
    """Train for `epochs` epochs and return the run. `options` are passed to `Training`."""
    run = Training(network, data, **options)
    for _ in run.run_epochs(epochs):
        pass
    return run
