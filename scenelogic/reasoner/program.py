"""Assemble the program for one scene and any number of questions."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from scenelogic.grammar.facts import Concept, question_facts
from scenelogic.grammar.graph import QuestionGraph
from scenelogic.grammar.terms import comment, quote
from scenelogic.reasoner.scene_facts import SceneFacts, coverage_facts, knowledge_facts

_FOLDER = Path(__file__).parent.parent / "rules"
_ALWAYS = ("objects", "nodes", "readings", "answers")
# The files that may give a built-in meaning to a word of each kind.
_GEOMETRY = {"relation": ("directions", "proximity"), "property": ("places", "proximity"), "type": ("places",)}
_LOCATING = ("on", "in", "at")
_NEED_MEASURES = {"directions", "proximity", "places", "ranks", "between", "guess"}


@cache
def rule_text(topic: str) -> str:
    return (_FOLDER / f"{topic}.lp").read_text("utf-8")


def built_in_rules() -> dict[Path, str]:
    """Each of the engine's rule files, with its first line."""
    return {path: rule_text(path.stem).partition("\n")[0].removeprefix("% ") for path in sorted(_FOLDER.glob("*.lp"))}


@cache
def _geometry_topics(kind: str, label: str) -> tuple[str, ...]:
    mark = f"property({quote(label)})" if kind == "property" else quote(label)
    return tuple(t for t in _GEOMETRY.get(kind, ()) if (quote(label) if t == "places" else mark) in rule_text(t))


def assemble(
    facts: SceneFacts,
    graphs: Sequence[QuestionGraph],
    heading: Iterable[str] = (),
    extra_topics: Iterable[str] = (),
    extra_facts: Iterable[str] = (),
    extra_concepts: Iterable[Concept] = (),
) -> str:
    """A program that holds only the rule files that its questions need. Question numbers follow `graphs`."""
    rules = facts.rules
    questions = [question_facts(graph, number) for number, graph in enumerate(graphs)]
    concepts = dict.fromkeys([*(concept for question in questions for concept in question.concepts), *rules.depends])
    concepts |= {concept: None for concept in rules.defines if concept[0] == "property"}
    concepts |= dict.fromkeys(extra_concepts)
    topics = set(extra_topics).union(*(question.topics for question in questions))
    if ("type", "location") in concepts:
        concepts |= {("relation", name): None for name in facts.relations if name in _LOCATING}
    coverage = list(coverage_facts(facts, concepts))
    knowledge = [*knowledge_facts(facts), *extra_facts]

    topics.update(topic for concept in concepts for topic in _geometry_topics(*concept))
    if "places" in topics:
        knowledge.append(" ".join(f"locates({quote(name)})." for name in _LOCATING))
    if "whole_scene" in topics:
        knowledge.append('ambient("weather").')
    if "likeness" in topics:
        topics.add("comparisons")
    if topics & _NEED_MEASURES:
        topics.add("measures")
    if facts.respelt:
        topics.add("spelling")
    if rules.files:
        topics.add("user_rules")
        coverage += [f"annotates({quote(type_)})." for type_ in sorted(facts.types)]
    if _has_gaps(facts, concepts, topics) or any(line.startswith(("partial(", "sketchy(")) for line in coverage):
        topics.update(("doubt", "quantifier_doubt") if "quantifiers" in topics else ("doubt",))
    if any(line.startswith("sparse(") for line in coverage):
        coverage += [f"recorded({a},{b})." for a, b in sorted({*facts.sided, *((b, a) for a, b in facts.sided)})]

    sections = {
        "Question": [*map(comment, heading), *(line for question in questions for line in question.lines)],
        "Scene": [comment(f"Scene {facts.scene.id}"), *facts.lines, "", "% What this source covers.", *coverage],
        "Knowledge": ["% What the labels imply.", *knowledge],
        "Your rules": [*rules.lines, "", "% What each rule defines and rests on.", *rules.coverage] * bool(rules.files),
        "Rules": [rule_text(topic) for topic in (*_ALWAYS, *sorted(topics))],
    }
    return "\n".join(
        f"%%% {f'{title} ':%<76}\n\n" + "\n".join(lines) + "\n" for title, lines in sections.items() if lines
    )


def _has_gaps(facts: SceneFacts, concepts: Iterable[Concept], topics: set[str]) -> bool:
    """Whether some fact that the questions read may be missing, so that doubt must be followed."""
    fully_described = bool(facts.types) and facts.types == facts.complete_types
    if facts.scene.doubts or topics & {"user_rules", "whole_scene"} or ("likeness" in topics and not fully_described):
        return True
    return any(
        facts.complete_types.isdisjoint(facts.types_of(label) - {"other"})
        if kind == "property"
        else label != "name" and label not in facts.complete_types
        for kind, label in concepts
        if kind in ("property", "type")
    )
