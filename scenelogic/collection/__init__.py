"""Asking, searching and checking every scene of a source."""
