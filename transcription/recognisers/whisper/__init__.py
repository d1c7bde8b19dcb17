"""The Whisper route."""
