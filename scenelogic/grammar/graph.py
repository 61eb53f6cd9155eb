"""The question graph: nodes that describe objects, and edges that relate them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from scenelogic.grammar.amounts import decimal_text

Role = Literal["description", "claim", "option"]

ANY_CLASS = "object"
SCENE_CLASS = "scene"
# The query for every colour that a thing has, and not just its main one.
COLORS = "colors"
CONNECTIVES = ("and", "or")
# The operations that give a number. A difference has no sign.
ARITHMETIC = ("plus", "minus", "difference")
PLACES = frozenset({"left", "right", "top", "bottom", "front", "back", "middle"})
# A size's area must fit in the solver's 32 bits.
_SIDE_DIGITS = 4
# From a box to the nearest edge of the image, and to each edge.
MARGINS = ("box margin", "box left margin", "box right margin", "box top margin", "box bottom margin")
# The numbers that a box gives, in pixels.
BOX_TYPES = ("box width", "box height", "box area", *MARGINS)


@dataclass(frozen=True, slots=True)
class Condition:
    """A property or a further class of a node's objects."""

    kind: Literal["property", "class"]
    label: str
    negated: bool = False
    role: Role = "description"
    # How an answer names this option, if not by its label. Linking sets it, as on limits and edges.
    wording: str = ""


@dataclass(frozen=True, slots=True, order=True)
class Bound:
    """What a number must be: more than 12.5 dollars. The comparator "than" takes its direction from the word before."""

    comparator: str
    amount: Fraction
    unit: str = ""

    @property
    def text(self) -> str:
        unit = f"{self.unit} pixels" if self.height is not None else f" {self.unit}"
        return f"{self.comparator.replace('fewer', 'less')} {decimal_text(self.amount, 6)}{unit}".rstrip()

    @property
    def height(self) -> int | None:
        """The 24 of a size such as 32x24, which has the width for its amount and "x24" for its unit."""
        digits = self.unit.removeprefix("x")
        return int(digits) if self.unit[:1] == "x" and digits.isdecimal() and len(digits) <= _SIDE_DIGITS else None


@dataclass(frozen=True, slots=True)
class Limit:
    """A bound on a number of a node's objects. `word` names its type, or is empty and leaves that to the unit."""

    word: str
    bound: Bound
    negated: bool = False
    role: Role = "description"
    wording: str = ""


@dataclass(frozen=True, slots=True)
class Mutual:
    """A relation among a node's own objects: they are next to each other, or on the same object of the class `via`."""

    relation: str
    via: str = ""
    negated: bool = False
    role: Role = "description"


@dataclass(frozen=True, slots=True, order=True)
class Edge:
    """An object of node `subject` is `relation` an object of node `object`."""

    subject: int
    relation: str
    object: int
    negated: bool = False
    role: Role = "description"
    # The two are so related to each other.
    mutual: bool = False
    # The two are so related to one and the same object of this class.
    via: str = ""
    # The relation is a measure between two boxes, which must be within these.
    bounds: tuple[Bound, ...] = ()
    # Set by linking: the relation is "higher", "lower", "equal" or "unequal", followed by this type of number.
    compares: str = ""
    wording: str = ""

    @property
    def is_plain(self) -> bool:
        """Whether its relation is one that a source may record between the two objects."""
        return not (self.via or self.bounds or self.compares)

    @property
    def excepts(self) -> bool:
        """Whether it takes the objects of its object's node out of those of its subject's."""
        return self.relation == "same object" and self.negated and self.role == "description"

    def other_end(self, index: int) -> int:
        return self.object if index == self.subject else self.subject


@dataclass(frozen=True, slots=True)
class Quantifier:
    """A name alone ("all"), with a number ("at least 3"), with two ("between"), or with a share ("at least half")."""

    name: str
    number: int | None = None
    upper: int | None = None
    share: Fraction | None = None

    @property
    def proportional(self) -> bool:
        """Whether it weighs the objects that meet a claim against those that do not."""
        return self.share is not None or self.name in ("all", "not all", "most", "half", "all but")


