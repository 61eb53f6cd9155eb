"""The instances in a photograph, found by DETR."""

from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image

from scenelogic.perception.cache import cache_folder
from scenelogic.perception.images import Picture
from scenelogic.perception.runtime import load_network
from scenelogic.scenes.scene import Box, Coverage, Scene, SceneObject

REPOSITORY = "facebook/detr-resnet-50"
# The checkpoint also lists "hat", "window" and eight more labels that COCO never annotated. It cannot find those, so
# they are left out: covering them would turn "never looked" into "no".
CATEGORIES = msgspec.json.decode(
    (Path(__file__).parent / "data/coco_categories.json").read_bytes(), type=dict[int, str]
)
SHORT_SIDE, LONG_SIDE = 600, 1000
MIN_SCORE = 0.8
# Two boxes that overlap this much (intersection over union) show one thing: with the same name, and with any names.
SAME_NAME_OVERLAP, ANY_NAME_OVERLAP = 0.6, 0.9


def network_path() -> Path:
    return cache_folder() / "models" / "detr-resnet-50.onnx"


def detect(picture: Picture) -> Scene:
    """The scene of a photograph, from left to right. The first call ever downloads and exports the network."""
    path = network_path()
    if not path.exists():
        from scenelogic.perception.detector_export import export_detector

        export_detector(REPOSITORY, path)
    network = load_network(path, "Delete it, and it will be exported again.")
    scale = min(SHORT_SIDE / min(picture.size), LONG_SIDE / max(picture.size))
    width, height = (max(round(side * scale), 32) for side in picture.size)
    pixels = np.asarray(picture.pixels.resize((width, height), Image.Resampling.BILINEAR))
    probabilities, edges = network.run(None, {"pixels": pixels})

    scores, names = probabilities[:, list(CATEGORIES)], list(CATEGORIES.values())
    found = [
        SceneObject("", names[row.argmax()], box=picture.box(*corners.tolist()), score=float(row.max()))
        for row, corners in zip(scores, edges, strict=True)
        if row.max() >= MIN_SCORE
    ]
    return scene_of(found, picture.size, names)


def scene_of(detections: list[SceneObject], size: tuple[int, int], classes: list[str]) -> Scene:
    """The detections without duplicates, numbered from left to right."""
    objects: list[SceneObject] = []
    for item in sorted(detections, key=lambda item: -(item.score or 0)):
        if item.box and not any(is_duplicate(item.name, item.box, kept) for kept in objects):
            objects.append(replace(item, score=round(item.score or 0, 3), group=False))
    # Scores swap places between two copies of a photograph, so ids follow the boxes.
    objects.sort(key=lambda item: 2 * item.box[0] + item.box[2] if item.box else 0)
    numbered = tuple(replace(item, id=str(index)) for index, item in enumerate(objects))
    return Scene("", numbered, size=size, coverage=Coverage(classes=tuple(classes), relations=()))


def is_duplicate(name: str, box: Box, kept: SceneObject) -> bool:
    limit = SAME_NAME_OVERLAP if name == kept.name else ANY_NAME_OVERLAP
    return kept.box is not None and overlap(box, kept.box) > limit


def overlap(first: Box, second: Box) -> float:
    """Intersection over union.

    >>> overlap((0, 0, 4, 4), (0, 0, 4, 2))
    0.5
    """
    width, height = (
        max(min(first[axis] + first[axis + 2], second[axis] + second[axis + 2]) - max(first[axis], second[axis]), 0)
        for axis in (0, 1)
    )
    return width * height / (first[2] * first[3] + second[2] * second[3] - width * height)
