"""A scene as logic facts in canonical words, and the knowledge that those words need."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from scenelogic.grammar.facts import Concept
from scenelogic.grammar.graph import ANY_CLASS
from scenelogic.grammar.terms import comment, quote
from scenelogic.knowledge.forms import normalise
from scenelogic.reasoner.atoms import Atom, read_atoms
from scenelogic.reasoner.rule_set import RuleSet
from scenelogic.scenes.scene import Attribute, Scene

UNTYPED = "other"


@dataclass(slots=True, eq=False)
class SceneFacts:
    """The facts of one scene under one set of rules, and an index of the words in them."""

    scene: Scene
    rules: RuleSet
    lines: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    # The names and their superclasses.
    classes: set[str] = field(default_factory=set)
    value_types: dict[str, set[str]] = field(default_factory=dict)
    # The types that some object has, and those that every object has.
    types: set[str] = field(default_factory=set)
    complete_types: set[str] = field(default_factory=set)
    # The relations written, and all that they imply.
    stated: set[str] = field(default_factory=set)
    relations: set[str] = field(default_factory=set)
    # The pairs that have a left or right edge.
    sided: list[tuple[int, int]] = field(default_factory=list)
    respelt: bool = False

    def atoms(self) -> list[Atom]:
        return read_atoms("\n".join(self.lines))

    def types_of(self, value: str) -> set[str]:
        rules = self.rules
        return {*rules.words.types(value), *self.value_types.get(value, ()), *rules.value_types.get(value, ())}

    def uses(self, word: str) -> bool:
        """Whether the scene or the rules have this word in a label, so that it is no typo."""
        words = self.rules.words
        labels = (*self.names, *self.value_types, *self.types, *self.stated)
        forms = {word, words.noun(word), words.property_type(word)}
        return words.is_word(word) or any(not forms.isdisjoint(label.split()) for label in labels)

    def knows_type(self, label: str) -> bool:
        return label in self.types or ("type", label) in self.rules.defines or bool(self.rules.words.values(label))

    def knows(self, kind: str, label: str) -> bool:
        """Whether the scene, the rules or the vocabulary has this class or property."""
        if kind == "property":
            return bool(self.types_of(label))
        defined = ("class", label) in self.rules.defines or label in self.rules.members
        return defined or label in self.classes or self.rules.words.is_visual_class(label)


def scene_facts(scene: Scene, rules: RuleSet) -> SceneFacts:
    facts, words = SceneFacts(scene, rules), rules.words
    lines = facts.lines

    def typed(attributes: Iterable[Attribute]) -> Iterator[tuple[str, str, Attribute]]:
        for attribute in attributes:
            value = words.value(attribute.value)
            given = [words.property_type(attribute.type)] if attribute.type else None
            for type_ in given or words.types(value) or sorted(rules.value_types.get(value, [UNTYPED])):
                facts.value_types.setdefault(value, set()).add(type_)
                yield type_, value, attribute

    def scored(fact: str, score: float | None) -> str:
        return f"{fact}." if score is None else f"{fact}. score({fact},{round(100 * score)})."

    if scene.size:
        lines.append(f"image({scene.size[0]},{scene.size[1]}).")
    lines += [f"scene_attribute({quote(type_)},{quote(value)})." for type_, value, _ in typed(scene.attributes)]
    for index, item in enumerate(scene.objects):
        name = words.noun(item.name)
        facts.names.add(name)
        parts = [f"object({index}).", scored(f"name({index},{quote(name)})", item.score)]
        if words.is_group(item.name) if item.group is None else item.group:
            parts.append(f"group({index}).")
        spellings, types = {name: item.name}, set()
        for type_, value, attribute in typed(item.attributes):
            parts.append(scored(f"attribute({index},{quote(type_)},{quote(value)})", attribute.score))
            spellings[value] = attribute.value
            types.add(type_)
        for predicate, numbers in (("box", item.box), ("position", item.position), ("extent", item.extent)):
            if numbers:
                parts.append(f"{predicate}({index},{','.join(map(str, numbers))}).")
        for value in map(words.value, item.denied):
            facts.value_types.setdefault(value, set()).update(words.types(value) or [UNTYPED])
            parts.append(f"denies({index},property({quote(value)})).")
        for label, spelling in spellings.items():
            if spelling != label and (spelling := normalise(spelling)) != label:
                parts.append(f"spelling({index},{quote(label)},{quote(spelling)}).")
                facts.respelt = True
        if item.id != str(index):
            parts.append(comment(f"id {item.id}"))
        lines.append(" ".join(parts))
        facts.types |= types
        facts.complete_types = facts.complete_types & types if index else types
    for relation in scene.relations:
        name = words.relation(relation.name)
        facts.stated.add(name)
        lines.append(scored(f"relation({relation.subject},{quote(name)},{relation.object})", relation.score))
        if name in ("left", "right"):
            facts.sided.append((relation.subject, relation.object))
    for doubt in scene.doubts:
        if doubt.kind == "relation":
            lines.append(f"unrelated({doubt.subject},{quote(words.relation(doubt.label))},{doubt.object}).")
        elif doubt.subject is None:
            lines.append(f"partial({quote(words.noun(doubt.label))}).")
        else:
            lines.append(f"undecided({doubt.subject},class({quote(words.noun(doubt.label))})).")

    facts.classes = {ANY_CLASS, *facts.names}.union(*map(words.ancestors, facts.names))
    facts.relations = facts.stated | {other for name in facts.stated for other, _ in words.implied_relations(name)}
    for value, types in list(facts.value_types.items()):
        for general in words.implied_values(value):
            facts.value_types.setdefault(general, set()).update(types)
    return facts


def knowledge_facts(facts: SceneFacts) -> list[str]:
    """What the labels of the scene and of the rules' heads imply."""
    words = facts.rules.words

    def defined(kind: str) -> set[str]:
        return {label for of_kind, label in facts.rules.defines if of_kind == kind}

    # A word that the user defines means what the user says: a "tower" of cubes is no building.
    everyday = set(filter(words.is_visual_class, defined("class") | facts.rules.members.keys()))
    classes = facts.classes.union(everyday, *map(words.ancestors, everyday))
    lines = [f"is_a({quote(name)},{quote(parent)})." for name in sorted(classes) for parent in words.parents(name)]
    for value in sorted(facts.value_types.keys() | defined("property")):
        lines += [f"implies({quote(value)},{quote(general)})." for general in words.implied_values(value)]
    for name in sorted(facts.stated | defined("relation")):
        for other, flipped in words.implied_relations(name):
            lines.append(f"{'converse' if flipped else 'entails'}({quote(name)},{quote(other)}).")
    return lines


