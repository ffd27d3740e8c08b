"""Chapter 3: the hyperbolic tangent."""
