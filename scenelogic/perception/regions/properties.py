"""The attributes of a region, from its embedding and from what is usual for its class."""

import numpy as np

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.regions.calibration import SCALE, contest, sigmoid, softmax
from scenelogic.perception.regions.encoder import Floats, floats
from scenelogic.perception.regions.naming import probability_of_class
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.setting import setting_shares
from scenelogic.perception.regions.vocabulary import prompt_vector, values_of, vocabulary
from scenelogic.perception.regions.words import PERSON, is_new_activity, lineage, tables, visual_types

ACTIVITY, COLOR, LOCATION = "activity", "color", "location"


def choice_features(region: Region, type_: str) -> Floats:
    """A row for each value of the type."""
    words, values = vocabulary(), values_of(type_)
    similarity = SCALE * words.value_vectors(type_, values) @ region.embedding
    return np.column_stack([similarity, *np.log(words.value_shares(region.label, type_, values))])


def lone_features(region: Region, type_: str, value: str) -> Floats:
    """For a value that has no opposite: how far it stands out from the others of its type."""
    rows = choice_features(region, type_)
    if value in values_of(type_):
        similarity, for_class, overall = rows[values_of(type_).index(value)]
    else:
        similarity, for_class, overall = SCALE * prompt_vector(type_, value) @ region.embedding, 0, 0
    return floats([similarity - rows[:, 0].mean(), for_class - overall, 1])


def _applies(region: Region, type_: str) -> bool:
    types, values = tables()["types"], values_of(type_)
    if not values or (PERSON in lineage(region.label) and type_ in types["not of people"]):
        return False
    if type_ == COLOR:
        return not region.view.is_monochrome
    return type_ in types["universal"] or bool(vocabulary().value_counts(region.label, type_, values).any())


def _shares(region: Region, type_: str) -> dict[str, float]:
    values, appearances = values_of(type_), tables()["appearances"]
    if values and appearances.keys() >= set(values):
        is_person = PERSON in lineage(region.label)
        return {value: probability_of_class(region, appearances[value][0]) for value in values if is_person}
    if type_ == LOCATION:
        return setting_shares(region.view, type_)
    if not _applies(region, type_):
        return {}
    weights = region.view.weights.color if type_ == COLOR else region.view.weights.choice
    return dict(zip(values, softmax(choice_features(region, type_) @ weights).tolist(), strict=True))


def _holding(value: str, among: dict[str, float]) -> list[str]:
    return [other for other in among if value == other or value in lexicon().implied_values(other)]


def best_value(region: Region, type_: str) -> tuple[str, float] | None:
    """The likeliest value and its probability, where the type applies. Shades of blue count towards blue."""
    # Where an object is, as opposed to whether it is outdoors, is told by its relations.
    shares = {} if type_ == LOCATION else _shares(region, type_)
    totals = {value: sum(shares[other] for other in _holding(value, shares)) for value in shares}
    return max(totals.items(), key=lambda item: item[1], default=None)


def probability_of_value(region: Region, value: str) -> float | None:
    """None where no type of the value applies to the region."""
    types = [type_ for type_ in visual_types(value) if value in values_of(type_)]
    exclusive = [type_ for type_ in types if type_ not in tables()["types"]["independent"]]
    if exclusive:
        # "Dark" is the opposite of "light" sooner than one colour among thirty.
        applicable = filter(None, (_shares(region, t) for t in sorted(exclusive, key=lambda t: len(values_of(t)))))
        shares = next(applicable, None)
        return None if shares is None else contest(shares, _holding(value, shares), lexicon().implied_values(value))
    if not (types or is_new_activity(value)):
        return None
    return sigmoid(float(lone_features(region, types[0] if types else ACTIVITY, value) @ region.view.weights.lone))
