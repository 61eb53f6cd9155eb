"""What objects of each class are usually like. Only guesses use this."""

from functools import cache
from pathlib import Path

PATH = Path(__file__).parent / "data" / "priors.tsv"


@cache
def _table() -> dict[tuple[str, str], list[str]]:
    rows = (line.split("\t") for line in PATH.read_text("utf-8").splitlines()[1:])
    return {(name, type_): shares for name, type_, *shares in rows}


def usual_values(name: str, type_: str) -> list[tuple[str, int]]:
    """Values and their percentages, commonest first. A class that was seldom seen gets those of all objects.

    >>> usual_values("banana", "color")[0][0]
    'yellow'
    """
    shares = _table().get((name, type_)) or _table().get(("object", type_), [])
    return [(value, int(percent)) for value, _, percent in (share.partition("=") for share in shares)]
