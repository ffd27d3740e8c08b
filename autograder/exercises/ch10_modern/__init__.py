"""Chapter 10: modern activations."""
