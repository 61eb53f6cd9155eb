"""The command line: options and printing. Each command imports what it needs, to start quickly."""

import atexit
import gc
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

import scenelogic
from scenelogic.errors import NotUnderstood, ScenelogicError, needs_extra
from scenelogic.result import json_line

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)
NO_ANSWER, BAD_INPUT = 1, 2

rules_option = click.option(
    "--rules", type=PATH, multiple=True, help="A .lp file or a folder of them. May be repeated."
)
mapper_option = click.option("--mapper", type=PATH, metavar="DIR", help="A retrained mapper.")
perception_option = click.option(
    "--perception",
    type=PATH,
    metavar="DIR",
    help="A retrained render network, or 'photo' or 'clevr' to say what the image is.",
)
detector_option = click.option(
    "--detector", metavar="NAME", help="A Hugging Face detector or its folder, or a file of Mask R-CNN weights."
)
detector_score_option = click.option(
    "--detector-score", type=click.FloatRange(0, 1, min_open=True), help="The least score of --detector's instances."
)
estimator_option = click.option(
    "--estimator",
    "estimators",
    multiple=True,
    metavar="NAME",
    help="module:name, an entry point, or a file from 'train property'. May be repeated.",
)
images_option = click.option(
    "--images", type=PATH, metavar="DIR", help="The images of an annotation file, for the attributes that it lacks."
)
guess_model_option = click.option(
    "--guess-model",
    metavar="NAME",
    help="A vision-language model to supply the guesses on images, such as HuggingFaceTB/SmolVLM-256M-Instruct.",
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=10.0,
    show_default=True,
    metavar="SECONDS",
    help="The time limit for solving.",
)
knowledge_option = click.option(
    "--knowledge", type=PATH, metavar="FILE", help="A commonsense store other than the default."
)
scene_option = click.option("--scene", metavar="ID", help="One scene of a file that has many, by id or image name.")
graph_option = click.option("--graph", metavar="TOKENS", help="A token sequence, in place of the question.")
guess_option = click.option("--guess", is_flag=True, help="Give a best guess, marked as one, where there is no answer.")
full_option = click.option("--full", is_flag=True, help="Answer in a sentence, and say why a search failed.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def perception_options(command: F) -> F:
    return perception_option(detector_option(detector_score_option(estimator_option(command))))


def engine_options(command: F) -> F:
    return rules_option(mapper_option(perception_options(timeout_option(knowledge_option(command)))))


def question_arguments(command: F) -> F:
    question = click.argument("question", required=False)
    return click.argument("source", type=PATH)(
        question(graph_option(scene_option(images_option(engine_options(command)))))
    )


def note(text: str) -> None:
    click.echo(text, err=True)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except NotUnderstood as error:
            note(f"not_understood: {error}")
            sys.exit(NO_ANSWER)
        except ScenelogicError as error:
            if ctx.meta.get("json"):
                click.echo(scenelogic.Result("error", None, None, (), str(error)).to_json())
            note(str(error))
            sys.exit(BAD_INPUT)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="scenelogic")
def cli() -> None:
    """Answer English questions about images by logic.

    SOURCE is an image or an annotation file. The exit status is 0 with an answer, 1 without one, 2 for bad input.
    """


@cli.command()
@question_arguments
@guess_option
@guess_model_option
@full_option
@click.option("--why", is_flag=True, help="Print the derivation, down to the source's facts.")
@click.option("--why-not", metavar="ANSWER", help="Print the smallest change to the scene that would give this answer.")
@click.option("--draw", type=PATH, metavar="FILE", help="Write a picture with each node's objects marked.")
@click.option("--html", type=PATH, metavar="FILE", help="Write a page with picture, graph, derivation and program.")
@json_option
def ask(as_json: bool, why: bool, why_not: str | None, draw: Path | None, html: Path | None, **arguments: Any) -> None:
    """Answer a question about SOURCE. The explanation goes to stderr."""
    click.get_current_context().meta["json"] = as_json
    inspection = scenelogic.inspect(**arguments)
    result = inspection.result
    details: dict[str, list[str] | None] = {"why": inspection.why_lines()} if why else {}
    if why_not is not None and result.graph:
        edited = inspection.why_not(why_not)
        details["why_not"] = list(edited.changes) if edited else None
    if draw:
        inspection.save_picture(draw)
    if html:
        inspection.save_html(html)
    if as_json:
        click.echo(result.to_json(**details))
    else:
        print_result(result)
        for line in details.get("why") or ():
            click.echo(line)
        if "why_not" in details:
            print_changes(str(why_not), details["why_not"])
    sys.exit(NO_ANSWER if result.answer is None else 0)


def print_result(result: "scenelogic.Result") -> None:
    if result.answer is None:
        click.echo(f"{result.status}: {result.explanation}")
    else:
        click.echo((result.full_answer or result.answer) + " (guessed)" * (result.status == "guessed"))
        note(result.explanation)


def print_changes(answer: str, changes: Sequence[str] | None) -> None:
    if changes:
        click.echo("\n  ".join([f"The answer would be {answer} after this change:", *changes]))
    else:
        click.echo(
            f"No change to the scene was found that gives {answer}." if changes is None else "That is the answer."
        )


@cli.command()
@question_arguments
@json_option
def locate(question: str | None, as_json: bool, **arguments: Any) -> None:
    """Print the objects that a description refers to: id, name and box, between tabs."""
    click.get_current_context().meta["json"] = as_json
    result = scenelogic.locate(description=question, **arguments)
    if as_json:
        click.echo(result.to_json())
    else:
        for item in result.objects:
            click.echo(f"{item.id}\t{item.name}\t{' '.join(map(str, item.box or ()))}".rstrip())
        note(result.explanation if result.answer else f"{result.status}: {result.explanation}")
    sys.exit(NO_ANSWER if result.answer is None else 0)


