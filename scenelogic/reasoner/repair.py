"""When the likeliest perceived facts break a premise of the question, find the likeliest scene that keeps it."""

from collections.abc import Iterator
from math import log

from scenelogic.grammar.graph import QuestionGraph
from scenelogic.reasoner.atoms import Atom
from scenelogic.reasoner.editing import Edited, cheapest_edits, mirrors_name
from scenelogic.reasoner.scene_facts import SceneFacts

# A repaired scene is at most this many times less likely than the perceived one.
MAX_ODDS = 10


def _cost(odds: float) -> int:
    return max(1, round(100 * log(odds)))


def possible_repairs(facts: SceneFacts) -> Iterator[tuple[Atom, int]]:
    """Each less likely value of a perceived attribute, and dropping an object that may not be there. Annotations
    have no scores, so they allow none, and no repair adds an object."""
    words = facts.rules.words
    for index, item in enumerate(facts.scene.objects):
        if item.score and item.score <= MAX_ODDS * (1 - item.score):
            yield ("remove", index), _cost(item.score / (1 - item.score))
        best = {attribute.type: attribute.score for attribute in item.attributes} if item.alternatives else {}
        for other in item.alternatives:
            if other.type and other.score and 0 < (likeliest := best.get(other.type) or 0) <= MAX_ODDS * other.score:
                type_ = "name" if other.type == "shape" and mirrors_name(facts) else words.property_type(other.type)
                yield ("set", index, type_, words.value(other.value)), _cost(likeliest / other.score)


def repair(graph: QuestionGraph, facts: SceneFacts, timeout: float) -> Edited | None:
    allowed = dict(possible_repairs(facts))
    edited = cheapest_edits(graph, facts, allowed, (), timeout) if allowed else None
    return edited if edited and edited.changes and edited.cost <= _cost(MAX_ODDS) else None
