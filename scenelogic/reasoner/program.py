"""Assemble the program for one scene and any number of questions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from scenelogic.grammar.facts import Concept, question_facts
from scenelogic.grammar.graph import QuestionGraph
from scenelogic.grammar.terms import comment, concept_term, quote
from scenelogic.reasoner.coverage import coverage_facts
from scenelogic.reasoner.implications import knowledge_facts
from scenelogic.reasoner.relevance import relevant
from scenelogic.reasoner.scene_facts import SceneFacts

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


@lru_cache(maxsize=4096)
def _geometry_topics(kind: str, label: str) -> tuple[str, ...]:
    mark = f"property({quote(label)})" if kind == "property" else quote(label)
    return tuple(t for t in _GEOMETRY.get(kind, ()) if (quote(label) if t == "places" else mark) in rule_text(t))


@dataclass(slots=True)
class Program:
    """The facts are one to a string. `extra` may hold any statements."""

    facts: SceneFacts
    # A policy counts as one.
    questions: int
    question: list[str]
    coverage: list[str]
    knowledge: list[str]
    extra: list[str]
    # The engine's rule files.
    topics: frozenset[str]
    # A bound on the combinations of objects that the engine's rules may try.
    work: int

    def text(self, heading: Iterable[str] = ()) -> str:
        """The program, commented and complete for stock clingo."""
        scene, rules = self.facts.scene, self.facts.rules
        theirs = [*rules.lines, "", "% What each rule defines and rests on.", *rules.coverage]
        sections = {
            "Question": [*map(comment, heading), *self.question],
            "Scene": [
                comment(f"Scene {scene.id}"),
                *self.facts.lines,
                "",
                "% What this source covers.",
                *self.coverage,
            ],
            "Knowledge": ["% What the labels imply.", *self.knowledge, *self.extra],
            "Your rules": theirs * bool(rules.files),
            "Rules": [rule_text(topic) for topic in (*_ALWAYS, *sorted(self.topics.difference(_ALWAYS)))],
        }
        return "\n".join(
            f"%%% {f'{title} ':%<76}\n\n" + "\n".join(lines) + "\n" for title, lines in sections.items() if lines
        )


def assemble(
    facts: SceneFacts,
    graphs: Sequence[QuestionGraph],
    extra_topics: Sequence[str] = (),
    extra_facts: Iterable[str] = (),
    extra_concepts: Iterable[Concept] = (),
) -> Program:
    """A program that holds only the rule files that its questions need. Question numbers follow `graphs`."""
    rules = facts.rules
    questions = [question_facts(graph, number) for number, graph in enumerate(graphs)]
    concepts = dict.fromkeys([*(concept for question in questions for concept in question.concepts), *rules.depends])
    concepts |= {concept: None for concept in rules.defines if concept[0] == "property"}
    concepts |= dict.fromkeys(extra_concepts)
    topics = {*_ALWAYS, *extra_topics}.union(*(question.topics for question in questions))
    if ("type", "location") in concepts:
        concepts |= {("relation", name): None for name in facts.relations if name in _LOCATING}
    covered, coverage = coverage_facts(facts, concepts)
    # The rules that every answer needs read less than a user's or an explanation's, so their facts can be fewer.
    spare = not (rules.files or extra_topics)
    knowledge = knowledge_facts(facts, [label for kind, label in concepts if kind == "class"] if spare else None)
    settled = (
        {concept for concept in covered if concept[0] != "type" and not _geometry_topics(*concept)} if spare else ()
    )
    coverage += [f"covered({concept_term(*concept)})." for concept in covered if concept not in settled]
    lines = []
    for number, question in enumerate(questions):
        lines += question.lines
        lines += [
            f"mentions({number},{concept_term(*concept)})." for concept in question.concepts if concept not in settled
        ]

    for concept in concepts:
        topics.update(_geometry_topics(*concept))
    if "places" in topics:
        knowledge += [f"locates({quote(name)})." for name in _LOCATING]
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
    if spare:
        facts = relevant(facts, graphs, concepts, topics)
    work = max(2, len(facts.scene.objects)) ** (2 + max((question.depth for question in questions), default=0))
    return Program(facts, max(1, len(graphs)), lines, coverage, knowledge, list(extra_facts), frozenset(topics), work)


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
