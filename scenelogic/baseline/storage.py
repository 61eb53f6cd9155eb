"""Arrays in a safetensors file, with a typed JSON header and a format version. Nothing is ever unpickled."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from scenelogic.errors import ModelError
from scenelogic.files import replacing

VERSION = "1"
T = TypeVar("T")
Arrays = dict[str, NDArray[Any]]


def write_tensors(path: Path, header: object, arrays: Arrays) -> None:
    metadata = {"version": VERSION, "header": msgspec.json.encode(header).decode()}
    try:
        with replacing(path) as draft:
            save_file({name: np.asarray(values, order="C") for name, values in arrays.items()}, draft, metadata)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"Cannot write {path}: {getattr(error, 'strerror', error)}. Choose another folder.") from None


def read_tensors(path: Path, header: type[T]) -> tuple[T, Arrays]:
    try:
        with safe_open(path, "np") as file:
            metadata = file.metadata() or {}
            if metadata["version"] != VERSION:
                raise ModelError(f"{path} has format version {metadata['version']}, not {VERSION}. Train it again.")
            return msgspec.json.decode(metadata["header"], type=header), file.get_tensors()
    except (OSError, KeyError, ValueError, SafetensorError, msgspec.DecodeError):
        cause = "is damaged" if path.is_file() else "does not exist"
        raise ModelError(f"{path} {cause}. Name a folder that 'scenelogic train cegat --out' wrote.") from None
