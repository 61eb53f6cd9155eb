"""The shipped prompt vectors of the everyday vocabulary, and how often annotators use each word."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

import numpy as np

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.arrays import Floats, floats
from scenelogic.perception.regions.encoder import encode_prompt
from scenelogic.perception.regions.words import DATA, lineage, prompts, visual_values

# A word that annotators never used counts as if they had, this often.
_UNSEEN_COUNT = 10.0
# How many annotations of its own it takes for a class to count as much as its superclass's.
_SMOOTHING = 5.0
# A class is a category, such as furniture, if annotators nearly always name one of its subclasses instead.
_OWN_SHARE = 0.2


@lru_cache(maxsize=4096)
def prompt_vector(kind: str, *words: str) -> Floats:
    return floats(np.mean([encode_prompt(prompt) for prompt in prompts(kind, *words)], axis=0))


class PromptVectors:
    """Only a class that is not listed here needs the text encoder."""

    def __init__(self) -> None:
        with np.load(DATA / "vocabulary.npz") as file:
            self.classes: list[str] = file["classes"].tolist()
            self.vectors: Floats = file["class_vectors"].astype(np.float32)
            self.counts: Floats = file["class_counts"]
            self._outlines: Floats = file["outlines"]
            self._values = {key: index for index, key in enumerate(file["values"].tolist())}
            self._value_vectors, self._value_counts = file["value_vectors"], file["value_counts"]
        self.index = {name: index for index, name in enumerate(self.classes)}
        self.centre: Floats = self.vectors.mean(axis=0)
        self.vectors -= self.centre
        self.members = lru_cache(maxsize=4096)(self._members)
        self.basic_classes = lru_cache(maxsize=4096)(self._basic_classes)
        self.value_vectors = lru_cache(maxsize=256)(self._vectors_of)
        self.value_shares = lru_cache(maxsize=4096)(self._value_shares)
        self.described = lru_cache(maxsize=256)(self._described)
        self._usual = lru_cache(maxsize=1024)(self._usual_rates)

    def vector(self, name: str) -> Floats:
        return self.vectors[self.index[name]] if name in self.index else prompt_vector("class", name) - self.centre

    def count(self, name: str) -> float:
        return float(self.counts[self.index[name]]) if name in self.index else _UNSEEN_COUNT

    def _described(self, names: tuple[str, ...]) -> tuple[Floats, Floats]:
        """A vector and a count for each name."""
        return np.stack([self.vector(name) for name in names]), floats([self.count(name) for name in names])

    def outline(self, name: str) -> Floats:
        """The mean and the deviation of `boxes.outline` over the class's instances."""
        known = next((self.index[other] for other in lineage(name) if other in self.index), None)
        return np.asarray(self._outlines.mean(axis=0) if known is None else self._outlines[known])

    @cached_property
    def _below(self) -> dict[str, list[str]]:
        below: dict[str, list[str]] = {"object": list(self.classes)}
        for name in self.classes:
            for ancestor in lineage(name):
                below.setdefault(ancestor, []).append(name)
        return below

    def _members(self, name: str) -> list[str]:
        """The class and its listed subclasses."""
        below = self._below.get(name, [])
        return below if name in self.index or name == "object" else [name, *below]

    def is_basic(self, name: str) -> bool:
        members = self.members(name)
        return name in members and self.count(name) >= _OWN_SHARE * sum(map(self.count, members))

    def _basic_classes(self, name: str) -> list[str]:
        """The class, or of a category the widest subclasses that are none: chair and table, but not armchair."""
        if self.is_basic(name) and (name in self.index or len(self.members(name)) == 1):
            return [name]
        basic = {member for member in self.members(name) if member != name and self.is_basic(member)}
        return sorted(member for member in basic if basic.isdisjoint(lexicon().ancestors(member)))

    def _vectors_of(self, type_: str, values: tuple[str, ...]) -> Floats:
        if self.listed(type_, values) == list(values):
            return floats(self._value_vectors[self._rows(type_, values)])
        return np.stack([prompt_vector(type_, value) for value in values])

    def listed(self, type_: str, values: Sequence[str]) -> list[str]:
        return [value for value in values if f"{type_}:{value}" in self._values]

    def value_counts(self, name: str, type_: str, values: Sequence[str]) -> Floats:
        """How often the class, or failing that its superclasses, was annotated with each value."""
        return self._usual(name)[self._rows(type_, values)]

    def _rows(self, type_: str, values: Sequence[str]) -> list[int]:
        return [self._values[f"{type_}:{value}"] for value in values]

    def _usual_rates(self, name: str) -> Floats:
        def total(cls: str) -> Floats:
            rows = [self.index[member] for member in self.members(cls) if member in self.index]
            return floats(self._value_counts[rows].sum(axis=0))

        counts = total(name)
        for parent in lexicon().parents(name):
            wider = total(parent)
            counts = counts + wider * (2 * _SMOOTHING / max(float(wider.sum()), 2 * _SMOOTHING))
        return counts

    def _value_shares(self, name: str, type_: str, values: tuple[str, ...]) -> tuple[Floats, Floats]:
        """Each value's share among these, for the class and for all objects."""
        overall = self.value_counts("object", type_, values) + 1
        overall /= overall.sum()
        own = self.value_counts(name, type_, values) + _SMOOTHING * overall
        return own / own.sum(), overall


@cache
def vocabulary() -> PromptVectors:
    return PromptVectors()


@cache
def values_of(type_: str) -> tuple[str, ...]:
    """The values of a type that pixels can show."""
    return tuple(vocabulary().listed(type_, visual_values(type_)))
