"""What a detector cannot tell of a photograph, from an image-text encoder on its regions."""