def coverage_facts(facts: SceneFacts, concepts: Iterable[Concept]) -> Iterator[str]:
    """What the source covers, among these concepts. The rule files add what geometry and the user's rules cover."""
    words = facts.rules.words
    for kind, label in concepts:
        covered, quoted = False, quote(label)
        if kind == "class":
            extent = _class_coverage(facts, label)
            covered = extent != "none"
            if extent == "some":
                yield f"partial({quoted})."
            if label in facts.rules.members and not _source_covers(facts, label):
                yield f"abstract({quoted})."
        elif kind == "property":
            types = facts.types_of(label)
            covered = bool(types)
            yield from (f"type_of({quoted},{quote(type_)})." for type_ in sorted(types))
        elif kind == "type":
            covered = label == "name" or label in facts.types or bool(words.values(label))
            covered = covered or any(label in types for types in facts.value_types.values())
        elif kind == "relation":
            complete = _records(facts, label)
            covered = complete or label in facts.relations
            if covered and not complete:
                yield f"sketchy({quoted})."
            if covered:
                yield f"annotated({quoted})."
            if covered and label in ("left", "right"):
                yield f"sparse({quoted})."
        if covered:
            yield f"covered({kind}({quoted}))."


def _records(facts: SceneFacts, relation: str) -> bool:
    """Whether the source would state this relation, or one that means the same, wherever it holds.

    A source that says what people wear shows some of what they have, but not all.
    """
    words, listed = facts.rules.words, facts.scene.coverage.relations
    if listed == "vocabulary":
        return relation in facts.relations or words.is_relation(relation)
    recorded = {*facts.stated, *map(words.relation, listed)}
    implied = {name for name, _ in words.implied_relations(relation)} & recorded
    return relation in recorded or any(relation in dict(words.implied_relations(name)) for name in implied)


def _source_covers(facts: SceneFacts, label: str) -> bool:
    words, listed = facts.rules.words, facts.scene.coverage.classes
    if isinstance(listed, tuple):
        return label == ANY_CLASS or label in facts.names or label in map(words.noun, listed)
    if label in facts.rules.members and not words.is_visual_class(label):
        return label in facts.names
    return label in facts.classes or (words.is_whole_object if listed == "all" else words.is_visual_class)(label)


def _class_coverage(
    facts: SceneFacts, label: str, seen: frozenset[str] = frozenset()
) -> Literal["all", "some", "none"]:
    """How many of a class's objects the source would list: a detector that knows cats knows some animals."""
    words, listed = facts.rules.words, facts.scene.coverage.classes
    if _source_covers(facts, label):
        return "all"
    if label in facts.rules.members and not words.is_visual_class(label):
        extents = {
            "all" if ("class", member) in facts.rules.defines else _class_coverage(facts, member, seen | {label})
            for member in facts.rules.members[label] - seen
        }
        return extents.pop() if len(extents) == 1 else "some" if extents else "none"
    categories = {*facts.names, *map(words.noun, listed)} if isinstance(listed, tuple) else ()
    defined = ("class", label) in facts.rules.defines
    return "some" if not defined and any(label in words.ancestors(category) for category in categories) else "none"
