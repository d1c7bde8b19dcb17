"""Uploaded text, and the language models that are trained from it."""
