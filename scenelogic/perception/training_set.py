"""Renders and their scenes in the official CLEVR layout, read into the arrays that training needs."""

import gzip
import io
import random
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from tqdm import tqdm

from scenelogic.errors import SourceError
from scenelogic.perception.camera import locate_camera, outline, project
from scenelogic.perception.images import Picture, read_picture
from scenelogic.perception.renders import HEIGHT, TYPES, WIDTH, Labels, network_pixels

Vector = tuple[float, float, float]
# The share of images that are shrunk and saved as JPEG first, as renders are when people pass them on.
WORN_SHARE = 0.15


class Solid(msgspec.Struct):
    shape: str
    color: str
    size: str
    material: str
    rotation: float
    pixel_coords: Vector
    centre: Vector = msgspec.field(name="3d_coords")


class Directions(msgspec.Struct):
    right: Vector
    behind: Vector


class Layout(msgspec.Struct):
    image_filename: str
    objects: Annotated[list[Solid], msgspec.Meta(min_length=1)]
    directions: Directions


class LayoutFile(msgspec.Struct):
    scenes: list[Layout]


@dataclass(frozen=True)
class TrainingSet:
    """One row per image. Objects are padded to the greatest number, and `real` marks those that are not padding."""

    labels: Labels
    pixels: NDArray[np.uint8]
    real: NDArray[np.bool_]
    # Per object: the centre and the two corners of its box in pixels, then its place on the ground; two numbers each.
    geometry: NDArray[np.float32]
    # Per object and attribute type: the index of its value.
    values: NDArray[np.int64]


def read_training_set(images: Sequence[Path], scenes: Sequence[Path]) -> TrainingSet:
    """Pair image files, or folders of them, with scenes by file name without its extension."""
    layouts = {Path(layout.image_filename).stem: layout for path in scenes for layout in _read_layouts(path)}
    for path in images:
        if not path.exists():
            raise SourceError(f"{path} does not exist. Give image files, or folders of them.")
    files = [file for path in images for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    pairs = [(file, layouts[file.stem]) for file in files if file.stem in layouts]
    if not pairs:
        raise SourceError("No image has a scene. An image's name must be the 'image_filename' of one of the scenes.")

    solids = [solid for _, layout in pairs for solid in layout.objects]
    labels = Labels(
        {kind: sorted({getattr(solid, kind) for solid in solids}) for kind in TYPES},
        {solid.size: round(100 * solid.centre[2]) for solid in solids},
    )
    shape = len(pairs), max(len(layout.objects) for _, layout in pairs)
    data = TrainingSet(
        labels,
        np.zeros((len(pairs), HEIGHT, WIDTH, 3), np.uint8),
        np.zeros(shape, bool),
        np.zeros((*shape, 4, 2), np.float32),
        np.zeros((*shape, len(TYPES)), np.int64),
    )

    def read_pixels(row: int) -> tuple[int, int]:
        picture = read_picture(pairs[row][0])
        rng = random.Random(row)
        data.pixels[row] = network_pixels(_wear(picture, rng) if rng.random() < WORN_SHARE else picture)
        return picture.size

    with ThreadPoolExecutor() as pool:
        sizes = list(tqdm(pool.map(read_pixels, range(len(pairs))), "Reading images", len(pairs), disable=None))
    for row, ((file, layout), size) in enumerate(zip(pairs, sizes, strict=True)):
        count = len(layout.objects)
        data.real[row, :count] = True
        data.geometry[row, :count] = _geometry(file, layout, size)
        data.values[row, :count] = [
            [labels.values[kind].index(getattr(solid, kind)) for kind in TYPES] for solid in layout.objects
        ]
    return data


def _read_layouts(path: Path) -> list[Layout]:
    try:
        content = path.read_bytes()
        content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
        return msgspec.json.decode(content, type=LayoutFile).scenes
    except (OSError, EOFError, ValueError, zlib.error, msgspec.DecodeError) as error:
        raise SourceError(f"{path} cannot be read as a CLEVR scene file: {error}") from error


def _wear(picture: Picture, rng: random.Random) -> Picture:
    size = rng.choice([(WIDTH, HEIGHT), (WIDTH, HEIGHT), (320, 240), (240, 160), (224, 224)])
    saved = io.BytesIO()
    picture.pixels.resize(size).save(saved, "JPEG", quality=rng.randint(50, 95))
    return Picture(Image.open(saved), size)


def _geometry(file: Path, layout: Layout, size: tuple[int, int]) -> NDArray[np.float64]:
    centres = np.array([solid.centre for solid in layout.objects])
    recorded = np.array([solid.pixel_coords for solid in layout.objects])
    camera = locate_camera(centres, recorded, size)
    seen = project(centres, camera, size)
    if np.abs(seen - recorded).max() > size[0] / 100:
        raise SourceError(
            f"{file} does not fit its scene's 'pixel_coords'. Give images at the size at which they were rendered, "
            "by a camera that is aimed at the origin like CLEVR's."
        )
    outlines = [
        project(outline(solid.shape, centre, solid.rotation), camera, size)
        for solid, centre in zip(layout.objects, centres, strict=True)
    ]
    corners = np.array([(points.min(axis=0), points.max(axis=0)) for points in outlines])
    pixels = np.concatenate([seen[:, None], corners], axis=1)[..., :2] * np.divide((WIDTH, HEIGHT), size)
    ground = centres @ np.array([layout.directions.right, layout.directions.behind]).T
    return np.concatenate([pixels, ground[:, None]], axis=1)
