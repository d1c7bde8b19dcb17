"""NeMo's transducers: the encoder runs once, and the two small networks decode its frames."""
