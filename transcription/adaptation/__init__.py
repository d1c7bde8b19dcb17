"""Fit a system to a newsroom's own recordings and references."""
