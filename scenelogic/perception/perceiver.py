"""The one path of an image: find its instances, then estimate what is wanted of them."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from scenelogic.errors import ModelError, SourceError
from scenelogic.perception.cache import cached, stamp
from scenelogic.perception.color import ColorEstimator
from scenelogic.perception.estimator import Estimator
from scenelogic.scenes.scene import Attribute, Scene

if TYPE_CHECKING:
    from scenelogic.perception.images import Picture

PHOTO, CLEVR = Path("photo"), Path("clevr")
SHIPPED_NETWORK = Path(__file__).parent / "data" / "clevr"
PHOTO_ESTIMATORS: tuple[Estimator, ...] = (ColorEstimator(),)


def perceive(path: Path, *, types: Collection[str] | None = None, model: Path | None = None) -> Scene:
    """The scene in an image file: its instances with boxes and scores, and what could be seen of their attributes.

    `types` are the attribute types that are wanted, by default all. On a photograph no others are estimated; a render
    gets all four, which cost nothing more. `model` is the folder of a retrained render network, or `Path("photo")` or
    `Path("clevr")` to say what the image is. Without it, the pixels decide.
    """
    try:
        with path.open("rb") as file:
            content = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from error

    @cache
    def picture() -> "Picture":
        from scenelogic.perception.images import read_picture

        return read_picture(path)

    key = (content, _model_key(model))
    scene = cached(key, Scene, lambda: _find_instances(picture(), model))
    if scene.domain == "everyday":
        for estimator in PHOTO_ESTIMATORS:
            if types is None or any(kind in types for kind in estimator.concepts):
                scene = _with_estimates(scene, estimator, picture, key)
    return replace(scene, id=path.name)


def _model_key(model: Path | None) -> str:
    if model is None or model in (PHOTO, CLEVR):
        return str(model)
    try:
        return stamp(model / "network.onnx") + stamp(model / "labels.json")
    except OSError as error:
        raise ModelError(
            f"{model} is not a folder with network.onnx and labels.json. Give --perception a folder written by "
            "'scenelogic train perception', or one of the words photo and clevr."
        ) from error


def _find_instances(picture: "Picture", model: Path | None) -> Scene:
    from scenelogic.perception.detector import detect
    from scenelogic.perception.domain import has_backdrop, has_solids
    from scenelogic.perception.renders import find_solids

    if model == PHOTO:
        return detect(picture)
    if model is not None:
        return find_solids(picture, SHIPPED_NETWORK if model == CLEVR else model)
    if has_backdrop(picture) and has_solids(scene := find_solids(picture, SHIPPED_NETWORK)):
        return scene
    return detect(picture)


def _with_estimates(
    scene: Scene, estimator: Estimator, picture: Callable[[], "Picture"], key: tuple[str, ...]
) -> Scene:
    # Another process may have found the instances, so the facts are filed under exactly these.
    estimates = cached(
        (*key, estimator.name, repr(scene.objects)),
        list[tuple[Attribute, ...]],
        lambda: estimator.estimate(picture(), scene.objects),
    )
    pairs = zip(scene.objects, estimates, strict=True)
    return replace(scene, objects=tuple(replace(item, attributes=item.attributes + facts) for item, facts in pairs))
