"""Open a SOURCE, whether image or annotations, and keep the recent ones."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from scenelogic.errors import SourceError
from scenelogic.grammar.facts import question_facts
from scenelogic.grammar.graph import QuestionGraph
from scenelogic.reasoner.scene_facts import SceneFacts
from scenelogic.scenes.reader import SceneFile, holds_json, read_scene_file
from scenelogic.scenes.scene import Scene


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


def load_scene(path: Path, scene: str | int | None, perception: Path | None, types: Collection[str] | None) -> Scene:
    """Of an image, only the attribute `types` are perceived; None asks for all."""
    if file := scene_file(path):
        return file.scene(scene)
    from scenelogic.perception import perceive

    found = perceive(path, types=types, model=perception)
    if scene is not None and str(scene) not in (path.name, path.stem, "0"):
        raise SourceError(f"{path} is one image and has no scene '{scene}'. Leave out --scene.")
    return found


def look_closer(path: Path, facts: SceneFacts, graph: QuestionGraph, perception: Path | None, guessing: bool) -> Scene:
    """A photograph's scene with what the question and the rules read. `guessing` settles each doubt the likelier way."""
    question = question_facts(graph)
    types: set[str] = set()
    for kind, label in (*question.concepts, *facts.rules.depends):
        types |= {label} if kind == "type" else facts.types_of(label) if kind == "property" else set()
    return load_scene(path, None, perception, None if question.topics & {"likeness", "sets"} else types)
