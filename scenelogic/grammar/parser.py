"""Token sequence to question graph.

>>> parse_tokens("<NewNode> 1 frog <p> green <F> location").nodes[0].query
'location'
"""

from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NoReturn

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from scenelogic.errors import GraphError
from scenelogic.grammar.graph import Condition, Edge, Node, Operation, Quantifier, QuestionGraph, Rank, Role, SetQuery
from scenelogic.grammar.layout import LayoutError, lay_out
from scenelogic.knowledge.forms import normalise

MAX_NODES = 50
MAX_INDEX = 999
MAX_NUMBER = 1_000_000
MAX_CHARACTERS = 20_000
_CARET_CONTEXT = 60
_EXPECTED = {"WORD": "a word", "INT": "a number", "NEW_NODE": "<NewNode>", "BOOLEAN": "true or false"}


@cache
def token_grammar() -> Lark:
    return Lark(files(__package__).joinpath("tokens.lark").read_text("utf-8"), parser="lalr")


@lru_cache(maxsize=256)
def parse_tokens(text: str) -> QuestionGraph:
    """Read a token sequence, or raise a GraphError with a caret under the fault."""
    if not text.strip():
        raise GraphError("The graph is empty. An example: <NewNode> 1 cube <p> red <N> number")
    if len(text) > MAX_CHARACTERS or text.count("(") + text.count("<NewNode>") > MAX_NODES:
        raise GraphError(f"The graph is too large: the limits are {MAX_NODES} nodes and {MAX_CHARACTERS:,} characters.")
    text = text.encode(errors="replace").decode()  # bytes of a command line that are not UTF-8
    builder = _Builder(text)
    try:
        tree = token_grammar().parse(text)
    except UnexpectedCharacters as error:
        stray = text[error.pos_in_stream :].replace(",", " ").split()[0]
        builder.fail(error.pos_in_stream or 0, f"'{stray}' is no token of the graph language")
    except UnexpectedToken as error:
        expected = " or ".join(word for name, word in _EXPECTED.items() if name in error.expected)
        hint = f"; expected {expected}" if expected and "QUERY" not in error.expected else ""
        if error.token.type == "$END":
            builder.fail(len(text.rstrip()), f"the sequence ends too early{hint}")
        builder.fail(error.token, f"stray token '{error.token}'{hint}")
    return builder.build(tree)


