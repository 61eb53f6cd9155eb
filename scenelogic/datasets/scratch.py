"""A temporary database, for joining and sorting more records than fit in memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from scenelogic.errors import ScenelogicError


@contextmanager
def scratch_database(schema: str) -> Iterator[sqlite3.Connection]:
    # SQLite keeps a nameless database in an unlinked file, so even a killed run leaves nothing behind.
    try:
        with closing(sqlite3.connect("")) as database:
            database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -32000; {schema}")
            yield database
    except sqlite3.OperationalError as error:
        raise ScenelogicError(f"A temporary file failed: {error}. Set TMPDIR to a folder with free space.") from None
