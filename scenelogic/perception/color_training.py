"""Fit the colour model on GQA scene graphs, and measure it on photographs that each fit did not see."""

import gzip
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import click
import msgspec
import numpy as np

from scenelogic.errors import ScenelogicError, SourceError, needs_extra
from scenelogic.perception.color import color_words
from scenelogic.perception.color_model import MIN_SCORE, ColorModel, Numbers, box_features, lab_pixels
from scenelogic.perception.images import read_picture

FOLDS = 5
# A class with fewer coloured instances than this gets no counts.
MIN_INSTANCES = 20
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Region(msgspec.Struct):
    name: str
    attributes: list[str]
    x: int
    y: int
    w: int
    h: int

    def colors(self) -> list[int]:
        return [index for index, words in enumerate(color_words().colors.values()) if set(words) & set(self.attributes)]


class Graph(msgspec.Struct):
    objects: dict[str, Region]


class Example(msgspec.Struct):
    region: Region
    features: Numbers
    fold: int


def read_graphs(path: Path) -> dict[str, Graph]:
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return msgspec.json.decode(content, type=dict[str, Graph])
    except (OSError, EOFError, msgspec.DecodeError) as error:
        raise SourceError(f"{path} cannot be read as GQA scene graphs: {error}") from error


def read_examples(graphs: dict[str, Graph], images: Path) -> list[Example]:
    """Every object with a colour in the colour photographs at hand. Those of one photograph share a fold."""
    examples = []
    for number, (name, graph) in enumerate(graphs.items()):
        path = images / f"{name}.jpg"
        if path.exists() and not (picture := read_picture(path)).is_monochrome():
            lab = lab_pixels(picture)
            examples += [
                Example(item, box_features(lab, (item.x, item.y, item.w, item.h), picture.size), number % FOLDS)
                for item in graph.objects.values()
                if item.colors()
            ]
    return examples


def count_colors(graphs: dict[str, Graph]) -> dict[str, list[int]]:
    counts: dict[str, list[int]] = {}
    for region in (region for graph in graphs.values() for region in graph.objects.values()):
        for color in region.colors():
            counts.setdefault(region.name, [0] * len(color_words().colors))[color] += 1
    return {name: row for name, row in sorted(counts.items()) if sum(row) >= MIN_INSTANCES}


def fit(examples: Sequence[Example], counts: dict[str, list[int]]) -> ColorModel:
    with needs_extra("train", "Fitting the colour model"):
        from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped, import-not-found, unused-ignore]

    pairs = [(example.features, color) for example in examples for color in example.region.colors()]
    if len({color for _, color in pairs}) < 3:
        raise SourceError("Too few coloured objects. The photographs must be named after their graphs: ID.jpg.")
    regression = LogisticRegression(C=3, max_iter=1000).fit(*zip(*pairs, strict=True))
    # A colour with no example is never chosen.
    weights = np.zeros((len(color_words().colors), regression.n_features_in_))
    biases = np.full(len(weights), -20.0)
    weights[regression.classes_], biases[regression.classes_] = regression.coef_, regression.intercept_
    return ColorModel(weights.round(3).tolist(), biases.round(3).tolist(), counts)


def cross_validate(examples: Sequence[Example], counts: dict[str, list[int]]) -> list[tuple[Region, bool, float]]:
    """Each region, whether a model fitted on the other folds names one of its colours, and with what score."""
    models = [fit([example for example in examples if example.fold != fold], counts) for fold in range(FOLDS)]
    verdicts = [(item.region, *models[item.fold].judge(item.features, item.region.name)) for item in examples]
    return [(region, color in region.colors(), score) for region, color, score in verdicts]


@click.command()
@click.argument("graphs", type=FILE)
@click.argument("images", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("other_graphs", type=FILE)
@click.argument("out", type=click.File("wb"))
def main(graphs: Path, images: Path, other_graphs: Path, out: BinaryIO) -> None:
    """Fit on GRAPHS and their IMAGES, count each class's colours in OTHER_GRAPHS, and write the model to OUT."""
    try:
        examples, counts = read_examples(read_graphs(graphs), images), count_colors(read_graphs(other_graphs))
        sure = [right for _, right, score in cross_validate(examples, counts) if score >= MIN_SCORE]
        out.write(msgspec.json.encode(fit(examples, counts)) + b"\n")
    except ScenelogicError as error:
        raise click.UsageError(str(error)) from error
    click.echo(f"Held out: {len(sure)} of {len(examples)} objects get a colour, and {sum(sure)} of those are right.")


if __name__ == "__main__":
    main()
