"""Phrases that look like a relation to a second object, but mean something simpler in the source at hand."""

from dataclasses import replace

from scenelogic.facts.coverage import IN_ZONE
from scenelogic.facts.scene import SceneFacts
from scenelogic.grammar.graph import ANY_CLASS, Condition, Edge, Node, Quantifier, QuestionGraph
from scenelogic.grammar.layout import lay_out
from scenelogic.grammar.phrases import COMPARATIVES
from scenelogic.knowledge.class_names import NAME_TABLES, NAME_WORDS, letters, linked, spelled_out

_EDGE = NAME_TABLES["the image's edge"]
EDGES = _EDGE["edge"]
_IN_OR_OUT = {"in": False, "on": False, "at": False, "outside": True, "out of": True}
HAVING = ("with", "wearing")
_HAND = "hand"
_WEARERS = ("person", "face")
_BOX_SIZES = ("box width", "box height", "box area", "box size", "image share")
_SIZE_WORDS = {"small": {"fewer than", "at most"}, "large": {"more than", "at least"}}


def without_postures(graph: QuestionGraph, facts: SceneFacts) -> QuestionGraph:
    """A vase that stands on a shelf is just on it. Takes a graph in the question's own words."""
    if facts.scene.coverage.relations == "vocabulary":
        return graph
    if any(node.query == "location" and node.conditions for node in graph.nodes):
        graph = QuestionGraph(tuple(_without_posture(node, facts) for node in graph.nodes), graph.edges)
    if not any(" " in edge.relation for edge in graph.edges):
        return graph
    words, labels = facts.rules.words, {node.index: node.label for node in graph.nodes}

    def plain(edge: Edge) -> Edge:
        relation = words.relation(edge.relation)
        verb, _, place = relation.partition(" ")
        if verb not in NAME_TABLES["nature"]["posture"] or (
            words.relation(place),
            False,
        ) not in words.implied_relations(relation):
            return edge
        subject = facts.noun(labels[edge.subject])
        is_meant = relation in facts.relations if subject == ANY_CLASS else facts.classes_of_source.is_creature(subject)
        if is_meant or edge.role == "option" or ("relation", relation) in facts.rules.defines:
            return edge
        return replace(edge, relation=place)

    return QuestionGraph(graph.nodes, tuple(sorted(set(map(plain, graph.edges)))))


def _without_posture(node: Node, facts: SceneFacts) -> Node:
    """Asking where the ball is lying is asking where it is."""
    name, words = facts.noun(node.label), facts.rules.words
    if node.query != "location" or name == ANY_CLASS or facts.classes_of_source.is_creature(name):
        return node
    idle = set(NAME_TABLES["nature"]["posture"]).difference(facts.value_types)
    return replace(node, conditions=tuple(c for c in node.conditions if words.value(c.label) not in idle))


def reword(graph: QuestionGraph, facts: SceneFacts) -> QuestionGraph:
    """Takes and gives a graph in canonical words."""
    for edge in graph.edges:
        nodes = {node.index: node for node in graph.nodes}
        if edge not in graph.edges or edge.mutual or edge.via or edge.bounds:
            continue
        subject, other = nodes[edge.subject], nodes[edge.object]
        if subject.label in EDGES and edge.relation in _EDGE["done by it"]:
            turned = replace(edge, subject=edge.object, relation="touching", object=edge.subject)
            if changed := _as_place(other, turned, subject, facts):
                graph = _without_end(graph, edge, changed) or graph
            continue
        if held := _as_held(graph, edge, other, facts):
            graph = held
            continue
        relation = "wearing" if _means_wearing(subject, edge, other, facts) else _in_or_on(edge, other, facts)
        if relation != edge.relation:
            others = set(graph.edges) - {edge}
            edge = replace(edge, relation=relation)
            graph = QuestionGraph(graph.nodes, tuple(sorted({*others, edge})))
        if changed := _as_place(subject, edge, other, facts) or _as_class(subject, edge, other, facts):
            graph = _without_end(graph, edge, changed) or graph
    plain = (_as_wearer(_without_vague_size(node, facts), graph, facts) for node in graph.nodes)
    return QuestionGraph(tuple(_as_all(node, graph) for node in plain), graph.edges)


