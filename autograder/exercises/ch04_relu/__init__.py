"""Chapter 4: ReLU."""
