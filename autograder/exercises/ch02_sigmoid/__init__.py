"""Chapter 2: the sigmoid."""