def _without_vague_size(node: Node, facts: SceneFacts) -> Node:
    """In "small cones under 20 pixels wide", the bound says what is small."""
    bounds = [limit.bound.comparator for limit in node.limits if limit.word in _BOX_SIZES and not limit.negated]
    if not bounds or "size" in facts.types:
        return node
    defined = {label for _, label in facts.rules.defines}
    said = {size for size, comparators in _SIZE_WORDS.items() if set(bounds) <= comparators} - defined
    idle = {Condition("property", size) for size in said}
    return replace(node, conditions=tuple(condition for condition in node.conditions if condition not in idle))


def _as_all(node: Node, graph: QuestionGraph) -> Node:
    """What is cheaper than "the mugs" is cheaper than all of them, not just than one."""
    if not (node.definite and node.plural) or node.quantifier or node.count or node.asked:
        return node
    own = [edge for edge in graph.edges if node.index in (edge.subject, edge.object)]
    compared = [edge for edge in own if edge.compares or edge.relation in COMPARATIVES]
    if len(compared) != 1 or compared[0].negated or compared[0] in lay_out(graph).edges[node.index]:
        return node
    return node if lay_out(graph).cycles else replace(node, quantifier=Quantifier("all"))


def _as_wearer(node: Node, graph: QuestionGraph, facts: SceneFacts) -> Node:
    """Where every class says whether one thing is worn, as `with_mask` and `without_mask` do, each box is a person."""
    source = facts.classes_of_source
    if node.label not in _WEARERS or not source.is_listed or node.label in (*source.names, *source.superclasses):
        return node
    things = {facts.rules.words.absent(name) for name in source.names} - {""}
    is_of_one_thing = len(things) == 1 and all(letters(min(things)) in letters(name) for name in source.names)
    has_more = any(node.index in (edge.subject, edge.object) and edge.relation in HAVING for edge in graph.edges)
    return replace(node, label=ANY_CLASS) if is_of_one_thing and not has_more else node


def _means_wearing(subject: Node, edge: Edge, other: Node, facts: SceneFacts) -> bool:
    """The man "in" the red shirt wears it, unless the source itself says "in" of what is worn."""
    words, source, scene = facts.rules.words, facts.classes_of_source, facts.scene
    if edge.relation != "in" or "wearing" not in words.borne(other.label) or scene.coverage.relations == "vocabulary":
        return False
    worn = (r for r in scene.relations if "wearing" in words.borne(words.noun(scene.objects[r.object].name)))
    is_person = subject.label == "person" or "person" in source.ancestors(subject.label)
    return is_person and not any(words.relation(relation.name) == "in" for relation in worn)


def _as_held(graph: QuestionGraph, edge: Edge, hand: Node, facts: SceneFacts) -> QuestionGraph | None:
    """What is in the man's hand is what he holds, unless the source or the rules speak of hands."""
    if (edge.relation, hand.label) != ("in", _HAND) or edge.role == "option" or hand.conditions or not _is_bare(hand):
        return None
    if _HAND in facts.classes or _HAND in facts.classes_of_source.covered or ("class", _HAND) in facts.rules.defines:
        return None
    own = [other for other in graph.edges if other != edge and hand.index in (other.subject, other.object)]
    if len(own) != 1 or own[0] != Edge(hand.index, "of", own[0].object):
        return None
    belonging, layout = own[0], lay_out(graph)
    owner = layout.nodes[belonging.object]
    if belonging not in layout.edges[hand.index] or not facts.classes_of_source.is_creature(owner.label):
        return None
    holding = replace(edge, subject=owner.index, relation="holding", object=edge.subject)
    edges = {*graph.edges, holding} - {edge, belonging}
    return QuestionGraph(tuple(node for node in graph.nodes if node is not hand), tuple(sorted(edges)))


