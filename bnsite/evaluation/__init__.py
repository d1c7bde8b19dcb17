"""Reference transcripts, and the weights that are tuned on them."""
