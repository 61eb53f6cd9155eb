"""What a graph says, whichever of several equal ways it is written in. Hypotheses with one gist support one another."""

from dataclasses import replace

from scenelogic.grammar.graph import ANY_CLASS, Condition, Node, Quantifier, QuestionGraph
from scenelogic.grammar.printer import meaning
from scenelogic.knowledge.lexicon import lexicon


def gist(graph: QuestionGraph) -> str:
    """Takes a graph in canonical words.

    >>> from scenelogic.grammar.parser import parse_tokens
    >>> places = ("<rd> sleeping on ( cat <the> )", "<rd> on ( cat <the> <p> sleeping )", "<rd> on ( cat <the> )")
    >>> first, second, third = (gist(parse_tokens(f"( bed {place} <F> color )")) for place in places)
    >>> first == second, second == third
    (True, False)
    """
    graph = _with_verbs_apart(graph)
    nodes = {node.index: node for node in graph.nodes}
    return meaning(QuestionGraph(tuple(_plain(node, nodes) for node in graph.nodes), graph.edges))


def _with_verbs_apart(graph: QuestionGraph) -> QuestionGraph:
    """Whoever is sleeping on a bed is sleeping, and is on it."""
    words, nodes, edges = lexicon(), {node.index: node for node in graph.nodes}, []
    for edge in graph.edges:
        verb, _, rest = edge.relation.partition(" ")
        place, doer = words.relation(rest), nodes[edge.subject]
        is_plain = edge.is_plain and edge.role == "description" and not (edge.negated or doer.quantifier)
        if is_plain and words.activities(edge.relation) and (place, False) in words.implied_relations(edge.relation):
            nodes[doer.index] = replace(doer, conditions=(*doer.conditions, Condition("property", verb)))
            edges.append(replace(edge, relation=place))
        else:
            edges.append(edge)
    return QuestionGraph(tuple(nodes.values()), tuple(sorted(edges)))


def _plain(node: Node, nodes: dict[int, Node]) -> Node:
    node = _with_modifiers_apart(node)
    classes = [c for c in node.conditions if c.kind == "class" and c.role == "description" and not c.negated]
    members = [nodes[index].label for index in node.members]
    if node.label == ANY_CLASS and len(classes) == 1:
        # Objects that are cubes are cubes.
        node = replace(node, label=classes[0].label, conditions=tuple(c for c in node.conditions if c not in classes))
    elif members and all(node.label in (member, *lexicon().ancestors(member)) for member in members):
        # "The man or the woman" is a person without saying so.
        node = replace(node, label=ANY_CLASS)
    if node.set_query and node.set_query.operator != "number" and node.quantifier in (None, Quantifier("all")):
        # A sum or a common colour is of all the objects.
        node = replace(node, quantifier=None, definite=True)
    # A plural matters only for "the" objects.
    return node if node.definite or node.rank or node.query else replace(node, plural=False)


def _with_modifiers_apart(node: Node) -> Node:
    """A racing bike is a bike that is racing, as far as words that no source knows can tell."""
    words = lexicon()
    *modifiers, head = node.label.split()
    if not modifiers or words.is_class(node.label):
        return node
    conditions = (Condition("property", words.value(modifier)) for modifier in modifiers)
    return replace(node, label=words.noun(head), conditions=(*conditions, *node.conditions))
