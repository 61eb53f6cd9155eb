"""What a source covers, and so where a missing fact means "no"."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Literal

from scenelogic.facts.belonging import absence_facts, holds_by_containment
from scenelogic.facts.numbers import amount_facts, is_vague
from scenelogic.facts.scene import SceneFacts
from scenelogic.facts.source_classes import SourceClasses
from scenelogic.facts.writer import Concept
from scenelogic.grammar.terms import quote
from scenelogic.knowledge.class_names import NAME_TABLES
from scenelogic.knowledge.senses import PLAIN_PEOPLE, may_be
from scenelogic.scenes.scene import UNTYPED

# Before a zone's name, this makes the property of the objects in it.
IN_ZONE = "in the "
_BOX_SIZES = ("width", "height", "area")
_NOT_OF_PEOPLE = NAME_TABLES["nature"]["not said of people"]
_STACKING = ("above", "below")


def coverage_facts(facts: SceneFacts, concepts: Collection[Concept]) -> tuple[list[Concept], list[str]]:
    """The concepts that the source covers, and facts on how. The rule files add what geometry and rules cover."""
    found: list[Concept] = []
    lines: list[str] = []
    for kind, label in concepts:
        if kind in _COVERS and _COVERS[kind](facts, label, lines):
            found.append((kind, label))
    stated = {line.partition("(")[0] for line in lines}
    if "sparse" in stated:
        lines += [f"recorded({a},{b})." for a, b in sorted({*facts.sided, *((b, a) for a, b in facts.sided)})]
    if "by_containment" in stated:
        lines += absence_facts(facts, [label for kind, label in concepts if kind == "class"])
    if facts.rules.files:
        lines += [f"annotates({quote(type_)})." for type_ in sorted(facts.types)]
    return found, lines


# Each of the next functions says whether a concept is covered, and adds the facts on how to `lines`.


def _covers_class(facts: SceneFacts, label: str, lines: list[str]) -> bool:
    extent = _class_coverage(facts, label)
    if extent == "some":
        lines.append(f"partial({quote(label)}).")
    if label in facts.rules.members and not _source_covers(facts, label):
        lines.append(f"abstract({quote(label)}).")
    if extent != "none":
        lines += [f"could_be({quote(name)},{quote(label)})." for name in _could_be(facts, label)]
    return extent != "none"


def _covers_property(facts: SceneFacts, label: str, lines: list[str]) -> bool:
    quoted = quote(label)
    if label.startswith(IN_ZONE) and (zone := facts.zone(label.removeprefix(IN_ZONE))):
        lines.append(f"names_zone({quoted},{quote(zone)}).")
        return all(item.box for item in facts.scene.objects)
    types = facts.types_of(label)
    lines += [f"type_of({quoted},{quote(type_)})." for type_ in sorted(types)]
    if is_vague(facts, label, types):
        lines.append(f"vague({quoted}).")
    if facts.declared and not facts.declared.isdisjoint([("property", label), *(("type", type_) for type_ in types)]):
        return True
    # Rules decide a property on every object, unless the source records its type too.
    is_by_rules = ("property", label) in facts.rules.defines and facts.types.isdisjoint(types)
    is_patchy = not is_by_rules and facts.complete_types.isdisjoint(types - {UNTYPED})
    # Only a pose rules out a pose, and a pose rules out nothing else.
    if types == {"activity"}:
        companions = [f"goes_with({quote(other)},{quoted})." for other in _companions(facts, label)]
        if companions or any("pose" in own for own in _types_in_use(facts)):
            lines += [f"beyond_pose({quoted}).", *companions]
            is_patchy = True
    if is_patchy:
        lines.append(f"patchy(property({quoted})).")
        lines += _exclusions(facts, label, types)
        if types and types.issubset(_NOT_OF_PEOPLE):
            lines += _no_things(facts, f"property({quoted})")
    return bool(types)


def _covers_type(facts: SceneFacts, label: str, lines: list[str]) -> bool:
    if label == "name" or ("type", label) in facts.declared:
        return True
    if ("type", label) in facts.rules.depends and _covers_box_size(facts, label, lines):
        return True
    if label not in facts.complete_types:
        lines.append(f"patchy(type({quote(label)})).")
    if label in _NOT_OF_PEOPLE:
        lines += _no_things(facts, f"type({quote(label)})")
    if label == "location":
        lines += _whereabouts(facts)
    is_known = label in facts.types or bool(facts.rules.words.values(label))
    return is_known or any(label in types for types in facts.value_types.values())


def _covers_amount(facts: SceneFacts, label: str, lines: list[str]) -> bool:
    """Whether there are such numbers is settled by the type of the same name."""
    lines += amount_facts(facts, label)
    return False


def _covers_box_size(facts: SceneFacts, label: str, lines: list[str]) -> bool:
    if label not in _BOX_SIZES:
        return False
    if label in facts.types or ("type", label) in facts.rules.defines:
        return False
    lines.append(f"from_box({quote(label)}).")
    return all(item.box for item in facts.scene.objects)


def _covers_relation(facts: SceneFacts, label: str, lines: list[str]) -> bool:
    quoted, scene = quote(label), facts.scene
    if label == "far" and "near" in facts.relations:
        pairs = {(r.subject, r.object) for r in scene.relations if _implies(facts, r.name, "near")}
        lines += [f"recorded_near({a},{b})." for a, b in sorted(pairs | {(b, a) for a, b in pairs})]
    # Nobody lists every pair that is near, so geometry judges the others unless the source claims to.
    if label == "near" and not _declares(facts, label) and _is_located(facts):
        return False
    # Nor does a source that says what is under the table mean that nothing else is above anything.
    if label in _STACKING and _is_framed(facts) and _has_only_the_opposite(facts, label):
        lines += [f"recorded_over({upper},{lower})." for upper, lower in _recorded_over(facts)]
        return False
    complete = _records(facts, label)
    if not (complete or label in facts.relations):
        if by_containment := holds_by_containment(facts, label):
            lines.append(f"by_containment({quoted}).")
        return by_containment
    if not complete and label in ("with", "of"):
        creatures = (name for name in sorted(facts.names) if facts.classes_of_source.is_creature(name))
        lines += [f"sketches_having({quoted}).", *(f"creature({quote(name)})." for name in creatures)]
    elif not complete:
        lines.append(f"sketchy({quoted}).")
    lines.append(f"annotated({quoted}).")
    if label in ("left", "right"):
        lines.append(f"sparse({quoted}).")
    return True


_COVERS = {
    "class": _covers_class,
    "property": _covers_property,
    "type": _covers_type,
    "amount": _covers_amount,
    "predicate": _covers_box_size,
    "relation": _covers_relation,
}


def _exclusions(facts: SceneFacts, value: str, types: set[str]) -> Iterator[str]:
    """What rules a value out on objects for which none of its types is recorded."""
    for rival in facts.rules.words.rivals(value):
        recorded = facts.value_types.get(rival)
        if recorded and (recorded.isdisjoint(types) or "pose" in recorded - types):
            yield f"rules_out({quote(rival)},{quote(value)})."
    if types == {"material"} and facts.scene.domain == "everyday":
        for name in sorted(facts.names):
            if facts.classes_of_source.is_any(name, NAME_TABLES["nature"]["of no material"]):
                yield f"is_never({quote(name)},{quote(value)})."


def _companions(facts: SceneFacts, activity: str) -> list[str]:
    """The recorded activities that one can do at the same time as this one."""
    words = facts.rules.words
    recorded = {value for value, types in facts.value_types.items() if "activity" in types}
    recorded.update(verb for relation in facts.stated for _, verb in words.activities(relation))
    return sorted(other for other in recorded - {activity} if words.go_together(activity, other))


def _no_things(facts: SceneFacts, concept: str) -> Iterator[str]:
    source = facts.classes_of_source
    return (f"no_thing({quote(name)},{concept})." for name in sorted(facts.names) if source.is_any(name, ["person"]))


def _types_in_use(facts: SceneFacts) -> Iterator[Collection[str]]:
    """The types of the objects' attributes, and of those that their relations show."""
    yield facts.types
    for relation in facts.stated:
        yield dict(facts.rules.words.activities(relation))


