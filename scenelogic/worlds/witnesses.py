"""Sets of scored facts that would probably make a question's premises true. They only steer which worlds are drawn."""

from collections.abc import Callable, Iterator
from heapq import nlargest
from typing import NamedTuple

from scenelogic.grammar.graph import ANY_CLASS, Condition, Edge, Node, QuestionGraph
from scenelogic.knowledge.lexicon import Lexicon
from scenelogic.perception.chances import Chances, Fact
from scenelogic.worlds.premises import presumed

_MOST_WITNESSES = 20
# Where the subject's centre lies from the object's, as an axis and a sign. The rules have the exact meaning.
_DIRECTIONS = {"left": (0, -1), "right": (0, 1), "above": (1, -1), "below": (1, 1)}
_WRONG_WAY = 0.001


class Witness(NamedTuple):
    # For some chances, the indices of the facts of which one must hold.
    choices: dict[int, list[int]]
    # How likely it is that these hold and do make the premises true.
    promise: float


class _Partial(NamedTuple):
    objects: dict[int, int]
    witness: Witness


def find_witnesses(graph: QuestionGraph, chances: Chances, words: Lexicon) -> list[Witness]:
    """The most promising first. Each gives every presumed node a candidate of its own."""
    search, (nodes, edges) = _Search(chances, words), presumed(graph)
    best = [_Partial({}, Witness({}, 1.0))]
    for node in nodes:
        fits = list(search.fits(node))
        joined = (search.joined(partial, node, *fit, edges) for partial in best for fit in fits)
        best = _best(list(filter(None, joined))) or best
    for node in nodes:
        if node.chooses:
            best = _best([option for partial in best for option in search.options(partial, node, graph)]) or best
    return [partial.witness for partial in best if partial.witness.choices]


def _best(partials: list[_Partial]) -> list[_Partial]:
    possible = (partial for partial in partials if partial.witness.promise > 0)
    return nlargest(_MOST_WITNESSES, possible, key=lambda partial: partial.witness.promise)


class _Search:
    def __init__(self, chances: Chances, words: Lexicon) -> None:
        self._chances, self._words, self._objects = chances.chances, words, chances.scene.objects
        self._naming = chances.naming
        self._values: dict[int | None, list[int]] = {}
        self._relations: dict[str, dict[tuple[int | None, int | None], tuple[int, int]]] = {}
        for number, chance in enumerate(self._chances):
            if chance.facts[0].kind == "value":
                self._values.setdefault(chance.facts[0].subject, []).append(number)
            for choice, fact in enumerate(chance.facts):
                if fact.kind == "relation":
                    self._relations.setdefault(fact.label, {})[fact.subject, fact.object] = number, choice

    def fits(self, node: Node) -> Iterator[tuple[int, Witness]]:
        """Each candidate that may fit the node's own description, with the facts that it takes."""
        described = [c for c in node.conditions if c.role == "description" and not c.negated]
        for index in range(len(self._objects)):
            witness = self._meeting(Witness({}, 1.0), index, Condition("class", node.label))
            for condition in described if witness.promise else ():
                witness = self._meeting(witness, index, condition)
            if witness.promise:
                yield index, witness

    def joined(self, partial: _Partial, node: Node, index: int, fit: Witness, edges: list[Edge]) -> _Partial | None:
        if index in partial.objects.values():
            return None
        objects = partial.objects | {node.index: index}
        witness = Witness(partial.witness.choices | fit.choices, partial.witness.promise * fit.promise)
        for edge in edges:
            if node.index in (edge.subject, edge.object):
                witness = self._related(witness, objects, edge)
        return _Partial(objects, witness)

    def options(self, partial: _Partial, node: Node, graph: QuestionGraph) -> Iterator[_Partial]:
        """A choice presumes that one of its options holds."""
        objects, witness = partial
        if node.index not in objects:
            return
        for condition in node.conditions:
            if condition.role == "option":
                yield _Partial(objects, self._meeting(witness, objects[node.index], condition))
        for edge in graph.edges:
            if edge.role == "option":
                yield _Partial(objects, self._related(witness, objects, edge))

    def _meeting(self, witness: Witness, index: int, condition: Condition) -> Witness:
        words, label = self._words, condition.label
        if condition.kind == "class":

            def is_of_class(name: str) -> bool:
                return label in (ANY_CLASS, noun := words.noun(name)) or label in words.ancestors(noun)

            if index not in self._naming:
                return witness if is_of_class(self._objects[index].name) else Witness({}, 0.0)
            return self._narrowed(witness, self._naming[index], lambda fact: is_of_class(fact.label))

        def holds(fact: Fact) -> bool:
            return label == fact.label or label in words.implied_values(fact.label)

        for number in self._values.get(index, ()):
            if any(map(holds, self._chances[number].facts)):
                return self._narrowed(witness, number, holds)
        return witness

    def _narrowed(self, witness: Witness, number: int, holds: Callable[[Fact], bool]) -> Witness:
        chance = self._chances[number]
        before = witness.choices.get(number, range(len(chance.facts) + 1))
        allowed = [choice for choice, fact in enumerate(chance.facts) if choice in before and holds(fact)]
        share = sum(chance.scores[choice] for choice in allowed)
        if number in witness.choices and share:
            share /= sum(chance.scores[choice] for choice in before)
        return Witness(witness.choices | {number: allowed}, witness.promise * share)

    def _related(self, witness: Witness, objects: dict[int, int], edge: Edge) -> Witness:
        if edge.subject not in objects or edge.object not in objects:
            return witness
        subject, object_ = objects[edge.subject], objects[edge.object]
        if edge.relation in self._relations:
            if not (found := self._relations[edge.relation].get((subject, object_))):
                return Witness({}, 0.0)
            number, choice = found
            return Witness(witness.choices | {number: [choice]}, witness.promise * self._chances[number].scores[choice])
        first, second = self._objects[subject].box, self._objects[object_].box
        if edge.relation in _DIRECTIONS and first and second:
            axis, sign = _DIRECTIONS[edge.relation]
            if sign * (2 * first[axis] + first[axis + 2] - 2 * second[axis] - second[axis + 2]) <= 0:
                return Witness(witness.choices, witness.promise * _WRONG_WAY)
        return witness
