"""The guessing model as one more estimator: shown only a region and what surrounds it, is a class there?"""

import io
from dataclasses import dataclass
from math import log
from typing import IO, Literal

from scenelogic.grammar.phrases import indefinite
from scenelogic.perception.guesser import weigh_answers
from scenelogic.perception.regions.boxes import Edges, crop
from scenelogic.perception.regions.calibration import logit, sigmoid, weighed
from scenelogic.perception.regions.view import View
from scenelogic.perception.regions.worn import worn_kind

# A crop is a square of so many times the region's longer side, and at least this share of the picture's.
_MARGIN, _LEAST_SIDE = 1.5, 0.15
# Below this, the model's probability says no more against a reply.
_LEAST_ODDS = 0.005


@dataclass(frozen=True)
class _Crop:
    """Stands for an image file."""

    view: View
    edges: Edges

    def open(self, mode: Literal["rb"], /) -> IO[bytes]:
        crop(self.view.picture.pixels, self.edges).save(stream := io.BytesIO(), "BMP")
        stream.seek(0)
        return stream


def _surroundings(edges: Edges, size: tuple[int, int]) -> Edges:
    """
    >>> _surroundings((0.25, 0.0, 0.5, 0.25), (200, 100))
    (0.1875, 0, 0.5625, 0.5)
    """
    left, top, right, bottom = edges
    side = max(_MARGIN * (right - left) * size[0], _MARGIN * (bottom - top) * size[1], _LEAST_SIDE * max(size))
    x, y, across, down = (left + right) / 2, (top + bottom) / 2, side / size[0] / 2, side / size[1] / 2
    return max(x - across, 0), max(y - down, 0), min(x + across, 1), min(y + down, 1)


def crop_part(name: str) -> str:
    """The name of the weights for the class's `crop_features`."""
    return "worn, on a crop" if worn_kind(name) else "checked, on a crop"


def crop_features(view: View, edges: Edges, name: str, probability: float) -> list[float]:
    """The logits that the region is of the class: as it stood, and by the model."""
    question = f"Is there {indefinite(name)} in the image?"
    odds = weigh_answers(None, _Crop(view, _surroundings(edges, view.picture.size)), question, ["yes", "no"])
    return [logit(probability), log((odds["yes"] + _LEAST_ODDS) / (odds["no"] + _LEAST_ODDS)), 1]


def probability_on_crop(view: View, edges: Edges, name: str, probability: float) -> float:
    return sigmoid(weighed(crop_features(view, edges, name, probability), crop_part(name)))
