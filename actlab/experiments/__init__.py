"""Training runs and signal measurements without widgets, shared by the explorers."""
