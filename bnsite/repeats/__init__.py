"""Adverts, jingles and other sounds that a collection airs again and again."""
