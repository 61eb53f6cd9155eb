"""Tell a CLEVR render from a photograph: it has CLEVR's backdrop, and CLEVR's solids stand on it."""

from statistics import median

import numpy as np
from PIL import Image

from scenelogic.perception.images import Picture
from scenelogic.scenes.scene import Scene

# The backdrop's usual grey at the top and at the bottom of the image, and how far the lamps move it.
TOP_GREY, BOTTOM_GREY, LEEWAY = 105, 139, 35
MIN_BACKDROP_SHARE = 0.28
MIN_TYPICAL_SCORE = 0.999


def has_backdrop(picture: Picture) -> bool:
    """Whether enough of the picture is smooth, neutral and as bright as the backdrop is at that height."""
    pixels = np.asarray(picture.pixels.resize((48, 32), Image.Resampling.BOX), dtype=float)
    expected = np.linspace(TOP_GREY, BOTTOM_GREY, len(pixels))[:, None, None]
    smooth = np.hypot(*np.gradient(pixels.mean(axis=2))) < 3
    backdrop = smooth & (np.ptp(pixels, axis=2) < 20) & (np.abs(pixels - expected).max(axis=2) < LEEWAY)
    return bool(backdrop.mean() >= MIN_BACKDROP_SHARE)


def has_solids(scene: Scene) -> bool:
    """Whether the render network is sure of what it saw. On a photograph of things on grey, it hesitates."""
    scores = [min(item.score or 0, *(fact.score or 0 for fact in item.attributes)) for item in scene.objects]
    return bool(scores) and median(scores) >= MIN_TYPICAL_SCORE
