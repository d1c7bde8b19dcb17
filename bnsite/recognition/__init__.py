"""A collection's acoustic models and transcribers, and the acoustic passes that are kept."""
