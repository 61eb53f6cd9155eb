"""What a long run does with each chunk of jobs, and where."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import msgspec

from scenelogic.errors import ScenelogicError
from scenelogic.job import FilePath, Job
from scenelogic.pipeline import Engine

Record = TypeVar("Record")
Chunk = list[Job | ScenelogicError]


@dataclass(frozen=True, slots=True)
class Run:
    """docs/collections.md describes these."""

    # The number of processes. None suits the machine and the input.
    workers: int | None = None
    cluster: str | None = None
    # The journal of finished work.
    resume: FilePath | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise ScenelogicError(f"--jobs is {self.workers}. Give 1 or more.")


class Work(Protocol[Record]):
    """Travels to the workers, and gives one record for each job."""

    @property
    def record(self) -> type[Record]: ...

    def do(self, engine: Any, jobs: Sequence[Job]) -> list[Record]: ...

    def failed(self, job: Job | None, error: ScenelogicError) -> Record: ...

    def is_failure(self, record: Record) -> bool: ...


def do_chunk(work: Work[Record], engine: object, chunk: Chunk) -> list[Record]:
    records = iter(work.do(engine, [job for job in chunk if isinstance(job, Job)]))
    return [next(records) if isinstance(job, Job) else work.failed(None, job) for job in chunk]


@dataclass(frozen=True, slots=True)
class Order:
    """All that a worker needs besides its chunk."""

    run_id: str
    options: dict[str, Any]
    work: Work[Any]


_engines: dict[str, Engine] = {}


def fulfil(order: Order, chunk: Chunk) -> bytes | ScenelogicError:
    """In a worker: the chunk's records as JSON, or why the engine cannot be made there."""
    if order.run_id not in _engines:
        _engines.clear()
        try:
            _engines[order.run_id] = Engine(**order.options)
        except ScenelogicError as error:
            return error
    return msgspec.json.encode(do_chunk(order.work, _engines[order.run_id], chunk))
