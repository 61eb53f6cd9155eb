"""The fourth stage: where the rules give no answer, the ways to find one, in the order in which they are tried."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from scenelogic.errors import TimedOut
from scenelogic.explain.causes import status_of
from scenelogic.explain.changes import describe_edits
from scenelogic.facts.scene import SceneFacts
from scenelogic.grammar.graph import QuestionGraph
from scenelogic.grammar.layout import head_of
from scenelogic.guessing.case import Case
from scenelogic.guessing.closer_look import with_closer_looks
from scenelogic.guessing.relaxing import PLAUSIBLE, relaxations
from scenelogic.guessing.repair import repair
from scenelogic.guessing.second_opinion import Opinion, ask_model, is_for_model, weigh_opinions
from scenelogic.guessing.usual import USUAL_COUNT, usual_answer
from scenelogic.stages.belief import Candidate, Clues
from scenelogic.stages.evidence import Evidence
from scenelogic.stages.solving import solve
from scenelogic.stages.trace import Aim, Guess, Trace
from scenelogic.worlds.confidence import confidence_from

_LIKELIEST = "from the likeliest possible world that has an answer"
_USUAL = "without evidence, from what is usual"


def fall_back(trace: Trace, evidence: Evidence, aim: Aim) -> Trace:
    """A render is repaired even without `guess`, since its network is seldom wrong."""
    is_sure = not (trace.belief and trace.belief.is_uncertain)
    if aim.purpose in ("search", "policy") or (is_sure and trace.outcome and status_of(trace.outcome) == "answered"):
        return trace
    ways = WAYS if aim.guess else (_by_repair,) if trace.facts.scene.domain == "clevr" else ()
    case = Case(trace, evidence, aim)
    return next(filter(None, (way(case) for way in ways)), trace)


def _by_repair(case: Case) -> Trace | None:
    """The likeliest scene that keeps the question's premises. Possible worlds have weighed those already."""
    attempt, timeout = case.attempt, case.options.timeout
    if attempt.belief or not (attempt.graph and attempt.outcome):
        return None
    if status_of(attempt.outcome) not in ("false_premise", "ambiguous"):
        return None
    if not (edited := repair(attempt.graph, attempt.facts, timeout)):
        return None
    (trace,) = solve([attempt.having(facts=case.evidence.facts_of(edited.scene), outcome=None)], case.aim, timeout)
    if trace.error:
        raise trace.error
    if not (trace.outcome and status_of(trace.outcome) == "answered"):
        return None
    return trace.having(repairs=tuple(describe_edits(edited.edits, attempt.facts.scene)), attempt=attempt)


def _by_closer_looks(case: Case) -> Trace | None:
    """Only the default model's word on a crop has been calibrated."""
    if case.options.guess_model or not (
        case.attempt.belief and case.attempt.belief.is_uncertain and is_for_model(case)
    ):
        return None
    if not ((trace := with_closer_looks(case)) and trace.belief):
        return None
    from scenelogic.perception.guesser import DEFAULT_MODEL

    means = f"{_LIKELIEST}, after the model {DEFAULT_MODEL} saw close-ups"
    return _as_believed(case, trace, trace.belief.answers[0], means)


def _by_estimates(case: Case) -> Trace | None:
    """The likeliest answer of an image's possible worlds, with a vision-language model's opinion where there is one."""
    if not case.attempt.image:
        return None
    means, own = "", case.attempt
    # A loose reading may fit a crowd in countless ways. The model can still guess.
    with suppress(TimedOut):
        means, own = next(_beliefs(case), (means, own))
    belief, is_relaxed = own.belief if means else None, own.graph != case.attempt.graph
    opinion = ask_model(case, belief)
    if opinion:
        clues = weigh_opinions(case.kind, case.attempt.graph, belief, opinion, own.facts.rules.words, is_relaxed)
        return _with_opinion(case, opinion, clues, means, own) if clues else None
    if not belief:
        return None
    best = belief.answers[0]
    if is_relaxed:
        return case.guessed(best.answer, means, "relaxed", **_grounds(own, best))
    return _as_believed(case, own, best, means)


def _as_believed(case: Case, trace: Trace, best: Candidate, means: str) -> Trace:
    """A guess that keeps the confidence which the trace's worlds give it."""
    return case.holding(Guess(best.answer, means, best.confidence, best.values, {}), **_grounds(trace, best))


