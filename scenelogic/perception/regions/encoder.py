"""SigLIP 2 in onnxruntime: pixels and prompts to vectors of one space."""

import numpy as np
from PIL import Image

from scenelogic.perception.arrays import Floats, stored
from scenelogic.perception.networks.catalogue import SIGLIP
from scenelogic.perception.networks.running import run, words

# Trained classifiers name the space of their features by this. It changes only with the publisher's weights.
NAME = "siglip2-base-224-v2"
PATCHES, WIDTH = 14, 768
SIDE, PROMPT_TOKENS = 224, 64


def encode_pixels(pixels: Image.Image) -> Floats:
    """A state for the image as a whole, then one for each patch, row by row. `pool` turns states into embeddings."""
    return run(SIGLIP, "patches", np.asarray(pixels.resize((SIDE, SIDE), Image.Resampling.BILINEAR)))


def pool(states: Floats) -> Floats:
    """A unit vector for each row, which may be the mean state of any set of patches."""
    return run(SIGLIP, "pooling", states.astype(np.float32))


def encode_prompt(prompt: str) -> Floats:
    """A unit vector. The text encoder is loaded only for a prompt that is not in the cache."""

    def compute() -> Floats:
        tokenizer, vectors = words(SIGLIP)
        tokenizer.enable_padding(length=PROMPT_TOKENS)
        tokenizer.enable_truncation(PROMPT_TOKENS)
        return run(SIGLIP, "text", vectors[tokenizer.encode(prompt).ids].astype(np.float32))

    return stored(SIGLIP, ("prompt", prompt), compute)
