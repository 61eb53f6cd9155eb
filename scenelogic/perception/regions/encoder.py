"""SigLIP 2 in onnxruntime: pixels and prompts to vectors of one space."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from scenelogic.errors import ModelError
from scenelogic.files import replacing
from scenelogic.perception.cache import cache_folder
from scenelogic.perception.regions.export import PROMPT_TOKENS, SIDE, export_encoder
from scenelogic.perception.runtime import load_network

Floats = NDArray[np.float32]

# It changes with the export, so that no old file is read.
NAME = "siglip2-base-224-v2"
PATCHES, WIDTH = 14, 768
_REMEDY = "Delete it, and it will be exported again."


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float32)


def _file(name: str) -> Path:
    folder = cache_folder() / "models" / NAME
    if not (folder / name).exists():
        export_encoder(folder)
    return folder / name


def _run(name: str, values: NDArray[Any]) -> Floats:
    result: Floats = load_network(_file(name), _REMEDY).run(None, {"input": values})[0]
    return result


def encode_pixels(pixels: Image.Image) -> Floats:
    """A state for the image as a whole, then one for each patch, row by row. `pool` turns states into embeddings."""
    return _run("patches.onnx", np.asarray(pixels.resize((SIDE, SIDE), Image.Resampling.BICUBIC)))


def pool(states: Floats) -> Floats:
    """A unit vector for each row, which may be the mean state of any set of patches."""
    return _run("pooling.onnx", states.astype(np.float32))


def encode_prompt(prompt: str) -> Floats:
    """A unit vector. The text encoder is loaded only for a prompt that is not in the cache."""

    def compute() -> Floats:
        tokenizer, words = _vocabulary(_file("tokenizer.json"), _file("words.npy"))
        return _run("text.onnx", words[tokenizer.encode(prompt).ids].astype(np.float32))

    return stored(("prompt", prompt), compute)


@lru_cache(maxsize=1)
def _vocabulary(tokenizer_file: Path, words_file: Path) -> tuple[Any, NDArray[np.float16]]:
    from tokenizers import Tokenizer

    try:
        tokenizer, words = Tokenizer.from_file(str(tokenizer_file)), np.load(words_file, mmap_mode="r")
    except Exception as error:  # tokenizers raises a bare Exception.
        raise ModelError(f"The folder {words_file.parent} is damaged. {_REMEDY}") from error
    tokenizer.enable_padding(length=PROMPT_TOKENS)
    tokenizer.enable_truncation(PROMPT_TOKENS)
    return tokenizer, words


def stored(key: tuple[str, ...], compute: Callable[[], Floats]) -> Floats:
    """The cached array for `key`, else `compute()`. Both are rounded alike, so the cache changes no result."""
    name = hashlib.sha256(repr((NAME, key)).encode()).hexdigest()
    path = cache_folder() / "embeddings" / name[:2] / f"{name[2:]}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path), dtype=np.float32)
    halves = compute().astype(np.float16)
    with suppress(OSError), replacing(path) as draft, draft.open("wb") as file:
        np.save(file, halves)
    return halves.astype(np.float32)