def _in_or_on(edge: Edge, other: Node, facts: SceneFacts) -> str:
    """Whoever is in a chair is on it, so the question takes the word that the source has for such a thing."""
    words, source, scene = facts.rules.words, facts.classes_of_source, facts.scene
    if edge.relation not in ("in", "on") or edge.role == "option" or scene.coverage.relations == "vocabulary":
        return edge.relation
    if not source.is_any(other.label, NAME_TABLES["nature"]["in or on"]):
        return edge.relation
    own = (r.name for r in scene.relations if source.is_any(words.noun(scene.objects[r.object].name), [other.label]))
    recorded = {words.relation(name).rpartition(" ")[2] for name in own} & {"in", "on"}
    return min(recorded) if len(recorded) == 1 else edge.relation


def _as_place(subject: Node, edge: Edge, other: Node, facts: SceneFacts) -> Node | None:
    """Being in the loading bay, or touching the border, is a property."""
    words = facts.rules.words
    label, negated = None, edge.negated
    if edge.relation in _IN_OR_OUT and (zone := _zone_of(other, facts)):
        label, negated = IN_ZONE + spelled_out(zone), negated != _IN_OR_OUT[edge.relation]
    elif other.label not in facts.classes and (sides := _sides(other)) is not None:
        is_at_edge = other.label in EDGES and edge.relation in map(words.relation, _EDGE["relation"])
        if is_at_edge or (edge.relation == "on the edge of" and other.label in _EDGE["image"]):
            label = " at the ".join(["cut off", *sides])
    if label is None:
        return None
    return replace(subject, conditions=(*subject.conditions, Condition("property", label, negated, edge.role)))


def _sides(node: Node) -> list[str] | None:
    """Which edge "the left edge" is; none for just "the edge". None if anything else is said of it."""
    sides = [c.label for c in node.conditions if c.label in _EDGE["side"] and not c.negated]
    return sides if len(sides) == len(node.conditions) <= 1 else None


def _zone_of(node: Node, facts: SceneFacts) -> str | None:
    if not (facts.scene.zones or facts.rules.zones) or any(condition.negated for condition in node.conditions):
        return None
    return facts.zone(" ".join([*(condition.label for condition in node.conditions), node.label]))


def _as_class(subject: Node, edge: Edge, other: Node, facts: SceneFacts) -> Node | None:
    """A person without a mask is of the class `without_mask`, where the source has no class for people."""
    words, source = facts.rules.words, facts.classes_of_source
    if edge.relation not in HAVING or edge.role == "option" or other.conditions or subject.label in source.names:
        return None
    found = []
    for name in source.names if source.is_listed else ():
        parts = linked(name)
        thing = words.absent(name) or (words.noun(parts.thing) if parts and parts.link in NAME_WORDS["present"] else "")
        if thing and bool(words.absent(name)) == edge.negated and other.label in (thing, *source.ancestors(thing)[:1]):
            is_kind = subject.label in source.ancestors(name) and subject.label != thing
            if is_kind or (subject.label in _WEARERS and subject.label not in source.superclasses):
                found.append(name)
    if len(found) != 1:
        return None
    if edge.role == "claim":
        return replace(subject, conditions=(*subject.conditions, Condition("class", found[0], role="claim")))
    return replace(subject, label=found[0])


def _without_end(graph: QuestionGraph, edge: Edge, subject: Node) -> QuestionGraph | None:
    """The graph with a new subject in place of the edge and its other end. None if more is said of that end."""
    nodes = {node.index: node for node in graph.nodes}
    end = edge.other_end(subject.index)
    dropped, edges = {end}, [other for other in graph.edges if other != edge]
    # "The edge of the image" says no more than "the edge".
    for other in list(edges):
        if other.subject == end and other.relation == "of" and nodes[other.object].label in _EDGE["image"]:
            dropped.add(other.object)
            edges.remove(other)
    named = {index for other in edges for index in (other.subject, other.object)}
    named.update(index for node in graph.nodes for index in node.references())
    if named & dropped or not all(_is_bare(nodes[index]) for index in dropped):
        return None
    kept = (subject if node.index == subject.index else node for node in graph.nodes if node.index not in dropped)
    return QuestionGraph(tuple(kept), tuple(edges))


def _is_bare(node: Node) -> bool:
    return replace(node, label=ANY_CLASS, definite=False, plural=False, conditions=()) == Node(node.index, ANY_CLASS)
