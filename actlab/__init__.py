"""The library that the lessons use: activations, networks, data sets and explorers."""

from actlab.language import use_language

__all__ = ["use_language"]
