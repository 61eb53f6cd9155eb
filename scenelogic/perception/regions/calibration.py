"""The few weights that turn the encoder's similarities into probabilities."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from scenelogic.perception.regions.encoder import Floats
from scenelogic.perception.regions.words import DATA

# A fact at least this likely is stated, and one at most this likely is denied. Between them it is in doubt.
SURE, UNLIKELY = 0.65, 0.35
# The value of a type, or a name, is stated if it is likelier than all the others together.
MAJORITY = 0.5
# Whoever says "the red car" has seen one. That multiplies the odds of the likeliest car, and of its being red, so.
PRESUMED_CLASS, _PRESUMED_DESCRIPTION = 2.0, 3.0
# SigLIP's own factor from a cosine to a logit.
SCALE = 112.0


@dataclass(frozen=True, slots=True)
class Calibration:
    """The means are those of region embeddings and of close-ups. The rest weigh the named function's features."""

    mean: Floats
    close_mean: Floats
    # A low-rank correction from region embeddings to class prompts, and the weights of similarity and frequency.
    down: Floats
    up: Floats
    naming: Floats
    # finding.candidates: whether the class is in the picture, whether this is where, and both at once for a class
    # that the question did not name.
    presence: Floats
    placement: Floats
    unprompted: Floats
    # properties.choice_features and properties.lone_features
    color: Floats
    activity: Floats
    choice: Floats
    lone: Floats
    # naming.kind_features
    people: Floats
    # relations.action_evidence
    action: Floats


@cache
def calibration() -> Calibration:
    with np.load(DATA / "calibration.npz") as file:
        return Calibration(**{name: file[name].astype(np.float32) for name in file})


def sigmoid(logit: float) -> float:
    return float(1 / (1 + np.exp(-np.clip(logit, -30, 30))))


def tempered(probability: float, trust: float) -> float:
    """With its logit scaled by `trust`.

    >>> round(tempered(0.9, 0.5), 2)
    0.75
    """
    return float(probability**trust / (probability**trust + max(1 - probability, 0) ** trust))


def if_presumed(probability: float, factor: float = _PRESUMED_DESCRIPTION) -> float:
    """The probability of the likeliest fact that would meet a premise of the question."""
    return factor * probability / (1 + (factor - 1) * probability)


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def contest(shares: Mapping[str, float], holding: Collection[str], neutral: Collection[str] = ()) -> float:
    """The probability of the `holding` words against their strongest rival, as if one of the two must be true.

    >>> round(contest({"navy": 0.3, "blue": 0.3, "red": 0.2, "green": 0.2}, ["blue", "navy"]), 2)
    0.75
    """
    own = sum(share for word, share in shares.items() if word in holding)
    rival = max((share for word, share in shares.items() if word not in holding and word not in neutral), default=0)
    return own / max(own + rival, 1e-12)
