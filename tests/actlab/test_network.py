import numpy as np
import pytest

from actlab import costs, datasets
from actlab.activations import ACTIVATIONS, LINEAR, RELU, SIGMOID, SOFTMAX, Activation
from actlab.gradient_check import compute_gradient_errors
from actlab.network import Network
from actlab.training import Training

HIDDEN_ACTIVATION_NAMES = [name for name, activation in ACTIVATIONS.items() if activation.elementwise]
OUTPUT_CONFIGURATIONS = {
    "binary": (SIGMOID, costs.BINARY_CROSS_ENTROPY),
    "softmax": (SOFTMAX, costs.SOFTMAX_CROSS_ENTROPY),
    **{
        f"squared {name}": (activation, costs.create_squared_error_cost(activation))
        for name, activation in ACTIVATIONS.items()
    },
}


def compute_network_errors(hidden, output, cost):
    rng = np.random.default_rng(1)
    network = Network([2, 3, 2, 3], [hidden, hidden, output])
    for layer in network.layers:
        # Nonzero biases keep every ReLU away from its kink.
        layer.b[:] = rng.uniform(0.1, 0.5, layer.b.shape)
    x, y = rng.normal(size=(5, 2)), np.eye(3)[rng.integers(3, size=5)]
    assert all(np.any(layer.grad_w) for layer in network.backward(x, y, cost))
    return compute_gradient_errors(network, x, y, cost)


@pytest.mark.parametrize("hidden", HIDDEN_ACTIVATION_NAMES)
def test_backward_matches_numerical_gradient(hidden):
    for output_name, (output, cost) in OUTPUT_CONFIGURATIONS.items():
        assert max(compute_network_errors(hidden, output, cost)) < 1e-6, output_name


def test_gradient_errors_identify_layers_with_wrong_derivative():
    wrong = Activation("wrong", np.tanh, lambda z: 1 - np.tanh(z))
    first, second, last = compute_network_errors(wrong, *OUTPUT_CONFIGURATIONS["softmax"])
    assert min(first, second) > 0.01 and last < 1e-6


@pytest.mark.parametrize(
    ("build", "expected_text"),
    [
        (lambda: Network([2, 3, 1], [RELU]), "one activation"),
        (lambda: Network([2, 0, 1], [RELU, LINEAR]), "one neuron"),
        (lambda: Network([2, 3, 1], ["rleu", LINEAR]), "'rleu' is no activation"),
        (lambda: Network([2, 3, 1], [SOFTMAX, LINEAR]), "only in the output layer"),
        (lambda: Training(Network([2, 3], [LINEAR]), datasets.xor()), r"needs \(2, 1\)"),
        (lambda: Training(Network([2, 1], [LINEAR]), datasets.xor(), batch_size=0), "batch_size"),
        (lambda: datasets.blobs(classes=1), "at least 2 classes"),
    ],
)
def test_constructors_name_invalid_argument(build, expected_text):
    with pytest.raises(ValueError, match=expected_text):
        build()
