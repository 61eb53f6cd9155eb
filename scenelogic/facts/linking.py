"""Link a graph's words to the canonical labels of a scene, its rules and the vocabulary."""

from dataclasses import replace
from functools import lru_cache

from scenelogic.facts.construct_linking import link_constructs
from scenelogic.facts.coverage import IN_ZONE
from scenelogic.facts.question import UNIVERSAL
from scenelogic.facts.rewording import EDGES, HAVING, reword, without_postures
from scenelogic.facts.scene import SceneFacts
from scenelogic.grammar.graph import ANY_CLASS, COLORS, PLACES, SCENE_CLASS, Condition, Edge, Node, QuestionGraph
from scenelogic.grammar.layout import LayoutError, lay_out
from scenelogic.knowledge.class_names import NAME_TABLES
from scenelogic.knowledge.forms import is_plural_only, singulars
from scenelogic.knowledge.lexicon import Lexicon
from scenelogic.knowledge.senses import INFORMAL
from scenelogic.knowledge.tables import key_of

_BOX_WORDS = key_of(NAME_TABLES["words for a box"])


def canonical_label(words: Lexicon, kind: str, text: str) -> str:
    match kind:
        case "class":
            return words.noun(text)
        case "property":
            return words.value(text)
        case "type":
            return words.property_type(text)
        case "relation":
            return words.relation(text)
    return " ".join(text.lower().split())


def link(graph: QuestionGraph, facts: SceneFacts) -> QuestionGraph:
    """The graph in canonical words.

    The mapper cannot know whether "toy car" is one class or a property and a class; the words in use decide.
    """
    settled = link_constructs(without_postures(graph, facts), facts)
    edges = {_link_edge(edge, facts) if edge.is_plain else edge for edge in settled.edges}
    nodes = (_as_plural(_link_node(node, facts), settled, edges, facts) for node in settled.nodes)
    linked = reword(QuestionGraph(tuple(nodes), tuple(sorted(edges))), facts)
    # The same object is quicker to find in a cache than an equal one.
    return graph if linked == graph or _misplaces_between(linked) else linked


def _misplaces_between(graph: QuestionGraph) -> bool:
    """Other words for "between" may stand where it cannot. They then stay as they are, and nothing covers them."""
    try:
        if any(edge.relation == "between" for edge in graph.edges):
            lay_out(graph)
    except LayoutError:
        return True
    return False


def _as_plural(node: Node, graph: QuestionGraph, edges: set[Edge], facts: SceneFacts) -> Node:
    """Glasses that are counted or stand somewhere are more than one glass, if the scene has no eyeglasses."""
    if not is_plural_only(node.label):
        return node
    # What is said of "mugs and glasses" is said of the glasses.
    wholes = [node, *(other for other in graph.nodes if node.index in other.members)]
    indices = {whole.index for whole in wholes}
    operands = {operation.operand for other in graph.nodes for operation in other.operations}
    counted = any(whole.count or whole.quantifier or whole.set_query or whole.operations for whole in wholes)
    if not (counted or indices & operands or any(edge.subject in indices for edge in edges)):
        return node
    known = facts.classes | facts.classes_of_source.covered
    if node.label in known or any(edge.object in indices and edge.relation in HAVING for edge in edges):
        return node
    singular = next((name for name in singulars(node.label) if name in known), None)
    return replace(node, label=singular, plural=True) if singular else node


def _link_edge(edge: Edge, facts: SceneFacts) -> Edge:
    words = facts.rules.words
    relation = words.relation(edge.relation)
    # "Held by the man" is the man "holding", unless the user's rules define the passive itself.
    if relation.endswith(" by") and ("relation", relation) not in facts.rules.defines:
        active = words.relation(relation.removesuffix(" by"))
        if (active, True) in words.implied_relations(relation) or ("relation", active) in facts.rules.defines:
            return replace(edge, subject=edge.object, relation=active, object=edge.subject)
    for kind, passive in facts.rules.defines if ("relation", relation) not in facts.rules.defines else ():
        if kind == "relation" and passive.endswith(" by") and words.relation(passive.removesuffix(" by")) == relation:
            return replace(edge, subject=edge.object, relation=passive, object=edge.subject)
    return replace(edge, relation=relation)


