"""What a question and the user's rules read, and of which objects: all that is worth perceiving."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from scenelogic.facts.rule_set import RuleSet
from scenelogic.grammar.graph import ANY_CLASS, SCENE_CLASS, Node, QuestionGraph
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.knowledge.relations import COMPARISONS
from scenelogic.perception.regions.words import tables

# The key of the need that stands for any object that a rule may read.
RULES = "rules"
Key = int | str


@dataclass(slots=True)
class Need:
    """What is read of the objects of one class. `label` is None where only the rules can tell which those are."""

    label: str | None
    classes: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    # Those of the values that are alternatives to each other.
    options: list[str] = field(default_factory=list)
    # Whether every value of a type is asked for, and not just the main one.
    lists_values: bool = False
    # Whether an object's name is asked for, whether in the plural, and whether only to tell it from others.
    named: bool = False
    plural: bool = False
    identified: bool = False
    # Whether the answer rests on having found every object, and whether one is taken to be there.
    counted: bool = False
    presumed: bool = False
    # Whether things of any class, beyond the detector's, could be meant.
    open: bool = False
    members: tuple[int, ...] = ()


@dataclass(slots=True)
class Needs:
    """`objects` is keyed by node, or for the rules by class. `setting` is what is read of the picture as a whole."""

    objects: dict[Key, Need] = field(default_factory=dict)
    setting: Need = field(default_factory=lambda: Need(SCENE_CLASS))
    relations: list[tuple[Key, str, Key]] = field(default_factory=list)


def needs_of(graph: QuestionGraph, rules: RuleSet) -> Needs:
    """In the everyday vocabulary's words, and without what the rules define: each concept has one source."""
    needs = Needs()
    for node in graph.nodes:
        need = needs.setting if node.label == SCENE_CLASS else needs.objects.setdefault(node.index, Need(node.label))
        _read_node(node, need)
        if node.label != SCENE_CLASS:
            needs.relations += [(node.index, mutual.relation, node.index) for mutual in node.mutuals if not mutual.via]
    # "Are they wearing hats?" is denied only by having found every hat.
    general = {node.index for node in graph.nodes if node.claims and node.definite and node.plural}
    for edge in graph.edges:
        if edge.role == "claim" and edge.subject in general and edge.object in needs.objects:
            needs.objects[edge.object].counted |= needs.objects[edge.object].label != ANY_CLASS
        ends = [needs.objects[end] for end in (edge.subject, edge.object) if end in needs.objects]
        comparison, _, type_ = edge.relation.partition(" ")
        for need in ends:
            need.open |= not need.counted and comparison not in COMPARISONS
            need.types += _compared(type_) if comparison in COMPARISONS else []
        if len(ends) == 2 and edge.is_plain and comparison not in COMPARISONS:
            needs.relations.append((edge.subject, edge.relation, edge.object))
    for need in needs.objects.values():
        # What is asked of a union is asked of its members.
        for member in filter(None, map(needs.objects.get, need.members)):
            member.counted |= need.counted
    _read_rules(rules, needs)
    _leave_to_rules(rules, needs)
    return needs


def _compared(type_: str | None) -> list[str]:
    return tables()["types"]["compared"] if type_ in ("all", "any") else [type_] if type_ else []


def _read_node(node: Node, need: Need) -> None:
    need.classes += [condition.label for condition in node.conditions if condition.kind == "class"]
    need.values += [condition.label for condition in node.conditions if condition.kind == "property"]
    need.options += [condition.label for condition in node.conditions if condition.role == "option"]
    sets = node.set_query
    surveyed = None if sets is None else "all" if sets.operator == "common" else sets.type
    if node.which:
        need.types += tables()["types"]["identifying"]
    for type_ in (node.query, node.odd, *node.twins, surveyed):
        need.types += _compared(type_)
    need.members, need.plural, need.identified = node.members, node.plural, node.which
    need.lists_values = node.all_colors or (node.lists and not node.plural)
    need.lists_values |= bool(sets and sets.operator == "distinct")
    need.presumed = bool(node.definite or node.query or node.chooses)
    need.counted = bool(sets or node.count or node.quantifier or node.selects)
    need.counted |= any(operation.operator not in ("and", "or") for operation in node.operations)
    # "The largest object" can only be one of the detector's, so its own label is the answer.
    need.named = node.query == "name" and not node.members and not (need.counted and node.label == ANY_CLASS)
    need.open = need.named and not need.counted


def _read_rules(rules: RuleSet, needs: Needs) -> None:
    anything = Need(None)
    for kind, label in rules.depends:
        if kind == "class":
            needs.objects[f"class {label}"] = Need(label)
        elif kind == "relation":
            needs.relations.append((RULES, label, RULES))
        elif kind in ("property", "type"):
            (anything.values if kind == "property" else anything.types).append(label)
        elif kind == "setting":
            needs.setting.types.append(label)
    # A rule may read objects without naming any word, as in object(O).
    if rules.files:
        needs.objects[RULES] = anything


def _leave_to_rules(rules: RuleSet, needs: Needs) -> None:
    words = lexicon()

    def undefined(kind: str, labels: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(label for label in labels if (kind, label) not in rules.defines))

    pending = [label for need in needs.objects.values() for label in (need.label, *need.classes) if label]
    for label in pending:
        for member in sorted(rules.members.get(label, set()).difference(pending)):
            needs.objects[f"class {member}"] = Need(member)
            pending.append(member)
    for need in (*needs.objects.values(), needs.setting):
        is_abstract = need.label in rules.members and not words.is_visual_class(need.label or "")
        is_defined = need.label is None or is_abstract or ("class", need.label) in rules.defines
        need.label = None if is_defined else words.noun(need.label or "")
        need.open &= need.label == ANY_CLASS and not need.members
        need.classes = list(map(words.noun, undefined("class", need.classes)))
        need.values, need.types = undefined("property", need.values), undefined("type", need.types)
    needs.relations = [link for link in needs.relations if ("relation", link[1]) not in rules.defines]
