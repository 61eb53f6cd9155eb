"""GQA scene graphs in canonical words, as the fitting reads them."""

from dataclasses import dataclass
from pathlib import Path

from scenelogic.errors import SourceError
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.regions.boxes import Edges, edges_of
from scenelogic.scenes.reader import read_scene_file


@dataclass(frozen=True, slots=True)
class Annotated:
    name: str
    edges: Edges
    values: frozenset[str]


@dataclass(frozen=True, slots=True)
class Graph:
    id: str
    objects: list[Annotated]
    relations: list[tuple[int, str, int]]


def read_graphs(path: Path) -> list[Graph]:
    words, file, graphs = lexicon(), read_scene_file(path), []
    for scene in map(file.scene, file.records):
        objects = []
        for item in scene.objects:
            if not (item.box and scene.size):
                raise SourceError(f"{path}, scene {scene.id}: the fitting needs the image's size and every box.")
            values = frozenset(words.value(attribute.value) for attribute in item.attributes)
            objects.append(Annotated(words.noun(item.name), edges_of(item.box, scene.size), values))
        relations = [(edge.subject, words.relation(edge.name), edge.object) for edge in scene.relations]
        graphs.append(Graph(scene.id, objects, relations))
    return graphs
