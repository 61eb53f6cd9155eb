"""Rebuild the shipped files in data/ from GQA scene graphs."""
