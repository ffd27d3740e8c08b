"""One explorer per module, exposed as `actlab.explore.<module name>`."""
