"""A guess on an image: the answers of the possible worlds, weighed together with a vision-language model's."""

from collections.abc import Mapping
from dataclasses import dataclass

from scenelogic.errors import ModelError
from scenelogic.explain.reading import read_back
from scenelogic.facts.question import question_facts
from scenelogic.grammar.graph import ANY_CLASS, PLACES, QuestionGraph
from scenelogic.grammar.layout import head_of
from scenelogic.guessing.case import Case
from scenelogic.guessing.kinds import Kind
from scenelogic.knowledge.lexicon import Lexicon
from scenelogic.stages.belief import Belief, Clues, two_way_share
from scenelogic.worlds.confidence import bounded_logit

# Below these, a probability says no more against an answer.
_LEAST_OWN, _LEAST_MODEL = 0.02, 0.005


@dataclass(frozen=True, slots=True)
class Opinion:
    """A model's probability for each answer. Its own reply comes first."""

    model: str
    odds: Mapping[str, float]

    @property
    def reply(self) -> str:
        return next(iter(self.odds))


def ask_model(case: Case, belief: Belief | None) -> Opinion | None:
    """None where no model is wanted or to be had. A failure of the default one is noted in the case."""
    attempt, chosen = case.attempt, case.options.guess_model
    if not (attempt.image and (chosen or is_for_model(case))):
        return None
    # This loads the libraries for images and networks.
    from scenelogic.perception.guesser import DEFAULT_MODEL, NO_MODEL, weigh_answers

    if chosen == NO_MODEL:
        return None
    question = attempt.job.question or (read_back(attempt.graph) if attempt.graph else "")
    candidates = [*case.kind.usual, *(candidate.answer for candidate in (belief.answers if belief else ()))]
    try:
        return Opinion(chosen or DEFAULT_MODEL, weigh_answers(chosen, attempt.image, question, candidates))
    except ModelError as error:
        if chosen:
            raise
        case.attempt = attempt.having(notes=(*attempt.notes, f"A model would guess better. {error}"), is_degraded=True)
        return None


def is_for_model(case: Case) -> bool:
    """The default model sees photographs, reads English, and knows none of the user's words."""
    attempt, rules = case.attempt, case.attempt.facts.rules
    if not attempt.job.question or attempt.facts.scene.domain == "clevr" or case.aim.purpose != "answer":
        return False
    concepts = question_facts(attempt.graph).concepts if attempt.graph else {}
    taught = {word for estimator in case.evidence.estimators for word in estimator.concepts}
    taught.update(word for item in case.evidence.estimators for words in item.concepts.values() for word in words)
    if any(concept in rules.defines or concept[1] in rules.members or concept[1] in taught for concept in concepts):
        return False
    # Labels are better evidence than the model, wherever they bear on the question.
    return attempt.facts_from == "pixels" or not attempt.graph or bool(case.uncovered)


def weigh_opinions(
    kind: Kind, graph: QuestionGraph | None, belief: Belief | None, opinion: Opinion, words: Lexicon, relaxed: bool
) -> dict[str, Clues]:
    """The clues to each answer of the right kind that either side gives."""
    own = {candidate.answer: candidate.confidence for candidate in (belief.answers if belief else ())}
    reply = opinion.reply
    # "Chairs" and "chair" are one answer, in the rules' wording.
    reply_as = next((answer for answer in own if words.noun(answer) == words.noun(reply)), reply)
    model = dict(opinion.odds) | {reply_as: max(opinion.odds[reply], opinion.odds.get(reply_as, 0))}
    answers = list(dict.fromkeys([*own, *filter(kind.admits, [reply_as, *kind.usual])]))
    is_closed = kind.name in ("yes or no", "option")
    if is_closed:
        total = sum(model.get(answer, 0) + _LEAST_MODEL for answer in answers)
        model = {answer: (model.get(answer, 0) + _LEAST_MODEL) / total for answer in answers}
        if own:
            # What the worlds do not vouch for, as under a doubtful premise, speaks for no answer more than another.
            rest = max(1 - sum(own.values()), 0) / len(answers)
            own = {answer: own.get(answer, 0) + rest for answer in answers}
    clues, is_alone = {}, not own or relaxed
    for answer in answers:
        values = {"model": bounded_logit(model.get(answer, 0), _LEAST_MODEL)}
        # The model counts more where the worlds have little to say, and less where the question is about directions.
        values["model, alone"] = values["model"] * is_alone
        values["model, of directions"] = values["model"] * bool(graph and _has_directions(graph))
        if kind.name == "yes or no":
            values["yes"] = 1 if answer == "yes" else -1
        if own:
            values["relaxed" if relaxed else "worlds"] = bounded_logit(own.get(answer, 0), _LEAST_OWN)
        if is_closed and belief and own and not relaxed:
            # Unlike the confidence, the share is not lowered by doubt about the premises.
            values["share"] = bounded_logit(two_way_share(answer, belief.answers), _LEAST_OWN)
        if not is_closed:
            values |= {"bias": 1, "reply": float(answer == reply_as), "alone": float(is_alone)}
        if kind.name == "word" and graph:
            values |= _word_clues(answer, graph, words)
        clues[answer] = Clues(f"guess: {'one of two' if is_closed else kind.name}", values)
    return clues


def _has_directions(graph: QuestionGraph) -> bool:
    words = [edge.relation for edge in graph.edges] + [c.label for node in graph.nodes for c in node.conditions]
    return head_of(graph).query in ("side", "level") or not {*PLACES, "above", "below", "behind"}.isdisjoint(words)


def _word_clues(answer: str, graph: QuestionGraph, words: Lexicon) -> dict[str, float]:
    """Whether the answer is none of what is asked for, and whether it merely repeats a word of the question."""
    head, noun = head_of(graph), words.noun(answer)
    if head.query == "name":
        is_off = not words.is_class(noun) or head.label not in (ANY_CLASS, *words.ancestors(noun))
    else:
        values = words.values(head.query or "")
        is_off = bool(values) and words.value(answer) not in values
    return {"off": float(is_off), "echo": float(any(node.label == noun for node in graph.nodes))}
