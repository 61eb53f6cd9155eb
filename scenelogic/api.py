"""The functions under the commands.

>>> from scenelogic import Attribute, Scene, SceneObject
>>> scene = Scene("desk", (SceneObject("a", "mug", (Attribute("red"),)), SceneObject("b", "laptop")))
>>> ask(scene, "What color is the mug?").answer
'red'
>>> ask(scene, "What color is the laptop?").status
'unknown_concept'
"""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack

from scenelogic.errors import NotUnderstood
from scenelogic.perception import Estimator
from scenelogic.pipeline import Engine, FilePath, Job
from scenelogic.result import Reading, Result
from scenelogic.runner.batch import read_jobs, run_jobs
from scenelogic.scenes.scene import Scene


class Options(TypedDict, total=False):
    """The arguments of `Engine`, which every function takes."""

    rules: FilePath | Iterable[FilePath]
    mapper: FilePath | None
    perception: FilePath | None
    timeout: float
    detector: FilePath | None
    detector_score: float | None
    estimators: Iterable[str | Path | Estimator]
    images: FilePath | None
    guess_model: FilePath | None


def ask(
    source: FilePath | Scene,
    question: str | None = None,
    *,
    graph: str | None = None,
    scene: str | int | None = None,
    guess: bool = False,
    full: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Answer a question, or a token sequence, about an image or annotations. Bad input raises a ScenelogicError."""
    return Engine(**options).ask(Job(source, question, scene, graph), guess=guess, full=full)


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
    jobs: FilePath | Iterable[Job], *, guess: bool = False, full: bool = False, **options: Unpack[Options]
) -> Iterator[Result]:
    """Answer a JSONL file of jobs, or Job objects, as a stream and in order. A bad job gets the status "error"."""
    stream = read_jobs(Path(jobs)) if isinstance(jobs, str | PathLike) else jobs
    return run_jobs(Engine(**options), stream, guess=guess, full=full)
