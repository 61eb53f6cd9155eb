"""Which regions of a photograph could be of a class: what the detector saw, and what the encoder finds."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from scenelogic.grammar.graph import ANY_CLASS
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.glimpses import Glimpses
from scenelogic.perception.regions.boxes import area, overlap, shared_area
from scenelogic.perception.regions.calibration import logit, sigmoid
from scenelogic.perception.regions.detections import detected_regions
from scenelogic.perception.regions.finding import find, suggested
from scenelogic.perception.regions.naming import could_be, probability_of_class
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.setting import find_setting, is_place, is_setting
from scenelogic.perception.regions.view import View
from scenelogic.perception.regions.vocabulary import vocabulary
from scenelogic.perception.regions.words import PERSON, is_visual_class, lineage
from scenelogic.perception.regions.worn import find_worn, head_of, worn_kind
from scenelogic.scenes.scene import Scene

# How many of a category's classes are looked for, of those that the cells suggest most.
_OF_CATEGORY, OF_ANYTHING = 6, 24
_MOST_FOUND = 30
# "What is she holding?" is not answered with her hair.
_NO_THING = "body part"
# Two regions are one thing if they overlap this much, or if one that may be the other has this share inside it.
_SAME_OVERLAP, _INSIDE = 0.5, 0.5
# The slope and the offset for the logit of a region that the detector should have found, but did not. Fitted on 1,500
# classes without a box in GQA photographs, then shifted to one miss in twelve, as for people's questions.
_OVERLOOKED = 0.65, -1.4
# The encoder looks for a presumed class of the detector's if no detection is this likely. For one that is not presumed,
# it looks only if the detector has no box, but a trace.
_SETTLED = 0.5
# So many of the largest people, and of the largest other instances, get close-ups, if they have this share of the
# largest one's area.
_PROMINENT, _BESIDE_LARGEST = 3, 0.25


class Survey:
    """`prompted` are the classes that are asked about by name, and `presumed` those that are taken to be there."""

    def __init__(
        self,
        view: View,
        scene: Scene,
        glimpses: Glimpses,
        prompted: Collection[str],
        presumed: Collection[str],
    ) -> None:
        self.view, self._prompted, self._presumed = view, prompted, presumed
        self.size = scene.size or view.picture.size
        checked = {wider for name in prompted if name not in presumed for wider in lineage(name)}
        self.detections = detected_regions(view, [*scene.objects, *glimpses.boxes], self.size, checked)
        self.listed = self.detections[: len(scene.objects)]
        self._traces = frozenset(map(lexicon().noun, glimpses.traces))
        covered = scene.coverage.classes
        self.categories = frozenset(map(lexicon().noun, covered if isinstance(covered, tuple) else ()))
        self._people = tuple(region.edges for region in self.listed if PERSON in lineage(region.label))
        by_size = sorted(self.listed, key=lambda region: -area(region.edges))
        for is_person in (True, False):
            largest = [region for region in by_size if (PERSON in lineage(region.label)) == is_person][:_PROMINENT]
            for region in largest:
                region.prominent = area(region.edges) >= _BESIDE_LARGEST * area(largest[0].edges)
        self._searched: dict[str, list[Region]] = {}
        self._probabilities: dict[tuple[Region, str], float] = {}

    def covers(self, name: str) -> bool:
        return name in self.categories or is_visual_class(name)

    def presence(self, region: Region) -> float:
        """The probability that the region is an object at all."""
        if region.instance or region.wearer:
            return region.probability
        probability = min(region.probability, 1.0 if region.label in self._prompted else region.unprompted)
        if self._is_detected(region.label):
            return min(probability, sigmoid(_OVERLOOKED[0] * logit(probability) + _OVERLOOKED[1]))
        return probability

    def probability(self, region: Region, name: str) -> float:
        """The probability that the region is an object of the class."""
        if (region, name) not in self._probabilities:
            self._probabilities[region, name] = self._probability(region, name)
        return self._probabilities[region, name]

    def _probability(self, region: Region, name: str) -> float:
        if name == ANY_CLASS:
            return self.presence(region)
        if not self.covers(name):
            return 0.0
        labels = region.labels or {region.label: self.presence(region)}
        probability = sum(share for label, share in labels.items() if name in lineage(label))
        if name in self.categories or name in lineage(region.label):
            return probability
        return probability + labels[region.label] * probability_of_class(region, name)

    def _is_detected(self, name: str) -> bool:
        return not self.categories.isdisjoint(lineage(name))

    def search(self, name: str) -> list[Region]:
        """The regions of the class that are none of the detector's, likeliest first."""
        if name not in self._searched:
            self._searched[name] = self._search(name)
        return self._searched[name]

    def _search(self, name: str) -> list[Region]:
        if name != ANY_CLASS and not is_visual_class(name):
            return []
        if self._is_detected(name):
            is_seen = any(self.probability(region, name) >= _SETTLED for region in self.detections)
            if is_seen:
                return []
            if name not in self._presumed:
                return find(self.view, name, self._people)[:1] if name in self._traces else []
        if is_setting(name):
            return [find_setting(self.view, name)]
        kept: list[Region] = []
        for region in sorted(self._found(name), key=lambda region: -self.presence(region))[:_MOST_FOUND]:
            if not any(self._is_same(region, other, name) for other in (*self.listed, *kept)):
                kept.append(region)
        if worn_kind(name) and name not in self._presumed:
            return self._with_worn(name, kept)
        if is_place(name):
            # No patch of a city need look like one.
            whole = find_setting(self.view, name)
            kept = [whole] if whole.probability > max(map(self.presence, kept), default=0) else kept
        return kept

    def _with_worn(self, name: str, found: list[Region]) -> list[Region]:
        """A close-up of each person's head takes the place of the patches there."""
        people = [region for region in self.detections if PERSON in region.labels]
        heads = [head_of(person.edges, self.size) for person in people]
        loose = [region for region in found if not any(shared_area(region.edges, head) for head in heads)]
        return [
            *find_worn(self.view, name, people, self.size),
            *(replace(region, is_examined=True) for region in loose),
        ]

    def _found(self, name: str) -> Iterator[Region]:
        classes = vocabulary().basic_classes(name) or [name]
        if len(classes) > 1:
            # Among many things, those that the detector overlooked would only crowd out the rest.
            classes = [other for other in classes if not self._is_detected(other)]
            if name == ANY_CLASS:
                classes = [other for other in classes if _NO_THING not in lineage(other)]
            classes = suggested(self.view, classes, OF_ANYTHING if name == ANY_CLASS else _OF_CATEGORY)
        for other in classes:
            yield from find(self.view, other, self._people)

    def _is_same(self, region: Region, other: Region, name: str) -> bool:
        if not (shared := shared_area(region.edges, other.edges)):
            return False
        is_inside = shared >= _INSIDE * area(region.edges)
        coincides = overlap(region.edges, other.edges) >= _SAME_OVERLAP
        if not other.instance:
            return coincides
        if could_be(other, region.label) or other.label in lineage(region.label):
            return is_inside or coincides
        if self._is_detected(region.label) and not set(lineage(region.label)).isdisjoint(lineage(other.label)):
            # The detector tells a dog from a cat far better than a patch does.
            return is_inside or coincides
        # A "deer" on the detector's dog is that dog, but a shirt on a person is no person.
        return name in lineage(other.label) and (is_inside or coincides)
