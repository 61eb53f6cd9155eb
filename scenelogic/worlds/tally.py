"""From solved worlds to a belief: each answer's probability is its weight among the worlds that keep the premises."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from math import log
from operator import getitem
from typing import Any

import numpy as np

from scenelogic.explain.answers import answer_of
from scenelogic.explain.causes import status_of
from scenelogic.grammar.graph import answer_kind
from scenelogic.perception.chances import Chances, Fact
from scenelogic.stages.belief import Belief, Candidate, World, two_way_share
from scenelogic.stages.trace import Aim, Trace
from scenelogic.worlds.clues import clues_to
from scenelogic.worlds.confidence import calibrated
from scenelogic.worlds.premises import are_false

# A failure is the status if it has this share of the weight.
_DOMINANT = 0.8
# A count surely reaches a number that it reaches in this share of the worlds.
_SURELY = 0.9
# "The" presumes that the objects which fit agree, so a world in which they do not counts only this much.
_AMBIGUOUS = 0.5
# The salience of a reading without any object: see votes.lp.
_FULL_SALIENCE = 10_000
_MOST_ANSWERS = 5

_Answer = tuple[str, tuple[str, ...]]


def believe(trace: Trace, worlds: list[World], aim: Aim, least_confidence: float) -> tuple[Belief, World]:
    """The belief, and the world that the result is to show: the likeliest with the best answer, or with the failure."""
    graph, chances = trace.graph, trace.chances
    assert graph and chances
    tally = _Tally(trace, chances, worlds, aim)
    candidates, clues = tally.candidates(), {}
    is_binary = aim.purpose in ("search", "policy") or (aim.purpose == "answer" and answer_kind(graph) == "yes or no")
    if candidates and chances.detected is not None:
        first = candidates[0]
        if is_binary:
            first = replace(first, share=two_way_share(first.answer, candidates))
        clues = clues_to([first, *candidates[1:]], graph, chances, aim.purpose, tally.kept, tally.ambiguous)
    answers = calibrated(candidates, clues, tally.kept, is_binary)
    belief = Belief(answers, premises=tally.kept, clues=clues)
    if aim.purpose == "policy":
        belief = replace(belief, violations=tally.violations())
    if failure := tally.failure(answers):
        return belief, tally.likeliest(lambda place: tally.statuses[place] == failure)
    best = answers[0]
    if best.confidence < least_confidence or not tally.is_given(best):
        belief = replace(belief, is_uncertain=True, doubt=tally.doubt(best), least=_least(tally.shares))
    return belief, best.world


class _Tally:
    def __init__(self, trace: Trace, chances: Chances, worlds: list[World], aim: Aim) -> None:
        self._trace, self._chances, self._worlds, self._aim = trace, chances, worlds, aim
        self.statuses = [self._status(world) for world in worlds]
        self._votes = [dict(self._vote(*pair)) for pair in zip(worlds, self.statuses, strict=True)]
        total = sum(world.weight for world in worlds) or 1.0
        self._weights: dict[str, float] = defaultdict(float)
        backing: dict[_Answer, float] = defaultdict(float)
        for world, status, votes in zip(worlds, self.statuses, self._votes, strict=True):
            self._weights[status] += world.weight / total
            for answer, vote in votes.items():
                backing[answer] += world.weight * vote
        self.kept = min(sum(weight for status, weight in self._weights.items() if status != "false_premise"), 1.0)
        self.ambiguous = self._weights["ambiguous"] / max(self.kept, 1e-12)
        # A world that keeps the premises but leaves the question open speaks against every answer.
        decided = sum(world.weight for world, votes in zip(worlds, self._votes, strict=True) if votes) / total
        scale = min(decided / max(self.kept, 1e-300), 1) / max(sum(backing.values()), 1e-300)
        self.shares = {answer: scale * weight for answer, weight in backing.items()}

    def _status(self, world: World) -> str:
        outcome, purpose = world.outcome, self._aim.purpose
        if purpose in ("answer", "locate"):
            return status_of(outcome)
        is_open = any(atom[0] in ("blind", "unsure") or atom == ("verdict", ("undecided",)) for atom in outcome.details)
        if purpose == "policy" and any(atom[0] == "violates" for atom in outcome.details):
            is_open = any(atom[0] == "blind" for atom in outcome.details)
        return "unknown_concept" if is_open or outcome.models_disagree else "answered"

    def _vote(self, world: World, status: str) -> Iterator[tuple[_Answer, float]]:
        outcome, graph, scene, purpose = world.outcome, self._trace.graph, world.facts.scene, self._aim.purpose
        assert graph
        if purpose in ("search", "policy") and status == "answered":
            if purpose == "search":
                verdict = "match" if ("verdict", ("match",)) in outcome.details else "no_match"
            else:
                verdict = "violation" if any(atom[0] == "violates" for atom in outcome.details) else "clean"
            yield (verdict, (verdict,)), 1.0
        elif purpose == "locate" and status == "answered":
            ids = tuple(scene.objects[index].id for node, index in outcome.bound if node == graph.nodes[0].index)
            yield (", ".join(ids), ids), 1.0
        elif purpose == "answer" and status in ("answered", "ambiguous"):
            votes: dict[str, int] = defaultdict(int)
            for _, label, (_, _, amount) in (atom for atom in outcome.details if atom[0] == "vote"):
                votes[str(label)] += max(amount, 1)
            # An object that is asked for is more likely meant if it is large, but what is true is no likelier for it.
            is_sought = votes and any((node.query or node.chooses) and not node.lists for node in graph.nodes)
            weight = sum(votes.values()) / _FULL_SALIENCE if is_sought else 1.0
            if status == "answered":
                yield answer_of(outcome, graph, scene), weight
            else:
                votes = votes or dict.fromkeys(outcome.offered, 1)
                for value, vote in votes.items():
                    yield (value, (value,)), _AMBIGUOUS * weight * vote / sum(votes.values())

    def candidates(self) -> list[Candidate]:
        """Best first, with each share for a confidence."""
        ranked = sorted(self.shares.items(), key=lambda item: (-item[1], item[0]))[:_MOST_ANSWERS]
        return [Candidate(*answer, share, share, self._giving(answer)) for answer, share in ranked]

    def _giving(self, answer: _Answer) -> World:
        status = "answered" if self._places(answer, "answered") else "ambiguous"
        return self.likeliest(self._places(answer, status).__contains__)

    def _places(self, answer: _Answer, status: str) -> list[int]:
        return [place for place, votes in enumerate(self._votes) if answer in votes and self.statuses[place] == status]

    def is_given(self, candidate: Candidate) -> bool:
        """Whether some world gives the answer alone."""
        return bool(self._places((candidate.answer, candidate.values), "answered"))

    def likeliest(self, fits: Callable[[int], bool]) -> World:
        return self._worlds[max(filter(fits, range(len(self._worlds))), key=self._likelihoods.__getitem__)]

    @cached_property
    def _likelihoods(self) -> list[float]:
        # A fact of an absent object has no chance of its own.
        logs = [[log(odds or max(chance.odds)) for odds in chance.odds] for chance in self._chances.chances]
        return [sum(map(getitem, logs, world.choices)) for world in self._worlds]

    def failure(self, answers: tuple[Candidate, ...]) -> str | None:
        """The status, unless it is "answered" or "uncertain"."""
        weights, graph = self._weights, self._trace.graph
        assert graph
        if weights["unknown_concept"] > 0 and self.kept > 0.5 and weights["unknown_concept"] >= _DOMINANT * self.kept:
            return "unknown_concept"
        if weights["false_premise"] > 0 and are_false(graph, self._chances, self.kept):
            return "false_premise"
        for status in ("unknown_concept", "ambiguous"):
            if weights[status] > 0 and weights[status] >= _DOMINANT * self.kept:
                return status
        if not answers:
            return max(self.statuses, key=weights.__getitem__)
        return None

    def doubt(self, candidate: Candidate) -> tuple[Fact, float] | None:
        """The fact that goes most closely with the answer, or against it."""
        answer, chances = (candidate.answer, candidate.values), self._chances.chances
        if not chances:
            return None
        weights = np.array([world.weight for world in self._worlds])
        gives = np.array([votes.get(answer, 0) / sum(votes.values()) if votes else 0 for votes in self._votes])
        centred = weights * (gives - weights @ gives)
        choices = np.array([world.choices for world in self._worlds])
        links = np.abs([centred @ (choices == choice) for choice in range(choices.max() + 1)])
        scored = (
            (links[choice, number], fact, score)
            for number, chance in enumerate(chances)
            for choice, (fact, score) in enumerate(zip(chance.facts[: len(links)], chance.scores, strict=False))
            # A sure fact may go with the answer, but only through the object that it is about.
            if score < 1
        )
        # Of two facts that exclude each other and bear alike, the likelier is named.
        link, fact, score = max(scored, key=lambda item: (round(item[0], 6), item[2]), default=(0, None, 0))
        return (fact, score) if fact and link > 1e-6 else None

    def violations(self) -> dict[tuple[int, Any, Any], float]:
        candidates = {item.id: item for item in self._chances.scene.objects}
        found: dict[tuple[int, Any, Any], float] = defaultdict(float)
        for world in self._worlds:
            objects = world.facts.scene.objects
            for _, rule, message, subject in (atom for atom in world.outcome.details if atom[0] == "violates"):
                if isinstance(subject, int) and 0 <= subject < len(objects):
                    subject = candidates[objects[subject].id]
                found[rule, message, subject] += world.weight
        return dict(found)


def _least(shares: dict[_Answer, float]) -> int | None:
    if not all(answer.isdecimal() for answer, _ in shares):
        return None
    remaining = _SURELY * sum(shares.values())
    for number, share in sorted(((int(answer), share) for (answer, _), share in shares.items()), reverse=True):
        remaining -= share
        if remaining <= 0:
            return number
    return None
