"""What tells how far an answer's share of the worlds may be trusted on a photograph."""

from dataclasses import replace
from math import log, log1p

from scenelogic.facts.question import question_facts
from scenelogic.grammar.graph import ANY_CLASS, PLACES, SCENE_CLASS, QuestionGraph, answer_kind
from scenelogic.grammar.layout import head_of
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.chances import Chances
from scenelogic.perception.regions.vocabulary import vocabulary
from scenelogic.perception.regions.words import PERSON, lineage, tables
from scenelogic.scenes.scene import UNTYPED, Scene, SceneObject
from scenelogic.stages.belief import Candidate, Clues
from scenelogic.worlds.confidence import DETECTION, PRESENCE, bounded_logit
from scenelogic.worlds.premises import odds_of_class, presence_of

_NAME, _OTHER_NAME = "name", "other name"
# Rarer facts are left out, and rarer worlds are not drawn, so a share nearer than this to 1 says no more.
_RESOLUTION = 0.01
_AFFIRMS = {"yes": 1, "match": 1, "violation": 1, "no": -1, "no_match": -1, "clean": -1}
# Of a dozen people who may each be surfing, one is not in nearly every world, since their chances are taken as
# independent. Such a sure no to "Are the people surfing?" is right this often.
_MOST_FOR_GENERAL_NO = 0.72
# Clues are centred on what is usual: an object's logit, and the logarithms of its share of the picture and of the
# number of candidates.
_USUAL_LOGIT, _USUAL_AREA, _USUAL_CANDIDATES = 2.0, -2.5, 1.5


def clues_to(
    candidates: list[Candidate], graph: QuestionGraph, chances: Chances, purpose: str, kept: float, ambiguous: float
) -> dict[str, Clues]:
    """To the first candidate's answer, and to the others' if they are names, which differ in more than their shares.

    `kept` is the weight of the worlds that keep the premises, and `ambiguous` the share of those that are so.
    """

    def to(candidate: Candidate) -> Clues:
        others = [other for other in candidates if other is not candidate]
        return _to_one(candidate, others, graph, chances, purpose, kept, ambiguous)

    first, *rest = candidates
    found = {first.answer: to(first)}
    if found[first.answer].kind == _NAME:
        # With the same weights for all, the first would be `answered` more often, and wrongly.
        found |= {other.answer: replace(to(other), kind=_OTHER_NAME) for other in rest}
    return found


def _to_one(
    best: Candidate,
    others: list[Candidate],
    graph: QuestionGraph,
    chances: Chances,
    purpose: str,
    kept: float,
    ambiguous: float,
) -> Clues:
    share = bounded_logit(best.share, _RESOLUTION)
    scene = best.world.facts.scene
    bound = [(node, scene.objects[index]) for node, index in best.world.outcome.bound if index < len(scene.objects)]
    weakest = min((bounded_logit(item.score or 1, _RESOLUTION) for _, item in bound), default=_USUAL_LOGIT)
    premises = log(max(kept, 0.01))
    values = {"share": share, "weakest": weakest - _USUAL_LOGIT, "share, by premises": share * premises}
    values["share, of rare words"] = share * _has_rare_words(graph, chances)
    areas = [(node, _area(item, scene)) for node, item in bound]
    detected = {"share, of detected classes": share * all(_is_detected(node.label, chances) for node in graph.nodes)}
    kind = answer_kind(graph) if purpose == "answer" else "yes or no"
    if kind == "yes or no":
        return _to_verdict(values, _AFFIRMS.get(best.answer, 0), graph, chances)
    head = head_of(graph)
    values["bias"] = 1
    if kind == "number":
        count = int(best.answer) if best.answer.isdecimal() else 1
        counted = {"share": share, "bias": 1, "count": log1p(count), "patches": chances.by_patches}
        return Clues("number", counted | detected)
    if kind == "option" or head.query in ("side", "level"):
        by_boxes = bool(head.query) or _asks_geometry(graph)
        values["share, by least area"] = share * min((area for _, area in areas), default=0)
        colors = lexicon().values("color")
        values["share, of colors"] = share * any(c.role == "option" and c.label in colors for c in head.conditions)
        return Clues("option", values | {"geometry": by_boxes} | detected)
    values["share, by area"] = share * next((area for node, area in areas if node == head.index), 0)
    values["edges"] = min(len(graph.edges), 3)
    if head.query == "name":
        values |= {"share, if ambiguous": share * ambiguous, "share, if plural": share * head.plural}
        values["premises"] = premises
        return Clues(_NAME, values | _of_name(best.answer, graph, chances) | _of_rivals(share, others, chances))
    topic = head.query if head.query in ("color", "location", "activity") else "other"
    # People and the encoder agree on red and on tennis far more than on beige and on waiting.
    values["vivid"] = best.answer in tables()["types"]["vivid"]
    values["share, of a sport"] = share * (best.answer in tables()["settings"]["sport"])
    return Clues("value", values | {"setting" if head.label == SCENE_CLASS else topic: 1})


def _area(item: SceneObject, scene: Scene) -> float:
    if not (item.box and scene.size):
        return 0
    return log(max(item.box[2] * item.box[3] / (scene.size[0] * scene.size[1]), 0.001)) - _USUAL_AREA


def _is_detected(label: str, chances: Chances) -> bool:
    return not (chances.detected or frozenset()).isdisjoint(lineage(lexicon().noun(label)))


