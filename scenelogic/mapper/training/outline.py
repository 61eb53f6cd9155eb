"""A training pair: a question's words, and its graph as a tree whose labels point at them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.mapper.coverage import Action
from scenelogic.mapper.tables import read_table

START = "<start>"
EDGES = ("<rp>", "<rd>")
_PREFIXES = ("<not>", "<option>")
# The order in which a node's fields are written. Within a rank, they follow the question.
_RANKS = {"<the>": 0, "<is_plural>": 1, "<count>": 2, "<q>": 3, "<nodes>": 5, "<rank>": 6, "<nth>": 7, "<odd>": 8}
_RANKS |= {"<twin>": 8, "<is>": 9, "<option>": 11, "<F>": 12, "<N>": 12}
_DESCRIPTION, _CLAIM, _OPERATION = 4, 10, 13


@cache
def decoder_tokens() -> list[str]:
    return [START, *dict.fromkeys(w for _, words in read_table(__package__, "fixed_words.txt") for w in words.split())]


@dataclass(frozen=True, slots=True)
class Pair:
    words: tuple[str, ...]
    actions: tuple[Action, ...]


@dataclass(slots=True, eq=False)
class Field:
    tokens: list[str]
    label: list[Action] = field(default_factory=list)
    child: "Outline | None" = None

    def start(self) -> int:
        """Where the question first mentions the field."""
        own = [action for action in self.label if isinstance(action, int)]
        below = [action for action in self.child.actions() if isinstance(action, int)] if self.child else []
        return min(own or below, default=-1)


@dataclass(slots=True, eq=False)
class Outline:
    label: list[Action]
    fields: list[Field] = field(default_factory=list)

    def actions(self) -> Iterator[Action]:
        yield from ("(", *self.label)
        for item in self.fields:
            yield from (*item.tokens, *item.label, *(item.child.actions() if item.child else ()))
        yield ")"

    def nodes(self) -> Iterator["Outline"]:
        yield self
        for item in self.fields:
            if item.child:
                yield from item.child.nodes()

    def has(self, *tokens: str) -> bool:
        return any(token in tokens for item in self.fields for token in item.tokens)


def read_outline(actions: Sequence[Action]) -> Outline:
    """The tree of a sequence in brackets."""
    stack: list[Outline] = []
    for action in actions:
        fields = stack[-1].fields if stack else []
        if action == "(":
            stack.append(Outline([]))
            if fields:
                fields[-1].child = stack[-1]
        elif action == ")":
            closed = stack.pop()
        elif isinstance(action, str) and action.startswith("<"):
            if fields and fields[-1].tokens[-1] in _PREFIXES:
                fields[-1].tokens.append(action)
            else:
                fields.append(Field([action]))
        else:
            (fields[-1].label if fields else stack[-1].label).append(action)
    return closed


def normalise(outline: Outline, words: Sequence[str]) -> Pair:
    """Write the graph in the one way that the model is to learn, whatever source it came from."""
    for node in outline.nodes():
        _order(node, words)
    return Pair(tuple(words), tuple(outline.actions()))


def _order(node: Outline, words: Sequence[str]) -> None:
    groups: list[tuple[int, list[Field]]] = []
    claiming, asked = False, node.has("<F>", "<option>")
    for item in node.fields:
        token = item.tokens[0]
        claiming |= token == "<is>"
        if item.tokens[-1] in EDGES:
            _trim(item, words)
            if not item.child:
                # An edge without a node goes where the edge before it went, so the two stay together.
                next(group for _, group in reversed(groups) if group[0].tokens[-1] in EDGES).append(item)
                continue
        if token == "<the>" and (asked or any(group[0].tokens == [token] for _, group in groups)):
            continue
        default = _OPERATION if token.endswith("_node>") else _CLAIM if claiming else _DESCRIPTION
        groups.append((_RANKS.get(token, default), [item]))
    groups.sort(key=lambda entry: (entry[0], entry[1][0].start()))
    for _, group in groups:
        child, group[0].child = group[0].child, None
        group.sort(key=Field.start)
        group[0].child = child
    node.fields = [item for _, group in groups for item in group]


def _trim(edge: Field, words: Sequence[str]) -> None:
    """Copy no more of a relation than its meaning needs: "left", not "to the left of"."""

    def meaning(label: list[Action]) -> str:
        return lexicon().relation(" ".join(words[a] if isinstance(a, int) else a for a in label))

    whole = meaning(edge.label)
    spans = [edge.label[i : i + n] for n in range(1, len(edge.label)) for i in range(len(edge.label) - n + 1)]
    edge.label = next((span for span in spans if meaning(span) == whole), edge.label)
