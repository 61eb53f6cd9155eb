"""The Scene type: what a source says about one image, in the source's own words."""

from dataclasses import dataclass, field
from typing import Literal

Box = tuple[int, int, int, int]
"""X, Y, width and height in whole pixels from the top left."""


@dataclass(frozen=True, slots=True)
class Attribute:
    """One property of an object or of the scene. Without a type, the vocabulary supplies one."""

    value: str
    type: str | None = None
    score: float | None = None


@dataclass(frozen=True, slots=True)
class SceneObject:
    """One instance. Scores run from 0 to 1 and are None for annotations."""

    id: str
    name: str
    attributes: tuple[Attribute, ...] = ()
    box: Box | None = None
    # Hundredths of a scene unit: X to the camera's right, Y away from it, Z the centre's height above the ground.
    position: tuple[int, int, int] | None = None
    # Roughly where an object without a box appears in the picture.
    extent: Box | None = None
    score: float | None = None
    # True for a crowd, False for one thing; None lets a plural name decide.
    group: bool | None = None


@dataclass(frozen=True, slots=True)
class Relation:
    """`subject` is `name` `object`, both as indices into `Scene.objects`: 0 is "left" of 1."""

    subject: int
    name: str
    object: int
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Coverage:
    """Where a missing fact means "no". What boxes and positions show is always covered.

    `classes` is "all" when every object is listed, "vocabulary" for the classes of the visual vocabulary, or the
    source's own categories. An attribute type is covered on each object that has a value for it.
    """

    classes: Literal["all", "vocabulary"] | tuple[str, ...] = "vocabulary"
    relations: Literal["vocabulary"] | tuple[str, ...] = "vocabulary"


@dataclass(frozen=True, slots=True)
class Scene:
    """One image's objects and relations. `domain` picks the word senses: in "clevr", a ball is a sphere."""

    id: str
    objects: tuple[SceneObject, ...]
    relations: tuple[Relation, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    size: tuple[int, int] | None = None
    coverage: Coverage = field(default_factory=Coverage)
    domain: Literal["everyday", "clevr"] = "everyday"