class _Builder:
    """Collects nodes and edges from the parse tree, and remembers where each was written."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.nodes: dict[int, dict[str, Any]] = {}
        self.places: dict[int, Token] = {}
        self.pointers: list[Token] = []
        self.written: list[tuple[int, Edge, Token]] = []
        self.last_index = 0

    def fail(self, place: Token | int, cause: str) -> NoReturn:
        position = place if isinstance(place, int) else place.start_pos or 0
        start = max(0, position - _CARET_CONTEXT)
        excerpt = "".join(" " if c.isspace() else c for c in self.text[start : position + _CARET_CONTEXT])
        raise GraphError(f"Malformed graph: {cause}.\n  {excerpt}\n  {' ' * (position - start)}^") from None

    def build(self, tree: Any) -> QuestionGraph:
        numbered = [node.children[1] for node in tree.children if node.data == "numbered"]
        self.last_index = max((self.number(token, MAX_INDEX) for token in numbered), default=0)
        for node in tree.children:
            self.node(node)
        for token in self.pointers:
            if int(token) not in self.nodes:
                self.fail(token, f"there is no node {token}")
        graph = QuestionGraph(tuple(Node(**fields) for fields in self.nodes.values()), self.edges())
        try:
            lay_out(graph)
        except LayoutError as error:
            self.fail(self.places[error.index], str(error))
        return graph

    def words(self, label: Any) -> str:
        text = " ".join(label.children)
        if not (text.isalpha() or normalise(text)):
            self.fail(label.children[0], "expected a word")
        return str(text)

    def number(self, token: Token, limit: int) -> int:
        if len(token) > len(str(limit)) or int(token) > limit:
            self.fail(token, f"this number is over the limit of {limit:,}")
        return int(token)

    def target(self, target: Tree[Any] | Token) -> int:
        if isinstance(target, Tree):
            return self.node(target)
        self.pointers.append(target)
        return self.number(target, MAX_INDEX)

    def node(self, tree: Any) -> int:
        if tree.data == "numbered":
            _, place, label, *rest = tree.children
            index = int(place)
            if index in self.nodes:
                self.fail(place, f"node {index} is defined twice")
        else:
            place, label, *rest, _ = tree.children
            index = self.last_index = self.last_index + 1
        fields = self.nodes[index] = {"index": index, "label": self.words(label)}
        self.places[index] = place
        for field in rest:
            if field.data in ("condition", "edge"):
                self.condition(fields, field)
            else:
                self.field(fields, field)
        if fields.pop("super", False) and "members" not in fields:
            self.fail(place, "a super node needs <nodes>")
        if "query" in fields or "chooses" in fields:
            fields["definite"] = True
        return index

    def condition(self, fields: dict[str, Any], tree: Any) -> None:
        prefix, token, label, *target = tree.children
        role: Role = "option" if prefix == "<option>" else "claim" if "claims" in fields else "description"
        if role == "option":
            fields["chooses"] = True
        if tree.data == "condition":
            condition = Condition("property" if token == "<p>" else "class", self.words(label), prefix == "<not>", role)
            fields["conditions"] = (*fields.get("conditions", ()), condition)
            return
        index = fields["index"]
        if target:
            other = self.target(target[0])
        elif earlier := [edge for writer, edge, _ in self.written if writer == index]:
            other = earlier[-1].other_end(index)
        else:
            self.fail(token, f"'{token} {self.words(label)}' needs the node at its other end")
        if other == index:
            self.fail(token, "an edge cannot join a node to itself")
        subject, object_ = (index, other) if token == "<rp>" else (other, index)
        self.written.append((index, Edge(subject, self.words(label), object_, prefix == "<not>", role), token))

    def field(self, fields: dict[str, Any], tree: Any) -> None:
        token, *rest = tree.children
        value: object
        match token.type:
            case "THE" | "IS":
                name, value = "definite" if token.type == "THE" else "claims", True
            case "COUNT" | "NTH":
                name, value = token.type.lower(), self.number(rest[0], MAX_NUMBER)
                if not value:
                    self.fail(rest[0], f"{token} starts at 1")
            case "PLURAL":
                name, value = "plural", rest[0].lower() == "true"
            case "NODE_TYPE":
                name, value = "super", rest[0].lower() == "supernode"
            case "QUANTIFIER":
                number = self.number(rest.pop(), MAX_NUMBER) if rest[-1].type == "INT" else None
                name, value = "quantifier", Quantifier(" ".join(rest), number)
            case "RANK":
                name, value = "rank", Rank(self.words(rest[0]), self.target(rest[1]) if rest[1:] else None)
            case "QUERY" | "ODD":
                name, value = token.type.lower(), self.words(rest[0])
            case "SET_QUERY":
                name, value = "set_query", SetQuery(str(rest[0]), self.words(rest[1]) if rest[1:] else None)
            case "TWIN":
                name, value = "twins", (*fields.pop("twins", ()), self.words(rest[0]))
            case "MEMBER":
                name, value = "members", (*fields.pop("members", ()), self.target(rest[0]))
            case _:
                operation = Operation(token[1:].removesuffix("_node>"), self.target(rest[0]))
                name, value = "operations", (*fields.pop("operations", ()), operation)
        if name in fields:
            self.fail(token, f"this node already has {token}")
        fields[name] = value

    def edges(self) -> tuple[Edge, ...]:
        """Merge what the two ends of each edge say."""
        said: dict[tuple[int, int, int], set[tuple[str, bool]]] = {}
        for writer, edge, _ in self.written:
            said.setdefault((writer, edge.subject, edge.object), set()).add((edge.relation, edge.negated))
        marked = {
            (writer, edge.subject, edge.relation, edge.object)
            for writer, edge, _ in self.written
            if edge.role != "description"
        }
        edges = set()
        for writer, edge, token in reversed(self.written):
            other = edge.other_end(writer)
            here, there = said[writer, edge.subject, edge.object], said.get((other, edge.subject, edge.object))
            if there and not (here <= there or there <= here):
                self.fail(token, f"nodes {other} and {writer} disagree about the edge between them")
            if edge.role != "description" or (other, edge.subject, edge.relation, edge.object) not in marked:
                edges.add(edge)
        return tuple(sorted(edges))
