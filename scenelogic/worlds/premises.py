"""What a question presumes, and when the possible worlds show that to be false."""

from collections.abc import Iterator
from math import prod

from scenelogic.grammar.graph import ANY_CLASS, SCENE_CLASS, Edge, Node, QuestionGraph
from scenelogic.grammar.layout import lay_out
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.chances import Chances
from scenelogic.perception.regions.words import lineage

# One premise is false if it holds in less than this share of the weight.
_LEAST_KEPT = 0.1
# Estimates multiply, so a long description of what is there holds in few worlds too. Each further fact in it lowers
# the least share by this factor. That halves the training questions that are wrongly said to have a false premise,
# and keeps nine tenths of those that are said so when they are asked of another photograph.
_FOR_EACH_FACT = 1 / 3


def presumed(graph: QuestionGraph) -> tuple[list[Node], list[Edge]]:
    """The nodes that the question takes something to fit, and the edges that describe those."""
    layout = lay_out(graph)
    nodes = [node for node in graph.nodes if (node.definite or node.query or node.chooses) and not node.members]
    edges = []
    for node in nodes:
        for edge in layout.edges[node.index]:
            other = layout.nodes[edge.other_end(node.index)]
            if edge.role == "description" and not edge.negated and not other.members:
                edges.append(edge)
                if other not in nodes:
                    nodes.append(other)
    # The nodes that any object may fit come last, when their neighbours narrow them down.
    return sorted(nodes, key=lambda node: node.label == ANY_CLASS), edges


def are_false(graph: QuestionGraph, chances: Chances, kept: float) -> bool:
    """Whether the premises are, given the weight of the worlds that keep them."""
    if kept >= _LEAST_KEPT:
        return False
    nodes, edges = presumed(graph)
    classes = [node.label for node in nodes if node.label not in (ANY_CLASS, SCENE_CLASS)]
    if chances.detected is None or any(presence_of(label, chances) < _LEAST_KEPT for label in classes):
        return True
    conditions = [condition for node in nodes for condition in node.conditions if condition.role == "description"]
    further_facts = max(len(classes) + len(conditions) + len(set(edges)) - 1, 0)
    return kept < _LEAST_KEPT * _FOR_EACH_FACT**further_facts


def presence_of(label: str, chances: Chances) -> float:
    """The probability that some candidate is of the class."""
    return 1 - prod(1 - chance for chance in odds_of_class(label, chances))


def odds_of_class(label: str, chances: Chances) -> Iterator[float]:
    """For each candidate, the probability that it is of the class."""
    noun = lexicon().noun
    for chance in map(chances.chances.__getitem__, chances.naming.values()):
        named = zip(chance.facts, chance.scores, strict=True)
        yield sum(score for fact, score in named if noun(label) in lineage(noun(fact.label)))
