"""What a recording sounds like, whatever is said: its music, its voices and its fingerprint."""
