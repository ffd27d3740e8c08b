"""Chapter 1: the neuron."""
