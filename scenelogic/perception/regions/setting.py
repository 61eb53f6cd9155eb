"""The picture as a whole: its weather, season and time of day, whether it is indoors, and what place it shows."""

import numpy as np

from scenelogic.perception.regions.boxes import WHOLE
from scenelogic.perception.regions.calibration import FAINT, SCALE, contest, softmax, tempered
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.view import View
from scenelogic.perception.regions.vocabulary import prompt_vector, vocabulary
from scenelogic.perception.regions.words import lineage, setting_values, tables

_WEATHER, _COLORATION = "weather", "coloration"
# A street may be in a city and a bedroom in a hotel, so losing to another place counts only this much.
_OVERLAPPING = 0.3


def setting_shares(view: View, type_: str) -> dict[str, float]:
    """The probability of each value. Weather has the frequencies that annotators give to skies."""
    words, values = vocabulary(), setting_values(type_)
    if type_ == _COLORATION:
        return dict(zip(values, (1 - view.chance_of_monochrome, view.chance_of_monochrome), strict=True))
    logits = SCALE * words.value_vectors(type_, values) @ view.whole
    if type_ == _WEATHER:
        logits += view.weights.choice[1] * np.log(words.value_shares("sky", type_, values)[0])
    if type_ in tables()["types"]["optional"]:
        # A picture need show no sport. The share of a prompt that says nothing goes to no value.
        logits = np.append(logits, SCALE * prompt_vector("nothing") @ view.whole)
    return dict(zip(values, softmax(logits).tolist(), strict=False))


def is_shown(view: View, type_: str) -> bool:
    """Whether the picture can show the type, as one taken indoors cannot show the weather."""
    if type_ in tables()["types"]["outdoor"]:
        return setting_shares(view, "location")["outdoors"] >= 0.5
    return True


def is_place(name: str) -> bool:
    return tables()["places"]["whole"][0] in lineage(name)


def is_setting(name: str) -> bool:
    widest, room = tables()["places"]["whole"]
    return name == widest or room in lineage(name)


def find_setting(view: View, name: str) -> Region:
    """The whole picture, labelled with the likeliest place of this class. "Place" and "room" get several labels."""
    words = vocabulary()
    places = list(dict.fromkeys([*words.members(tables()["places"]["whole"][0]), name]))
    vectors, counts = words.described(tuple(places))
    # The correction that `View.name_logits` makes was fitted on cells, and would mislead on a whole picture.
    features = [SCALE * vectors @ (view.whole - view.weights.close_mean), np.log(counts)]
    shares = dict(zip(places, softmax(view.weights.naming @ features).tolist(), strict=True))
    holding = [place for place in places if name in lineage(place)]
    narrower = [place for place in holding if place not in tables()["places"]["whole"]]
    label = max(narrower, key=shares.__getitem__)
    if name in tables()["places"]["whole"]:
        labels = {place: shares[place] for place in narrower if shares[place] >= FAINT or place == label}
        return Region(view, label, WHOLE, sum(labels.values()), labels=labels)
    probability = contest(shares, holding, lineage(label))
    return Region(view, label, WHOLE, max(probability, tempered(probability, _OVERLAPPING)))
