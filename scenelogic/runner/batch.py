"""Read a file of jobs as a stream, and answer them in order."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Protocol

import msgspec

from scenelogic.errors import ScenelogicError, SourceError
from scenelogic.files import decoding, opened
from scenelogic.pipeline import Job
from scenelogic.result import Result

MAX_LINE_BYTES = 1024**2
_CHUNK = 512


class Answerer(Protocol):
    """The logic engine, or the baseline."""

    def answer(
        self, jobs: Sequence[Job], *, guess: bool = False, full: bool = False
    ) -> list[Result | ScenelogicError]: ...


class _Line(msgspec.Struct):
    source: str
    question: str | None = None
    scene: str | int | None = None
    graph: str | None = None


def read_jobs(path: Path) -> Iterator[Job | ScenelogicError]:
    """A job, or what is wrong with it, for each line that is not blank."""
    with opened(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES), b""), 1):
            if number == 1 and b"\0" in line:
                raise SourceError(f"{path} is not UTF-8 text. Save it as UTF-8, with one JSON object on each line.")
            if len(line) == MAX_LINE_BYTES:
                while line and not line.endswith(b"\n"):
                    line = stream.readline(MAX_LINE_BYTES)
                yield SourceError(f"{path}:{number}: the line is longer than the limit of {MAX_LINE_BYTES >> 20} MiB.")
            elif line := line.removeprefix(codecs.BOM_UTF8).strip():
                try:
                    with decoding(f"{path}:{number}"):
                        job = msgspec.json.decode(line, type=_Line, strict=False)
                    yield Job(path.parent / job.source, job.question, job.scene, job.graph)
                except SourceError as error:
                    yield error


def run_jobs(engine: Answerer, jobs: Iterable[Job | ScenelogicError], *, guess: bool, full: bool) -> Iterator[Result]:
    """A bad job gets the status "error", and the rest go on."""
    pending = iter(jobs)
    while chunk := list(islice(pending, _CHUNK)):
        ends = iter(engine.answer([job for job in chunk if isinstance(job, Job)], guess=guess, full=full))
        for job in chunk:
            end = next(ends) if isinstance(job, Job) else job
            yield end if isinstance(end, Result) else Result("error", None, None, (), str(end))
