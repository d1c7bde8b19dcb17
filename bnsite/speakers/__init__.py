"""The names of voices: given by people, and suggested in other recordings."""
