"""The commands that train models."""

from pathlib import Path
from typing import Any

import click

from scenelogic.cli.group import cli
from scenelogic.cli.options import PATH, note
from scenelogic.errors import needs_extra


@cli.group()
def train() -> None:
    """Train a model. Run again with the same --out, training resumes."""


@train.command("mapper")
@click.option("--data", type=PATH, required=True, metavar="DIR", help="The folder with clevr/, gqa/ and coco/.")
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Where to write the model, for --mapper.")
@click.option("--vocabulary", type=click.Choice(["none", "min", "extended", "vg"]), default="vg", show_default=True)
@click.option("--questions", type=click.Choice(["basic", "enhanced"]), default="enhanced", show_default=True)
@click.option(
    "--steps", type=click.IntRange(1), help="How many batches to train on; by default as for the shipped model."
)
@click.option(
    "--batch", type=click.IntRange(1), help="Questions in a batch; by default 1,024 on a GPU and 32 on a CPU."
)
@click.option(
    "--minutes", type=click.FloatRange(0, min_open=True), help="End sooner, fitting the schedule to this time."
)
@click.option("--seed", type=int, default=0, show_default=True)
def train_mapper(data: Path, out: Path, **recipe: Any) -> None:
    """Train the model that turns questions into graphs."""
    from scenelogic.mapper.training.mixture import Recipe
    from scenelogic.mapper.training.train import train_mapper

    train_mapper(data, out, Recipe(**{name: value for name, value in recipe.items() if value is not None}))
    note(f"Use it with --mapper {out}")


@train.command("perception")
@click.option("--images", type=PATH, multiple=True, required=True, help="A folder of renders. May be repeated.")
@click.option("--scenes", type=PATH, multiple=True, required=True, help="A CLEVR scene file. May be repeated.")
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Where to write the network, for --perception.")
@click.option("--steps", type=click.IntRange(1), default=11_000, show_default=True)
@click.option("--batch", "batch_size", type=click.IntRange(1), default=64, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
def train_perception(out: Path, **arguments: Any) -> None:
    """Train the network that sees CLEVR renders."""
    with needs_extra("train", "Training"):
        from scenelogic.perception.training import train
    train(out=out, **arguments)
    note(f"Use it with --perception {out}")


@train.command("property")
@click.argument("crops", type=PATH)
@click.option("--type", "type_", required=True, metavar="NAME", help="What the values are of, such as ripeness.")
@click.option("--out", type=PATH, required=True, metavar="FILE", help="The .json file to write, for --estimator.")
def train_property(crops: Path, type_: str, out: Path) -> None:
    """Train a property classifier. CROPS has a folder of images for each value."""
    from scenelogic.perception.classifier_training import train_classifier

    click.echo(f"Right on held-out crops: {train_classifier(crops, type_, out):.1%}")
    note(f"Use it with --estimator {out}")
