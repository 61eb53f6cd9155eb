"""Show on stderr how far a long run is: a bar on a terminal, and in a log a line now and then."""

import sys
import time
from collections.abc import Generator, Iterable

from scenelogic.runner.work import Record

_SECONDS_BETWEEN_LINES = 10


def with_progress(batches: Iterable[list[Record]], total: int | None) -> Generator[list[Record], None, None]:
    from tqdm import tqdm

    watched, done, last = sys.stderr.isatty(), 0, time.monotonic()
    with tqdm(total=total, unit="", mininterval=0, miniters=0, leave=False, disable=not watched) as bar:
        for records in batches:
            # The records may be printed on the same terminal.
            bar.clear()
            yield records
            bar.update(len(records))
            done += len(records)
            if not watched and time.monotonic() - last > _SECONDS_BETWEEN_LINES:
                last = time.monotonic()
                print(f"{done:,}{f' of {total:,}' if total else ''} done", file=sys.stderr)
