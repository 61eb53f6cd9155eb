"""Scored boxes: which of them show the same thing."""

from bisect import bisect_left, insort
from collections.abc import Sequence

from scenelogic.knowledge.forms import normalise
from scenelogic.scenes.limits import check_count
from scenelogic.scenes.scene import Box, SceneObject

# Two boxes that overlap this much (intersection over union) show one thing: with the same name, and with any names.
SAME_NAME_OVERLAP, ANY_NAME_OVERLAP = 0.6, 0.9


def overlap(first: Sequence[float], second: Sequence[float]) -> float:
    """Intersection over union.

    >>> overlap((0, 0, 4, 4), (0, 0, 4, 2))
    0.5
    """
    width = min(first[0] + first[2], second[0] + second[2]) - max(first[0], second[0])
    height = min(first[1] + first[3], second[1] + second[3]) - max(first[1], second[1])
    if width <= 0 or height <= 0:
        return 0.0
    return width * height / (first[2] * first[3] + second[2] * second[3] - width * height)


def is_duplicate(name: str, box: Box, kept: SceneObject, any_name: float = ANY_NAME_OVERLAP) -> bool:
    shared = overlap(box, kept.box) if kept.box else 0
    return shared > any_name or (shared > SAME_NAME_OVERLAP and normalise(name) == normalise(kept.name))


def originals(objects: Sequence[SceneObject], any_name: float = ANY_NAME_OVERLAP) -> list[int]:
    """For each object, the index of the best-scored one that shows the same thing, which may be itself."""
    check_count(len(objects))
    found = list(range(len(objects)))
    kept: list[tuple[int, int, int]] = []
    for index in sorted(found, key=lambda index: -(objects[index].score or 0)):
        item = objects[index]
        if not item.box or item.group:
            continue
        # A box that is mostly shared holds the other's centre, so only those centres are tried. All are doubled.
        left, top, width, height = (2 * number for number in item.box)
        for _, y, other in kept[bisect_left(kept, (left,)) : bisect_left(kept, (left + width,))]:
            if top <= y <= top + height and is_duplicate(item.name, item.box, objects[other], any_name):
                found[index] = other
                break
        else:
            insort(kept, (left + width // 2, top + height // 2, index))
    return found


def sure_objects(objects: Sequence[SceneObject], min_score: float) -> tuple[SceneObject, ...]:
    """In the same order, without the scored objects that fall short of `min_score` or repeat a better one."""
    scored = []
    for item in objects:
        if item.score is not None:
            if not 0 <= item.score <= 1:
                raise ValueError(f"object {item.id} has the score {item.score:g}. Scores run from 0 to 1")
            if item.score >= min_score:
                scored.append(item)
    kept = {id(scored[index]) for index in originals(scored)}
    return tuple(item for item in objects if item.score is None or id(item) in kept)
