"""What can be chosen about a CE-GAT model and its training. The defaults are the paper's, where it gives them."""

from dataclasses import dataclass
from pathlib import Path

GEOMETRY = "geometry"


@dataclass(frozen=True, slots=True)
class Variant:
    """The switches of the paper's Table 1."""

    visual: bool = True
    semantic: bool = True
    edge_attention: bool = True
    conditioning: bool = True
    enriching: bool = False
    pruning: bool = False

    @property
    def edits(self) -> bool:
        return self.enriching or self.pruning


VARIANTS = {
    "visual": Variant(semantic=False),
    "semantic": Variant(visual=False),
    "no-edge-attention": Variant(edge_attention=False),
    "no-conditioning": Variant(conditioning=False),
    "full": Variant(),
    "enriched": Variant(enriching=True),
    "pruned": Variant(pruning=True),
    "both": Variant(enriching=True, pruning=True),
    # A control, not in the paper: it never sees the scene.
    "question-only": Variant(visual=False, semantic=False),
}


@dataclass(frozen=True, slots=True)
class Design:
    """The network. Pruning keeps what lies within `hops` edges of an object that the question names."""

    variant: Variant = VARIANTS["both"]
    width: int = 100
    layers: int = 2
    heads: int = 4
    hops: int = 1


@dataclass(frozen=True, slots=True)
class Schedule:
    """Held-out accuracy is checked after each epoch, or every `check_every` steps if that is sooner.

    Training ends after `patience` checks without a new best, or at `epochs` or `steps`.
    """

    seed: int = 0
    batch: int = 64
    learning_rate: float = 1e-3
    epochs: int = 200
    steps: int | None = None
    check_every: int = 1000
    patience: int = 5


@dataclass(frozen=True, slots=True)
class TrainingData:
    """Official GQA or CLEVR files, and how they become features. docs/baseline.md describes each field."""

    questions: tuple[Path, ...]
    scenes: Path
    generate: int = 0
    vectors: str = "en_core_web_lg"
    visual: str = GEOMETRY
    images: Path | None = None
    backbone_weights: Path | None = None
