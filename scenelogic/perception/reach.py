"""Whether perception has evidence for a question about a photograph, as told from its words."""

from scenelogic.grammar.facts import PLACES, question_facts
from scenelogic.grammar.graph import ANY_CLASS, QuestionGraph, SetQuery
from scenelogic.knowledge.relations import COMPARISONS
from scenelogic.perception.detector import CATEGORIES
from scenelogic.perception.regions.relations import is_estimated
from scenelogic.perception.regions.words import (
    PERSON,
    holding_values,
    is_visual_class,
    is_visual_value,
    lineage,
    tables,
    visual_values,
)
from scenelogic.reasoner.scene_facts import SceneFacts


def is_within_reach(graph: QuestionGraph, facts: SceneFacts) -> bool:
    """A word of the user's rules is known to nothing else, so it keeps a question within reach."""
    concepts, rules = question_facts(graph).concepts, facts.rules
    if any(concept in rules.defines or concept[1] in rules.members for concept in concepts):
        return True
    # Patches merge neighbours, so only a class that has instances can be counted.
    counted = (node.label for node in graph.nodes if node.set_query == SetQuery("number"))
    countable = {ANY_CLASS}.union(*map(lineage, map(rules.words.noun, CATEGORIES.values())))
    is_detected = isinstance(facts.scene.coverage.classes, tuple)
    if is_detected and any(label not in countable and PERSON not in lineage(label) for label in counted):
        return False
    return all(_is_perceived(kind, label, facts) for kind, label in concepts)


def _is_perceived(kind: str, label: str, facts: SceneFacts) -> bool:
    settings = tables()["settings"]
    match kind:
        case "class":
            return label in facts.classes or is_visual_class(label)
        case "property":
            is_setting = any(holding_values(label, values) for values in settings.values())
            return label in facts.value_types or label in PLACES or is_setting or is_visual_value(label)
        case "type":
            return label in (*facts.types, *settings, "name", "side", "level") or bool(visual_values(label))
        case "relation":
            is_ruled = label in tables()["relations"]["geometric"] or label.partition(" ")[0] in COMPARISONS
            return is_ruled or label in facts.relations or is_estimated(label)
    return True
