"""Write pairs.npz: train the pair network on the boxes, classes and edges of scene graphs."""

from collections import Counter

import numpy as np
import torch
from numpy.typing import NDArray

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.arrays import Floats, floats
from scenelogic.perception.regions.boxes import NARROWEST
from scenelogic.perception.regions.pairs import ANY_RELATION, pair_geometry
from scenelogic.perception.regions.training.graphs import Graph
from scenelogic.perception.regions.vocabulary import vocabulary
from scenelogic.perception.regions.words import DATA

_LEAST_EDGES = 35
_DIMENSIONS, _HIDDEN = 64, 256
_EPOCHS, _BATCH = 14, 512
# The share of unrelated pairs that is kept, and how far a detection's edges are off, as a share of the box.
_UNRELATED, _JITTER = 0.1, 0.05
# A patch outgrows a small thing and covers only part of a large one. These are the mean and the deviation of how far
# its edges lie outside the true box: a share of the picture, and a share of the box. Measured on 1,270 patches.
_PATCH_GROWTH, _PATCH_DEVIATION = (0.05, -0.13), (0.04, 0.17)
# Noise on the classes keeps the network from learning pairs of words by heart.
_CLASS_NOISE = 0.4
# The shifts put this share of the recorded edges above one half.
_RECALL = 0.85
_SIDES = {"left", "right"}


def _holding(graph: Graph) -> dict[tuple[int, int], set[str]]:
    holding: dict[tuple[int, int], set[str]] = {}
    for subject, relation, object_ in graph.relations:
        for name, flipped in [(relation, False), *lexicon().implied_relations(relation)]:
            holding.setdefault((object_, subject) if flipped else (subject, object_), set()).add(name)
        if relation not in _SIDES:
            holding[subject, object_].add(ANY_RELATION)
    return holding


def _examples(graphs: list[Graph]) -> tuple[list[str], Floats, Floats, Floats]:
    """The relations, and for each pair its edges, its classes' rows and its targets."""
    random, index = np.random.default_rng(0), vocabulary().index
    edges, classes, labels = [], [], []
    for graph in graphs:
        holding = _holding(graph)
        named = [(number, item) for number, item in enumerate(graph.objects) if item.name in index]
        for (subject, first), (object_, second) in ((a, b) for a in named for b in named if a[0] != b[0]):
            names = holding.get((subject, object_), set())
            if names - _SIDES or random.random() < _UNRELATED:
                edges.append((first.edges, second.edges))
                classes.append((index[first.name], index[second.name]))
                labels.append(names)
    counts = Counter(name for names in labels for name in names)
    relations = sorted(name for name, count in counts.items() if count >= _LEAST_EDGES and not name.endswith(" by"))
    targets = floats([[name in names for name in relations] for names in labels])
    return relations, floats(edges), np.array(classes), targets


def _as_seen(edges: Floats, is_patch: NDArray[np.bool_], random: np.random.Generator) -> Floats:
    """True boxes as the detector might give them, or as patches."""
    sides, noise = np.tile(edges[..., 2:] - edges[..., :2], 2), random.standard_normal(edges.shape)
    growth, deviation = (fixed + share * sides for fixed, share in (_PATCH_GROWTH, _PATCH_DEVIATION))
    outwards = np.where(is_patch[..., None], growth + deviation * noise, _JITTER * sides * noise)
    moved = (edges + outwards.clip(-0.45 * sides) * [-1, -1, 1, 1]).clip(0, 1)
    moved[..., 2:] = np.maximum(moved[..., 2:], moved[..., :2] + NARROWEST)
    return floats(moved)


def write_pair_network(graphs: list[Graph]) -> None:
    torch.manual_seed(0)
    random, vectors = np.random.default_rng(0), vocabulary().vectors
    relations, edges, classes, targets = _examples(graphs)
    weighted = vectors * vocabulary().counts[:, None] ** 0.25
    projection = np.linalg.svd(weighted, full_matrices=False)[2][:_DIMENSIONS].T
    projection /= (vectors @ projection).std()
    reduced = (vectors @ projection)[classes]

    def inputs(class_noise: float) -> torch.Tensor:
        is_patch = random.random(classes.shape) < 0.5
        boxes = _as_seen(edges, is_patch, random)
        ends = np.dstack([reduced + class_noise * random.standard_normal(reduced.shape, np.float32), floats(is_patch)])
        return torch.tensor(np.hstack([pair_geometry(boxes[:, 0], boxes[:, 1]), ends.reshape(len(ends), -1)]))

    exact, truth = inputs(0), torch.tensor(targets)
    sizes = (exact.shape[1], _HIDDEN, _HIDDEN, len(relations))
    layers = [torch.nn.Linear(sizes[number], sizes[number + 1]) for number in range(3)]
    layers[2].bias.data = truth.mean(dim=0).logit()
    network = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, _EPOCHS * -(-len(truth) // _BATCH))
    for _ in range(_EPOCHS):
        features = inputs(_CLASS_NOISE)
        for batch in torch.randperm(len(truth)).split(_BATCH):
            optimiser.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(network(features[batch]), truth[batch]).backward()
            optimiser.step()
            schedule.step()

    logits = network(exact).detach().numpy()
    shifts = [-np.quantile(column[held > 0], 1 - _RECALL) for column, held in zip(logits.T, targets.T, strict=True)]
    arrays = {f"weights{number}": layer.weight.detach().T.half().numpy() for number, layer in enumerate(layers)}
    arrays |= {f"biases{number}": layer.bias.detach().numpy() for number, layer in enumerate(layers)}
    np.savez_compressed(
        DATA / "pairs.npz", relations=relations, projection=np.float16(projection), shifts=floats(shifts), **arrays
    )
