"""Playback and clips."""