def _implies(facts: SceneFacts, written: str, relation: str) -> bool:
    words = facts.rules.words
    name = words.relation(written)
    return name == relation or relation in dict(words.implied_relations(name))


def _has_only_the_opposite(facts: SceneFacts, direction: str) -> bool:
    recorded = {facts.rules.words.relation(edge.name) for edge in facts.scene.relations}
    return direction not in recorded and not any(_declares(facts, name) for name in _STACKING)


def _recorded_over(facts: SceneFacts) -> Iterator[tuple[int, int]]:
    words = facts.rules.words
    for edge in facts.scene.relations:
        name = words.relation(edge.name)
        for implied, is_flipped in ((name, False), *words.implied_relations(name)):
            if implied == "above":
                yield (edge.object, edge.subject) if is_flipped else (edge.subject, edge.object)


def _is_framed(facts: SceneFacts) -> bool:
    return all(item.box or item.extent for item in facts.scene.objects)


def _is_located(facts: SceneFacts) -> bool:
    return _is_framed(facts) or all(item.position for item in facts.scene.objects)


def _whereabouts(facts: SceneFacts) -> Iterator[str]:
    if facts.scene.coverage.proposes_holders:
        yield from (f"proposed_holders({quote(name)})." for name in NAME_TABLES["places"] if name in facts.relations)
    places = {} if facts.rules.single else NAME_TABLES["places"]
    for rank, (relation, (wording,)) in enumerate((NAME_TABLES["whereabouts"] | places).items()):
        if relation in facts.relations:
            ends = {
                end for r in facts.scene.relations if _implies(facts, r.name, relation) for end in (r.subject, r.object)
            }
            written = {facts.spans[end][0]: facts.scene.objects[end].name.lower() for end in sorted(ends)}
            for name, spelling in written.items():
                text = spelling if facts.rules.single else f"{wording} {spelling}"
                yield f"whereabouts({quote(relation)},{rank},{quote(name)},{quote(text)})."


