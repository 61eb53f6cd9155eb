"""The Scene type: what a source says about one image, in the source's own words."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from scenelogic.errors import SourceError
from scenelogic.knowledge.coco import CATEGORIES, SUPERCATEGORIES
from scenelogic.scenes import arrays, pixels

# The type of an attribute whose type is not known.
UNTYPED = "other"
# An alternative, or a repaired scene, is at most this many times less likely than what was perceived.
MAX_ODDS = 10

Box = tuple[int, int, int, int]
"""X, Y, width and height in whole pixels from the top left."""


def whole_box(x: float, y: float, width: float, height: float) -> Box:
    """A box as annotators draw it, with fractions or from the far corner.

    >>> whole_box(10.4, 30, 20, -5)
    (10, 25, 20, 5)
    """
    if width < 0:
        x, width = x + width, -width
    if height < 0:
        y, height = y + height, -height
    try:
        return round(x), round(y), round(width), round(height)
    except (ValueError, OverflowError):
        raise ValueError(f"the box {[x, y, width, height]} is not four finite numbers") from None


def inverted_box(x: float, y: float, width: float, height: float) -> Box | None:
    """The box as given, if its width or height is negative. An audit looks for those."""
    return (round(x), round(y), round(width), round(height)) if width < 0 or height < 0 else None


def number_text(number: float) -> str:
    """A number as the value of an attribute: plain digits, with a point only before a fraction.

    >>> number_text(12.0), number_text(2.5), number_text(1e-7)
    ('12', '2.5', '0.0000001')
    """
    from decimal import Decimal

    if not math.isfinite(number):
        raise ValueError(f"an attribute is {number}, which is not a number such as 12.5")
    return str(int(number)) if number == int(number) else f"{Decimal(str(number)):f}"


@dataclass(frozen=True, slots=True)
class Attribute:
    """One property of an object or of the scene. Without a type, the vocabulary supplies one.

    A number is held as text too, as `number_text` writes it: `Attribute("12", "price")`.
    """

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
    # Properties that the object is known to lack, beyond those that its other values rule out.
    denied: tuple[str, ...] = ()
    # Less likely values for its attributes, with their scores, from which a repair may choose.
    alternatives: tuple[Attribute, ...] = ()
    # Whether it is a model's prediction, in a scene that also holds the labels.
    predicted: bool = False
    # The box as the source gives it, if that has a negative width or height. `box` is then the area that it spans.
    inverted_box: Box | None = None


def boxed_object(
    id: str,
    name: str,
    box: Sequence[float] | None,
    score: float | None = None,
    group: bool | None = False,
    recorded: tuple[tuple[Attribute, ...], tuple[str, ...]] = ((), ()),
) -> SceneObject:
    """An object of a detector or a labelling tool. `recorded` is its attributes, and the properties that it lacks."""
    whole, inverted = (whole_box(*box), inverted_box(*box)) if box else (None, None)
    return SceneObject(id, name, recorded[0], whole, None, None, score, group, recorded[1], (), False, inverted)


@dataclass(frozen=True, slots=True)
class Relation:
    """`subject` is `name` `object`, both as indices into `Scene.objects`: 0 is "left" of 1."""

    subject: int
    name: str
    object: int
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Doubt:
    """An exception to the coverage: it is not known whether `subject` is of this class, or so related to `object`.

    A class with no subject may have instances that are not listed.
    """

    kind: Literal["class", "relation"]
    label: str
    subject: int | None = None
    object: int | None = None


@dataclass(frozen=True, slots=True)
class Zone:
    """A named part of the image: a polygon, by its corners in order, in whole pixels."""

    name: str
    corners: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Coverage:
    """Where a missing fact means "no". What boxes and positions show is always covered.

    `classes` is "all" when every object is listed, "vocabulary" for the classes of the visual vocabulary, or the
    source's own categories. An attribute type is covered on each object that has a value for it.
    """

    classes: Literal["all", "vocabulary"] | tuple[str, ...] = "vocabulary"
    relations: Literal["vocabulary"] | tuple[str, ...] = "vocabulary"
    # Pairs of a category and the supercategory that the source puts it in, both as written: ("car", "vehicle").
    supercategories: tuple[tuple[str, str], ...] = ()
    # Pairs of a category and another name that the source gives it: ("car_(automobile)", "automobile").
    synonyms: tuple[tuple[str, str], ...] = ()
    # The data set's own name, where the source puts all categories under it. It need not be a superclass of them.
    title: str | None = None
    # The properties ("broken") and types ("color") that are stated wherever they hold: an object without one lacks it.
    properties: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    # All the source's categories, where this scene was searched for only some of them.
    categories: tuple[str, ...] = ()
    # Whether perception proposed all that an object may be on or in, where an annotator records what is worth a word.
    proposes_holders: bool = False


def named_coverage(names: tuple[str, ...]) -> Coverage:
    """What a bare list of names covers. If they are COCO's, so are its supercategories."""
    is_coco = len(names) == len(CATEGORIES) and set(names) == set(CATEGORIES.values())
    return Coverage(names, (), SUPERCATEGORIES if is_coco else ())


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
    doubts: tuple[Doubt, ...] = ()
    zones: tuple[Zone, ...] = ()
    # What the boxes lie on, for pictures and estimators: a path, a PIL image, an RGB array or encoded bytes.
    image: Any = field(default=None, compare=False, repr=False)

    @classmethod
    def from_detections(
        cls,
        xyxy: Any,
        class_ids: Any,
        scores: Any = None,
        *,
        names: Sequence[str] | Mapping[int, str],
        size: tuple[int, int],
        image: Any = None,
    ) -> "Scene":
        """A model's detections on one image, from arrays, tensors or lists. It covers `names`, and nothing else.

        `xyxy` has the left, top, right and bottom of each box in pixels, and `size` is the image's width and height.
        An object's id is its row. `image` is not copied, so leave it unchanged while the scene is in use.

        >>> scene = Scene.from_detections([[10.2, 20, 50, 80]], [1], [0.9], names=["cat", "dog"], size=(640, 480))
        >>> scene.objects[0].name, scene.objects[0].box, scene.coverage.classes
        ('dog', (10, 20, 40, 60), ('cat', 'dog'))
        """
        known, size = arrays.class_names(names), arrays.image_size(size)
        if not (image is None or isinstance(image, str | os.PathLike) or pixels.is_image(image)):
            raise SourceError("image must be a path, a PIL image, an RGB array or encoded bytes.")
        if not pixels.is_pil_image(image) and size[0] != size[1] and pixels.pixel_size(image) == size[::-1]:
            raise SourceError(f"size is {size}, but the image is {size[1]} wide. Give the width, then the height.")
        rows = arrays.detection_rows(xyxy, class_ids, scores, known)
        objects = tuple(
            boxed_object(str(row), name, (left, top, right - left, bottom - top), score)
            for row, ((left, top, right, bottom), name, score) in enumerate(rows)
        )
        return cls("", objects, size=size, coverage=named_coverage(tuple(known.values())), image=image)
