"""Builds a static site, in both languages, from the notebooks in chapters/."""