def _link_node(node: Node, facts: SceneFacts) -> Node:
    words = facts.rules.words
    label, conditions = _join_compounds(node, facts)
    plural = node.plural or words.is_plural(label)
    name = _class_named(label, facts)
    if name != SCENE_CLASS and not facts.knows("class", name):
        name, modifiers = _split_compound(label, facts)
        conditions = [*(Condition("property", modifier) for modifier in modifiers), *conditions]
    query = node.query and words.property_type(node.query)
    if query and query not in facts.types and ("type", query) not in facts.rules.defines:
        # "Which place is it?" asks for the name of an object of the category place.
        asks_class = facts.knows("class", words.noun(query)) and not words.values(query)
        if asks_class and name in (SCENE_CLASS, ANY_CLASS):
            name, query = words.noun(query), "name"
    set_query = node.set_query
    # "The most common shape" may be read as a thing called a shape, whose name is asked.
    if facts.knows_type(type_ := words.property_type(label)) and type_ not in facts.classes:
        if query == "name" and not facts.knows("class", name):
            name, query = ANY_CLASS, type_
        elif set_query and set_query.type == "name":
            name, set_query = ANY_CLASS, replace(set_query, type=type_)
    # "Apple" is no answer to "what is the cheapest apple?"
    asks_which = query == "name" and node.rank is not None and name in facts.names and not facts.rules.single
    # There is one scene, and "all" presumes its objects with or without "the".
    presumes = name == SCENE_CLASS or (node.quantifier and node.quantifier.name in UNIVERSAL and not node.count)
    return replace(
        node,
        definite=node.definite and bool(query or node.chooses or not presumes),
        label=name,
        plural=plural,
        conditions=tuple(dict.fromkeys(part for c in conditions for part in _link_condition(c, name, facts))),
        odd=node.odd if node.odd in (None, "any") else words.property_type(node.odd or ""),
        twins=tuple(type_ if type_ == "all" else words.property_type(type_) for type_ in node.twins),
        query=query,
        all_colors=node.all_colors or node.query == COLORS,
        which=node.which or asks_which,
        set_query=set_query and replace(set_query, type=set_query.type and words.property_type(set_query.type)),
    )


def _class_named(text: str, facts: SceneFacts) -> str:
    """A lady is a woman, and on a building site a worker is a person, unless the source or the rules have the word."""
    name, rules, source = facts.noun(text), facts.rules, facts.classes_of_source
    meant = "person" if name in source.words_for_people else INFORMAL.get(name) or _near_synonym(name, facts)
    if not meant or name in facts.classes or name in source.covered:
        return name
    return name if ("class", name) in rules.defines or name in rules.members else rules.words.noun(meant)


def _near_synonym(name: str, facts: SceneFacts) -> str | None:
    """The bin of a scene that has no trash can. A source with a fixed vocabulary tells the two apart."""
    if facts.scene.coverage.relations == "vocabulary":
        return None
    names = _near_synonyms(facts.rules.words).get(name, frozenset()) & facts.classes_of_source.names
    return min(names) if len(names) == 1 else None


@lru_cache(maxsize=16)
def _near_synonyms(words: Lexicon) -> dict[str, frozenset[str]]:
    rows = (frozenset(map(words.noun, row)) for row in NAME_TABLES["near synonyms"].values())
    return {name: row for row in rows for name in row}


def _is_plain(condition: Condition) -> bool:
    return condition.kind == "property" and not condition.negated


