"""What is worn on the head or the face is small, so it is judged on a close-up of each person's head."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from scenelogic.perception.arrays import Floats, floats
from scenelogic.perception.regions.boxes import Edges, area, cells_in, within
from scenelogic.perception.regions.calibration import SCALE, checks, sigmoid
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.view import View
from scenelogic.perception.regions.vocabulary import vocabulary
from scenelogic.perception.regions.words import lineage, tables

# Each close-up costs a pass of the encoder.
_MOST_CLOSE_UPS = 6
# Nor is a close-up spent on a box that is less likely than this to be a person.
_FAINTEST_WEARER = 0.2
# On the labelled heads, what is worn is mostly missed in a close-up that is lower than this, or whose cells look less
# like a head than this. Of all those heads 15% wear the class, which counts as a tenth of a clear head.
_CLEAR_PIXELS, _CLEAR_HEAT = 50, 0.1
_USUAL, _USUAL_WEIGHT = 0.15, 0.1
# Below this, a close-up says nothing of its own.
_LEAST_CLEARNESS = 0.4
# A box may start below the head. Of such close-ups, seven in ten fit the body better than the head by this much, and of
# true heads one in twenty.
_BODY_MARGIN = 2.0


def worn_kind(name: str) -> str | None:
    """
    >>> worn_kind("hard hat"), worn_kind("shirt")
    ('headwear', None)
    """
    return next((kind for kind in tables()["people"]["on the head"] if kind in lineage(name)), None)


def head_of(person: Edges, size: tuple[int, int]) -> Edges:
    """The top of a person's box: a third of a whole figure, and most of a portrait."""
    left, top, right, bottom = person
    width, height = (right - left) * size[0], (bottom - top) * size[1]
    depth, margin = max(0.3 * height, min(0.7 * height, 0.8 * width)) / size[1], 0.05 * (right - left)
    edges = (left - margin, top - 0.12 * depth, right + margin, top + depth)
    left, top, right, bottom = (round(min(max(edge, 0), 1), 3) for edge in edges)
    return left, top, right, bottom


def crown_of(head: Edges) -> Edges:
    """Where what is worn lies in the close-up of a head."""
    left, top, right, bottom = head
    return 0.8 * left + 0.2 * right, top, 0.2 * left + 0.8 * right, (top + bottom) / 2


def _fit(look: Floats, names: Sequence[str]) -> float:
    """How well a close-up fits any of the classes."""
    return float(np.logaddexp.reduce([SCALE * look @ vocabulary().vector(name) for name in names]))


def worn_features(view: View, head: Edges, name: str) -> Floats:
    """How well a close-up fits the class, how much better than a bare head or other things worn there, and the heat."""
    look = view.close_up(head) - view.weights.close_mean
    own, others = vocabulary().members(name), vocabulary().members(worn_kind(name) or name)
    rivals = [*tables()["people"]["bare"], *(other for other in others if other not in (*own, *lineage(name)))]
    lead, heat = _fit(look, own) - _fit(look, rivals), within(view.heat(name), head).max()
    return floats([_fit(look, [name]), lead, np.log(heat + 1e-4), 1])


def _clearness(view: View, head: Edges, size: tuple[int, int]) -> float:
    """From 0 for a head that is a speck, hidden or elsewhere in the box, to 1 for one that can be judged."""
    look = view.close_up(head) - view.weights.close_mean
    bare, body = tables()["people"]["bare"], tables()["people"]["below the head"]
    if _fit(look, body) > _fit(look, [*bare, *vocabulary().members("headwear")]) + _BODY_MARGIN:
        return 0
    heat = max(within(view.heat(name), head).max() for name in (*bare, "headwear"))
    return min((head[3] - head[1]) * size[1] / _CLEAR_PIXELS, 1) * min(float(heat) / _CLEAR_HEAT, 1)


def find_worn(view: View, name: str, people: Sequence[Region], size: tuple[int, int]) -> Iterator[Region]:
    """For each person, the region of the class that they may be wearing.

    People in one picture dress alike, so as far as a head is unclear, it counts as the clear ones do.
    """
    heads = {person: head_of(person.edges, size) for person in people}
    likely = [person for person in people if person.probability >= _FAINTEST_WEARER]
    seen, clearness = {}, dict.fromkeys(people, 0.0)
    for person in sorted(likely, key=lambda person: -area(person.edges) * person.probability)[:_MOST_CLOSE_UPS]:
        seen[person] = sigmoid(float(worn_features(view, heads[person], name) @ checks()["worn"]))
        clearness[person] = _clearness(view, heads[person], size)
    weights = [_USUAL_WEIGHT, *(clearness[person] * person.probability for person in seen)]
    usual = float(np.average([_USUAL, *seen.values()], weights=weights))
    for person, head in heads.items():
        is_unclear = clearness[person] < _LEAST_CLEARNESS
        probability = usual if is_unclear else clearness[person] * seen[person] + (1 - clearness[person]) * usual
        heat = within(view.heat(name), head) + 1e-9 * cells_in(head)
        region = Region(
            view, name, crown_of(head), probability, cells=heat / heat.max(), is_examined=True, wearer=person
        )
        yield replace(region, is_unclear=is_unclear)
