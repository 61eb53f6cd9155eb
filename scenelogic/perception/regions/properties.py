"""The attributes of a region, from its embedding and from what is usual for its class."""

import numpy as np

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.arrays import Floats, floats
from scenelogic.perception.regions.calibration import SCALE, checks, contest, logit, sigmoid, softmax
from scenelogic.perception.regions.naming import probability_of_class
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.setting import setting_shares
from scenelogic.perception.regions.vocabulary import prompt_vector, values_of, vocabulary
from scenelogic.perception.regions.words import PERSON, holding_values, lineage, lone_type, tables, visual_types

COLOR, LOCATION = "color", "location"
# A surfboard on the sand looks like surfing, so evidence for an activity counts only this much.
_SUGGESTED = 0.6
# The weights for a value without an opposite were fitted on as many true as false ones. Fewer than that hold.
_SELDOM = 1.0
# People test for unusual values as often as for usual ones, so in a test, what is usual for the class counts only this
# much. Fitted on annotations it would count 0.9, and then gets 4 points fewer of GQA's tests right.
USUAL = 0.3


def weights_name(type_: str) -> str:
    """The field of the calibration that weighs the type's `choice_features`."""
    return COLOR if type_ == COLOR else "activity" if type_ in ("activity", "pose") else "choice"


def choice_features(region: Region, type_: str, closely: bool = False) -> Floats:
    """A row for each value of the type."""
    words, values = vocabulary(), values_of(type_)
    embedding = region.look if closely or weights_name(type_) == "activity" else region.embedding
    similarity = SCALE * words.value_vectors(type_, values) @ embedding
    return np.column_stack([similarity, *np.log(words.value_shares(region.label, type_, values))])


def lone_features(region: Region, type_: str, value: str) -> Floats:
    """For a value that has no opposite: how far it stands out from the others of its type."""
    rows = choice_features(region, type_, closely=True)
    if value in values_of(type_):
        similarity, for_class, overall = rows[values_of(type_).index(value)]
    else:
        similarity, for_class, overall = SCALE * prompt_vector(type_, value) @ region.look, 0, 0
    return floats([similarity - rows[:, 0].mean(), for_class - overall, 1])


def _applies(region: Region, type_: str) -> bool:
    types, values = tables()["types"], values_of(type_)
    if not values or (PERSON in lineage(region.label) and type_ in types["not of people"]):
        return False
    if type_ == COLOR:
        return region.view.chance_of_monochrome < 0.5
    return type_ in types["universal"] or bool(vocabulary().value_counts(region.label, type_, values).any())


def _shares(region: Region, type_: str) -> dict[str, float]:
    values, appearances = values_of(type_), tables()["appearances"]
    if values and appearances.keys() >= set(values):
        is_person = PERSON in lineage(region.label)
        return {value: probability_of_class(region, appearances[value][0]) for value in values if is_person}
    if type_ in tables()["types"]["shared with the picture"]:
        return setting_shares(region.view, type_)
    if not _applies(region, type_):
        return {}
    weights = getattr(region.view.weights, weights_name(type_))
    return dict(zip(values, softmax(choice_features(region, type_) @ weights).tolist(), strict=True))


def value_shares(region: Region, type_: str) -> dict[str, float]:
    """The probability of each value, where the type applies. Shades of blue count as blue."""
    # Where an object is, as opposed to whether it is outdoors, is told by its relations.
    shares = {} if type_ == LOCATION else _shares(region, type_)
    for value in list(shares):
        for general in [general for general in lexicon().implied_values(value) if general in shares][:1]:
            shares[general] += shares.pop(value)
    return shares


def value_types(value: str) -> list[str]:
    """The types that a value is judged in. A shade outside the vocabulary has those of the nearest one inside."""
    nearest = value if lexicon().types(value) else tables()["alike"].get(value, [value])[0]
    return [type_ for type_ in visual_types(nearest) if nearest in values_of(type_)]


def tested_features(region: Region, type_: str, value: str) -> Floats | None:
    """How far the value stands out from the rest of its type and from their best, and how usual it is for the class."""
    rows, values = choice_features(region, type_), values_of(type_)
    holding, neutral = holding_values(value, values), lexicon().implied_values(value)
    own = rows[[values.index(other) for other in holding]]
    rest = rows[[place for place, other in enumerate(values) if other not in (*holding, *neutral)]]
    if not (len(own) and len(rest)):
        return None
    best, usual = own[:, 0].max(), logit(float(np.exp(own[:, 1]).sum()))
    return floats([best - rest[:, 0].mean(), best - rest[:, 0].max(), 1, usual])


def _probability_within(region: Region, type_: str, value: str) -> float:
    lists, appearances = tables()["types"], tables()["appearances"]
    is_plain = weights_name(type_) != "activity" and type_ not in lists["shared with the picture"]
    if is_plain and value not in appearances and (features := tested_features(region, type_, value)) is not None:
        return sigmoid(float(features @ [*checks()[weights_name(type_)], USUAL]))
    shares = _shares(region, type_)
    return contest(shares, holding_values(value, shares), lexicon().implied_values(value))


def probability_of_value(region: Region, value: str) -> float | None:
    """None where no type of the value applies to the region."""
    types = value_types(value)
    if exclusive := [type_ for type_ in types if type_ not in tables()["types"]["independent"]]:
        # "Dark" is the opposite of "light" sooner than one colour among thirty.
        type_ = next((t for t in sorted(exclusive, key=lambda t: len(values_of(t))) if _shares(region, t)), None)
        return _probability_within(region, type_, value) if type_ else None
    if not (type_ := types[0] if types else lone_type(value)):
        return None
    odds = float(lone_features(region, type_, value) @ region.view.weights.lone)
    return sigmoid((min(odds, _SUGGESTED * odds) if type_ == "activity" else odds) - _SELDOM)
