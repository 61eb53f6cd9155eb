"""The arrays that networks take and give, and their place in the cache."""

import io
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scenelogic.cache import cached_as
from scenelogic.perception.networks.model import Model

Floats = NDArray[np.float32]


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float32)


def stored(model: Model, key: tuple[str, ...], compute: Callable[[], Floats]) -> Floats:
    """The model's cached array for `key`, else `compute()`. Both are rounded alike, so the cache changes no result."""
    return floats(cached_as((model.stamp, key), lambda: compute().astype(np.float16), _array_bytes, _array))


def _array_bytes(array: NDArray[np.float16]) -> bytes:
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def _array(data: bytes) -> NDArray[np.float16]:
    return np.asarray(np.load(io.BytesIO(data)))