def _join_compounds(node: Node, facts: SceneFacts) -> tuple[str, list[Condition]]:
    words, source = facts.rules.words, facts.classes_of_source
    conditions: list[Condition] = []
    for condition in node.conditions:
        before = conditions[-1] if conditions else None
        if before and _is_plain(before) and not condition.negated and before.role == condition.role != "option":
            joined = f"{before.label} {condition.label}"
            canonical = canonical_label(words, condition.kind, joined)
            # "Red" and "shiny" stay apart even where a vocabulary could read them as one phrase.
            in_use = (condition.kind, canonical) in facts.rules.defines or canonical in facts.value_types
            apart = facts.knows("property", words.value(before.label)) or canonical == words.value(condition.label)
            in_use = in_use or canonical == "cut off"
            if (in_use and " " in canonical) or (facts.knows(condition.kind, canonical) and not apart):
                condition = replace(condition, label=joined)
                conditions.pop()
        conditions.append(condition)
    label = node.label
    # The longest of the source's own names first: "clear plastic bottle" need not have a "plastic bottle".
    described = [condition for condition in conditions if _is_plain(condition) and condition.role == "description"]
    for start in range(len(described)):
        joined = " ".join([*(condition.label for condition in described[start:]), label])
        is_own = facts.noun(joined) in source.covered or facts.noun(joined) in source.words_for_people
        if is_own and facts.noun(joined) != facts.noun(label):
            return joined, [condition for condition in conditions if condition not in described[start:]]
    for condition in reversed(conditions):
        if _is_plain(condition) and condition.role == "description":
            joined = words.noun(f"{condition.label} {label}")
            in_use = joined in facts.classes or ("class", joined) in facts.rules.defines
            if in_use or (facts.knows("class", joined) and not facts.knows("property", words.value(condition.label))):
                label = f"{condition.label} {label}"
                conditions.remove(condition)
    return label, conditions


def _split_compound(label: str, facts: SceneFacts) -> tuple[str, list[str]]:
    """An unknown class as a known class with known properties: "metal spoon", or "stackables"."""
    words = facts.rules.words
    parts = label.split()
    for cut in range(1, len(parts)):
        head = _class_named(" ".join(parts[cut:]), facts)
        for modifiers in ([" ".join(parts[:cut])], parts[:cut]):
            if facts.knows("class", head) and all(facts.knows("property", words.value(m)) for m in modifiers):
                return head, modifiers
    name = words.noun(label)
    # A synonym of a value need not be one as a noun: "the inside" is nothing indoors.
    if facts.knows("property", name) and not words.is_class(name):
        return ANY_CLASS, [name]
    return name, []


def _link_condition(condition: Condition, class_name: str, facts: SceneFacts) -> list[Condition]:
    words = facts.rules.words
    value, name = words.value(condition.label), _class_named(condition.label, facts)
    is_value = facts.knows("property", value) or value in PLACES
    if condition.kind == "property" and not is_value and name in EDGES and name not in facts.classes:
        return [replace(condition, label="cut off")]
    if condition.kind == "property" and not is_value and value in _BOX_WORDS:
        return [replace(condition, label=_BOX_WORDS[value])]
    if condition.kind == "class":
        if is_value and not (facts.knows("class", name) or words.is_class(name)):
            return [replace(condition, kind="property", label=value)]
        return [replace(condition, label=name)]
    # "A baseball player" is no baseball, so a noun stands for its class only as a claim or on a generic node.
    stands_alone = condition.role != "description" or class_name == ANY_CLASS or ("class", name) in facts.rules.defines
    # "Food that is not pizza" names a kind, though pizza is a flavor too.
    if condition.negated and class_name in facts.classes_of_source.ancestors(name) and value not in facts.value_types:
        return [replace(condition, kind="class", label=name)]
    if not is_value and stands_alone and facts.knows("class", name):
        return [replace(condition, kind="class", label=name)]
    # A source may have classes such as "ripe" and "unripe".
    is_own_class = name in facts.classes_of_source.names and not words.is_visual_class(name)
    if is_own_class and class_name == ANY_CLASS and value not in facts.value_types:
        return [replace(condition, kind="class", label=name)]
    if value.startswith(IN_ZONE) and facts.zone(value.removeprefix(IN_ZONE)):
        return [replace(condition, label=value)]
    parts = [words.value(part) for part in condition.label.split()]
    # "Has a high risk level" names the value together with its type.
    for cut in range(1, len(parts)) if not is_value else ():
        named, type_ = (" ".join(some) for some in (condition.label.split()[:cut], condition.label.split()[cut:]))
        if words.property_type(type_) in facts.types_of(words.value(named)):
            return [replace(condition, label=words.value(named))]
    divisible = _is_plain(condition) and condition.role != "option"
    if not is_value and divisible and all(facts.knows("property", part) or part in PLACES for part in parts):
        return [replace(condition, label=part) for part in parts]
    return [replace(condition, label=value)]
