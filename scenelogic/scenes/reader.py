"""Recognise an annotation file by its content, and pick scenes from it."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import msgspec

from scenelogic.errors import SourceError
from scenelogic.files import decoding, opened, read_json
from scenelogic.scenes.clevr import ClevrHeader, read_clevr
from scenelogic.scenes.gqa import read_gqa
from scenelogic.scenes.native import FORMAT, NativeHeader, read_native
from scenelogic.scenes.scene import Scene

MAX_OBJECTS = 10_000
# Keeps squared distances within clingo's 32-bit integers.
MAX_COORDINATE = 30_000
MAX_POSITION = 15_000
_MIN_COORDINATE = -2_000


@dataclass(slots=True)
class SceneFile:
    """The scenes of one file. Each is decoded only when it is asked for."""

    path: Path
    records: dict[str, msgspec.Raw]
    read: Callable[[str, bytes], Scene]
    # Image file names, without their endings.
    aliases: dict[str, str] = field(default_factory=dict)

    def scene(self, wanted: str | int | None = None) -> Scene:
        """The scene with this id or image file name. A file with one scene needs none."""
        first = next(iter(self.records))
        if wanted is None and len(self.records) > 1:
            raise SourceError(
                f"{self.path} holds {len(self.records)} scenes. Pick one with --scene, for example --scene {first}."
            )
        scene_id = first if wanted is None else str(wanted).strip()
        if scene_id not in self.records:
            stem = PurePosixPath(scene_id.replace("\\", "/")).stem
            scene_id = self.aliases.get(stem, stem if not scene_id[-1:].isdigit() else scene_id)
        if scene_id not in self.records:
            raise SourceError(
                f"{self.path} has no scene '{wanted}'. Pick one with --scene, for example --scene {first}."
            )
        with decoding(f"{self.path}, scene {scene_id}"):
            scene = self.read(scene_id, bytes(self.records[scene_id]))
            _check(scene)
        return scene


def holds_json(path: Path) -> bool:
    """Whether the file is annotations rather than an image."""
    with opened(path) as stream:
        return stream.read(4096).removeprefix(codecs.BOM_UTF8).lstrip()[:1] in (b"{", b"[")


def read_scene_file(path: Path) -> SceneFile:
    """Open CLEVR scenes, GQA scene graphs or scenelogic's own JSON, plain or gzipped."""
    whole = read_json(path, msgspec.Raw, "a scene file")
    with decoding(f"{path} is not a scene file"):
        top = msgspec.json.decode(whole, type=dict[str, msgspec.Raw])
        if "format" in top and msgspec.json.decode(top["format"]) == FORMAT:
            scene_id = msgspec.json.decode(whole, type=NativeHeader, strict=False).id
            name = path.name.partition(".")[0] if scene_id is None else str(scene_id)
            return SceneFile(path, {name: whole}, read_native, {PurePosixPath(name).stem: name})
        if "scenes" in top:
            return _clevr_file(path, msgspec.json.decode(top["scenes"], type=list[msgspec.Raw]))
        if "objects" in top and bytes(top["objects"]).startswith(b"{"):
            return SceneFile(path, {path.name.partition(".")[0]: whole}, read_gqa)
        if "objects" in top and b'"shape"' in bytes(top["objects"]) and b'"name"' not in bytes(top["objects"]):
            return _clevr_file(path, [whole])
        if "objects" in top:
            raise ValueError(f'it lacks "format": "{FORMAT}" and "version"')
        if not top or b'"objects"' not in bytes(next(iter(top.values()))):
            raise ValueError("it holds neither CLEVR scenes, GQA scene graphs nor scenelogic's own JSON")
        return SceneFile(path, top, read_gqa)


def _clevr_file(path: Path, records: list[msgspec.Raw]) -> SceneFile:
    if not records:
        raise ValueError("its list of scenes is empty")
    file = SceneFile(path, {}, read_clevr)
    for position, record in enumerate(records):
        header = msgspec.json.decode(record, type=ClevrHeader, strict=False)
        scene_id = str(position if header.image_index is None else header.image_index)
        if scene_id in file.records:
            raise ValueError(f"two scenes have the image_index {scene_id}")
        file.records[scene_id] = record
        if header.image_filename:
            file.aliases[PurePosixPath(header.image_filename).stem] = scene_id
    return file


def _check(scene: Scene) -> None:
    if len(scene.objects) > MAX_OBJECTS:
        raise ValueError(f"it has {len(scene.objects):,} objects, and the limit is {MAX_OBJECTS:,}")
    if scene.size and not all(0 < side <= MAX_COORDINATE for side in scene.size):
        raise ValueError(f"its width and height must lie between 1 and {MAX_COORDINATE:,}")
    for item in scene.objects:
        if not item.name.strip():
            raise ValueError(f"object {item.id} has an empty name")
        for x, y, width, height in filter(None, (item.box, item.extent)):
            if min(x, y) < _MIN_COORDINATE or max(x + width, y + height) > MAX_COORDINATE:
                raise ValueError(f"the box of object {item.id} lies outside {_MIN_COORDINATE:,} to {MAX_COORDINATE:,}")
        if item.position and max(map(abs, item.position)) > MAX_POSITION:
            raise ValueError(f"the position of object {item.id} lies more than {MAX_POSITION:,} from the origin")
    for relation in scene.relations:
        if not (0 <= relation.subject < len(scene.objects) and 0 <= relation.object < len(scene.objects)):
            raise ValueError(f"the relation '{relation.name}' names an object that is not listed")
