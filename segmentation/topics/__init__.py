"""What a story is about: one of the general topics, or of labels that were learnt."""
