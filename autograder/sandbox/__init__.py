"""The worker process that runs a submitted notebook, its limits and its confinement."""
