"""From the pixels of a box to the probability of each colour."""

import msgspec
import numpy as np
from numpy.typing import NDArray

from scenelogic.perception.images import Picture
from scenelogic.scenes.scene import Box

Numbers = NDArray[np.float64]

MIN_SCORE = 0.7
# How much a class's usual colours count beside the pixels.
PRIOR_WEIGHT = 0.7
# Where a box is sampled along each side, as shares of it: 24 places inside and four beyond each edge.
SAMPLES = (np.arange(32) - 3.5) / 24


class ColorModel(msgspec.Struct, frozen=True):
    """A logistic regression on `box_features`, and how often each class was annotated with each colour."""

    weights: list[list[float]]
    biases: list[float]
    counts: dict[str, list[int]]

    def judge(self, features: Numbers, name: str) -> tuple[int, float]:
        """The colour that the pixels show, and its probability. The class may cast doubt on it, but picks none."""
        logits = np.array(self.weights) @ features + self.biases
        seen = int(logits.argmax())
        if counts := self.counts.get(name) or self.counts.get(name.rpartition(" ")[2]):
            logits += PRIOR_WEIGHT * np.log(np.add(counts, 1) / np.sum(list(self.counts.values()), axis=0))
        return seen, float(1 / np.exp(logits - logits[seen]).sum())


def lab_pixels(picture: Picture) -> NDArray[np.uint8]:
    """CIELAB as Pillow stores it: lightness from 0 to 255, and 128 for a neutral a or b."""
    return np.stack([np.asarray(band) for band in picture.pixels.convert("LAB").split()], axis=2)


def box_features(lab: NDArray[np.uint8], box: Box, size: tuple[int, int]) -> Numbers:
    """Lightness, chroma and hue, averaged over the pixels that probably belong to the object."""
    shares = np.stack(np.meshgrid(SAMPLES, SAMPLES), axis=2).reshape(-1, 2)
    places = (box[:2] + shares * box[2:]) / size
    columns, rows = (places.clip(0, 0.9999) * lab.shape[1::-1]).astype(int).T
    colors = (lab[rows, columns] - np.array([0, 128, 128])) / (2.55, 1, 1)
    offsets = np.abs(2 * shares - 1)
    inside = offsets.max(axis=1) < 1
    around = ~inside & (np.abs(places - 0.5).max(axis=1) < 0.5)

    # With no mask, a pixel counts as the object's if its colour is commoner in the box than around it.
    # Lightness is halved because shading changes it within one object.
    points = colors * (0.5, 1, 1)
    squares = (points**2).sum(axis=1)
    likeness = np.exp((2 * points[inside] @ points.T - squares[inside, None] - squares) / (2 * 6**2))
    within, beyond = likeness[:, inside].mean(axis=1), likeness[:, around].sum(axis=1) / max(around.sum(), 1)
    weights = np.exp(7 * within / (within + beyond) - (offsets[inside] ** 2).sum(axis=1))

    light, a, b = (colors[inside] / (50, 30, 30) - (1, 0, 0)).T
    chroma = np.hypot(a, b)
    # The hue as a direction, which fades out towards grey.
    x, y = a / (chroma + 0.15), b / (chroma + 0.15)
    terms = [light, light**2, chroma, np.sqrt(chroma), a, b, x, y, x**2 - y**2, 2 * x * y, light * x, light * y]
    return np.asarray(np.average(terms, axis=1, weights=weights))
