"""Streams of results on stdout."""

import csv
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from typing import Any

_ESCAPES = str.maketrans({"\t": "\\t", "\n": "\\n", "\r": "\\r"})
# A spreadsheet would take a cell that starts so for a formula.
_FORMULA = ("=", "+", "-", "@")


class Output:
    """Each line goes out at once. Nothing in a cell can start another cell or line."""

    def __init__(self) -> None:
        self.stream = sys.stdout

    def line(self, *cells: str) -> None:
        """Cells between tabs."""
        self.stream.write(
            "\t".join([cell if cell.isprintable() else cell.translate(_ESCAPES) for cell in cells]) + "\n"
        )
        self.stream.flush()

    def row(self, *cells: str) -> None:
        """A row of CSV whose cells stay text."""
        csv.writer(self.stream, lineterminator="\n").writerow(map(_as_text, cells))
        self.stream.flush()


@contextmanager
def output(results: Any) -> Iterator[Output]:
    """Close `results` at the end. Meanwhile whatever else is printed, as by Ray when a worker dies, goes to stderr."""
    out = Output()
    with redirect_stdout(sys.stderr), closing(results):
        yield out


def _as_text(cell: str) -> str:
    cell = cell.translate(_ESCAPES)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA) and not cell.removeprefix("-").isdecimal() else cell
