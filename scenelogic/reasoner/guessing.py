"""Best guesses: the question as it was read, then with ever more of its constraints relaxed, then priors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

from scenelogic.grammar.facts import Concept, question_facts
from scenelogic.grammar.graph import ANY_CLASS, SCENE_CLASS, Edge, Node, QuestionGraph
from scenelogic.grammar.layout import below, lay_out
from scenelogic.grammar.terms import quote
from scenelogic.knowledge.priors import usual_values
from scenelogic.reasoner.outcome import Outcome
from scenelogic.reasoner.program import assemble
from scenelogic.reasoner.scene_facts import SceneFacts, scene_facts
from scenelogic.reasoner.solving import outcomes
from scenelogic.scenes.scene import Coverage

_USUAL_COUNT = "2"
_PLAUSIBLE = "from the most plausible reading"
_FROM_PRIORS = "without evidence, from what is usual"


@dataclass(frozen=True, slots=True)
class Guess:
    answer: str
    # How it was reached, to follow "Guessed".
    means: str


def guess(graphs: list[QuestionGraph], facts: SceneFacts, timeout: float) -> Guess:
    """A guess from these readings of a question, likeliest first."""
    for graph in graphs[:1]:
        if len(facts.scene.objects) <= len(graph.nodes) and (answer := _plain_answer(graph, facts, timeout)):
            return Guess(answer, _PLAUSIBLE)
        solve = cache(partial(_solve, timeout=timeout))
        uncovered = {cause[1] for _, cause in solve(graph, facts).problems if cause[0] == "uncovered"}
        head = _head(graph)
        if head.set_query and ("class", head.label) in uncovered and facts.scene.domain == "everyday":
            # The other things in a photograph say nothing about how many of these there are.
            return Guess(_prior(graph, facts), _FROM_PRIORS)
        for means, relaxed, relaxed_facts in _relaxations(graph, facts, uncovered):
            if answers := solve(relaxed, relaxed_facts).guesses:
                return Guess(answers[0], means)
    for graph in graphs[1:]:
        if answers := _solve(graph, facts, timeout).guesses:
            return Guess(answers[0], "from another reading of the question")
    return Guess(_prior(graphs[0], facts) if graphs else "yes", _FROM_PRIORS)


def answer_kind(graph: QuestionGraph) -> Literal["word", "number", "option", "yes or no"]:
    for node in graph.nodes:
        operators = {node.set_query and node.set_query.operator, *(operation.operator for operation in node.operations)}
        if node.chooses:
            return "option"
        if operators & {"number", "distinct", "plus", "minus"}:
            return "number"
        if node.query or operators & {"most", "least", "common"}:
            return "word"
    return "yes or no"


def _plain_answer(graph: QuestionGraph, facts: SceneFacts, timeout: float) -> str | None:
    """Where perception has picked an object for each node, there are seldom readings to weigh, and a far smaller
    program will do: the usual one, without doubt."""
    program = assemble(facts, [graph])
    (outcome,) = outcomes(replace(program, topics=program.topics - {"doubt", "quantifier_doubt"}), timeout)
    return outcome.results[0] if len(outcome.results) == 1 and not outcome.problems else None


def _solve(graph: QuestionGraph, facts: SceneFacts, timeout: float) -> Outcome:
    concepts = question_facts(graph).concepts
    types = {label for kind, label in concepts if kind == "type"}
    types.update(type_ for kind, label in concepts if kind == "property" for type_ in facts.types_of(label))
    lines = [f"plural({node.index})." for node in graph.nodes if node.plural]
    for name in sorted(facts.names):
        for type_ in sorted(types):
            lines += [f"usual({quote(name)},{quote(type_)},{quote(v)},{n})." for v, n in usual_values(name, type_)]
    program = assemble(facts, [graph], extra_topics=["guess"], extra_facts=lines)
    return outcomes(program, timeout)[0]


def _relaxations(
    graph: QuestionGraph, facts: SceneFacts, uncovered: set[Concept]
) -> Iterator[tuple[str, QuestionGraph, SceneFacts]]:
    words = facts.rules.words

    def known_node(node: Node) -> Node:
        label = node.label
        if ("class", label) in uncovered:
            nearest = (name for name in words.ancestors(label) if name in facts.classes)
            label = next(nearest, label if words.is_class(label) else ANY_CLASS)
        kept = tuple(c for c in node.conditions if c.role == "option" or (c.kind, c.label) not in uncovered)
        edges = (edge for edge in graph.edges if node.index in (edge.subject, edge.object))
        if node.claims and "claim" not in (*(c.role for c in kept), *(edge.role for edge in edges)):
            # With nothing left to claim, the question is whether its subject is there.
            node = replace(node, claims=False, definite=False, quantifier=None, count=None)
        node = replace(node, label=label, conditions=kept)
        return replace(node, rank=None, nth=None) if _is_unranked(node, uncovered) else node

    def general_edge(edge: Edge) -> Edge:
        wider = [name for name, flipped in words.implied_relations(edge.relation) if not flipped]
        if wider or ("relation", edge.relation) in uncovered:
            return replace(edge, relation=wider[0] if wider else "near")
        return edge

    def plain_node(node: Node) -> Node:
        return replace(node, conditions=tuple(c for c in node.conditions if c.role != "description"), count=None)

    def wider_node(node: Node) -> Node:
        present = node.label in facts.classes or node.label == SCENE_CLASS
        nearest = (name for name in words.ancestors(node.label) if name in facts.classes)
        return node if present else replace(node, label=next(nearest, ANY_CLASS))

    def relax(
        nodes: Callable[[Node], Node] = lambda node: node, edges: Callable[[Edge], Edge] = lambda edge: edge
    ) -> QuestionGraph:
        return QuestionGraph(tuple(map(nodes, graph.nodes)), tuple(sorted(set(map(edges, graph.edges)))))

    if uncovered:
        graph = relax(known_node, lambda edge: general_edge(edge) if ("relation", edge.relation) in uncovered else edge)
    means = "by leaving out what no source covers" if uncovered else _PLAUSIBLE
    yield means, graph, facts
    yield "by ignoring properties that describe the objects", relax(plain_node), facts
    graph = relax(edges=general_edge)
    yield "by accepting more general relations", graph, facts
    graph = relax(wider_node)
    yield "by accepting similar classes", graph, facts
    graph = relax(plain_node)
    yield "by ignoring properties and accepting similar classes", graph, facts
    if facts.scene.relations:
        bare = replace(facts.scene, relations=(), coverage=Coverage(facts.scene.coverage.classes, ()))
        yield "by judging relations from the boxes alone", graph, scene_facts(bare, facts.rules)
    if (head := _head(graph)).label != ANY_CLASS and not list(head.references()):
        yield "by ignoring the relations that describe the objects", _without_descriptions(graph), facts


def _is_unranked(node: Node, uncovered: set[Concept]) -> bool:
    return bool(node.rank and node.rank.anchor is None and ("scale", node.rank.scale) in uncovered)


def _head(graph: QuestionGraph) -> Node:
    layout = lay_out(graph)
    return layout.nodes[layout.heads[0]]


def _without_descriptions(graph: QuestionGraph) -> QuestionGraph:
    """The head, with only the nodes that its claim or its options name."""
    layout, head = lay_out(graph), _head(graph)
    edges = [edge for edge in layout.edges[head.index] if edge.role != "description"]
    ends = {edge.other_end(head.index) for edge in edges}
    if any(set(below(layout, end)) & set(layout.nodes[end].references()) for end in ends):
        return graph
    return QuestionGraph((head, *(node for node in graph.nodes if node.index in ends)), tuple(edges))


def _prior(graph: QuestionGraph, facts: SceneFacts) -> str:
    head = _head(graph)
    options = [c.label for c in head.conditions if c.role == "option"]
    options += [edge.relation for edge in graph.edges if edge.role == "option"]
    if options:
        return options[0]
    type_ = head.query or (head.set_query and head.set_query.operator in ("most", "least") and head.set_query.type)
    if type_:
        usual = [value for value, _ in usual_values(head.label, type_)]
        return next(iter(usual or sorted(facts.names) if type_ != "side" else ["left"]), "nothing")
    if head.set_query and head.set_query.operator == "common":
        return "color"
    arithmetic = any(operation.operator in ("plus", "minus") for operation in head.operations)
    if arithmetic or (head.set_query and head.set_query.operator in ("number", "distinct")):
        return _USUAL_COUNT
    # People ask about what they suspect.
    return "yes"
