"""Question-guided enriching and pruning of the semantic graph (section 2.3 of the paper)."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from scenelogic.baseline.vectors import WordVectors

THRESHOLD = 0.5
MAX_HOPS = 8


class Matcher:
    """Pairs a question's nouns with a scene's objects by the cosine of their word vectors."""

    def __init__(self, vectors: WordVectors) -> None:
        self._direction = lru_cache(maxsize=50_000)(vectors.direction)
        self._directions = lru_cache(maxsize=64)(lambda names: np.stack([self._direction(name) for name in names]))

    def match(self, nouns: Sequence[str], names: tuple[str, ...]) -> tuple[list[str], NDArray[np.bool_]]:
        """The nouns that match no object, which enriching adds, and for each object whether some noun matches it."""
        absent, matched = [], np.zeros(len(names), bool)
        for noun in nouns:
            direction = self._direction(noun)
            if names and direction.any():
                hits = self._directions(names) @ direction >= THRESHOLD
            else:
                hits = np.array([noun in name.split() for name in names], bool)
            matched |= hits
            if not hits.any():
                absent.append(noun)
        return absent, matched


def hops_from(matched: NDArray[np.bool_], pairs: NDArray[np.int32]) -> NDArray[np.uint8]:
    """How many edges, of either direction, lie between each object and the nearest matched one.

    Pruning keeps the objects within k. Where nothing matches, there is nothing to prune around, and all are kept.

    >>> hops_from(np.array([True, False, False, False]), np.array([[1, 0], [1, 2]])).tolist()
    [0, 1, 2, 255]
    """
    hops = np.where(matched | ~matched.any(), 0, 255).astype(np.uint8)
    for distance in range(MAX_HOPS):
        near = pairs[:, ::-1][hops[pairs] == distance]
        near = near[hops[near] > distance]
        if not len(near):
            break
        hops[near] = distance + 1
    return hops
