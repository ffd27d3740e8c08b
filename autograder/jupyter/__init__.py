"""Everything that a notebook cell calls."""
