"""The format of the vocabulary's data files: named sections of `key: word, word` rows."""

import os
from collections.abc import Mapping, Sequence

Table = dict[str, list[str]]

# os.path, not pathlib or importlib.resources: either import alone costs more than loading the vocabulary.
DATA_FOLDER = os.path.join(os.path.dirname(__file__), "data")


def parse_tables(text: str) -> dict[str, Table]:
    r"""Parse sections of rows. An indented line continues its row, and a repeated key adds to it.

    >>> parse_tables("[kinds]\n# Pets first.\nanimal: cat, dog,\n  horse")
    {'kinds': {'animal': ['cat', 'dog', 'horse']}}
    """
    tables: dict[str, Table] = {}
    table: Table = {}
    row: list[str] = []
    for line in text.splitlines():
        if not line or line[0] == "#":
            continue
        if line[0] == "[":
            table = tables.setdefault(line.strip("[] "), {})
            continue
        if line[0] != " ":
            key, _, line = line.partition(":")
            row = table.setdefault(key, [])
        row.extend(filter(None, map(str.strip, line.split(","))))
    return tables


def read_tables(*names: str) -> dict[str, Table]:
    """Read the package's data files of these names as one: later files add to the earlier ones' sections."""
    texts = []
    for name in names:
        with open(os.path.join(DATA_FOLDER, f"{name}.txt"), encoding="utf-8") as file:
            texts.append(file.read())
    return parse_tables("\n".join(texts))


def key_of(table: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Map each word to the key of its row.

    >>> key_of({"couch": ["sofa", "settee"]})
    {'sofa': 'couch', 'settee': 'couch'}
    """
    return {word: key for key, words in table.items() for word in words}


def keys_of(table: Mapping[str, Sequence[str]]) -> Table:
    """Map each word to the keys of all the rows that it is in.

    >>> keys_of({"height": ["short"], "length": ["short"]})
    {'short': ['height', 'length']}
    """
    inverse: Table = {}
    for key, words in table.items():
        for word in words:
            inverse.setdefault(word, []).append(key)
    return inverse
