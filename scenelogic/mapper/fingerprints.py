"""Short hashes of questions, to tell which ones a mapper was trained on without keeping their text."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from scenelogic.mapper.words import split_words

_BYTES = 5
_FILE = "seen.bin"


def fingerprint(question: str) -> bytes:
    return hashlib.blake2b(" ".join(split_words(question)).encode(), digest_size=_BYTES).digest()


def save_seen(folder: Path, fingerprints: Iterable[bytes]) -> None:
    (folder / _FILE).write_bytes(b"".join(sorted(set(fingerprints))))


def load_seen(folder: Path) -> frozenset[bytes]:
    data = (folder / _FILE).read_bytes() if (folder / _FILE).exists() else b""
    return frozenset(data[start : start + _BYTES] for start in range(0, len(data), _BYTES))
