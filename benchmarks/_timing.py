"""Interleaved timing, so that background load affects all compared functions equally."""

import timeit
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


def time_interleaved(runs: Sequence[Callable[[], Any]], rounds: int, calls: int = 1) -> Any:
    """Return seconds per call, one row per entry of `runs`. The order rotates, since the first is slower."""
    times = np.empty((len(runs), rounds))
    for round_index in range(rounds):
        for index in np.roll(range(len(runs)), round_index):
            times[index, round_index] = timeit.timeit(runs[index], number=calls) / calls
    return times
