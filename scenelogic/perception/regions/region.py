"""The Region type: a part of a photograph that may be an object."""

from dataclasses import dataclass, field
from functools import cached_property

from scenelogic.perception.arrays import Floats
from scenelogic.perception.regions.boxes import Edges, with_margin
from scenelogic.perception.regions.view import View
from scenelogic.scenes.scene import SceneObject

# Without a close-up, the evidence of a region's cells counts this much.
_DISTANT = 0.6


@dataclass(eq=False)
class Region:
    """Either `instance` is what a detector or an annotator listed, or the encoder found the region in `cells`."""

    view: View
    label: str
    edges: Edges
    probability: float = 1.0
    instance: SceneObject | None = None
    cells: Floats | None = None
    # The probability when the class is one of many that were tried, where a chance likeness is likelier.
    unprompted: float = 1.0
    # Whether it is worth a pass of the encoder for itself.
    prominent: bool = False
    # Of a detection or of the place, the probability of each class that it may be.
    labels: dict[str, float] = field(default_factory=dict)
    # Whether every head was examined for its class, and the person on whose head it was looked for.
    is_examined: bool = False
    wearer: "Region | None" = None
    # Whether that head could not be made out, so that the region is only presumed from the other heads.
    is_unclear: bool = False

    @cached_property
    def embedding(self) -> Floats:
        return self.view.embed_box(self.edges, self.label) if self.cells is None else self.view.embed(self.cells)

    @cached_property
    def look(self) -> Floats:
        """The embedding for what shows only in the whole figure, such as a pose. Cells show colours as well."""
        if self.prominent:
            return self.view.close_up(with_margin(self.edges)) - self.view.weights.close_mean
        return _DISTANT * self.embedding
