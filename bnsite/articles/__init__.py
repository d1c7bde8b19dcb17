"""Articles from the domain text, and their links to stories about the same event."""
