"""The main colour of an instance in a photograph, where its pixels and its class agree on one."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from scenelogic.scenes.scene import Attribute, SceneObject

if TYPE_CHECKING:
    from scenelogic.perception.images import Picture

DATA = Path(__file__).parent / "data"


class ColorWords(msgspec.Struct, frozen=True):
    """Each colour with the annotations that count as it, and the classes whose colour is not that of their box."""

    colors: dict[str, list[str]]
    exempt: list[str]


@cache
def color_words() -> ColorWords:
    return msgspec.json.decode((DATA / "color_words.json").read_bytes(), type=ColorWords)


class ColorEstimator:
    """Eleven basic colours. It gives none in a black-and-white picture, or where it is not sure enough."""

    name = "color"

    @property
    def concepts(self) -> Mapping[str, Sequence[str]]:
        return {"color": list(color_words().colors)}

    def estimate(self, picture: "Picture", instances: Sequence[SceneObject]) -> list[tuple[Attribute, ...]]:
        from scenelogic.perception.color_model import MIN_SCORE, ColorModel, box_features, lab_pixels

        if picture.is_monochrome():
            return [() for _ in instances]
        model = msgspec.json.decode((DATA / "color_model.json").read_bytes(), type=ColorModel)
        lab, words = lab_pixels(picture), color_words()

        def facts(instance: SceneObject) -> tuple[Attribute, ...]:
            if instance.box is None or instance.name in words.exempt:
                return ()
            index, score = model.judge(box_features(lab, instance.box, picture.size), instance.name)
            return (Attribute(list(words.colors)[index], "color", round(score, 3)),) if score >= MIN_SCORE else ()

        return [facts(instance) for instance in instances]
