"""Lay out timed words as passages or subtitles, and align a script with them."""