def _declares(facts: SceneFacts, relation: str) -> bool:
    listed = facts.scene.coverage.relations
    return listed == "vocabulary" or relation in map(facts.rules.words.relation, listed)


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


def _could_be(facts: SceneFacts, label: str) -> Iterator[str]:
    """The names in the scene that leave open whether their objects are of this class."""
    words, source = facts.rules.words, facts.classes_of_source
    # A source that calls one thing a mug means something else by "cup". A chef is still a man or a woman.
    is_told_apart = source.is_listed or (label in facts.classes and label not in PLAIN_PEOPLE)
    is_told_apart = is_told_apart or ("class", label) in facts.rules.defines or label in words.placed
    if is_told_apart and not source.open_senses:
        return
    for name in sorted(facts.names):
        if name == label or label in source.ancestors(name):
            continue
        senses = source.open_senses.get(name, ())
        has_such_sense = any(sense == label or label in words.ancestors(sense) for sense in senses)
        if has_such_sense or (not is_told_apart and may_be(words, name, label)):
            yield name


@lru_cache(maxsize=64)
def _searched(source: SourceClasses, searched: tuple[str, ...], label: str) -> bool:
    """Whether a scene that was searched for only some of the source's categories was searched for all of a class."""
    return set(source.kinds_of(label)) <= set(searched)


def _source_covers(facts: SceneFacts, label: str) -> bool:
    words, coverage, source = facts.rules.words, facts.scene.coverage, facts.classes_of_source
    if isinstance(coverage.classes, tuple):
        if label not in source.covered:
            return label in facts.names
        return not coverage.categories or _searched(source, coverage.classes, label)
    if label in facts.rules.members and not words.is_visual_class(label):
        return label in facts.names
    is_known = words.is_whole_object if coverage.classes == "all" else words.is_visual_class
    return label in facts.classes or label in source.covered or is_known(label)


def _class_coverage(
    facts: SceneFacts, label: str, seen: frozenset[str] = frozenset()
) -> Literal["all", "some", "none"]:
    """How many of a class's objects the source would list: a detector that knows cats knows some animals."""
    words, source = facts.rules.words, facts.classes_of_source
    if _source_covers(facts, label):
        for doubt in facts.scene.doubts:
            if doubt.kind == "class" and doubt.subject is None and label in source.ancestors(words.noun(doubt.label)):
                return "some"
        return "all"
    if label in facts.rules.members and not words.is_visual_class(label):
        extents = {
            "all" if ("class", member) in facts.rules.defines else _class_coverage(facts, member, seen | {label})
            for member in facts.rules.members[label] - seen
        }
        return extents.pop() if len(extents) == 1 else "some" if extents else "none"
    if not source.is_listed or ("class", label) in facts.rules.defines:
        return "none"
    return "some" if label in facts.classes or label in source.superclasses or label in source.names else "none"
