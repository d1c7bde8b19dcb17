"""Our own segmenter: a small trained network over cohesion, cue words and pauses."""
