"""From submissions to final grades."""
