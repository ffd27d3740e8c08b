"""Training on digits against scikit-learn's MLPClassifier: the same layers, batches, rate and epochs."""

import warnings
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from actlab import datasets
from actlab.datasets import Dataset
from actlab.network import Network
from actlab.training import train
from benchmarks._command import format_ratio, parse_arguments
from benchmarks._timing import time_interleaved

EPOCH_COUNT = 20
ROUND_COUNT = 11
DEPTHS = (1, 2, 4, 6, 8, 12)
GOAL = 2.5


def train_with_scikit_learn(data: Dataset, widths: list[int], epoch_count: int) -> float:
    model = MLPClassifier(
        widths,
        solver="sgd",
        momentum=0,
        alpha=0,
        learning_rate_init=0.1,
        batch_size=32,
        max_iter=epoch_count,
        n_iter_no_change=epoch_count,
        random_state=0,
    )
    return model.fit(data.x, data.y).score(data.x_test, data.y_test)


def train_with_actlab(data: Dataset, widths: list[int], epoch_count: int, record: bool) -> float:
    return train(Network.for_data(data, widths, "relu"), data, epoch_count, record=record).test_score


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    digits = datasets.digits()
    tenfold = replace(digits, x=np.tile(digits.x, (10, 1)), y=np.tile(digits.y, 10))
    print(f"Goal: {GOAL}× faster at every depth of the lessons. Best of {ROUND_COUNT}.")
    for data, widths, epoch_count in (
        *((digits, [32] * depth, EPOCH_COUNT) for depth in DEPTHS),
        (tenfold, [32] * 4, EPOCH_COUNT // 10),
        (digits, [320], EPOCH_COUNT),
    ):
        runs = [
            partial(train_with_scikit_learn, data, widths, epoch_count),
            partial(train_with_actlab, data, widths, epoch_count, record=False),
            partial(train_with_actlab, data, widths, epoch_count, record=True),
        ]
        baseline_accuracy, accuracy = runs[0](), runs[1]()
        baseline_ms, own_ms, scoring_ms = 1000 * time_interleaved(runs, ROUND_COUNT).min(axis=1)
        print(
            f"{len(widths):2} × {widths[0]:3} ReLU, {len(data.x):5} examples, {epoch_count:2} epochs   "
            f"MLPClassifier {baseline_ms:4.0f} ms, accuracy {baseline_accuracy:.2f}   "
            f"ours {own_ms:4.0f} ms, accuracy {accuracy:.2f}   "
            f"scoring every epoch {baseline_ms / scoring_ms:.2f}×   "
            f"same work {format_ratio(baseline_ms / own_ms, minimum=GOAL)}",
            flush=True,
        )


if __name__ == "__main__":
    parse_arguments(__doc__)
    main()
