"""Transcripts in the formats that people and other systems write them in."""
