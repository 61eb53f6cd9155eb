"""The Scene type, and one reader for each annotation format."""
