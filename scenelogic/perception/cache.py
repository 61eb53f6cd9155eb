"""The user's cache folder, and results kept in it by image content and model."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

from scenelogic.errors import SourceError
from scenelogic.files import replacing

Result = TypeVar("Result")


def cache_folder() -> Path:
    return Path(os.environ.get("SCENELOGIC_CACHE") or platformdirs.user_cache_dir("scenelogic")).expanduser()


def stamp(path: Path) -> str:
    """A text that changes when the file does, without reading it."""
    status = path.stat()
    return f"{path.resolve()}:{status.st_size}:{status.st_mtime_ns}"


def content_hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from error


def model_stamp(name: str) -> str:
    """A text that changes when a model's file or folder does. A name on the Hub stands for itself."""
    if not os.path.exists(name):
        return name
    return " ".join(stamp(path) for path in (Path(name), *sorted(Path(name).glob("*"))) if path.is_file())


@cache
def _package_stamp() -> str:
    """The shipped weights and this code shape every result, so a change to either starts afresh."""
    folder = Path(__file__).parent
    return " ".join(stamp(path) for path in sorted([*folder.glob("*.py"), *folder.glob("data/**/*.*")]))


def cached(key: tuple[str, ...], kind: type[Result], compute: Callable[[], Result]) -> Result:
    """The stored result for `key`, else `compute()`. A damaged entry or a read-only cache costs only time."""
    name = hashlib.sha256(repr((_package_stamp(), key)).encode()).hexdigest()
    path = cache_folder() / "results" / name[:2] / f"{name[2:]}.json"
    with suppress(OSError, ValueError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=kind)
    result = compute()
    with suppress(OSError), replacing(path) as draft:
        draft.write_bytes(msgspec.json.encode(result))
    return result
