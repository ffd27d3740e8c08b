"""Reading and writing users' files: atomic writes, bounded archives and notebooks."""
