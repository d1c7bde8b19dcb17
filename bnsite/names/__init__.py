"""The names that a collection teaches itself, and their review."""
