import numpy as np

from actlab import neurons
from actlab.activations import RELU, TANH


def test_masks_distinguish_dead_and_saturated_neurons():
    z = np.array([[-1.0, -1.0, 5.0], [-2.0, 0.5, -6.0]])
    assert neurons.dead(RELU, z).tolist() == [True, False, False]
    assert not neurons.find_saturated_neurons(RELU, z).any()
    assert neurons.find_saturated_neurons(TANH, z).tolist() == [False, False, True]
    assert not neurons.dead(TANH, z).any()
    assert neurons.find_saturated_neurons(TANH, 1e4 * z).all() and not neurons.dead(TANH, 1e4 * z).any()
