"""The one path of an image: find its instances, then estimate what is wanted of them."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from scenelogic.errors import SourceError
from scenelogic.perception.cache import cached
from scenelogic.perception.estimator import Estimator
from scenelogic.scenes.scene import Attribute, Scene

if TYPE_CHECKING:
    from scenelogic.perception.images import Picture


def perceive(path: Path, *, types: Collection[str] | None = None, model: Path | None = None) -> Scene:
    """The scene in an image file."""
    try:
        with path.open("rb") as file:
            content = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from error

    @cache
    def picture() -> "Picture":
        from scenelogic.perception.images import read_picture

        return read_picture(path)

    scene = cached((content, "instances"), Scene, lambda: _find_instances(picture()))
    return replace(scene, id=path.name)


def _find_instances(picture: "Picture") -> Scene:
    from scenelogic.perception.detector import detect

    return detect(picture)