@cli.command()
@click.argument("source", type=PATH)
@scene_option
@images_option
@engine_options
@guess_option
@full_option
def shell(source: Path, scene: str | None, guess: bool, full: bool, **options: Any) -> None:
    """Ask one question after another. Follow-ups may say "it" and "them", and changed rule files are reloaded.

    After a question, :why, :why-not ANSWER and :program look into it. :quit or Ctrl-D leaves.
    """
    from scenelogic.shell import Conversation, prompts

    conversation = Conversation(source, scene, list(options["rules"]), lambda: scenelogic.Engine(**options))
    last = None
    for line in prompts():
        command, _, argument = line.partition(" ")
        try:
            if conversation.reload():
                note("Reloaded the rules.")
            if not command.startswith(":"):
                print_result((last := conversation.ask(line, guess=guess, full=full)).result)
            elif last and command == ":why":
                click.echo("\n".join(last.why_lines()))
            elif last and command == ":why-not":
                edited = last.why_not(argument)
                print_changes(argument, edited.changes if edited else None)
            elif last and command == ":program":
                click.echo(last.program())
            else:
                note("Ask a question; then :why, :why-not ANSWER or :program. :quit leaves.")
        except ScenelogicError as error:
            note(str(error))


@cli.command()
@click.argument("source", type=PATH, required=False)
@scene_option
@rules_option
@images_option
@perception_options
@json_option
def vocabulary(as_json: bool, **arguments: Any) -> None:
    """List the words that can be asked of SOURCE, or without one the whole everyday vocabulary."""
    words = scenelogic.vocabulary(**arguments)
    click.echo(json_line(words) if as_json else "\n".join(words.lines()))


@cli.group()
def rules() -> None:
    """Check and list rule files."""


@rules.command("check")
@click.argument("file", type=PATH)
@click.argument("source", type=PATH, required=False)
@scene_option
@rules_option
@images_option
@perception_options
def check_rules(file: Path, rules: tuple[Path, ...], **arguments: Any) -> None:
    """Report the faults in a rule file or folder, and the labels that SOURCE does not cover."""
    click.echo("\n".join(scenelogic.check_rules(rules=[file, *rules], **arguments)) or f"{file}: no faults.")


@rules.command("list")
@rules_option
def list_rules(rules: tuple[Path, ...]) -> None:
    """List your rule files in the order of loading, then the engine's own with their topics."""
    from scenelogic.reasoner.program import built_in_rules

    for path in scenelogic.Engine(rules).rule_set("everyday").files:
        click.echo(f"{path}\tyours")
    for path, topic in built_in_rules().items():
        click.echo(f"{path}\t{topic}")


@cli.group()
def knowledge() -> None:
    """Commonsense from ConceptNet."""


@knowledge.command("import")
@click.argument("dump", type=PATH)
@knowledge_option
def import_knowledge(**arguments: Any) -> None:
    """Add the English triples of ConceptNet's assertions file, plain or gzipped, to the store."""
    click.echo(f"The store holds {scenelogic.import_knowledge(**arguments):,} triples.")


@knowledge.command("query")
@click.argument("subject")
@click.argument("relation")
@click.argument("object")
@knowledge_option
def query_knowledge(**arguments: Any) -> None:
    """Give two parts of a triple and '?' for the third: horse IsA '?'"""
    found = scenelogic.query_knowledge(**arguments)
    click.echo("".join(f"{value}\n" for value in found), nl=False)
    sys.exit(0 if found else NO_ANSWER)


@cli.command()
@click.argument("question")
@rules_option
@mapper_option
@json_option
def parse(as_json: bool, **arguments: Any) -> None:
    """Show a question's token sequence, and how it reads."""
    reading = scenelogic.parse(**arguments)
    if as_json:
        click.echo(json_line(reading))
    elif reading.graph:
        click.echo(f"{reading.graph}\nRead as: {reading.explanation}")
    else:
        click.echo(f"not_understood: {reading.explanation}")
    sys.exit(0 if reading.graph else NO_ANSWER)


@cli.command()
@question_arguments
def program(**arguments: Any) -> None:
    """Print the program that answers a question, complete for stock clingo."""
    click.echo(scenelogic.program(**arguments), nl=False)


@cli.command()
@click.argument("source", type=PATH)
@scene_option
@rules_option
@images_option
@perception_options
@json_option
def perceive(source: Path, scene: str | None, as_json: bool, **options: Any) -> None:
    """Print the facts of a scene. The JSON is itself a SOURCE."""
    facts = scenelogic.Engine(**options).perceive(source, scene)
    click.echo(scenelogic.scene_json(facts.scene) if as_json else "\n".join(facts.lines))


@cli.command()
@click.argument("jobs", type=PATH)
@images_option
@engine_options
@guess_option
@guess_model_option
@full_option
def batch(**arguments: Any) -> None:
    """Answer a JSONL file of jobs, with one result line each.

    A job is {"source": PATH, "scene": ID, "question": TEXT}. The exit status is 0 if the file could be read, whatever
    each job's status.
    """
    for result in scenelogic.batch(**arguments):
        click.echo(result.to_json())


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


def main() -> None:
    # Programs and JSON are UTF-8 whatever the terminal's locale.
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # Importing makes many objects that live to the end, and searching them for garbage is a tenth of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    cli(prog_name="scenelogic")
