"""The picture as a whole: its weather, whether it is indoors, and what place it shows."""

import numpy as np

from scenelogic.perception.regions.boxes import WHOLE
from scenelogic.perception.regions.calibration import MAJORITY, SCALE, contest, softmax
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.view import View
from scenelogic.perception.regions.vocabulary import values_of, vocabulary
from scenelogic.perception.regions.words import lineage, tables


def setting_shares(view: View, type_: str) -> dict[str, float]:
    """The probability of each value. Weather has the frequencies that annotators give to skies."""
    words, values = vocabulary(), values_of(type_)
    similarity = SCALE * words.value_vectors(type_, values) @ view.whole
    logits = similarity + view.weights.choice[1] * np.log(words.value_shares("sky", type_, values)[0])
    return dict(zip(values, softmax(logits).tolist(), strict=True))


def is_outdoors(view: View) -> bool:
    return setting_shares(view, "location")["outdoors"] >= MAJORITY


def is_setting(name: str) -> bool:
    widest, room = tables()["places"]["whole"]
    return name == widest or room in lineage(name)


def find_setting(view: View, name: str) -> Region:
    """The whole picture, labelled with the likeliest place of this class."""
    words = vocabulary()
    places = list(dict.fromkeys([*words.members(tables()["places"]["whole"][0]), name]))
    shares = dict(zip(places, softmax(view.name_logits(view.whole - view.weights.mean, places)).tolist(), strict=True))
    holding = [place for place in places if name in lineage(place)]
    narrower = [place for place in holding if place not in tables()["places"]["whole"]]
    label = max(narrower, key=shares.__getitem__)
    rivals = holding if name not in tables()["places"]["whole"] else [p for p in places if label in lineage(p)]
    return Region(view, label, WHOLE, contest(shares, rivals, lineage(label)))
