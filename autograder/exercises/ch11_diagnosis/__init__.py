"""Chapter 11: the training loop, layer statistics and normalisation."""
