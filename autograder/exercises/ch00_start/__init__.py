"""Chapter 0: NumPy basics."""
