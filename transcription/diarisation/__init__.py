"""Find who spoke when."""
