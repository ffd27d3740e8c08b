"""Seeded numeric and multiple-choice questions to solve by hand."""
