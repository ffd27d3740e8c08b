"""Builds solutions/ and chapters/ from lessons/."""
