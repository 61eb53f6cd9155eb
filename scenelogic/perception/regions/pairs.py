"""A small network from two boxes and their classes to the relations that annotators would record between them."""

from functools import cache

import numpy as np

from scenelogic.perception.arrays import Floats
from scenelogic.perception.regions.words import DATA

# The network's output for "some relation other than left or right".
ANY_RELATION = "any"


def pair_geometry(subjects: Floats, objects: Floats) -> Floats:
    """A row of features for each pair of rows of edges."""
    sides, other_sides = subjects[:, 2:] - subjects[:, :2], objects[:, 2:] - objects[:, :2]
    shared = np.minimum(subjects[:, 2:], objects[:, 2:]) - np.maximum(subjects[:, :2], objects[:, :2])
    shared_area = shared.clip(0).prod(axis=1, keepdims=True)
    columns = [2 * subjects - 1, 2 * objects - 1, np.log(sides) / 2 + 1, np.log(other_sides) / 2 + 1, 3 * shared]
    for scale in (sides, other_sides):
        columns += [np.tanh((subjects - objects) / np.tile(scale, 2)), np.tanh(shared / scale)]
        columns.append(2 * shared_area / scale.prod(axis=1, keepdims=True))
    return np.concatenate(columns, axis=1, dtype=np.float32)


class PairNetwork:
    """`projection` reduces a class's prompt vector, so that unseen classes work too.

    Annotators record few of the relations that hold. Adding `shifts` gives the logit that a relation is true.
    """

    def __init__(self) -> None:
        with np.load(DATA / "pairs.npz") as file:
            self.relations = {name: index for index, name in enumerate(file["relations"].tolist())}
            self.projection, self.shifts = file["projection"].astype(np.float32), file["shifts"]
            self._layers = [(file[f"weights{n}"].astype(np.float32), file[f"biases{n}"]) for n in range(3)]

    def logits(self, geometry: Floats, subjects: Floats, objects: Floats) -> Floats:
        """For each pair, the logit of each relation being true.

        Each end is given as its projected prompt vector, followed by 1 if its box is that of a patch, else 0.
        """
        states = np.hstack([geometry, subjects, objects])
        for number, (weights, biases) in enumerate(self._layers):
            states = (states.clip(0) if number else states) @ weights + biases
        return np.asarray(states + self.shifts)


@cache
def pair_network() -> PairNetwork:
    return PairNetwork()
