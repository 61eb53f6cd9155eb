"""The Job type."""

from dataclasses import dataclass
from os import PathLike

from scenelogic.errors import ScenelogicError
from scenelogic.mapper.words import check_question
from scenelogic.scenes.entry import Entry
from scenelogic.scenes.scene import Scene

FilePath = str | PathLike[str]


@dataclass(frozen=True, slots=True)
class Job:
    """One question, in English or as a token sequence, about one source."""

    source: FilePath | Scene | Entry
    question: str | None = None
    scene: str | int | None = None
    graph: str | None = None


def check_job(job: Job) -> None:
    if (job.question is None) == (job.graph is None):
        raise ScenelogicError("Give either a question or a graph." + " Not both." * (job.graph is not None))
    if job.question is not None:
        check_question(job.question)
