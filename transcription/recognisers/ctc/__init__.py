"""The CTC route: a CTC model scores each frame once, and NeMo's beam search decodes the scores."""
