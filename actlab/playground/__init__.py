"""The components of `explore.playground`."""
