"""Take recordings, texts and what is known about them into a collection."""
