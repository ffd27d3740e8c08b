"""Chapter 9: initialisation of deep networks."""
