"""The Region type: a part of a photograph that may be an object."""

from dataclasses import dataclass
from functools import cached_property

from scenelogic.perception.regions.boxes import Edges
from scenelogic.perception.regions.encoder import Floats
from scenelogic.perception.regions.view import View
from scenelogic.scenes.scene import SceneObject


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

    @cached_property
    def embedding(self) -> Floats:
        return self.view.embed_box(self.edges, self.label) if self.cells is None else self.view.embed(self.cells)
