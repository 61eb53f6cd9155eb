"""Boxes as shares of the picture, and the grid of cells that the encoder sees."""

import numpy as np
from PIL import Image

from scenelogic.perception.arrays import Floats, floats
from scenelogic.perception.regions.encoder import PATCHES
from scenelogic.scenes import detections
from scenelogic.scenes.scene import Box

Edges = tuple[float, float, float, float]
"""Left, top, right and bottom, from 0 to 1."""

WHOLE: Edges = (0.0, 0.0, 1.0, 1.0)
TILES = 2
CELLS = TILES * PATCHES
NARROWEST = 0.004


def edges_of(box: Box, size: tuple[int, int]) -> Edges:
    """Cut to the picture, and never empty.

    >>> edges_of((50, 0, 100, 25), (100, 100))
    (0.5, 0.0, 1.0, 0.25)
    """
    left, top = (min(max(box[axis] / size[axis], 0.0), 1 - NARROWEST) for axis in (0, 1))
    right, bottom = (min((box[axis] + box[axis + 2]) / size[axis], 1.0) for axis in (0, 1))
    return left, top, max(right, left + NARROWEST), max(bottom, top + NARROWEST)


def box_of(edges: Edges, size: tuple[int, int]) -> Box:
    left, top, right, bottom = (round(edge * size[index % 2]) for index, edge in enumerate(edges))
    return left, top, max(right - left, 1), max(bottom - top, 1)


def crop(pixels: Image.Image, edges: Edges) -> Image.Image:
    left, top, width, height = box_of(edges, pixels.size)
    return pixels.crop((left, top, left + width, top + height))


def area(edges: Edges) -> float:
    return max(edges[2] - edges[0], 0) * max(edges[3] - edges[1], 0)


def shared_area(first: Edges, second: Edges) -> float:
    return area(
        (max(first[0], second[0]), max(first[1], second[1]), min(first[2], second[2]), min(first[3], second[3]))
    )


def overlap(first: Edges, second: Edges) -> float:
    return detections.overlap(*((x, y, right - x, bottom - y) for x, y, right, bottom in (first, second)))


def with_margin(edges: Edges) -> Edges:
    """What a close-up shows: a little more than the box, and never a sliver.

    >>> with_margin((0.45, 0.2, 0.55, 0.8))
    (0.35, 0.17, 0.65, 0.83)
    """
    width, height = edges[2] - edges[0], edges[3] - edges[1]
    across, down = max(1.1 * width, height / 2, 0.08) / 2, max(1.1 * height, width / 2, 0.08) / 2
    x, y = (edges[0] + edges[2]) / 2, (edges[1] + edges[3]) / 2
    left, top, right, bottom = max(x - across, 0), max(y - down, 0), min(x + across, 1), min(y + down, 1)
    return round(left, 3), round(top, 3), round(right, 3), round(bottom, 3)


def union(first: Edges, second: Edges) -> Edges:
    return min(first[0], second[0]), min(first[1], second[1]), max(first[2], second[2]), max(first[3], second[3])


def cells_in(edges: Edges, side: int = CELLS) -> Floats:
    """How much of each cell the box covers, row by row."""
    lines = np.arange(side + 1, dtype=np.float32) / side
    across, down = (np.diff(lines.clip(edges[axis], edges[axis + 2])) * side for axis in (0, 1))
    return floats(np.outer(down, across).ravel())


def within(heat: Floats, edges: Edges) -> Floats:
    """The heat of the cells that the box covers by a fifth or more, or failing that covers most. The rest are 0."""
    cells = cells_in(edges)
    return floats(heat * (cells >= min(0.2, cells.max())))


def outline(edges: Edges) -> tuple[float, float, float]:
    """The logarithms of width and height, and the level of the centre: what is typical of a class."""
    return float(np.log(edges[2] - edges[0])), float(np.log(edges[3] - edges[1])), (edges[1] + edges[3]) / 2
