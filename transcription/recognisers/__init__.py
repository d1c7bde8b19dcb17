"""Acoustic models. `catalogue.load_recogniser` chooses and loads one."""
