"""A learner's directory of chapters. Nothing here imports NumPy, so the `actlab` command starts quickly."""
