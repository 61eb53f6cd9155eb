"""The functions under the commands.

>>> from scenelogic import Attribute, Scene, SceneObject
>>> scene = Scene("desk", (SceneObject("a", "mug", (Attribute("red"),)), SceneObject("b", "laptop")))
>>> ask(scene, "What color is the mug?").answer
'red'
>>> ask(scene, "What color is the laptop?").status
'unknown_concept'
"""

from collections.abc import Generator, Iterable
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from scenelogic.errors import NotUnderstood, ScenelogicError
from scenelogic.job import FilePath, Job
from scenelogic.perception import Estimator
from scenelogic.pipeline import Engine
from scenelogic.result import Reading, Result
from scenelogic.runner.batch import Answerer, read_jobs, run_jobs
from scenelogic.runner.work import Run
from scenelogic.scenes.labelling import Labelling
from scenelogic.scenes.scene import Scene

if TYPE_CHECKING:
    from scenelogic.inspection import Inspection
    from scenelogic.reasoner.vocabulary import Vocabulary

_BASELINE_OPTIONS = ("images", "timeout", "labels", "min_score", "missing_labels")


class Options(TypedDict, total=False):
    """The arguments of `Engine`, which every function takes."""

    rules: FilePath | Iterable[FilePath]
    mapper: FilePath | None
    perception: FilePath | None
    timeout: float
    knowledge: FilePath | None
    detector: FilePath | None
    detector_score: float | None
    estimators: Iterable[str | Path | Estimator]
    images: FilePath | None
    guess_model: FilePath | None
    labels: FilePath | None
    min_score: float
    missing_labels: Literal["undecided", "empty"]


class RunOptions(Options, total=False):
    """Those of a long run too. `workers` is the command line's --jobs."""

    workers: int | None
    cluster: str | None
    resume: FilePath | None
    progress: bool


def split_options(options: RunOptions) -> tuple[Run, Any]:
    """How to run, and the arguments of `Engine`."""
    given: dict[str, Any] = dict(options)
    return Run(**{field.name: given.pop(field.name) for field in fields(Run) if field.name in given}), given


def open_engine(
    engine: Literal["logic", "cegat"] = "logic", checkpoint: FilePath | None = None, **options: Unpack[Options]
) -> Answerer:
    """An `Engine`, or the CE-GAT baseline with a folder from `train cegat`. Both have `answer(jobs)`."""
    if (engine == "cegat") != (checkpoint is not None):
        raise ScenelogicError("--engine cegat and --checkpoint go together. 'scenelogic train cegat' makes one.")
    if checkpoint is None:
        return Engine(**options)
    if unused := [name for name, value in options.items() if value and name not in _BASELINE_OPTIONS]:
        raise ScenelogicError(
            f"CE-GAT cannot use --{unused[0].replace('_', '-')}. Leave it out, or use --engine logic."
        )
    from scenelogic.baseline.engine import BaselineEngine

    images, labels = (Path(path) if path else None for path in (options.get("images"), options.get("labels")))
    labelling = Labelling(labels, options.get("min_score", 0.5), options.get("missing_labels", "undecided"))
    return BaselineEngine(Path(checkpoint), images=images, labelling=labelling)


def ask(
    source: FilePath | Scene,
    question: str | None = None,
    *,
    graph: str | None = None,
    scene: str | int | None = None,
    guess: bool = False,
    full: bool = False,
    engine: Literal["logic", "cegat"] = "logic",
    checkpoint: FilePath | None = None,
    **options: Unpack[Options],
) -> Result:
    """Answer a question, or a token sequence, about an image or annotations. Bad input raises a ScenelogicError."""
    return open_engine(engine, checkpoint, **options).ask(Job(source, question, scene, graph), guess=guess, full=full)


