"""The chances of a region's attributes, and of those of the picture as a whole."""

from collections.abc import Iterable, Iterator, Mapping

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.chances import Chance, Fact
from scenelogic.perception.regions.calibration import FAINT, contest
from scenelogic.perception.regions.properties import COLOR, probability_of_value, value_shares, value_types
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.request import Need
from scenelogic.perception.regions.setting import is_shown, setting_shares
from scenelogic.perception.regions.view import View
from scenelogic.perception.regions.words import holding_values, setting_values, tables
from scenelogic.scenes.scene import UNTYPED, SceneObject

# Where all of a thing's colours are asked for, so many are weighed, and each has at least this chance.
_MOST_COLORS, _UNSEEN_COLOR = 4, 0.25


def describe(index: int, item: SceneObject, region: Region, needs: list[Need], in_full: bool) -> Iterator[Chance]:
    """The values that the needs read, where the object has none of their type yet. `in_full` adds further colours."""
    words = lexicon()
    recorded = {words.value(attribute.value): attribute.type for attribute in item.attributes}
    known = {t for value, type_ in recorded.items() for t in ([type_] if type_ else words.types(value))} - {UNTYPED}
    asked = [type_ for type_ in dict.fromkeys(type_ for need in needs for type_ in need.types) if type_ not in known]
    tested: dict[str, dict[str, float]] = {}
    for value in dict.fromkeys(value for need in needs for value in need.values):
        if value in (*recorded, *item.denied) or not known.isdisjoint(words.narrowest_types(words.types(value))):
            continue
        if (probability := probability_of_value(region, value)) is not None:
            types = value_types(value) or [UNTYPED]
            tested.setdefault(next((type_ for type_ in types if type_ in asked), types[0]), {})[value] = probability
    for type_ in asked:
        if shares := value_shares(region, type_):
            yield _one_of(index, type_, shares, tested.pop(type_, {}))
            if type_ == COLOR and in_full:
                yield from _further_colors(index, region, shares)
    for type_, odds in tested.items():
        facts = [(Fact("value", index, value, type_), probability) for value, probability in odds.items()]
        is_choice = any(odds.keys() <= set(need.options) for need in needs)
        if type_ in tables()["types"]["several at once"] and not is_choice:
            yield from (Chance.of([fact]) for fact in facts)
        else:
            yield Chance.of(facts)


def _further_colors(index: int, region: Region, shares: Mapping[str, float]) -> Iterator[Chance]:
    """Beside its main colour a thing may have any of the likeliest, and the encoder tells those far less well."""
    for value in sorted(shares, key=shares.__getitem__, reverse=True)[:_MOST_COLORS]:
        probability = max(probability_of_value(region, value) or 0, _UNSEEN_COLOR)
        yield Chance.of([(Fact("value", index, value, COLOR), probability)], denies=False)


def _one_of(subject: int | None, type_: str, shares: Mapping[str, float], tested: Mapping[str, float]) -> Chance:
    """The faint values pass their shares to the rest. The `tested` ones keep their own probabilities."""
    if not (likely := {value: share for value, share in shares.items() if share >= FAINT and value not in tested}):
        likely = {value: share for value, share in shares.items() if value not in tested}
    scale = max(sum(shares.values()) - sum(tested.values()), 0) / max(sum(likely.values()), 1e-12)
    odds = {value: scale * share for value, share in likely.items()} | dict(tested)
    return Chance.of(((Fact("value", subject, value, type_), share) for value, share in odds.items()), denies=False)


def _odds(shares: Mapping[str, float], value: str, rivals: Iterable[str]) -> float:
    """Against the strongest rival, each side with all the values that make it true."""
    own = holding_values(value, shares)
    others = {rival: sum(shares[v] for v in holding_values(rival, shares) if v not in own) for rival in rivals}
    return contest(others | {value: sum(map(shares.__getitem__, own))}, [value])


def describe_setting(view: View, need: Need) -> Iterator[Chance]:
    for type_ in tables()["settings"]:
        asked = [value for value in need.values if holding_values(value, setting_values(type_))]
        if (asked or type_ in need.types) and is_shown(view, type_):
            shares = setting_shares(view, type_)
            tested = {value: _odds(shares, value, shares) for value in asked}
            # A value that makes a tested one true is told by that one's name.
            alike = {other for value in asked for other in holding_values(value, shares)}.difference(asked)
            if tested:
                total = sum(share for value, share in shares.items() if value not in alike)
                shares = {value: share / max(total, 1e-12) for value, share in shares.items() if value not in alike}
            yield _one_of(None, type_, shares, tested)