def _of_name(answer: str, graph: QuestionGraph, chances: Chances) -> dict[str, float]:
    """People and places go by many names, and "what?" seldom asks for a person, or for what the question has named.

    A name with many kinds is often too wide, and of several cows people say "cows" as often as "cow".
    """
    head, noun = head_of(graph), lexicon().noun(answer)
    return {
        "anything": head.label == ANY_CLASS,
        "a person": PERSON in lineage(noun),
        "a place": head.label == tables()["places"]["whole"][0],
        "detected": noun in (chances.detected or ()),
        "echo": any(node.label == noun for node in graph.nodes if node is not head),
        "kinds": log(len(vocabulary().members(noun)) or 1),
        "several": not (head.plural or PERSON in lineage(noun)) and sum(odds_of_class(noun, chances)) >= 1.5,
        "who": PERSON in lineage(head.label),
        "a person, for what": PERSON in lineage(noun) and PERSON not in lineage(head.label),
    }


def _of_rivals(share: float, others: list[Candidate], chances: Chances) -> dict[str, float]:
    """A large share among many candidates says more than one that had no rival, unless one rival has the rest."""
    return {
        "share, by candidates": share * (log1p(len(chances.naming)) - _USUAL_CANDIDATES),
        "runner-up": others[0].share if others else 0,
    }


def _to_verdict(values: dict[str, float], sign: int, graph: QuestionGraph, chances: Chances) -> Clues:
    """`sign` is 1 for a yes and -1 for a no, which are not equally often wrong."""
    share = values["share"]
    estimated = {chance.facts[0].kind for chance in chances.chances if 0 < chance.scores[0] < 1 and not chance.is_users}
    geometric = [edge for edge in graph.edges if edge.relation in tables()["relations"]["geometric"]]
    if not (estimated & {"value", "relation"} or geometric):
        if _is_for_detector(graph, chances):
            return Clues(DETECTION, {"share": share, "yes": sign})
        plain = {name: values[name] for name in ("share", "share, of rare words")}
        # What is asked about is there more often than it is seen. Under a negation, that speaks for a no.
        seen = -sign if any(edge.negated for edge in graph.edges) else sign
        # What is worn on a head is judged on close-ups, whose scores have labels of their own.
        plain["share, of heads"] = share * (chances.by_heads and not chances.by_patches)
        return Clues(PRESENCE, plain | {"yes": seen, "share, of patches": share * chances.by_patches})
    claims = [c for node in graph.nodes for c in node.conditions if c.role == "claim" and c.label not in PLACES]
    claimed = any(node.claims for node in graph.nodes)
    asked = {
        "geometry": _asks_geometry(graph),
        "a value": "value" in estimated and bool(claims),
        "two values": len(claims) > 1,
        "a relation": "relation" in estimated and any(edge.role == "claim" or not claimed for edge in graph.edges),
        "several": any(node.quantifier or node.count or (node.plural and node.claims) for node in graph.nodes),
        "a negation": any(condition.negated for node in graph.nodes for condition in node.conditions),
        "the setting": any(node.label == SCENE_CLASS for node in graph.nodes),
    }
    values["yes, by what is sought"] = sign * _of_sought(graph, chances) if graph.edges else 0
    values |= {"yes": sign} | {f"yes, to {topic}": sign * holds for topic, holds in asked.items()}
    values |= {f"share, of {topic}": share * holds for topic, holds in asked.items()}
    is_general = any(node.definite and node.plural and node.claims and not node.quantifier for node in graph.nodes)
    return Clues("yes or no", values, _MOST_FOR_GENERAL_NO if is_general and sign < 0 else 1)


def _of_sought(graph: QuestionGraph, chances: Chances) -> float:
    """The logit that each class which is not presumed is there at all. An absence is surer than a relation."""
    sought = [node.label for node in graph.nodes if not node.definite and node.label not in (ANY_CLASS, SCENE_CLASS)]
    return min((bounded_logit(presence_of(label, chances), _RESOLUTION) for label in sought), default=0)


def _is_for_detector(graph: QuestionGraph, chances: Chances) -> bool:
    """Whether all that is in doubt is which of the detector's own classes are there."""
    placed = any(condition.label in PLACES for node in graph.nodes for condition in node.conditions)
    if graph.edges or placed or any(node.quantifier or node.count or node.rank for node in graph.nodes):
        return False
    names = [fact.label for chance in chances.chances for fact in chance.facts if fact.kind != "value"]
    names += (node.label for node in graph.nodes if node.label != SCENE_CLASS)
    return (chances.detected or frozenset()).issuperset(map(lexicon().noun, names))


def _has_rare_words(graph: QuestionGraph, chances: Chances) -> bool:
    """Whether some word was estimated that lies outside the vocabulary that the estimators were fitted on."""
    words, estimated = lexicon(), {fact.label for chance in chances.chances for fact in chance.facts}
    for kind, label in question_facts(graph).concepts if graph.nodes else ():
        if kind == "class" and not (label in (ANY_CLASS, *(chances.detected or ())) or words.is_visual_class(label)):
            return True
        if kind == "property" and label in estimated and not set(words.types(label)) - {UNTYPED}:
            return True
        if kind == "relation" and label in estimated and not words.is_relation(label):
            return True
    return False


def _asks_geometry(graph: QuestionGraph) -> bool:
    """Whether what is asked, as opposed to what describes, is a direction or a part of the picture."""
    words = [c.label for node in graph.nodes for c in node.conditions if c.role != "description"]
    words += [edge.relation for edge in graph.edges if edge.role != "description"]
    return not {*PLACES, "above", "below"}.difference(("front", "back")).isdisjoint(words)
