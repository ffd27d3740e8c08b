"""Training with Adam (Kingma and Ba), using PyTorch's default constants and no weight penalty."""

from typing import Any

import numpy as np

from actlab.activations import Array
from actlab.training import Training

MEAN_DECAY = 0.9
SQUARE_DECAY = 0.999
EPSILON = 1e-8


class AdamTraining(Training):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.l1 or self.l2:
            raise ValueError(f"AdamTraining supports no penalty, got l1={self.l1} and l2={self.l2}.")
        # Moving averages of the gradient and of its square, over all parameters concatenated.
        self._mean: Any = 0.0
        self._mean_square: Any = 0.0

    def _apply_gradient_step(self, x: Array, y: Array) -> None:
        gradients = self.network.backward(x, y, self.cost)
        gradient = np.concatenate(
            [part for layer in gradients for part in (layer.grad_w, layer.grad_b)], None
        )
        if not np.isfinite(gradient).all():
            self.diverged = True
            return
        self.step_count += 1
        self._mean = MEAN_DECAY * self._mean + (1 - MEAN_DECAY) * gradient
        self._mean_square = SQUARE_DECAY * self._mean_square + (1 - SQUARE_DECAY) * gradient**2
        size = np.sqrt(self._mean_square / (1 - SQUARE_DECAY**self.step_count))
        step = self.rate / (1 - MEAN_DECAY**self.step_count) * self._mean / (size + EPSILON)
        offset = 0
        for layer in self.network.layers:
            for parameter in (layer.w, layer.b):
                parameter -= step[offset : offset + parameter.size].reshape(parameter.shape)
                offset += parameter.size
