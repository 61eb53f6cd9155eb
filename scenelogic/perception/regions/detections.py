"""The detector's boxes as regions, with its scores turned into probabilities."""

from collections.abc import Collection, Sequence
from math import log

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.regions.boxes import Edges, area, edges_of, within
from scenelogic.perception.regions.calibration import logit, sigmoid, weighed
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.view import View
from scenelogic.scenes.scene import SceneObject

# From this score on, a second opinion is not worth running the encoder.
_SURE = 0.995
# Above this logit, which is a score of 0.9, boxes are right far more often than the trend below would have it.
_KNEE = 2.2
# DETR's false boxes are mostly repeats of a class that is there. So the logit of a further box is lowered by the first
# of these, and by the second for each step below the knee, which puts a score of 0.9 near even odds.
_REPEATED, _REPEATED_IF_FAINT = 0.5, 0.6


def score_features(score: float) -> list[float]:
    return [logit(score), max(logit(score) - _KNEE, 0), 1]


def checked_features(view: View, edges: Edges, label: str, score: float) -> list[float]:
    """The score's, how much the likest cell in the box looks like the class, and the area: a speck fills no cell."""
    return [*score_features(score), log(within(view.likeness(label), edges).max() + 1e-4), log(area(edges))]


def detected_regions(
    view: View, items: Sequence[SceneObject], size: tuple[int, int], checked: Collection[str]
) -> list[Region]:
    """A region for each detection, in order. The best box of each `checked` class gets a second opinion."""
    words = lexicon()
    scores = [{item.name: item.score or 1.0} | {a.value: a.score or 0.0 for a in item.alternatives} for item in items]
    best = {
        name: place for _, place, name in sorted((s, -p, n) for p, some in enumerate(scores) for n, s in some.items())
    }
    regions = []
    for place, (item, named) in enumerate(zip(items, scores, strict=True)):
        edges, labels = edges_of(item.box or (0, 0, *size), size), {}
        for name, score in named.items():
            label, is_best = words.noun(name), best[name] == -place
            if is_best and label in checked and score < _SURE:
                odds = weighed(checked_features(view, edges, label, score), "checked")
            else:
                odds = weighed(score_features(score), "score")
            if not is_best:
                odds -= _REPEATED + _REPEATED_IF_FAINT * max(_KNEE - logit(score), 0)
            labels[label] = sigmoid(odds)
        total = max(sum(labels.values()), 1.0)
        labels = {label: share / total for label, share in labels.items()}
        regions.append(Region(view, words.noun(item.name), edges, sum(labels.values()), item, labels=labels))
    return regions