def inspect(
    source: FilePath | Scene,
    question: str | None = None,
    *,
    graph: str | None = None,
    scene: str | int | None = None,
    guess: bool = False,
    full: bool = False,
    **options: Unpack[Options],
) -> "Inspection":
    """As `ask`, but the result comes with `why()`, `why_not(answer)`, `picture()` and `html()`."""
    from scenelogic.inspection import Inspection

    engine, job = Engine(**options), Job(source, question, scene, graph)
    return Inspection(engine, job, engine.ask(job, guess=guess, full=full))


def locate(
    source: FilePath | Scene,
    description: str | None = None,
    *,
    graph: str | None = None,
    scene: str | int | None = None,
    **options: Unpack[Options],
) -> Result:
    """The objects of a referring expression, in `objects`. The answer lists their ids."""
    from scenelogic import inspection

    return inspection.locate(Engine(**options), Job(source, description, scene, graph))


def vocabulary(
    source: FilePath | Scene | None = None, *, scene: str | int | None = None, **options: Unpack[Options]
) -> "Vocabulary":
    """The words that can be asked of a source, or without one the everyday vocabulary, with those of the rules."""
    from scenelogic.reasoner.vocabulary import vocabulary

    engine = Engine(**options)
    facts = None if source is None else engine.perceive(source, scene)
    return vocabulary(facts.rules if facts else engine.rule_set("everyday"), facts, engine.timeout)


def check_rules(
    source: FilePath | Scene | None = None, *, scene: str | int | None = None, **options: Unpack[Options]
) -> list[str]:
    """Raise a ScenelogicError for faults in `rules`. With a source, list the labels that it does not cover."""
    from scenelogic.reasoner.vocabulary import uncovered_labels

    engine = Engine(**options)
    return [] if source is None else uncovered_labels(engine.perceive(source, scene), engine.timeout)


def import_knowledge(dump: FilePath, *, knowledge: FilePath | None = None) -> int:
    """Add ConceptNet's dump to the commonsense store, and give the number of triples that it then holds."""
    from scenelogic.knowledge.store import import_triples, store_path

    return import_triples(Path(dump), store_path(knowledge))


def query_knowledge(subject: str, relation: str, object: str, *, knowledge: FilePath | None = None) -> list[str]:
    """The values of the one part of the triple that is "?"."""
    from scenelogic.knowledge.commonsense import query
    from scenelogic.knowledge.store import store_path

    return query(subject, relation, object, store_path(knowledge))


def parse(question: str, **options: Unpack[Options]) -> Reading:
    """The token sequence of a question, and how it reads.

    >>> parse("Where is the green frog?").graph
    '<NewNode> 1 frog <p> green <F> location'
    """
    return Engine(**options).parse(question)


def program(
    source: FilePath | Scene,
    question: str | None = None,
    *,
    graph: str | None = None,
    scene: str | int | None = None,
    **options: Unpack[Options],
) -> str:
    """The program that `ask` solves, complete for stock clingo. A question with no graph raises NotUnderstood."""
    text = Engine(**options).program(Job(source, question, scene, graph))
    if isinstance(text, Result):
        raise NotUnderstood(text.explanation)
    return text


def perceive(source: FilePath, *, scene: str | int | None = None, **options: Unpack[Options]) -> Scene:
    """What a source says about one scene. The result can stand in for the source."""
    return Engine(**options).perceive(source, scene).scene


def batch(
    jobs: FilePath | Iterable[Job],
    *,
    guess: bool = False,
    full: bool = False,
    engine: Literal["logic", "cegat"] = "logic",
    checkpoint: FilePath | None = None,
    **options: Unpack[RunOptions],
) -> Generator[Result, None, None]:
    """Answer a JSONL file of jobs, or Job objects, as a stream and in order. A bad job gets the status "error"."""
    run, engine_options = split_options(options)
    stream = read_jobs(Path(jobs)) if isinstance(jobs, str | PathLike) else jobs
    return run_jobs(open_engine(engine, checkpoint, **engine_options), stream, guess=guess, full=full, run=run)
