"""The few weights that turn the encoder's similarities into probabilities."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from math import exp, log

import numpy as np

from scenelogic.perception.arrays import Floats
from scenelogic.perception.regions.words import DATA

# A fact less likely than this is left out, unless it is among the best of its kind.
FAINT = 0.02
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


@cache
def checks() -> dict[str, list[float]]:
    """The weights of the features in detections.py, worn.py and crops.py, and of `properties.tested_features`."""
    weights: dict[str, list[float]] = json.loads((DATA / "checks.json").read_text("utf-8"))
    return weights


def weighed(features: list[float], name: str) -> float:
    """The logit that the named weights of `checks` give the features."""
    return sum(feature * weight for feature, weight in zip(features, checks()[name], strict=True))


def sigmoid(logit: float) -> float:
    return 1 / (1 + exp(-min(max(logit, -30), 30)))


def logit(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return log(probability / (1 - probability))


def tempered(probability: float, trust: float) -> float:
    """With its logit scaled by `trust`.

    >>> round(tempered(0.9, 0.5), 2)
    0.75
    """
    return float(probability**trust / (probability**trust + max(1 - probability, 0) ** trust))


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
