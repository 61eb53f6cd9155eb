"""A property classifier that users train from crops: a logistic regression on the image-text encoder's features."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image

from scenelogic.errors import ModelError
from scenelogic.files import read_json
from scenelogic.perception.arrays import Floats
from scenelogic.perception.images import Picture
from scenelogic.perception.regions.boxes import crop, edges_of
from scenelogic.perception.regions.calibration import softmax
from scenelogic.perception.regions.encoder import NAME, WIDTH, encode_pixels, pool
from scenelogic.scenes.scene import Attribute, SceneObject


def crop_features(pixels: Image.Image) -> Floats:
    return np.asarray(pool(encode_pixels(pixels)[:1])[0])


class Classifier(msgspec.Struct, frozen=True):
    """An estimator of one attribute type. `weights` has a row for each value, which ends in its bias."""

    encoder: str
    type: str
    values: list[str]
    weights: list[list[float]]

    @property
    def name(self) -> str:
        return f"{self.type} {hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:12]}"

    @property
    def concepts(self) -> Mapping[str, Sequence[str]]:
        return {self.type: self.values}

    def estimate(self, picture: Picture, instances: Sequence[SceneObject]) -> list[tuple[Attribute, ...]]:
        return [self._facts(picture, instance) for instance in instances]

    def _facts(self, picture: Picture, instance: SceneObject) -> tuple[Attribute, ...]:
        if not instance.box:
            return ()
        features = crop_features(crop(picture.pixels, edges_of(instance.box, picture.size)))
        shares = softmax(np.array(self.weights, dtype=np.float32) @ np.append(features, 1))
        return tuple(
            Attribute(value, self.type, float(share)) for value, share in zip(self.values, shares, strict=True)
        )


def load_classifier(path: Path) -> Classifier:
    found = read_json(path, Classifier, "a classifier written by 'scenelogic train property'")
    if found.encoder != NAME or [len(row) for row in found.weights] != [WIDTH + 1] * max(len(found.values), 2):
        raise ModelError(f"{path} does not fit this version's encoder. Run 'scenelogic train property' again.")
    return found
