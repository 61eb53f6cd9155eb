"""The last calibration: from an answer's share of the worlds to how often such an answer is right.

Each kind of answer has a logistic regression over a few clues. `python -m scenelogic.evaluation.calibrating` fits them.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from math import exp, log
from pathlib import Path

from scenelogic.stages.belief import Candidate, Clues

WEIGHTS = Path(__file__).parent / "data" / "confidence.json"
# Whoever says "the red car" has usually seen one: the odds that the premises hold are multiplied by this.
_ASKERS_WORD = 9
# Clues may lift an answer above its share of the worlds, but only so far: what is sure must rest on the pixels.
_MOST_BY_CLUES = 0.75
# The kind of answer that only says whether the detector's classes are there. Its scores are calibrated box by box, so
# it needs no weights. But the detector leaves no trace of about one object in twenty that people ask about, and one
# sure box in fifty is false: a yes and a no are right at most this often.
DETECTION = "detection"
_MOST_FOR_YES, _MOST_FOR_NO = 0.98, 0.95
# The kind of answer that says whether other things are there, and estimates nothing more of them.
PRESENCE = "presence"


@cache
def weights() -> dict[str, dict[str, float]]:
    """For each kind of answer, the weight of each clue."""
    found: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_text("utf-8"))
    return found


def confidence_from(clues: Clues) -> float:
    if clues.kind == DETECTION:
        most, other = (_MOST_FOR_NO, _MOST_FOR_YES) if clues.values["yes"] < 0 else (_MOST_FOR_YES, _MOST_FOR_NO)
        share = 1 / (1 + exp(-clues.values["share"]))
        return most * share + (1 - other) * (1 - share)
    known = weights()[clues.kind]
    return min(1 / (1 + exp(-sum(known.get(name, 0) * value for name, value in clues.values.items()))), clues.most)


def bounded_logit(probability: float, least: float) -> float:
    """A probability nearer than `least` to 0 or 1 says no more."""
    probability = min(max(probability, least), 1 - least)
    return log(probability / (1 - probability))


def premise_confidence(kept: float) -> float:
    """How likely the premises are to hold, given the weight of their worlds and that someone has asked.

    >>> round(premise_confidence(0.5), 2)
    0.9
    """
    return _ASKERS_WORD * kept / (_ASKERS_WORD * kept + 1 - kept)


def calibrated(
    candidates: list[Candidate], clues: Mapping[str, Clues], kept: float, is_binary: bool
) -> tuple[Candidate, ...]:
    """An answer without clues goes by the first one. Without any, the facts' scores are taken at their word.

    The questions that the weights were fitted on all have true premises, so no answer is surer than those are.
    """
    estimates = {answer: confidence_from(some) for answer, some in clues.items()}

    def estimate(candidate: Candidate) -> float:
        if not estimates:
            return candidate.share
        if candidate.answer in estimates:
            return estimates[candidate.answer]
        first = candidates[0]
        if is_binary:
            return 1 - estimates[first.answer]
        return estimates[first.answer] * candidate.share / max(first.share, 1e-12)

    found, rest, limit = [], 1.0, premise_confidence(kept)
    for candidate in sorted(candidates, key=estimate, reverse=True):
        odds = min(estimate(candidate), rest)
        found.append(replace(candidate, confidence=min(odds, limit, max(candidate.share, _MOST_BY_CLUES))))
        rest -= odds
    return tuple(sorted(found, key=lambda candidate: -candidate.confidence))
