"""A trained model's folder: its description, weights, word vectors and, if it has one, visual backbone."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
import torch

from scenelogic.baseline.network import Network
from scenelogic.baseline.settings import Design, Schedule
from scenelogic.baseline.storage import Arrays, read_tensors, write_tensors
from scenelogic.baseline.vectors import WordVectors
from scenelogic.errors import ModelError

MODEL, VECTORS, BACKBONE = "model.safetensors", "vectors.safetensors", "backbone.safetensors"


@dataclass(frozen=True, slots=True)
class Description:
    """What a network is, and what it was trained on. `answers` are the words that it can write."""

    design: Design
    visual: str
    look_widths: tuple[int, int]
    answers: list[str]
    given_questions: int
    generated_questions: int

    def network(self, vectors: WordVectors) -> Network:
        """An untrained one. `vectors` are the whitened ones."""
        return Network(self.design, torch.from_numpy(vectors.embed(self.answers)), self.look_widths)


@dataclass(slots=True)
class Progress:
    """`checks` has the step and the held-out accuracy, in percent, of each check. `seconds` is processor time."""

    step: int = 0
    seconds: float = 0.0
    checks: list[tuple[int, float]] = field(default_factory=list)
    ended_by: Literal["patience", "limit"] | None = None

    @property
    def best(self) -> tuple[int, float]:
        """The first of the best checks."""
        return max(self.checks, key=lambda check: check[1])


@dataclass(frozen=True, slots=True)
class Record:
    description: Description
    schedule: Schedule
    progress: Progress


def weights_of(module: torch.nn.Module) -> Arrays:
    return {name: value.cpu().numpy().copy() for name, value in module.state_dict().items()}


def load_weights(module: torch.nn.Module, weights: Arrays, source: Path) -> None:
    try:
        module.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})
    except RuntimeError:
        raise ModelError(f"The weights in {source} do not fit its description. Train it again.") from None


def write_vectors(folder: Path, vectors: WordVectors) -> None:
    write_tensors(folder / VECTORS, list(vectors.words), {"vectors": vectors.table.astype(np.float16)})


def read_vectors(folder: Path) -> WordVectors:
    words, arrays = read_tensors(folder / VECTORS, list[str])
    return WordVectors(words, arrays["vectors"].astype(np.float32))
