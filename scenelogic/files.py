"""Reading users' files, plain or gzipped, and writing files whole, with errors that name the file."""

import codecs
import gzip
import os
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar, cast

import msgspec

from scenelogic.errors import SourceError

MAX_BYTES = 2 * 1024**3
# For files that hold one scene, or a list of names.
MAX_TEXT_BYTES = 16 * 1024**2
MALFORMED = (msgspec.DecodeError, ValueError, OverflowError, RecursionError)
T = TypeVar("T")


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as stream:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if stream.peek(2)[:2] == b"\x1f\x8b" else stream
    except FileNotFoundError:
        raise SourceError(f"{path}: no such file.") from None
    except IsADirectoryError:
        raise SourceError(f"{path} is a folder; name a file in it.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise SourceError(f"{path}: the gzip file is truncated or damaged.") from None
    except OSError as error:
        raise SourceError(f"{path}: {error.strerror}.") from None


def read_bytes(path: Path, limit: int = MAX_BYTES) -> memoryview:
    """A whole file, unpacked and without its byte order mark."""
    data = bytearray()
    with opened(path) as stream:
        size = os.fstat(stream.fileno()).st_size
        while max(size, len(data)) <= limit and (chunk := stream.read(1 << 16)):
            data += chunk
    if max(size, len(data)) > limit:
        amount = f"{limit >> 30} GiB" if limit >> 30 else f"{limit >> 20} MiB"
        raise SourceError(f"{path} is larger than the limit of {amount}. Split it.")
    return memoryview(data)[3 * data.startswith(codecs.BOM_UTF8) :]


def read_head(path: Path) -> bytes:
    """Enough of a file's start to tell its format, without leading space."""
    with opened(path) as stream:
        return stream.read(1 << 16).removeprefix(codecs.BOM_UTF8).lstrip()


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    with decoding(str(path)):
        return str(read_bytes(path, limit), "utf-8")


def read_json(path: Path, type_: type[T], what: str) -> T:
    """Decode a JSON file that should be `what`, such as "a scene file"."""
    data = read_bytes(path)
    with decoding(f"{path} is not {what}"):
        return msgspec.json.decode(data, type=type_, strict=False)


def malformed(place: str, error: Exception) -> SourceError:
    """One line for any of `MALFORMED`."""
    if isinstance(error, UnicodeDecodeError):
        return SourceError(f"{place}: it is not UTF-8 text. Save it as UTF-8.")
    if isinstance(error, RecursionError):
        return SourceError(f"{place}: it is nested too deeply.")
    return SourceError(f"{place}: {error}.")


@contextmanager
def decoding(place: str) -> Iterator[None]:
    """Report malformed data as one line that starts with `place`."""
    try:
        yield
    except MALFORMED as error:
        raise malformed(place, error) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a name to write to, which then becomes `path` in one step: no reader ever sees half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{uuid.uuid4().hex}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_target(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse a file to write that is one of the command's own inputs, or that has no folder."""
    with writing(path):
        if path.is_dir():
            raise SourceError(f"{path} is a folder. Name a file to write.")
        if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
            raise SourceError(f"{path} is an input of this question. Choose another file to write.")
        path.parent.stat()  # a mistyped folder is an error, not one to create


def write_whole(path: Path, data: bytes, inputs: Iterable[Path]) -> None:
    """Write a file completely or not at all, and never over one of the command's own inputs."""
    check_target(path, inputs)
    with writing(path):
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a device or a pipe, which must not be replaced
        else:
            with replacing(path.resolve()) as draft:
                draft.write_bytes(data)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SourceError(f"{path} cannot be written: {error.strerror}.") from None
