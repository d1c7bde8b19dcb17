"""Collections, recordings, transcripts, stories and corrections."""
