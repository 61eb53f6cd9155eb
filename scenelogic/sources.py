"""Open a SOURCE, whether image or annotations, and keep the recent ones."""

import os
from functools import lru_cache
from pathlib import Path

from scenelogic.errors import SourceError
from scenelogic.grammar.graph import QuestionGraph
from scenelogic.perception import perceive
from scenelogic.perception.senses import Senses
from scenelogic.reasoner.scene_facts import SceneFacts
from scenelogic.scenes.reader import SceneFile, holds_json, read_scene_file
from scenelogic.scenes.scene import Scene

_IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".JPG", ".JPEG", ".PNG", "")


@lru_cache(maxsize=8)
def _scene_file(path: Path, stamp: tuple[int, ...]) -> SceneFile | None:
    return read_scene_file(path) if holds_json(path) else None


def scene_file(path: Path) -> SceneFile | None:
    """The file's scenes, read again only when it has changed. None for anything but annotations."""
    try:
        status = path.stat()
    except FileNotFoundError:
        raise SourceError(f"{path}: no such file.") from None
    except (OSError, ValueError) as error:
        raise SourceError(f"{path}: {getattr(error, 'strerror', error)}.") from None
    if not (path.is_file() or path.is_dir()):
        raise SourceError(f"{path} is not a regular file. Save its content to one.")
    return _scene_file(path, (status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size))


def load_scene(path: Path, scene: str | int | None, senses: Senses) -> Scene:
    """Of a photograph, only what the detector sees. `look_closer` adds to that."""
    if file := scene_file(path):
        return file.scene(scene)
    if senses.detector:
        from scenelogic.perception.detectors import detect_with

        found = detect_with(path, senses)
    else:
        found = perceive(path, model=senses.model)
    if scene is not None and str(scene) not in (path.name, path.stem, "0"):
        raise SourceError(f"{path} is one image and has no scene '{scene}'. Leave out --scene.")
    return found


def image_of(path: Path, scene: Scene, senses: Senses) -> Path | None:
    """The source if it is an image, or the image of an annotated scene if the user has said where those are."""
    if not (file := scene_file(path)):
        return path
    if not senses.images:
        return None
    if not senses.images.is_dir():
        raise SourceError(f"{senses.images} is not a folder. Give --images the folder with the scenes' images.")
    stems = [*(stem for stem, scene_id in file.aliases.items() if scene_id == scene.id), Path(scene.id).name]
    for name in (stem + suffix for stem in stems for suffix in _IMAGE_SUFFIXES):
        if os.path.isfile(senses.images / name):
            return senses.images / name
    raise SourceError(f"{senses.images} has no image for scene {scene.id}, such as {stems[0]}.jpg.")


def look_closer(path: Path, facts: SceneFacts, graph: QuestionGraph | None, senses: Senses, guessing: bool) -> Scene:
    """The scene with what the question and the rules read of its image. `guessing` settles each doubt the likelier way.

    Without a graph, it has the commonest attributes of every object.
    """
    scene = facts.scene
    if (scene.domain == "clevr" and not senses.estimators) or not (image := image_of(path, scene, senses)):
        return scene
    from scenelogic.perception.attention import attend

    return attend(image, scene, graph, facts.rules, senses, annotated=image != path, guessing=guessing)
