"""Find the regions of a class that the detector does not know: patches of cells that the encoder names so."""

import weakref
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from scenelogic.perception.arrays import Floats, floats
from scenelogic.perception.regions.boxes import CELLS, Edges, area, cells_in, outline
from scenelogic.perception.regions.calibration import SCALE, sigmoid
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.view import View
from scenelogic.perception.regions.vocabulary import vocabulary
from scenelogic.perception.regions.words import lineage, tables

# A region spreads from its peak over the cells that reach this share of it. Later peaks need half that.
_SPREAD = 0.2
_MOST_REGIONS = 5
_FLOOR = 1e-6
# Annotators list only some of what a picture holds, so the fitted logit of an unprompted region is raised by this.
_UNANNOTATED = 1.0


def find(view: View, name: str, people: tuple[Edges, ...]) -> list[Region]:
    """The likeliest regions, best first. They share the probability that the class is in the picture at all."""
    if (name, people) not in view.found:
        # The view keeps its regions. Were they to keep it too, megabytes would wait for the cycle collector.
        regions, features = zip(*candidates(weakref.proxy(view), name, people), strict=True)
        presence = sigmoid(max(float(row @ view.weights.presence) for row in features))
        placements = [sigmoid(row @ view.weights.placement) for row in features]
        for region, row, placement in zip(regions, features, placements, strict=True):
            region.probability = 1 - (1 - presence) ** (placement**2 / sum(other**2 for other in placements))
            region.unprompted = sigmoid(row @ view.weights.unprompted + _UNANNOTATED)
        view.found[name, people] = sorted(regions, key=lambda region: -region.probability)
    return view.found[name, people]


def suggested(view: View, classes: Sequence[str], most: int) -> list[str]:
    """Those of the classes that some cell suggests most."""
    return sorted(classes, key=lambda name: -view.peak(name))[:most]


def candidates(view: View, name: str, people: Sequence[Edges]) -> Iterator[tuple[Region, Floats]]:
    """Each patch of cells, with the features that its probability is judged by."""
    words, heat = vocabulary(), np.maximum(view.heat(name), 1e-30)
    is_worn = not set(lineage(name)).isdisjoint(tables()["people"]["worn"])
    in_picture = SCALE * float(view.all_cells @ words.vector(name))
    frequency = np.log(sum(map(words.count, words.members(name))))
    typical, deviation = words.outline(name)
    for patch in _patches(heat, _owners(people if is_worn else ())):
        rows, columns = np.divmod(patch, CELLS)
        left, top, right, bottom = (
            np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / CELLS
        ).tolist()
        cells = np.zeros_like(heat)
        cells[patch] = heat[patch] / heat[patch].max()
        region = Region(view, name, (left, top, right, bottom), cells=cells)
        strengths = np.log(np.array([heat[patch].max(), heat[patch].sum(), heat.sum()]) + _FLOOR)
        oddness = np.minimum(np.abs(outline(region.edges) - typical) / deviation, 4)
        yield region, floats([*strengths, in_picture, frequency, *oddness, typical[0] + typical[1], 1])


def _owners(people: Sequence[Edges]) -> NDArray[np.int64]:
    """For each cell, the smallest person who covers it, counted from 1."""
    owners = np.zeros(CELLS * CELLS, dtype=np.int64)
    for number, edges in enumerate(sorted(people, key=area, reverse=True), 1):
        owners[cells_in(edges) > 0.1] = number
    return owners


def _patches(heat: Floats, owners: NDArray[np.int64]) -> Iterator[list[int]]:
    """Grow a patch from the hottest free cell, again and again. One that only fringes an earlier patch is dropped."""
    free, taken, found = heat.copy(), np.zeros(len(heat), dtype=bool), 0
    while found < _MOST_REGIONS and (peak := free.max()) >= _SPREAD / 2 * heat.max():
        patch = [int(free.argmax())]
        free[patch[0]], owner = 0, owners[patch[0]]
        is_fringe = any(taken[cell] and (not owner or owners[cell] == owner) for cell in _neighbours(patch[0]))
        for cell in patch:
            for other in _neighbours(cell):
                if free[other] >= _SPREAD * peak and owners[other] == owner:
                    free[other] = 0
                    patch.append(other)
        taken[patch] = True
        if not is_fringe:
            found += 1
            yield patch


@lru_cache(maxsize=CELLS * CELLS)
def _neighbours(cell: int) -> list[int]:
    row, column = divmod(cell, CELLS)
    rows, columns = (range(max(middle - 1, 0), min(middle + 2, CELLS)) for middle in (row, column))
    return [CELLS * other_row + other_column for other_row in rows for other_column in columns]
