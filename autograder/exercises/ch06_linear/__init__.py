"""Chapter 6: the linear activation."""
