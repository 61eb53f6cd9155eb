"""The scored facts of a photograph that some needs call for: candidates, and their names, values and relations."""

from collections.abc import Iterator
from dataclasses import replace
from heapq import nlargest
from math import exp

from scenelogic.grammar.graph import ANY_CLASS
from scenelogic.knowledge.lexicon import lexicon, plural
from scenelogic.perception.chances import VAGUE, Chance, Chances, Fact
from scenelogic.perception.glimpses import Glimpses
from scenelogic.perception.regions.boxes import box_of
from scenelogic.perception.regions.calibration import FAINT
from scenelogic.perception.regions.describing import describe, describe_setting
from scenelogic.perception.regions.holders import holders_of
from scenelogic.perception.regions.naming import go_together, name_shares, with_classes
from scenelogic.perception.regions.properties import LOCATION
from scenelogic.perception.regions.proposals import Survey
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.relations import is_estimated, relation_probabilities
from scenelogic.perception.regions.request import Key, Need, Needs
from scenelogic.perception.regions.view import View
from scenelogic.perception.regions.words import lineage, tables
from scenelogic.scenes.scene import Coverage, Doubt, Scene, SceneObject

# So many of the likeliest candidates for a class, and of the likeliest pairs for a relation, count however faint they
# are: a question may presume one.
_ALWAYS_KEPT = 3
# Where anything at all may be meant, fainter candidates would only crowd out the rest.
_FAINT_AMONG_ALL = 0.1
# How many more objects a candidate hides on average. Patches merge neighbours, so they hide far more than detections.
_HIDDEN_BY_DETECTION, _HIDDEN_BY_PATCH = 0.02, 0.6


def estimate(view: View, scene: Scene, glimpses: Glimpses, needs: Needs) -> Chances:
    """`scene` has what the detector listed, and `glimpses` what it saw too faintly to list."""
    return _Estimation(view, scene, glimpses, needs).chances()


