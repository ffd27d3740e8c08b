"""A network with one hidden layer trained on the digits data set, for the ReLU and Leaky ReLU chapters."""

from actlab import datasets
from actlab.activations import Activation, Array
from actlab.network import Network
from actlab.training import Training

NEURON_COUNT = 32
# With 32, each epoch would end on a batch of three examples, which makes the curves noisy.
BATCH_SIZE = 30


def create_single_layer_run(
    activation: Activation, bias: float = 0, rate: float = 0.1, seed: int = 0
) -> Training:
    """Return an untrained run with every hidden bias set to `bias`."""
    data = datasets.digits()
    network = Network.for_data(data, [NEURON_COUNT], activation, seed=seed)
    network.layers[0].b[:] = bias
    return Training(network, data, rate=rate, batch_size=BATCH_SIZE, seed=seed, record=False)


def compute_hidden_z(run: Training) -> Array:
    """Return the hidden layer's pre-activations on the training set."""
    layer = run.network.layers[0]
    return run.data.x @ layer.w + layer.b
