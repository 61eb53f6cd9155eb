"""What exactly a region is: a man or a woman, a desk or a table, a mug or a cup."""

from functools import lru_cache

import numpy as np

from scenelogic.perception.arrays import Floats
from scenelogic.perception.regions.calibration import FAINT, SCALE, contest, softmax, tempered
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.vocabulary import vocabulary
from scenelogic.perception.regions.words import PERSON, lineage, tables

# Annotators call most mugs cups, so in testing a name, it counts as at least this common beside the commonest.
_RAREST = 0.2
# The weights were fitted on listed names. The evidence for another, such as "passenger train", counts this much.
_UNLISTED = 0.5
_SURE_NAME = 0.6


@lru_cache(maxsize=1024)
def kin(label: str) -> list[str]:
    """The names that something with this label may have: its subclasses, and what is mistaken for it."""
    mistaken, members = tables()["mistaken for"], vocabulary().members
    others = (member for name in mistaken.get(label, ()) for member in members(name))
    # The detector would have told a backpack from a handbag.
    return list(
        dict.fromkeys([*members(label), *(name for name in others if mistaken.keys().isdisjoint(lineage(name)))])
    )


def _names(region: Region) -> list[str]:
    return kin(region.label) if region.instance else vocabulary().members(region.label)


def could_be(region: Region, name: str) -> bool:
    """Told from the words alone."""
    return region.label in lineage(name) or name in _possible_classes(region.label, bool(region.instance))


@lru_cache(maxsize=4096)
def _possible_classes(label: str, is_instance: bool) -> frozenset[str]:
    return frozenset(name for other in (kin if is_instance else vocabulary().members)(label) for name in lineage(other))


def kind_features(region: Region) -> Floats:
    """A row for each kind of person."""
    words, kinds = vocabulary(), tables()["people"]["kinds"]
    similarity = SCALE * np.stack([words.vector(kind) for kind in kinds]) @ region.look
    return np.column_stack([similarity, np.eye(len(kinds), dtype=np.float32)])


def _kinds(region: Region) -> dict[str, float]:
    shares = softmax(kind_features(region) @ region.view.weights.people)
    return dict(zip(tables()["people"]["kinds"], shares.tolist(), strict=True))


def _shares(region: Region, names: list[str], rarest: float) -> dict[str, float]:
    return dict(zip(names, softmax(region.view.name_logits(region.embedding, names, rarest)).tolist(), strict=True))


def probability_of_class(region: Region, name: str) -> float:
    """Given that the region is what its label says."""
    if name == "object" or name in lineage(region.label):
        return 1.0
    if not could_be(region, name):
        return 0.0
    names = list(dict.fromkeys([*_names(region), *[name] * (region.label in lineage(name))]))
    if region.label == PERSON:
        people = tables()["people"]
        kind = next((kind for kind in people["kinds"] if name in people.get(kind, ())), name)
        if holding := [other for other in people["kinds"] if kind in lineage(other)]:
            shares = _kinds(region)
            return sum(shares[other] for other in holding)
        # A skier is also a man or a woman, so those are no rivals.
        names = [other for other in names if other == name or set(people["kinds"]).isdisjoint(lineage(other))]
    holding = [other for other in names if name in lineage(other)]
    wider = [other for other in lineage(name) if other != region.label]
    probability = contest(_shares(region, names, _RAREST), holding, wider)
    return probability if name in vocabulary().index else tempered(probability, _UNLISTED)


def name_shares(region: Region, under: str) -> dict[str, float]:
    """The probability of each name of a region that is asked to be named as a kind of `under`."""
    names = _names(region)
    narrower = [name for name in names if name not in (under, PERSON) and under in (*lineage(name), "object")]
    if not narrower:
        return {region.label: 1.0}
    # Where "cup" is the question, "just a cup" is no answer, but it is a rival. Nobody is just a person.
    shares = _shares(region, [*narrower, *[under] * (under in names and under != PERSON)], 0.0)
    best = max(narrower, key=shares.__getitem__)
    if region.label == PERSON and under in (PERSON, "object") and best in tables()["people"]["kinds"]:
        return _kinds(region)

    def total(name: str) -> float:
        return sum(share for other, share in shares.items() if name in lineage(other))

    # What is probably a kitten is the more surely a cat. The narrowest sure name takes in its kinds.
    best = next((name for name in lineage(best) if name in narrower and total(name) >= _SURE_NAME), best)
    kinds = [name for name in shares if best in lineage(name)]
    shares[best] = sum([shares.pop(name) for name in kinds])
    likely = {name: share for name, share in shares.items() if share >= 2 * FAINT or name == best}
    scale = (probability_of_class(region, under) or 1.0) / sum(likely.values())
    likely = {name: scale * share for name, share in likely.items()}
    if (rest := 1 - sum(likely.values())) > FAINT:
        likely[region.label] = likely.get(region.label, 0) + rest
    return likely


def go_together(first: str, second: str) -> bool:
    """Whether one person may be of both classes, which no one name could show.

    >>> go_together("girl", "chef"), go_together("girl", "child"), go_together("girl", "man")
    (True, False, False)
    """
    if first in lineage(second) or second in lineage(first) or not all(PERSON in lineage(n) for n in (first, second)):
        return False
    kinds = {wider for kind in tables()["people"]["kinds"] for wider in lineage(kind)}
    return not {first, second} <= kinds


def with_classes(shares: dict[str, float], classes: dict[str, float]) -> dict[str, float]:
    """Names among which each class has at least its probability. What that takes comes from names of none of them.

    >>> with_classes({"person": 1.0}, {"man": 0.5, "woman": 0.25, "person": 1.0})
    {'person': 0.25, 'man': 0.5, 'woman': 0.25}
    """
    added: dict[str, float] = {}
    for name in sorted(classes, key=lambda name: -len(lineage(name))):
        held = sum(share for some in (shares, added) for other, share in some.items() if name in lineage(other))
        if classes[name] > 1.001 * held:
            added[name] = classes[name] - held
    spare = {name: share for name, share in shares.items() if added.keys().isdisjoint(lineage(name))}
    kept = max(1 - sum(added.values()) / max(sum(spare.values()), 1e-12), 0)
    names = shares | {name: kept * share for name, share in spare.items()}
    names |= {name: names.get(name, 0) + share for name, share in added.items()}
    scale = sum(shares.values()) / sum(names.values())
    return {name: scale * share for name, share in names.items() if share}
