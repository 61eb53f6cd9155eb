"""Stream the records of a JSON file of any size, plain or gzipped."""

import codecs
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import ijson
import msgspec

from scenelogic.errors import SourceError
from scenelogic.files import decoding, opened

T = TypeVar("T")
_BLOCK = 1 << 16


def listed_records(path: Path, key: str, type_: type[T], what: str) -> Iterator[T]:
    """The items of the list under `key`, in a file that should be `what`, such as "a CLEVR question file"."""
    position = -1
    for position, record in enumerate(_events(path, ijson.items, f"{key}.item", what)):
        yield _typed(record, type_, f"{path} is not {what}: item {position} of '{key}'")
    if position < 0:
        raise SourceError(f"{path} is not {what}: its list '{key}' is missing or empty.")


def keyed_records(path: Path, type_: type[T], what: str) -> Iterator[tuple[str, T]]:
    """The ids and records of a file that is one mapping between them."""
    key = None
    for key, record in _events(path, ijson.kvitems, "", what):
        yield key, _typed(record, type_, f"{path} is not {what}: record '{key}'")
    if key is None:
        raise SourceError(f"{path} is not {what}: it has no records under question ids.")


def top_value(path: Path, key: str, what: str) -> object:
    """The value under `key`, or None. The file is read no further than that."""
    return next(_events(path, ijson.items, key, what), None)


def _events(path: Path, parse: Callable[..., Iterator[Any]], prefix: str, what: str) -> Iterator[Any]:
    with opened(path) as stream, decoding(f"{path} is not {what}"):
        text = codecs.iterdecode(iter(lambda: stream.read(_BLOCK), b""), "utf-8-sig")
        try:
            yield from parse(ijson.from_iter(map(str.encode, text)), prefix, use_float=True)
        except ijson.JSONError as error:
            (message,) = error.args
            cause, _, rest = (message.decode(errors="replace") if isinstance(message, bytes) else message).partition(
                "\n"
            )
            excerpt = " ".join(rest.partition("(right here)")[0].split())
            raise ValueError(
                f"its JSON is malformed ({cause.strip('. ')})" + f" near: {excerpt}" * bool(excerpt)
            ) from None


def _typed(record: object, type_: type[T], place: str) -> T:
    with decoding(place):
        return msgspec.convert(record, type_, strict=False)
