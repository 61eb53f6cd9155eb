"""The Belief type: what the possible worlds of an image say to one question."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from scenelogic.facts.scene import SceneFacts
from scenelogic.perception.chances import Choices, Fact
from scenelogic.reasoner.outcome import Outcome
from scenelogic.reasoner.program import Program


@dataclass(frozen=True, slots=True)
class World:
    """One way to settle every chance, and what the rules derive from it."""

    choices: Choices
    # Its share of all the probability. A world that was drawn also stands for those that were not.
    weight: float
    facts: SceneFacts
    program: Program
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Candidate:
    """One answer. A search has "match" and "no_match" for answers, and a policy "violation" and "clean"."""

    answer: str
    values: tuple[str, ...]
    # Its weight among the worlds that keep the premises, and how often such an answer is right.
    share: float
    confidence: float
    # The likeliest world that gives it.
    world: World


def two_way_share(answer: str, candidates: Sequence[Candidate]) -> float:
    """The share of one of two answers, if the worlds that leave the question open go either way."""
    own = sum(candidate.share for candidate in candidates if candidate.answer == answer)
    return own + (1 - sum(candidate.share for candidate in candidates)) / 2


@dataclass(frozen=True, slots=True)
class Clues:
    """The numbers that a confidence is computed from, and the kind of answer, which has its own weights for them."""

    kind: str
    values: dict[str, float]
    # The confidence is no higher than this, whatever the values.
    most: float = 1.0


@dataclass(frozen=True, slots=True)
class Belief:
    # Best first.
    answers: tuple[Candidate, ...]
    # Whether the facts were perceived, but no answer is sure enough.
    is_uncertain: bool = False
    # The probability that the question's premises hold.
    premises: float = 1.0
    # The uncertain fact that bears most on the best answer, with its score. Its indices are those of the chances.
    doubt: tuple[Fact, float] | None = None
    # Of a count, the greatest number that it surely reaches.
    least: int | None = None
    # Of a policy, the probability of each violation: a rule's number, its message, and a candidate or another term.
    violations: dict[tuple[int, Any, Any], float] = field(default_factory=dict)
    # By answer, for those that have any.
    clues: dict[str, Clues] = field(default_factory=dict)

    def confidence_of(self, answer: str) -> float:
        return next((candidate.confidence for candidate in self.answers if candidate.answer == answer), 0.0)

    def chance_of(self, verdict: str) -> float:
        """Of "match" or "violation", which may be given by no world that was drawn."""
        return self.confidence_of(verdict) or 1 - self.answers[0].confidence
