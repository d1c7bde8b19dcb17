"""Measurements. docs/benchmarks.md has their results, and the layout of the data folder."""
