"""Identify the language of speech, and transcribe the stretches that are in another one."""
