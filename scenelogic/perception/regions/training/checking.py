"""Write checks.json: the weights of the second opinions on detections and on heads, and of tests for values.

python -m scenelogic.perception.regions.training.checking PICTURED_GRAPHS FOLDER...
"""

import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from tqdm import tqdm

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.arrays import Floats
from scenelogic.perception.logistic import fit_logistic, held_out
from scenelogic.perception.regions.boxes import Edges
from scenelogic.perception.regions.calibration import sigmoid
from scenelogic.perception.regions.crops import crop_features, crop_part
from scenelogic.perception.regions.detections import checked_features, score_features
from scenelogic.perception.regions.properties import USUAL, tested_features, weights_name
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.training.graphs import Graph, read_graphs
from scenelogic.perception.regions.view import view_of
from scenelogic.perception.regions.vocabulary import values_of, vocabulary
from scenelogic.perception.regions.words import DATA, holding_values
from scenelogic.perception.regions.worn import crown_of, head_of, worn_features
from scenelogic.scenes.scene import UNTYPED

_LABELS = Path(__file__).parent / "data" / "checked_boxes.tsv"
_PENALTY, _TESTS = 0.3, 8


class _Example(NamedTuple):
    features: list[float]
    truth: float
    image: str
    edges: Edges
    name: str


def _fitted(part: str, examples: list[_Example]) -> list[float]:
    """The weights. Also prints a row of the table."""
    rows, truths, images, *_ = zip(*examples, strict=True)
    is_clear = np.array(truths) != 0.5
    right = ((held_out(rows, truths, _PENALTY, images) > 0.5) == truths)[is_clear]
    click.echo(f"| {part} | {len(right)} | {right.mean():.0%} |")
    return list(fit_logistic(rows, truths, _PENALTY).round(2).tolist())


def _tested_weights(graphs: list[Graph], files: dict[str, Path]) -> dict[str, list[float]]:
    """Each annotated object is tested for values of its types, the common ones more often."""
    random = np.random.default_rng(0)
    examples: dict[str, list[tuple[Floats, bool]]] = defaultdict(list)
    for graph in (graph for graph in graphs if f"{graph.id}.jpg" in files):
        for item in graph.objects:
            region = Region(view_of(files[f"{graph.id}.jpg"]), item.name, item.edges)
            for type_ in sorted({type_ for value in item.values for type_ in lexicon().types(value)} - {UNTYPED}):
                if weights_name(type_) == "activity" or item.values.isdisjoint(values := values_of(type_)):
                    continue
                odds = vocabulary().value_shares(item.name, type_, values)[1] ** 0.7
                for value in random.choice(values, _TESTS, p=odds / odds.sum()).tolist():
                    if (features := tested_features(region, type_, value)) is not None:
                        holds = not item.values.isdisjoint(holding_values(value, values))
                        examples[weights_name(type_)].append((features, holds))
    weights = {}
    for name, some in sorted(examples.items()):
        rows, truths = np.array([features for features, _ in some]), [holds for _, holds in some]
        weights[name] = fit_logistic(rows[:, :-1], truths, _PENALTY, USUAL * rows[:, -1]).round(2).tolist()
    return weights


@click.command()
@click.argument("pictured_graphs", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(pictured_graphs: Path, folders: tuple[Path, ...]) -> None:
    """Fit on GQA scene graphs and on the labelled boxes, whose photographs are in the FOLDERS."""
    files = {path.name: path for folder in folders for path in folder.iterdir()}
    examples: dict[str, list[_Example]] = defaultdict(list)
    for line in _LABELS.read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        image, box, score, labels = line.split("\t")
        if image not in files:
            raise click.UsageError(f"{image} is in none of the folders. docs/photographs.md lists the photographs.")
        view, (left, top, right, bottom) = view_of(files[image]), map(float, box.split())
        for name, truth in (label.split("=") for label in labels.split(",")):
            edges, name = (left, top, right, bottom), lexicon().noun(name)
            if score:
                found = {"score": score_features(float(score))}
                found["checked"] = checked_features(view, edges, name, float(score))
            else:
                found = {"worn": worn_features(view, head_of(edges, view.picture.size), name).tolist()}
            place = edges if score else crown_of(head_of(edges, view.picture.size))
            for part, features in found.items():
                examples[part].append(_Example(features, float(truth), image, place, name))
    weights = _tested_weights(read_graphs(pictured_graphs), files)
    click.echo("| Part | Examples | Right, held out |\n|---|---|---|")
    weights |= {part: _fitted(part, some) for part, some in examples.items()}
    for part in ("checked", "worn"):
        for example in tqdm(examples[part], disable=None):
            probability = sigmoid(float(np.dot(example.features, weights[part])))
            features = crop_features(view_of(files[example.image]), example.edges, example.name, probability)
            examples[crop_part(example.name)].append(example._replace(features=features))
    weights |= {part: _fitted(part, some) for part, some in examples.items() if part not in weights}
    (DATA / "checks.json").write_text(json.dumps(weights) + "\n", "utf-8")


if __name__ == "__main__":
    main()