@dataclass(frozen=True, slots=True)
class Rank:
    scale: str
    anchor: int | None = None
    # Set by linking: the scale is "highest" or "lowest", followed by this type of number.
    compares: str = ""


@dataclass(frozen=True, slots=True)
class SetQuery:
    operator: str
    type: str | None = None


@dataclass(frozen=True, slots=True)
class Operation:
    """A comparison, sum or connective with another node: same_number, plus, or..."""

    operator: str
    operand: int
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Change:
    """So many objects are added to a count, or taken from it if negative. A node may say what they are like."""

    number: int
    like: int | None = None
    # Set by linking: whether the added objects fit the counted node. None if their description leaves that open.
    counts: bool | None = None


@dataclass(frozen=True, slots=True)
class Node:
    """One description of objects. `claims` and `chooses` say that its claim or its options are what is asked."""

    index: int
    label: str
    conditions: tuple[Condition, ...] = ()
    definite: bool = False
    plural: bool = False
    count: int | None = None
    quantifier: Quantifier | None = None
    members: tuple[int, ...] = ()
    rank: Rank | None = None
    nth: int | None = None
    odd: str | None = None
    twins: tuple[str, ...] = ()
    claims: bool = False
    chooses: bool = False
    query: str | None = None
    set_query: SetQuery | None = None
    operations: tuple[Operation, ...] = ()
    limits: tuple[Limit, ...] = ()
    mutuals: tuple[Mutual, ...] = ()
    lists: bool = False
    which: bool = False
    # Set by linking, which makes "color" of both: whether "colors" were asked for.
    all_colors: bool = False
    # The node's count is multiplied by the factor, and then changed.
    factor: Fraction | None = None
    changes: tuple[Change, ...] = ()
    # The heads of further questions.
    also: tuple[int, ...] = ()

    @property
    def asked(self) -> bool:
        return bool(self.claims or self.chooses or self.query or self.set_query or self.operations)

    @property
    def single(self) -> bool:
        """Whether "the" would mean one object here."""
        return not (self.plural or self.count or self.quantifier or self.set_query or self.lists)

    @property
    def bounds_variety(self) -> bool:
        """Whether it asks if its objects have so many different values, as in "at least three kinds of fruit"."""
        is_counting = self.quantifier and self.quantifier.number is not None and not self.quantifier.proportional
        return bool(is_counting and self.set_query and self.set_query.operator == "distinct")

    @property
    def selects(self) -> bool:
        return bool(self.rank or self.odd or self.twins or any(m.role == "description" for m in self.mutuals))

    @property
    def attribute_tests(self) -> tuple[Condition | Limit, ...]:
        """The conditions that look at no other object."""
        return (*self.conditions, *self.limits) if self.limits else self.conditions

    @property
    def tests(self) -> tuple[Condition | Limit | Mutual, ...]:
        """The conditions that name no other node."""
        return (*self.conditions, *self.limits, *self.mutuals)

    def references(self) -> Iterator[int]:
        """The nodes that this one names other than by an edge."""
        yield from self.members
        if self.rank and self.rank.anchor is not None:
            yield self.rank.anchor
        for operation in self.operations:
            yield operation.operand
        yield from (change.like for change in self.changes if change.like is not None)
        yield from self.also


@dataclass(frozen=True, slots=True)
class QuestionGraph:
    """Nodes in the order written, and edges sorted, so that either way of writing an edge gives an equal graph."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...] = ()
    # A graph is looked up in several caches on its way.
    _hash: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_hash", hash((self.nodes, self.edges)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Another process hashes text otherwise."""
        return QuestionGraph, (self.nodes, self.edges)


def answer_kind(graph: QuestionGraph) -> Literal["word", "number", "option", "yes or no"]:
    if any(node.also for node in graph.nodes):
        return "word"
    for node in graph.nodes:
        operators = {node.set_query and node.set_query.operator, *(operation.operator for operation in node.operations)}
        if node.chooses:
            return "option"
        if operators & {"number", "distinct", "sum", "mean", *ARITHMETIC} and not node.bounds_variety:
            return "number"
        if node.query or operators & {"most", "least", "common"}:
            return "word"
    return "yes or no"
