"""Scored facts: what perception says of an image, with nothing decided."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from scenelogic.scenes.scene import Attribute, Doubt, Relation, Scene, SceneObject

VAGUE = "vague"


class Fact(NamedTuple):
    """`subject` and `object` are indices of candidates. A value without a subject is the picture's.

    "missed" says that an object of the class `label` is not among the candidates. A name of the type `VAGUE`
    is all that is known of an object whose kind is asked for.
    """

    kind: Literal["name", "value", "relation", "missed"]
    subject: int | None
    label: str
    type: str | None = None
    object: int | None = None


@dataclass(frozen=True)
class Chance:
    """Facts of which at most one holds. A candidate that gets none of its names is not there."""

    facts: tuple[Fact, ...]
    scores: tuple[float, ...]
    # Whether a value that does not hold is known to be false, or is merely not recorded.
    denies: bool = True
    # Whether a user's estimator gave the scores, which the weights for the built-in ones say nothing about.
    is_users: bool = False

    @classmethod
    def of(cls, scored: Iterable[tuple[Fact, float]], denies: bool = True) -> "Chance":
        """Scores that add up to more than 1 are scaled down.

        >>> Chance.of([(Fact("name", 0, "car"), 0.9), (Fact("name", 0, "van"), 0.3)]).odds
        (0.75, 0.25, 0.0)
        """
        facts, scores = zip(*scored, strict=True)
        total = max(sum(scores), 1.0)
        return cls(facts, tuple(round(float(score / total), 6) for score in scores), denies)

    def rescored(self, fact: Fact, score: float) -> "Chance":
        """The other facts, and that none holds, share the rest as they did.

        >>> car, van = Fact("name", 0, "car"), Fact("name", 0, "van")
        >>> Chance.of([(car, 0.5), (van, 0.25)]).rescored(car, 0.8).scores
        (0.8, 0.1)
        """
        scores = dict(zip(self.facts, self.scores, strict=True))
        scale = (1 - score) / (1 - scores[fact])
        return Chance.of(
            ((other, score if other == fact else scale * old) for other, old in scores.items()), self.denies
        )

    @cached_property
    def odds(self) -> tuple[float, ...]:
        """The probability of each fact, and last that none holds."""
        rest = 1 - sum(self.scores)
        return (*self.scores, rest if rest > 1e-4 else 0.0)


Choices = tuple[int, ...]
"""For each chance, the index of the fact that holds. The number of its facts means none."""


class Chances:
    """A scene of candidates with all that is certain of them, and the chances, which are independent of each other."""

    def __init__(
        self,
        scene: Scene,
        chances: Iterable[Chance] = (),
        *,
        detected: frozenset[str] | None = None,
        by_patches: bool = False,
        by_heads: bool = False,
        follows: Mapping[int, int] | None = None,
    ) -> None:
        self.scene, self.chances = scene, tuple(chances)
        # Of a photograph whose objects were themselves estimated: the detector's own classes, and whether patches of
        # the encoder's grid are among the candidates, which are rougher than detections.
        self.detected, self.by_patches = detected, by_patches
        # Whether what is worn was judged on heads, and every likely person's could be made out.
        self.by_heads = by_heads
        # For a candidate that is there exactly if an earlier one is, the index of that one.
        self.follows = follows or {}
        self._of_object: list[list[int]] = [[] for _ in scene.objects]
        self._others: list[int] = []
        # For each candidate that may not be there, the index of the chance of its names.
        self.naming: dict[int, int] = {}
        for number, chance in enumerate(self.chances):
            kind, subject, *_ = chance.facts[0]
            if kind == "relation" or subject is None:
                self._others.append(number)
            else:
                self._of_object[subject].append(number)
                if kind == "name":
                    self.naming[subject] = number
        self._objects: dict[tuple[int, ...], SceneObject | None] = {}

    def having(self, scene: Scene, chances: Iterable[Chance]) -> "Chances":
        """Other facts of the same candidates."""
        return Chances(
            scene,
            chances,
            detected=self.detected,
            by_patches=self.by_patches,
            by_heads=self.by_heads,
            follows=self.follows,
        )

    def rescored(self, fact: Fact, score: float) -> "Chances":
        chances = (chance.rescored(fact, score) if fact in chance.facts else chance for chance in self.chances)
        return self.having(self.scene, chances)

    def likeliest(self) -> Choices:
        return tuple(chance.odds.index(max(chance.odds)) for chance in self.chances)

    def with_probable_values(self) -> Scene:
        """Every candidate, with each value that is likelier than not."""
        objects = list(self.scene.objects)
        for chance in self.chances:
            for fact, score in zip(chance.facts, chance.scores, strict=True):
                if fact.kind == "value" and fact.subject is not None and score >= 0.5:
                    item, value = objects[fact.subject], Attribute(fact.label, fact.type, round(score, 3))
                    objects[fact.subject] = replace(item, attributes=(*item.attributes, value))
        return replace(self.scene, objects=tuple(objects))

    def world(self, choices: Choices) -> Scene:
        """The scene in which these facts hold, each with its score. Objects keep their ids."""
        objects: list[SceneObject] = []
        places: dict[int | None, int] = {}
        for index, numbers in enumerate(self._of_object):
            if index in self.follows and self.follows[index] not in places:
                continue
            key = (index, *[choices[number] for number in numbers])
            if key not in self._objects:
                self._objects[key] = self._object(index, key[1:])
            if item := self._objects[key]:
                places[index] = len(objects)
                objects.append(item)
        scene = self.scene
        relations, attributes, doubts = list(scene.relations), list(scene.attributes), list(scene.doubts)
        for index, number in self.naming.items():
            if index in places and (fact := self.chances[number].facts[choices[number]]).type == VAGUE:
                doubts.append(Doubt("class", fact.label, index))
        for number in self._others:
            chance, choice = self.chances[number], choices[number]
            if choice == len(chance.facts):
                continue
            fact, score = chance.facts[choice], round(chance.scores[choice], 3)
            if fact.kind == "relation":
                relations.append(Relation(fact.subject or 0, fact.label, fact.object or 0, score))
            elif fact.kind == "missed":
                doubts.append(Doubt("class", fact.label))
            else:
                attributes.append(Attribute(fact.label, fact.type, score))
        return replace(
            scene,
            objects=tuple(objects),
            relations=tuple(
                Relation(places[edge.subject], edge.name, places[edge.object], edge.score)
                for edge in relations
                if edge.subject in places and edge.object in places
            ),
            attributes=tuple(attributes),
            doubts=tuple(
                replace(doubt, subject=places.get(doubt.subject), object=places.get(doubt.object))
                for doubt in doubts
                if all(end is None or end in places for end in (doubt.subject, doubt.object))
            ),
        )

    def _object(self, index: int, choices: Sequence[int]) -> SceneObject | None:
        item = self.scene.objects[index]
        if not choices:
            return item
        name, score, attributes, denied = item.name, item.score, list(item.attributes), list(item.denied)
        for number, choice in zip(self._of_object[index], choices, strict=True):
            chance = self.chances[number]
            if chance.facts[0].kind == "name":
                if choice == len(chance.facts):
                    return None
                name, score = chance.facts[choice].label, round(chance.scores[choice], 3)
            elif choice < len(chance.facts):
                fact = chance.facts[choice]
                attributes.append(Attribute(fact.label, fact.type, round(chance.scores[choice], 3)))
            elif chance.denies:
                denied += [fact.label for fact in chance.facts]
        return replace(item, name=name, score=score, attributes=tuple(attributes), denied=tuple(denied))
