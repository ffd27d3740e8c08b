"""One or two networks with the same initial weights, trained in lockstep on the same batches."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from actlab import neurons
from actlab.activations import Activation
from actlab.network import Network
from actlab.playground.settings import MAX_EPOCH, Settings
from actlab.training import Training

# Small enough that a chunk of the two largest networks takes a fraction of a frame.
STEPS_PER_CHUNK = 5


@dataclass(frozen=True)
class LayerDiagnostics:
    """Neuron masks for each hidden layer, and the RMS of each layer's weight gradient."""

    dead: list[NDArray[np.bool_]]
    saturated: list[NDArray[np.bool_]]
    gradients: list[float]


def compute_diagnostics(run: Training) -> LayerDiagnostics:
    network, data = run.network, run.data
    signals = network.forward_to_logits(data.x)
    gradients = network.backward_from_logits(signals, run.cost.gradient(signals[-1].z, data.targets))
    diagnostics = LayerDiagnostics(
        [], [], [sqrt(np.vdot(layer.grad_w, layer.grad_w) / layer.grad_w.size) for layer in gradients]
    )
    # Consecutive layers with the same activation are examined in one call.
    pairs = zip(network.hidden_layers, signals, strict=False)
    for activation, group in groupby(pairs, key=lambda pair: pair[0].activation):
        layer_z = [layer_signals.z for _, layer_signals in group]
        z, boundaries = np.hstack(layer_z), np.cumsum([z.shape[1] for z in layer_z[:-1]], dtype=int)
        diagnostics.dead.extend(np.split(neurons.dead(activation, z), boundaries))
        diagnostics.saturated.extend(np.split(neurons.find_saturated_neurons(activation, z), boundaries))
    return diagnostics


class Experiment:
    """`layer_functions` holds the `forward` and `backward` arguments of `Network`."""

    def __init__(
        self,
        settings: Settings,
        activation_registry: Mapping[str, Activation],
        layer_functions: Mapping[str, Any],
    ) -> None:
        self.settings = settings
        self.epoch = 0
        self.is_mid_epoch = False
        data = settings.create_dataset()
        output = activation_registry[settings.output] if settings.output else None
        networks = [
            Network.for_data(
                data,
                settings.widths,
                [activation_registry[name] for name in names],
                output,
                seed=settings.seed,
                **layer_functions,
            )
            for names in settings.get_hidden_activation_names()
        ]
        self.runs = [Training(network, data, seed=settings.seed) for network in networks]

    @property
    def is_finished(self) -> bool:
        return self.epoch >= MAX_EPOCH or all(run.diverged for run in self.runs)

    def train_chunk(self) -> None:
        """Train each network for at most `STEPS_PER_CHUNK` steps, stopping at the end of the epoch."""
        for run in self.runs:
            vars(run).update(self.settings.get_hyperparameters(self.epoch))
            for _ in run.run_steps(STEPS_PER_CHUNK):
                if run.epoch > self.epoch:
                    break
        self.is_mid_epoch = any(run.epoch == self.epoch and not run.diverged for run in self.runs)
        if not self.is_mid_epoch:
            self.epoch += 1
