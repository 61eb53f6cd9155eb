"""Do work on a stream of jobs, chunk by chunk and in order: here, on every core, or on a cluster."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Generic, Protocol

import msgspec

from scenelogic.errors import ScenelogicError
from scenelogic.job import Job
from scenelogic.pipeline import Engine
from scenelogic.runner.progress import with_progress
from scenelogic.runner.work import Chunk, Order, Record, Run, Work, do_chunk
from scenelogic.scenes.entry import Entry
from scenelogic.sources import needs_pixels

CHUNK = 500
# The networks of one process keep this many cores busy, and take more than a gigabyte.
_CORES_FOR_PIXELS = 4
_DEATHS_IN_A_ROW = 16


class Pool(Protocol):
    size: int
    # What a chunk's future raises if its worker died.
    deaths: tuple[type[Exception], ...]

    def submit(self, chunk: Chunk) -> Future[bytes | ScenelogicError]: ...

    def close(self) -> None: ...


def stream(
    engine: Engine,
    work: Work[Record],
    jobs: Iterable[Job | ScenelogicError],
    run: Run,
    *,
    images_per_chunk: int,
    total: int | None = None,
) -> Generator[Record, None, None]:
    """A record for each job, whose source is an entry or a scene. Closing the generator ends the workers."""
    chunks = _chunks(jobs, engine, images_per_chunk)
    first = list(islice(chunks, 3))
    with ExitStack() as stack:
        runner = _Runner(engine, work, run, first, stack)
        batches = runner.records(chain(first, chunks))
        if run.progress and len(first) > 1:
            batches = stack.enter_context(closing(with_progress(batches, total)))
        for records in batches:
            yield from records


def _image(job: Job | ScenelogicError, engine: Engine) -> str | None:
    source = job.source if isinstance(job, Job) else None
    return source.image_path if isinstance(source, Entry) and needs_pixels(source, engine.senses) else None


def _chunks(jobs: Iterable[Job | ScenelogicError], engine: Engine, most_images: int) -> Iterator[Chunk]:
    chunk: Chunk = []
    images: set[str] = set()
    for job in jobs:
        image = _image(job, engine)
        if len(chunk) == CHUNK or (image and image not in images and len(images) == most_images):
            yield chunk
            chunk, images = [], set()
        chunk.append(job)
        if image:
            images.add(image)
    if chunk:
        yield chunk


@dataclass(slots=True)
class _Pending:
    chunk: Chunk
    key: bytes
    recalled: bytes | None
    future: Future[bytes | ScenelogicError] | None = None


class _Runner(Generic[Record]):
    def __init__(self, engine: Engine, work: Work[Record], run: Run, first: list[Chunk], stack: ExitStack) -> None:
        self.engine, self.work, self.journal, self.deaths = engine, work, None, 0
        self.decode = msgspec.json.Decoder(list[work.record]).decode  # type: ignore[name-defined]
        self.pixels = any(_image(job, engine) for chunk in first for job in chunk)
        if run.resume:
            from scenelogic.provenance import setting_of
            from scenelogic.runner.journal import Journal

            self.journal = stack.enter_context(closing(Journal(Path(run.resume), (setting_of(engine), work))))
        pool = self._open_pool(run, len(first))
        self.pool = pool and stack.enter_context(closing(pool))

    def _open_pool(self, run: Run, chunks: int) -> Pool | None:
        order = Order(os.urandom(8).hex(), self.engine.options, self.work)
        threads = _CORES_FOR_PIXELS if self.pixels or self.engine.options["guess_model"] else 1
        if run.cluster:
            from scenelogic.runner.cluster import Cluster

            return Cluster(order, run.cluster, run.workers, threads, self.engine.senses)
        # Starting a process takes as long as a chunk or two.
        if run.workers == 1 or chunks < (2 if run.workers else 3):
            return None
        from multiprocessing import current_process

        from loky import cpu_count

        from scenelogic.runner.processes import Processes

        size = run.workers or cpu_count() // threads
        return (
            Processes(order, size, max(1, cpu_count() // size)) if size > 1 and not current_process().daemon else None
        )

    def records(self, chunks: Iterator[Chunk]) -> Iterator[list[Record]]:
        pending: deque[_Pending] = deque()
        # The first image may have models to download and export, which one worker should do alone.
        window = 2 * self.pool.size if self.pool else 0
        ahead = 0 if self.pixels else window
        for chunk in chunks:
            key = self.journal.key(chunk) if self.journal else b""
            pending.append(_Pending(chunk, key, self.journal.recall(key) if self.journal else None))
            if self.pool and pending[-1].recalled is None:
                pending[-1].future = self.pool.submit(chunk)
            while len(pending) > ahead:
                # After a death, the chunks that were under way are done one at a time, to find the one to blame.
                if pending[0].future and pending[0].future.exception():
                    ahead = 0
                yield self._finish(pending.popleft())
            ahead = window
        while pending:
            yield self._finish(pending.popleft())

    def _finish(self, pending: _Pending) -> list[Record]:
        if pending.recalled is not None:
            return self.decode(pending.recalled)
        if pending.future:
            records = self._await(pending.future, pending.chunk, again=True)
        else:
            records = do_chunk(self.work, self.engine, pending.chunk)
        # A chunk of nothing but errors, as when a model could not be downloaded, deserves another try.
        if self.journal and not all(map(self.work.is_failure, records)):
            self.journal.keep(pending.key, msgspec.json.encode(records))
        return records

    def _await(self, future: Future[bytes | ScenelogicError], chunk: Chunk, again: bool) -> list[Record]:
        """A chunk whose worker dies is tried again, then in halves, until one job is to blame."""
        assert self.pool
        try:
            reply = future.result()
        except self.pool.deaths:
            self.deaths += 1
            if self.deaths == _DEATHS_IN_A_ROW:
                raise ScenelogicError("The workers keep dying, perhaps for want of memory. Try --jobs 1.") from None
            if len(chunk) == 1 and not again:
                job = chunk[0] if isinstance(chunk[0], Job) else None
                return [self.work.failed(job, ScenelogicError("The worker died on this, perhaps for want of memory."))]
            parts = [chunk] if again else [chunk[: len(chunk) // 2], chunk[len(chunk) // 2 :]]
            return [record for part in parts for record in self._await(self.pool.submit(part), part, again=False)]
        if isinstance(reply, ScenelogicError):
            raise reply
        self.deaths = 0
        return self.decode(reply)