class _Estimation:
    def __init__(self, view: View, scene: Scene, glimpses: Glimpses, needs: Needs) -> None:
        self._detected, self._needs = scene, needs
        self._read = [name for need in needs.objects.values() for name in (need.label, *need.classes) if name]
        presumed = {need.label for need in needs.objects.values() if need.label and need.presumed}
        self._survey = Survey(view, scene, glimpses, self._read, presumed)
        self._found = {key: self._search(need) for key, need in needs.objects.items()}
        self._fitting = {key: self._fit(key) for key in needs.objects}
        located = (self._fitting[key] for key, need in needs.objects.items() if LOCATION in need.types)
        self._holders = {region: holders_of(self._survey, region) for regions in located for region in regions}
        regions = [region for regions in self._fitting.values() for region in regions]
        regions += [holder for holders in self._holders.values() for holder in holders]
        # The detector's instances come first, under their own ids.
        listed = [region for region in self._survey.listed if region in regions]
        self._indices = {region: index for index, region in enumerate(dict.fromkeys([*listed, *regions]))}
        self._first_id = len(scene.objects) - len(listed)

    def chances(self) -> Chances:
        survey, estimated = self._survey, self._estimated_relations()
        objects, chances, doubts, follows = [], [], [], self._followers()
        in_full = self._described_in_full()
        for region, index in self._indices.items():
            needs = [self._needs.objects[key] for key, regions in self._fitting.items() if region in regions]
            objects.append(item := self._object(index, region))
            if index not in follows:
                chances.append(self._names(index, region, needs))
            chances += describe(index, item, region, needs, region in in_full)
            doubts += [
                Doubt("class", name, index)
                for need in needs
                for name in need.classes
                if need.label and go_together(need.label, name)
            ]
        chances += [chance for name in estimated for chance in self._relations(name)]
        chances += [*self._locations(), *self._misses(), *describe_setting(survey.view, self._needs.setting)]
        classes = tuple(dict.fromkeys([*self._detected.coverage.classes, *filter(survey.covers, self._read)]))
        if self._holders:
            estimated += tables()["relations"]["locating"]
        coverage = Coverage(classes, tuple(dict.fromkeys(estimated)), proposes_holders=bool(self._holders))
        scene = Scene(self._detected.id, tuple(objects), size=survey.size, coverage=coverage, doubts=tuple(doubts))
        by_patches = any(not (region.instance or region.is_examined) for region in self._indices)
        worn = [region for region in self._indices if region.wearer and region.wearer.probability >= 0.5]
        by_heads = bool(worn) and not any(region.is_unclear for region in worn)
        return Chances(
            scene, chances, detected=survey.categories, by_patches=by_patches, by_heads=by_heads, follows=follows
        )

    # Which regions are candidates

    def _search(self, need: Need) -> list[Region]:
        names = list(need.classes) if need.label in (None, ANY_CLASS) else [need.label or ""]
        if need.open and not names:
            names = [ANY_CLASS]
        return [region for name in names for region in self._survey.search(name)]

    def _fit(self, key: Key) -> list[Region]:
        """The candidates that could be of the need's class, from left to right."""
        survey, need = self._survey, self._needs.objects[key]
        if members := [self._fit(member) for member in need.members if member in self._needs.objects]:
            return list(dict.fromkeys(region for regions in members for region in regions))
        if need.label is None or not (need.label == ANY_CLASS or survey.covers(need.label)):
            # Only the rules can tell which objects are meant, so all that are looked at may be.
            others = (other for other, of in self._needs.objects.items() if of.label and survey.covers(of.label))
            fitting = [region for other in others for region in self._fit(other)]
            return list(dict.fromkeys([*survey.listed, *fitting, *self._found[key]]))
        names = need.classes if need.label == ANY_CLASS and need.classes else [need.label]
        odds = {
            region: max(survey.probability(region, name) for name in names)
            for region in (*survey.detections, *self._found[key])
        }
        least = _FAINT_AMONG_ALL if names == [ANY_CLASS] else FAINT
        kept = [
            region
            for rank, region in enumerate(sorted(odds, key=lambda region: -odds[region]))
            if odds[region] >= least or (odds[region] > 0 and rank < (_ALWAYS_KEPT if need.presumed else 1))
        ]
        if need.label == ANY_CLASS:
            kept = list(dict.fromkeys([*survey.listed, *kept]))
        return sorted(kept, key=lambda region: region.edges[0] + region.edges[2])

    # What each candidate is

    def _followers(self) -> dict[int, int]:
        """What unclear heads wear is one chance for them all, so that many such heads prove no more than one."""
        leaders: dict[str, int] = {}
        presumed = [(region.label, index) for region, index in self._indices.items() if region.is_unclear]
        return {index: leaders[label] for label, index in presumed if leaders.setdefault(label, index) != index}

    def _described_in_full(self) -> list[Region]:
        """Of several things only the surest, since among many, every faint colour would be on some."""
        chosen: list[Region] = []
        for key, need in self._needs.objects.items():
            if need.lists_values:
                label, regions = need.label or ANY_CLASS, self._fitting[key]
                odds = {region: self._survey.probability(region, label) for region in regions}
                chosen += nlargest(1, regions, key=odds.__getitem__) if need.plural else regions
        return chosen

    def _object(self, index: int, region: Region) -> SceneObject:
        if region in self._survey.listed and region.instance:
            return replace(region.instance, alternatives=())
        box, score = box_of(region.edges, self._survey.size), round(self._survey.presence(region), 3)
        return SceneObject(str(self._first_id + index), region.label, box=box, score=score, group=False)

    def _names(self, index: int, region: Region, needs: list[Need]) -> Chance:
        """Only the names that the needs tell apart. Where none is asked for, the detector's own stands for the rest."""
        survey = self._survey
        presence = survey.presence(region)
        shares = dict(region.labels) or {region.label: presence}
        # "Which cup?" is answered by what tells it from the others, so it needs no narrower name.
        naming = (need for need in needs if need.named and not (need.identified and need.label == region.label))
        for under in [need.label for need in naming if need.label][:1]:
            own = shares.pop(region.label)
            for name, share in name_shares(region, under).items():
                shares[name] = shares.get(name, 0) + own * share
        read = {name for need in needs for name in (need.label, *need.classes) if name and survey.covers(name)}
        read.discard(ANY_CLASS)
        shares = with_classes(shares, {name: survey.probability(region, name) for name in sorted(read)})
        if all(need.label in read for need in needs):
            # As anything else it bears on nothing, and would only multiply the worlds.
            labels = {need.label for need in needs}
            shares = {name: share for name, share in shares.items() if not labels.isdisjoint(lineage(name))} or shares
        if any(need.named and need.plural for need in needs):
            shares = {plural(name): share for name, share in shares.items()}
        elif region.instance and region.label in shares and not any(need.named for need in needs):
            shares[region.instance.name] = shares.pop(region.label)
        # "A dog" is no answer to "what kind of dog?".
        vague = {need.label for need in needs if need.named and not need.identified}
        return Chance.of(
            (Fact("name", index, name, VAGUE if lexicon().noun(name) in vague else None), share)
            for name, share in shares.items()
        )

    def _misses(self) -> Iterator[Chance]:
        """Where an answer rests on having found every object of a class, the chance that one more was missed."""
        survey, needs = self._survey, self._needs.objects
        counted = {need.label: key for key, need in needs.items() if need.counted and need.label != ANY_CLASS}
        for label, key in counted.items():
            if label and survey.covers(label):
                expected = sum(
                    survey.probability(region, label)
                    * (_HIDDEN_BY_DETECTION if region.instance or region.wearer else _HIDDEN_BY_PATCH)
                    for region in self._fitting[key]
                )
                if expected >= 2 * FAINT:
                    yield Chance.of([(Fact("missed", None, label), min(1 - exp(-expected), 0.7))])

    # How the candidates are related

    def _estimated_relations(self) -> list[str]:
        """The rules derive the rest from boxes, unless a stated relation implies them: then the rules keep out."""
        geometric = tables()["relations"]["geometric"]
        estimated = [name for _, name, _ in self._needs.relations if name not in geometric]
        implied = {other for name in estimated for other, _ in lexicon().implied_relations(name)}
        estimated += [name for _, name, _ in self._needs.relations if name in implied]
        return list(filter(is_estimated, dict.fromkeys(estimated)))

    def _relations(self, name: str) -> Iterator[Chance]:
        presence, kept = self._survey.presence, {}
        for subjects, relation, objects in self._needs.relations:
            if relation != name:
                continue
            pairs = [(s, o) for s in self._fitting[subjects] for o in self._fitting[objects] if s is not o]
            scores = dict(zip(pairs, relation_probabilities(pairs, name), strict=True))
            odds = {pair: scores[pair] * presence(pair[0]) * presence(pair[1]) for pair in pairs}
            for rank, pair in enumerate(sorted(pairs, key=lambda pair: -odds[pair])):
                if scores[pair] >= 2 * FAINT or rank < _ALWAYS_KEPT:
                    kept[pair] = scores[pair]
        for (subject, object_), score in kept.items():
            yield Chance.of([(Fact("relation", self._indices[subject], name, None, self._indices[object_]), score)])

    def _locations(self) -> Iterator[Chance]:
        for region, holders in self._holders.items():
            for holder, (name, score) in holders.items():
                yield Chance.of([(Fact("relation", self._indices[region], name, None, self._indices[holder]), score)])
