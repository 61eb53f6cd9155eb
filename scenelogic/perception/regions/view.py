"""One photograph as the encoder sees it: a grid of states, from which any region's embedding is one average away."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from scenelogic.errors import SourceError
from scenelogic.files import ImageFile, content_hash, file_stamp
from scenelogic.perception.arrays import Floats, floats, stored
from scenelogic.perception.images import Picture, read_picture
from scenelogic.perception.networks.catalogue import SIGLIP
from scenelogic.perception.regions.boxes import CELLS, TILES, WHOLE, Edges, cells_in, crop
from scenelogic.perception.regions.calibration import SCALE, Calibration, calibration
from scenelogic.perception.regions.encoder import PATCHES, WIDTH, encode_pixels, pool
from scenelogic.perception.regions.vocabulary import vocabulary
from scenelogic.perception.regions.words import tables

# The deviation, in cells, of the blur that each cell is named under.
_BLUR = 1.0


class View:
    """Nothing is read or encoded before it is needed."""

    def __init__(self, path: ImageFile, weights: Calibration) -> None:
        self.path, self.weights = path, weights
        # The regions of each class, given the people. Kept here, they go when the view does.
        self.found: dict[tuple[str, tuple[Edges, ...]], list[Any]] = {}
        self._boxes: dict[tuple[Edges, str], Floats] = {}
        self._peaks: dict[str, float] = {}

    @cached_property
    def content(self) -> str:
        return content_hash(self.path)

    @cached_property
    def picture(self) -> Picture:
        return read_picture(self.path)

    @cached_property
    def chance_of_monochrome(self) -> float:
        key = (self.content, "chance of monochrome")
        return float(stored(SIGLIP, key, lambda: floats([self.picture.chance_of_monochrome()]))[0])

    def _encode(self, edges: Edges) -> Floats:
        return encode_pixels(crop(self.picture.pixels, edges))

    @cached_property
    def _states(self) -> Floats:
        def tile(row: int, column: int) -> Floats:
            edges = (column / TILES, row / TILES, (column + 1) / TILES, (row + 1) / TILES)
            return self._encode(edges)[1:].reshape(PATCHES, PATCHES, WIDTH)

        def grid() -> Floats:
            return np.vstack([np.hstack([tile(row, column) for column in range(TILES)]) for row in range(TILES)])

        return stored(SIGLIP, (self.content, "grid"), grid).reshape(-1, WIDTH)

    def close_up(self, edges: Edges) -> Floats:
        """The embedding of a crop, encoded by itself."""
        return stored(SIGLIP, (self.content, "close-up", repr(edges)), lambda: pool(self._encode(edges)[:1])[0])

    @cached_property
    def whole(self) -> Floats:
        return self.close_up(WHOLE)

    @cached_property
    def all_cells(self) -> Floats:
        """As `whole`, centred, but from the grid, so that it costs no further pass."""
        return self.embed(cells_in(WHOLE))

    def embed(self, cells: Floats) -> Floats:
        """The centred embedding of a region, given as a weight for each cell."""
        (used,) = np.nonzero(cells)
        return np.asarray(pool((cells[used] / cells.sum() @ self._states[used])[None])[0] - self.weights.mean)

    def embed_box(self, edges: Edges, label: str) -> Floats:
        """Much of a box is background, so each cell counts as far as it looks like the label."""
        if (edges, label) not in self._boxes:
            self._boxes[edges, label] = self.embed(cells_in(edges) * (self.likeness(label) + 1e-6))
        return self._boxes[edges, label]

    def likeness(self, label: str) -> Floats:
        """For each cell, the probability that it shows the class, a part of it, or what is mistaken for it."""
        names = (label, *tables()["mistaken for"].get(label, ()), *tables()["parts"].get(label, ()))
        return sum((self.heat(name) for name in names if name in vocabulary().index), np.zeros(CELLS**2, np.float32))

    def _adapt(self, embeddings: Floats) -> Floats:
        return SCALE * floats(self.weights.naming[0] * embeddings + embeddings @ self.weights.down @ self.weights.up)

    def name_logits(self, embeddings: Floats, names: Sequence[str], rarest: float = 0.0) -> Floats:
        """How well each name fits. Common names are preferred, but none counts as under `rarest` of the commonest."""
        vectors, counts = vocabulary().described(tuple(names))
        frequency = np.log(counts.clip(rarest * counts.max()))
        return floats(self._adapt(embeddings) @ vectors.T + self.weights.naming[1] * frequency)

    @cached_property
    def _cells(self) -> tuple[Floats, Floats, Floats]:
        """Each cell's embedding, the logarithm of its normaliser, and its probability for every listed class."""
        steps = np.arange(CELLS, dtype=np.float32)
        blur = np.exp(-(((steps[:, None] - steps) / _BLUR) ** 2) / 2)
        blur /= blur.sum(axis=1, keepdims=True)
        states = blur @ (blur @ self._states.reshape(CELLS, -1)).reshape(CELLS, CELLS, WIDTH)
        embeddings = pool(states.reshape(-1, WIDTH)) - self.weights.mean
        logits = self.name_logits(embeddings, vocabulary().classes)
        peak = logits.max(axis=1, keepdims=True)
        normaliser = peak + np.log(np.exp(logits - peak).sum(axis=1, keepdims=True))
        return embeddings, normaliser[:, 0], np.ascontiguousarray(np.exp(logits - normaliser).T)

    def heat(self, name: str) -> Floats:
        """For each cell, the probability that it shows this class or a subclass."""
        words, (embeddings, normaliser, probabilities) = vocabulary(), self._cells
        if name in words.index:
            return np.asarray(probabilities[[words.index[member] for member in words.members(name)]].sum(axis=0))
        return np.asarray(1 / (1 + np.exp((normaliser - self.name_logits(embeddings, [name])[:, 0]).clip(max=60))))

    def peak(self, name: str) -> float:
        if name not in self._peaks:
            self._peaks[name] = float(self.heat(name).max())
        return self._peaks[name]


@lru_cache(maxsize=8)
def _view(path: ImageFile, version: object) -> View:
    return View(path, calibration())


def view_of(path: ImageFile) -> View:
    """The recent photographs stay in memory until their files change."""
    try:
        return _view(path, file_stamp(path))
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from error
