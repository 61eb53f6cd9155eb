"""The Entry type: one scene of a collection, not yet read, and small enough to send to another process."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import msgspec

from scenelogic.errors import SourceError, Unlabelled
from scenelogic.files import MALFORMED, malformed
from scenelogic.scenes.labelling import Labelling
from scenelogic.scenes.limits import check_scene
from scenelogic.scenes.scene import Coverage, Scene


class Reader(Protocol):
    """What the entries of one file or folder share. Bad data raises any of `files.MALFORMED`, or a SourceError."""

    def scene(self, entry: "Entry") -> Scene: ...

    def place(self, entry: "Entry") -> str: ...


class Entry(msgspec.Struct, frozen=True, gc=False):
    """Paths are held as text, which is several times faster to make and to pickle."""

    # Unique in its collection, and accepted by --scene.
    id: str
    # None for an image without labels.
    reader: Reader | None = None
    record: Any = None
    # The image's file name as the source gives it, and its path if it is at hand.
    image_name: str | None = None
    image_path: str | None = None
    paths: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """What to print for a pipe."""
        return self.image_path or self.image_name or self.id

    @property
    def image(self) -> Path | None:
        return Path(self.image_path) if self.image_path else None

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that reading or perceiving it opens. Empty where the record travels in the entry."""
        return tuple(map(Path, self.paths))

    def read(self) -> Scene | None:
        """None if there are no labels, so that the image is to be perceived. Bad input raises a SourceError."""
        if self.reader is None:
            return None
        try:
            scene = self.reader.scene(self)
            check_scene(scene)
        except MALFORMED as error:
            raise malformed(self.reader.place(self), error) from None
        return scene


@dataclass(frozen=True, slots=True)
class Records:
    """Reads the records of one file with a function of the scene's id and its bytes."""

    path: str
    read: Callable[[str, bytes], Scene]

    def scene(self, entry: Entry) -> Scene:
        return self.read(entry.id, bytes(entry.record))

    def place(self, entry: Entry) -> str:
        return f"{self.path}, scene {entry.id}"


@dataclass(frozen=True, slots=True)
class Faulty:
    """Stands for a scene that cannot be read, so that the others still are."""

    message: str

    def scene(self, entry: Entry) -> Scene:
        raise SourceError(self.message)

    def place(self, entry: Entry) -> str:
        return entry.name


@dataclass(frozen=True, slots=True)
class Missing:
    """For an image that has no labels `where` its neighbours have theirs. The entry's record is its size, if known."""

    where: str
    coverage: Coverage
    labelling: Labelling

    def scene(self, entry: Entry) -> Scene:
        if self.labelling.missing_labels == "empty":
            return Scene(entry.id, (), size=entry.record, coverage=self.coverage)
        raise Unlabelled(
            f"{entry.name} has no labels in {self.where}. If that means that nothing is there, add --missing-labels "
            "empty." + " To perceive the image instead, add --labels none." * bool(entry.paths)
        )

    def place(self, entry: Entry) -> str:
        return entry.name
