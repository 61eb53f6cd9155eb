"""Question graph to token sequence.

>>> from scenelogic.grammar.parser import parse_tokens
>>> print_tokens(parse_tokens("( cube <rp> left ( sphere <the> ) <F> color )"))
'<NewNode> 1 cube <rp> left 2 <F> color <NewNode> 2 sphere <the>'
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache

from scenelogic.grammar.amounts import MAX_TERM, decimal_text
from scenelogic.grammar.graph import (
    COLORS,
    Bound,
    Condition,
    Edge,
    Limit,
    Mutual,
    Node,
    Quantifier,
    QuestionGraph,
    Role,
)
from scenelogic.grammar.layout import lay_out


@lru_cache(maxsize=256)
def print_tokens(graph: QuestionGraph) -> str:
    """The numbered form. Each edge is written once, on the end that is nearer to the head."""
    layout = lay_out(graph)
    on_cycles = [edge for cycle in layout.cycles.values() for edge in cycle.edges]
    parts = []
    for node in graph.nodes:
        edges = layout.edges[node.index] + [edge for edge in on_cycles if edge.subject == node.index]
        parts += [f"<NewNode> {node.index} {node.label}", *_fields(node, edges, str)]
    return " ".join(parts)


def meaning(graph: QuestionGraph) -> str:
    """A text that two trees share exactly when they differ only in numbering and in the order of their fields."""
    layout = lay_out(graph)
    if layout.cycles:
        return print_tokens(graph)

    def nested(index: int) -> str:
        node = layout.nodes[index]
        fields = list(_fields(node, layout.edges[index], nested))
        split = fields.index("<is>") if node.claims else len(fields)
        return " ".join(["(", node.label, *sorted(fields[:split]), ";", *sorted(fields[split:]), ")"])

    return " ".join(sorted(map(nested, layout.heads)))


def _fields(node: Node, edges: list[Edge], target: Callable[[int], str]) -> Iterator[str]:
    def conditions(role: Role) -> Iterator[str]:
        for condition in node.conditions:
            if condition.role == role:
                yield f"{_prefix(condition)}<{condition.kind[0]}> {condition.label}"
        for limit in node.limits:
            if limit.role == role:
                yield _prefix(limit) + _comparison(limit.word, limit.bound)
        for mutual in node.mutuals:
            if mutual.role == role:
                yield f"{_prefix(mutual)}<mutual> {_relation(mutual)}"
        for edge in edges:
            if edge.role == role:
                yield f"{_edge(edge, node.index)} {target(edge.other_end(node.index))}"

    if node.definite and not (node.query or node.chooses):
        yield "<the>"
    if node.count is not None:
        yield f"<count> {node.count}"
    if node.quantifier:
        yield _quantifier(node.quantifier)
    yield from conditions("description")
    if node.members:
        yield "<nodeType> superNode"
    if node.plural:
        yield "<is_plural> true"
    yield from (f"<nodes> {target(member)}" for member in node.members)
    if node.rank:
        yield f"<rank> {node.rank.scale}" + ("" if node.rank.anchor is None else f" {target(node.rank.anchor)}")
    if node.nth is not None:
        yield f"<nth> {node.nth}"
    if node.odd:
        yield f"<odd> {node.odd}"
    yield from (f"<twin> {type_}" for type_ in node.twins)
    if node.claims:
        yield "<is>"
    yield from conditions("claim")
    yield from conditions("option")
    if node.lists:
        yield "<list>"
    if node.which:
        yield "<which>"
    if node.query:
        yield f"<F> {COLORS if node.all_colors else node.query}"
    if node.set_query:
        yield f"<N> {node.set_query.operator} {node.set_query.type or ''}".rstrip()
    if node.factor:
        yield f"<times> {_amount(node.factor)}"
    for change in node.changes:
        like = "" if change.like is None else f" {target(change.like)}"
        yield f"{'<minus>' if change.number < 0 else '<plus>'} {abs(change.number)}{like}"
    for operation in node.operations:
        yield f"{'<not> ' if operation.negated else ''}<{operation.operator}_node> {target(operation.operand)}"
    yield from (f"<also_node> {target(head)}" for head in node.also)


def _edge(edge: Edge, index: int) -> str:
    """An edge as it is written on the node with this index, without its other end."""
    if edge.excepts and edge.subject == index:
        return "<except>"
    if edge.bounds:
        return _prefix(edge) + _comparison(edge.relation, edge.bounds[0])
    token = "<mutual>" if edge.mutual else "<rp>" if edge.subject == index or edge.via else "<rd>"
    return f"{_prefix(edge)}{token} {_relation(edge)}"


def _relation(related: Edge | Mutual) -> str:
    return f"{related.relation} <same> {related.via}" if related.via else related.relation


def _comparison(word: str, bound: Bound) -> str:
    return " ".join(filter(None, ["<cmp>", word, bound.comparator, _amount(bound.amount), bound.unit]))


def _amount(amount: Fraction) -> str:
    text = decimal_text(amount)
    is_fraction = Fraction(text) != amount and 0 < amount.numerator <= MAX_TERM and amount.denominator <= MAX_TERM
    return f"{amount.numerator} <over> {amount.denominator}" if is_fraction else text


def _quantifier(quantifier: Quantifier) -> str:
    if quantifier.upper is not None:
        return f"<q> at least {quantifier.number} <q> at most {quantifier.upper}"
    if quantifier.share is not None:
        return f"<q> {quantifier.name} {quantifier.share.numerator} <over> {quantifier.share.denominator}"
    return f"<q> {quantifier.name}" + ("" if quantifier.number is None else f" {quantifier.number}")


def _prefix(condition: Condition | Edge | Limit | Mutual) -> str:
    return "<option> " if condition.role == "option" else "<not> " if condition.negated else ""
