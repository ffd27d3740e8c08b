"""Chapter 5: leaky ReLU."""
