"""Reading users' files, plain or gzipped, and writing files whole, with errors that name the file."""

import codecs
import gzip
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar, cast

import msgspec

from scenelogic.errors import SourceError

MAX_BYTES = 2 * 1024**3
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


def read_json(path: Path, type_: type[T], what: str) -> T:
    """Decode a JSON file that should be `what`, such as "a scene file"."""
    too_large = SourceError(f"{path} is larger than the limit of {MAX_BYTES // 1024**3} GiB. Split it.")
    data = bytearray()
    with opened(path) as stream:
        if path.stat().st_size > MAX_BYTES:
            raise too_large
        while chunk := stream.read(1 << 24):
            data += chunk
            if len(data) > MAX_BYTES:
                raise too_large
    with decoding(f"{path} is not {what}"):
        return msgspec.json.decode(memoryview(data)[3 * data.startswith(codecs.BOM_UTF8) :], type=type_, strict=False)


@contextmanager
def decoding(place: str) -> Iterator[None]:
    """Report malformed data as one line that starts with `place`."""
    try:
        yield
    except UnicodeDecodeError:
        raise SourceError(f"{place}: it is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise SourceError(f"{place}: it is nested too deeply.") from None
    except (msgspec.DecodeError, ValueError, OverflowError) as error:
        raise SourceError(f"{place}: {error}.") from None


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


def write_whole(path: Path, data: bytes, inputs: Iterable[Path]) -> None:
    """Write a file completely or not at all, and never over one of the command's own inputs."""
    if path.exists() and any(path.samefile(other) for other in inputs):
        raise SourceError(f"{path} is an input of this question. Choose another file to write.")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a device or a pipe, which must not be replaced
        else:
            path.parent.stat()  # a mistyped folder is an error, not one to create
            with replacing(path.resolve()) as draft:
                draft.write_bytes(data)
    except OSError as error:
        raise SourceError(f"{path} cannot be written: {error.strerror}.") from None
