"""Builds teaching/ from lessons/teaching/ and from the lessons that it refers to."""
