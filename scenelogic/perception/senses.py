"""The Senses type: the models and folders that a user has chosen for perceiving."""

from dataclasses import dataclass, field
from pathlib import Path

from scenelogic.errors import ScenelogicError
from scenelogic.perception.estimator import Estimator
from scenelogic.scenes.labelling import Labelling


@dataclass(frozen=True, slots=True)
class Senses:
    """The defaults are the shipped render network and DETR."""

    # A retrained render network, or Path("photo") or Path("clevr") to say what an image is.
    model: Path | None = None
    # Another detector for photographs, and the score that its instances must reach.
    detector: str | None = None
    detector_score: float | None = None
    estimators: tuple[Estimator, ...] = ()
    # Where the images of annotation files are.
    images: Path | None = None
    labelling: Labelling = field(default_factory=Labelling)

    def __post_init__(self) -> None:
        if self.detector_score is not None and not self.detector:
            raise ScenelogicError("--detector-score applies to a detector that you name. Add --detector.")
