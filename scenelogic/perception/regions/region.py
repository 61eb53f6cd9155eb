"""The Region type: a part of a photograph that may be an object."""

from dataclasses import dataclass
from functools import cached_property

from scenelogic.perception.regions.boxes import Edges, cells_in
from scenelogic.perception.regions.encoder import Floats
from scenelogic.perception.regions.view import View
from scenelogic.perception.regions.vocabulary import vocabulary
from scenelogic.perception.regions.words import tables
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
        if self.cells is not None:
            return self.view.embed(self.cells)
        # Much of a box is background, so each cell counts as far as it looks like the label.
        names = (self.label, *tables()["mistaken for"].get(self.label, ()), *tables()["parts"].get(self.label, ()))
        likeness = sum(self.view.heat(name) for name in names if name in vocabulary().index)
        return self.view.embed(cells_in(self.edges) * (likeness + 1e-6))
