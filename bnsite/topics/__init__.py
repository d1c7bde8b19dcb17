"""Each story's topic, from a general list or from a collection's own examples."""