def _with_opinion(case: Case, opinion: Opinion, clues: dict[str, Clues], means: str, own: Trace) -> Trace:
    """A model that the user has named has the last word. The default one has as much weight as it has earned."""
    odds = {answer: confidence_from(some) for answer, some in clues.items()}
    if case.options.guess_model:
        answer, candidates = max(odds, key=lambda answer: clues[answer].values["model"]), {}
    else:
        answer = max(odds, key=odds.__getitem__)
        candidates = {candidate.answer: candidate for candidate in own.belief.answers} if own.belief else {}
    if found := candidates.get(answer):
        guess = Guess(answer, f"{means}, weighed with the model {opinion.model}", odds[answer], found.values, clues)
        noun = own.facts.rules.words.noun
        if opinion.reply != answer and noun(opinion.reply) == noun(answer):
            # A world names one object. The model sees whether people would say "zebra" or "zebras".
            guess = replace(guess, answer=opinion.reply, values=(opinion.reply,))
        return case.holding(guess, **_grounds(own, found))
    return case.holding(Guess(answer, f"by the model {opinion.model}", odds[answer], (answer,), clues)).with_pixels()


def _grounds(trace: Trace, candidate: Candidate) -> dict[str, object]:
    world = candidate.world
    return {"graph": trace.graph, "facts": world.facts, "program": world.program, "outcome": world.outcome}


def _beliefs(case: Case) -> Iterator[tuple[str, Trace]]:
    """The beliefs that have answers: the question's own, then those of ever looser forms of it."""
    attempt = case.attempt
    if attempt.belief and attempt.belief.answers:
        yield _LIKELIEST, attempt
    if attempt.facts_from != "pixels" or attempt.facts.scene.domain == "clevr" or not case.readings:
        return
    tried = {attempt.graph}
    for means, graph, _ in relaxations(case.readings[0], case.facts, case.uncovered):
        if graph not in tried and not _counts_the_unknown(case):
            tried.add(graph)
            if (trace := case.believe(graph)).belief and trace.belief and trace.belief.answers:
                yield means, trace


def _by_only_reading(case: Case) -> Trace | None:
    """With no more objects than nodes, there are seldom readings to weigh, and a far smaller program will do."""
    for graph in case.readings[:1]:
        if len(case.facts.scene.objects) <= len(graph.nodes):
            program, outcome = case.without_doubt(graph)
            if len(outcome.results) == 1 and not outcome.problems:
                grounds = {"graph": graph, "facts": case.facts, "program": program, "outcome": outcome}
                return case.guessed(outcome.results[0], PLAUSIBLE, "plausible", **grounds)
    return None


def _by_usual_count(case: Case) -> Trace | None:
    if not (case.readings and _counts_the_unknown(case)):
        return None
    return case.guessed(usual_answer(case.readings[0], case.facts), _USUAL, "usual", graph=case.readings[0])


def _counts_the_unknown(case: Case) -> bool:
    """The other things in a photograph say nothing about how many there are of a class that nothing covers."""
    head = head_of(case.readings[0])
    return bool(head.set_query) and case.facts.scene.domain == "everyday" and ("class", head.label) in case.uncovered


def _by_relaxing(case: Case) -> Trace | None:
    """The most plausible reading, then that of ever looser forms of the question."""
    for graph in case.readings[:1]:
        for means, relaxed, facts in relaxations(graph, case.facts, case.uncovered):
            if trace := _weighed(case, relaxed, facts, means):
                return trace
    return None


def _by_other_reading(case: Case) -> Trace | None:
    means = "from another reading of the question"
    return next(filter(None, (_weighed(case, graph, case.facts, means) for graph in case.readings[1:])), None)


def _by_usual_answer(case: Case) -> Trace:
    if not case.readings:
        return case.guessed(USUAL_COUNT if case.kind.name == "number" else "yes", _USUAL, "usual")
    return case.guessed(usual_answer(case.readings[0], case.facts), _USUAL, "usual", graph=case.readings[0])


def _weighed(case: Case, graph: QuestionGraph, facts: SceneFacts, means: str) -> Trace | None:
    program, outcome = case.weigh(graph, facts)
    if not outcome.guesses:
        return None
    way = "plausible" if graph == case.attempt.graph else "relaxed"
    return case.guessed(outcome.guesses[0], means, way, graph=graph, facts=facts, program=program, outcome=outcome)


WAYS: tuple[Callable[[Case], Trace | None], ...] = (
    _by_repair,
    _by_closer_looks,
    _by_estimates,
    _by_only_reading,
    _by_usual_count,
    _by_relaxing,
    _by_other_reading,
    _by_usual_answer,
)
