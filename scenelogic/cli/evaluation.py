"""The command that measures an engine on a benchmark."""

from pathlib import Path
from typing import Any

import click

import scenelogic
from scenelogic.cli.group import cli
from scenelogic.cli.options import PATH, engine_options, guess_model_option, json_option
from scenelogic.result import json_line


@cli.command("eval")
@click.argument("benchmark", type=click.Choice(["clevr", "gqa", "vqa"]))
@click.option("--questions", type=PATH, required=True, help="An official question file.")
@click.option("--annotations", type=PATH, help="VQA's file of answers; by default the one named like --questions.")
@click.option("--scenes", type=PATH, help="Answer from this scene file.")
@click.option("--images", type=PATH, metavar="DIR", help="Answer from these images, or complete --scenes from them.")
@click.option("--gold-programs", is_flag=True, help="Use the benchmark's programs, not the English text.")
@engine_options
@guess_model_option
@json_option
def evaluate(
    benchmark: str,
    questions: Path,
    annotations: Path | None,
    scenes: Path | None,
    images: Path | None,
    gold_programs: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure accuracy on a benchmark."""
    from scenelogic.evaluation.benchmark import Benchmark, evaluate

    engine = scenelogic.Engine(images=images, **options)
    report = evaluate(Benchmark(benchmark, questions, scenes, images, gold_programs, annotations), engine)
    click.echo(json_line(report) if as_json else report.table())
