"""N-gram language models, estimated from plain text."""
