"""Look-ups in the word list that scripts/build_taxonomy.py derives from WordNet.

The file is sorted and searched in place, so the first look-up costs one read and no parsing.
"""

import os
from functools import cache, lru_cache
from typing import NamedTuple

from scenelogic.knowledge.tables import DATA_FOLDER

PATH = os.path.join(DATA_FOLDER, "wordnet.tsv")

NOUN, VERB, MODIFIER, CLASS, WHOLE, GROUP = "nvacwg"


class Entry(NamedTuple):
    """One line of the file. `singular` and `infinitive` are set for irregular forms only."""

    flags: str = ""
    parent_list: str = ""
    singular: str = ""
    infinitive: str = ""

    @property
    def parents(self) -> list[str]:
        return self.parent_list.split(",") if self.parent_list else []

    @property
    def is_word(self) -> bool:
        return any(self)

    @property
    def is_noun(self) -> bool:
        return NOUN in self.flags or CLASS in self.flags


@cache
def _lines() -> bytes:
    with open(PATH, "rb") as file:
        return file.read()


@lru_cache(maxsize=8192)
def entry(word: str) -> Entry:
    """What WordNet says of a normalised word; an empty entry if it lacks the word.

    >>> entry("aardvark").is_noun, entry("blicket").is_word
    (True, False)
    """
    lines, wanted = _lines(), word.encode(errors="replace")
    low, high = 0, len(lines)
    while low < high:
        start = lines.rfind(b"\n", 0, (low + high) // 2) + 1
        end = lines.index(b"\n", start)
        found, _, fields = lines[start:end].partition(b"\t")
        if found == wanted:
            return Entry(*fields.decode().rstrip("\r").split("\t"))
        low, high = (end + 1, high) if found < wanted else (low, start)
    return Entry()


def classes() -> list[str]:
    """Every noun for something that can be seen."""
    rows = (line.split("\t") for line in _lines().decode().splitlines())
    return [row[0] for row in rows if CLASS in row[1]]
