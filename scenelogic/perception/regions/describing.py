"""From probabilities to the facts of a scene: stated, denied or left in doubt."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.needs import Need
from scenelogic.perception.regions.calibration import MAJORITY, SURE, UNLIKELY, contest
from scenelogic.perception.regions.properties import LOCATION, best_value, probability_of_value
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.setting import is_outdoors, setting_shares
from scenelogic.perception.regions.view import View
from scenelogic.perception.regions.words import tables, visual_types
from scenelogic.scenes.scene import Attribute, SceneObject

# Whoever asks "is it red?" has some reason to, so a guess says yes a little short of even odds.
_GUESS_YES = 0.4


def verdict(probability: float, guessing: bool) -> bool | None:
    """
    >>> verdict(0.9, False), verdict(0.5, False), verdict(0.5, True), verdict(0.1, False)
    (True, None, True, False)
    """
    if guessing:
        return probability >= _GUESS_YES
    return True if probability >= SURE else False if probability <= UNLIKELY else None


@dataclass(slots=True)
class Reading:
    """What is read of one region. `given` holds the values that the question's premises settle."""

    values: dict[str, None] = field(default_factory=dict)
    types: dict[str, None] = field(default_factory=dict)
    given: dict[str, bool] = field(default_factory=dict)

    def add(self, need: Need) -> None:
        self.values |= dict.fromkeys(need.values)
        self.types |= dict.fromkeys(need.types)


def describe(item: SceneObject, region: Region, reading: Reading, guessing: bool) -> SceneObject:
    """The object with the attributes that are read of it, where it has none of their type yet."""
    words = lexicon()
    recorded = {words.value(attribute.value): attribute.type for attribute in item.attributes}
    known = {t for value, type_ in recorded.items() for t in ([type_] if type_ else words.types(value))} - {"other"}
    stated: dict[tuple[str, str], float] = {}
    denied, open_types = [], set()
    for value in reading.values:
        if value in recorded or not known.isdisjoint(words.types(value)):
            continue
        if (probability := probability_of_value(region, value)) is None:
            continue
        holds, types = reading.given.get(value, verdict(probability, guessing)), visual_types(value) or ["other"]
        if holds:
            stated |= {(type_, value): probability for type_ in [t for t in types if t in reading.types] or types[:1]}
        elif holds is None:
            open_types.update(types)
        else:
            denied.append(value)
    for type_ in reading.types:
        # Stating one value denies the others, which would settle an open one.
        if type_ in known or type_ in open_types or any(type_ == other for other, _ in stated):
            continue
        if (best := best_value(region, type_)) and (guessing or best[1] >= MAJORITY) and best[0] not in denied:
            stated[type_, best[0]] = best[1]
    # The same goes for a value that was tested.
    facts = [
        Attribute(value, t, round(p, 3)) for (t, value), p in stated.items() if t == "other" or t not in open_types
    ]
    return replace(item, attributes=(*item.attributes, *facts), denied=(*item.denied, *denied))


def describe_setting(view: View, need: Need, guessing: bool, choosing: bool) -> tuple[Attribute, ...]:
    """The picture's weather and location. If `choosing`, the values that are read are the only options."""
    facts = []
    for type_ in tables()["types"]["scene"]:
        asked = [value for value in need.values if type_ in visual_types(value)]
        if (asked or type_ in need.types) and (guessing or type_ == LOCATION or is_outdoors(view)):
            shares = setting_shares(view, type_)
            best = max(shares, key=shares.__getitem__)
            odds = {value: _odds(shares, value, asked if choosing and guessing else list(shares)) for value in asked}
            verdicts = {value: verdict(probability, guessing) for value, probability in odds.items()}
            if any(verdicts.values()):
                best = max(odds, key=odds.__getitem__)
                facts.append(Attribute(best, type_, round(odds[best], 3)))
            elif None not in verdicts.values() and (asked or guessing or shares[best] >= MAJORITY):
                facts.append(Attribute(best, type_, round(shares[best], 3)))
    return tuple(facts)


def _odds(shares: Mapping[str, float], value: str, rivals: list[str]) -> float:
    holding = [other for other in shares if value == other or value in lexicon().implied_values(other)]
    return contest(shares, holding, [other for other in shares if other not in rivals])
