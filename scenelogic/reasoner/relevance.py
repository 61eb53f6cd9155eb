"""Leave out the objects that no question can reach, which on a photograph's labels are most of them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from scenelogic.grammar.facts import Concept
from scenelogic.grammar.graph import ANY_CLASS, QuestionGraph
from scenelogic.reasoner.scene_facts import SceneFacts

# The rules for these read objects that are of no node's class: what a thing is on, or what hides it.
_READ_OTHERS = {("class", ANY_CLASS), ("type", "location"), ("property", "hidden")}


def relevant(
    facts: SceneFacts, graphs: Sequence[QuestionGraph], concepts: Collection[Concept], topics: Collection[str]
) -> SceneFacts:
    """The facts without those of objects of other classes than the questions', where that cannot change a result."""
    scene, words = facts.scene, facts.rules.words
    if not _READ_OTHERS.isdisjoint(concepts) or "whole_scene" in topics or scene.doubts:
        return facts
    if "quantifiers" in topics and any(
        node.quantifier and node.quantifier.name == "only" for graph in graphs for node in graph.nodes
    ):
        return facts
    # Which geometry applies is decided on all objects, and in 3D any of them may be the nearest.
    measured = "measures" in topics
    if measured and not all(item.box and not item.position for item in scene.objects):
        return facts
    classes = {label for kind, label in concepts if kind == "class"}
    names = {name for name in facts.names if name in classes or not classes.isdisjoint(words.ancestors(name))}
    if len(names) == len(facts.names):
        return facts
    # One object stays to show that the scene has boxes.
    spans = [span for span in facts.spans if span[0] in names] or facts.spans[:measured]
    kept = [fact for _, start, end in spans for fact in facts.facts[start:end]]
    return replace(
        facts, facts=[*facts.facts[: facts.spans[0][1]], *kept, *facts.facts[facts.spans[-1][2] :]], spans=[]
    )
