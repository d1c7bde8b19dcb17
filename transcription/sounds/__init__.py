"""Classify sound as speech, music, noise or silence, and find audio that repeats."""
