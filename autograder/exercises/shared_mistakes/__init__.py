"""Mistakes that several exercise modules list, and the helpers that build them."""
