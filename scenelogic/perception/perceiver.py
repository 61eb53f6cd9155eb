"""The instances in an image, by the render network or the detector."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from scenelogic.cache import cache_folder
from scenelogic.errors import ModelError
from scenelogic.files import ImageFile, content_hash
from scenelogic.perception.cache import model_stamp, perceived
from scenelogic.perception.glimpses import Glimpses
from scenelogic.scenes.scene import Scene

if TYPE_CHECKING:
    from scenelogic.perception.images import Picture

PHOTO, CLEVR = Path("photo"), Path("clevr")
SHIPPED_NETWORK = Path(__file__).parent / "data" / "clevr"

_Seen = tuple[Scene, Glimpses]


def perceive(path: ImageFile, *, model: Path | None = None) -> Scene:
    """The instances in an image file, with boxes and scores. Those of a render also have their four attributes.

    `model` is the folder of a retrained render network, or `Path("photo")` or `Path("clevr")` to say what the image is.
    Without it, the pixels decide.
    """
    return _seen(path, model)[0]


def is_plainly_photograph(path: ImageFile, model: Path | None) -> bool:
    """Whether that can be told without a network."""
    if model is not None:
        return model == PHOTO

    def look() -> bool:
        from scenelogic.perception.domain import has_backdrop
        from scenelogic.perception.images import read_picture

        return not has_backdrop(read_picture(path))

    return perceived((content_hash(path), "photograph"), bool, look)


def glimpses(path: ImageFile, model: Path | None) -> Glimpses:
    return _seen(path, model)[1]


def _seen(path: ImageFile, model: Path | None) -> _Seen:
    return _remembered(path, model, (content_hash(path), _model_key(model)), cache_folder())


@lru_cache(maxsize=16)
def _remembered(path: ImageFile, model: Path | None, key: tuple[str, str], folder: Path) -> _Seen:
    def find() -> _Seen:
        from scenelogic.perception.images import read_picture

        return _find_instances(read_picture(path), model)

    scene, weak = perceived(key, tuple[Scene, Glimpses], find)
    return replace(scene, id=path.name if isinstance(path, Path) else str(path)), weak


def _model_key(model: Path | None) -> str:
    if model is None or model in (PHOTO, CLEVR):
        return str(model)
    if not ((model / "network.onnx").is_file() and (model / "labels.json").is_file()):
        raise ModelError(
            f"{model} is not a folder with network.onnx and labels.json. Give --perception a folder written by "
            "'scenelogic train perception', or one of the words photo and clevr."
        )
    return model_stamp(model)


def _find_instances(picture: "Picture", model: Path | None) -> _Seen:
    from scenelogic.perception.detr import detect
    from scenelogic.perception.domain import has_backdrop, has_solids
    from scenelogic.perception.renders import find_solids

    if model == PHOTO:
        return detect(picture)
    if model is not None:
        return find_solids(picture, SHIPPED_NETWORK if model == CLEVR else model), Glimpses()
    if has_backdrop(picture) and has_solids(scene := find_solids(picture, SHIPPED_NETWORK)):
        return scene, Glimpses()
    return detect(picture)
