"""Write vocabulary.npz: encode the vocabulary's prompts, and count its words in scene graphs."""

import numpy as np
from tqdm import tqdm

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.arrays import floats
from scenelogic.perception.regions.boxes import outline
from scenelogic.perception.regions.training.graphs import Graph
from scenelogic.perception.regions.vocabulary import prompt_vector
from scenelogic.perception.regions.words import DATA, is_visual_class, visual_values

_PSEUDO_COUNT = 2


def write_vocabulary(graphs: list[Graph]) -> None:
    words = lexicon()
    classes = list(filter(is_visual_class, words.visual_classes()))
    values = [(type_, value) for type_ in (*words.attribute_types(), "other") for value in visual_values(type_)]
    rows = {name: row for row, name in enumerate(classes)}
    columns: dict[str, list[int]] = {}
    for column, (_, value) in enumerate(values):
        columns.setdefault(value, []).append(column)

    value_counts = np.zeros((len(classes), len(values)), dtype=np.uint16)
    outlines: list[list[tuple[float, float, float]]] = [[] for _ in classes]
    for item in (item for graph in graphs for item in graph.objects if item.name in rows):
        outlines[rows[item.name]].append(outline(item.edges))
        for value in item.values:
            value_counts[rows[item.name], columns.get(value, [])] += 1
    everything = np.concatenate([found for found in outlines if found])
    # Points on either side of the overall mean pull a rare class towards it.
    anchors = everything.mean(axis=0) + np.outer([-1, 1], everything.std(axis=0))
    padded = [np.vstack([*found, *anchors]) for found in outlines]
    np.savez_compressed(
        DATA / "vocabulary.npz",
        classes=classes,
        class_vectors=np.array([prompt_vector("class", name) for name in tqdm(classes, disable=None)], np.float16),
        class_counts=floats([len(found) + _PSEUDO_COUNT for found in outlines]),
        outlines=floats([(found.mean(axis=0), found.std(axis=0)) for found in padded]),
        values=[f"{type_}:{value}" for type_, value in values],
        value_vectors=np.array([prompt_vector(*value) for value in tqdm(values, disable=None)], np.float16),
        value_counts=value_counts,
    )
